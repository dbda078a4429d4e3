"""Executable theory of top-k selection from m-wise rankings by Borda counting."""

import lazy_loader

# Each name is imported when it is first used, so that the program starts quickly.
_EXPORTS = {
    "catalogue": ["Formula", "formula", "formulas"],
    "checking.cases": ["case"],
    "checking.claim": ["Claim", "Verdict"],
    "checking.conjectures.search": ["check"],
    "claims.ledger": ["claim", "verify"],
    "claims.prove": ["prove"],
    "errors": ["InputError", "LimitError", "ProofError"],
    "exact.bayes": ["bayes_error"],
    "exact.error_probability": ["error_probability"],
    "exact.literal": ["associated_scores", "kl_divergence"],
    "instances": ["hard_instance", "plackett_luce_instance"],
    "model.ranking_models": [
        "HardInstance",
        "PlackettLuce",
        "ProbabilityTable",
        "RankingModel",
        "TiltedInstance",
    ],
    "model.setting": ["Setting"],
    "numerics.enclosure": ["Enclosure"],
    "figures.canvas": ["save_figure"],
    "output.table": ["Table"],
    "paper.bounds": ["bounds"],
    "figures.gaps": ["gap_figure", "ratio_figure"],
    "paper.gaps": ["gaps"],
    "figures.ranks": ["rank_figure"],
    "reading.entry": ["read_rankings"],
    "confidence.verdict": ["rank"],
    "report.writing": ["write_report"],
    "sequential.ranker": ["Ranker", "rank_items"],
    "sequential.trials": ["simulate_sorting"],
    "sharp.gaps": ["sharp_gaps"],
    "sharp.planning.table": ["plan"],
    "figures.plans": ["plan_figure"],
    "simulation.error_rates": ["simulate"],
    "simulation.experiments": ["experiments"],
    "simulation.models": ["CompleteRankings", "NoisyPlackettLuce"],
    "figures.experiments": ["plot_experiment"],
    "simulation.sample_size": ["sample_size"],
    "version": ["__version__"],
    "work.progress": ["showing_progress"],
}
__getattr__, __dir__, __all__ = lazy_loader.attach(__name__, submodules=["symbols"], submod_attrs=_EXPORTS)
