"""Executable theory of top-k selection from m-wise rankings by Borda counting."""

from typing import Any

import lazy_loader

from bordatheory.work.shared_state import SHARED_STATE

# Each name is imported when it is first used, so that the program starts quickly.
_EXPORTS = {
    "catalogue": ["Formula", "formula", "formulas"],
    "checking.cases": ["case"],
    "checking.claim": ["Claim", "Verdict"],
    "checking.conjectures.checker": ["check"],
    "checking.coq.plans": ["plan_proof", "prove_plan"],
    "claims.ledger": ["claim", "verify"],
    "claims.prove": ["prove"],
    "errors": ["InputError", "LimitError", "ProofError"],
    "exact.bayes": ["bayes_error"],
    "exact.distances": ["squared_hellinger", "total_variation"],
    "exact.error_bounds": ["error_lower_bound"],
    "exact.error_probability": ["error_probability"],
    "exact.literal": ["associated_scores", "kl_divergence"],
    "instances.family": ["family_instance"],
    "instances.hard": ["hard_instance"],
    "instances.pair": ["pair_difference"],
    "instances.plackett_luce": ["plackett_luce_instance"],
    "instances.tilted": ["tilted_instance"],
    "live.folder": ["StudyFolder"],
    "live.sheets": ["write_sheets"],
    "figures.study": ["study_figure"],
    "live.study": ["Study", "top_items"],
    "model.pattern": ["PatternModel"],
    "model.ranking_models": [
        "HardInstance",
        "PlackettLuce",
        "ProbabilityTable",
        "RankingModel",
        "TiltedInstance",
    ],
    "model.setting": ["Setting"],
    "model.tiered": ["TieredModel"],
    "numerics.enclosure": ["Enclosure"],
    "figures.canvas": ["save_figure"],
    "output.table": ["Table"],
    "paper.bounds": ["bounds"],
    "figures.bounds": ["bounds_figure"],
    "figures.gaps": ["gap_figure", "ratio_figure"],
    "paper.gaps": ["gaps"],
    "figures.ranks": ["rank_figure"],
    "reading.entry": ["read_rankings"],
    "confidence.verdict": ["rank"],
    "report.writing": ["write_report"],
    "sequential.ranker": ["Ranker", "rank_items"],
    "sequential.trials": ["simulate_sorting"],
    "patterns.family": ["PatternFamily"],
    "patterns.table": ["pattern_instance"],
    "planning.gaps": ["sharp_gaps"],
    "planning.table": ["plan"],
    "figures.plans": ["plan_figure"],
    "simulation.error_rates": ["simulate"],
    "simulation.experiments": ["experiments"],
    "simulation.live": ["simulate_live"],
    "simulation.models": ["CompleteRankings", "NoisyPlackettLuce"],
    "figures.experiments": ["plot_experiment"],
    "simulation.file_models": ["pilot_model"],
    "simulation.power": ["verdict_size"],
    "simulation.sample_size": ["sample_size"],
    "version": ["__version__"],
    "work.progress": ["showing_progress"],
}
_load, __dir__, __all__ = lazy_loader.attach(__name__, submodules=["symbols"], submod_attrs=_EXPORTS)


def __getattr__(name: str) -> Any:
    """Threads take turns, since an import may change shared settings, or show another thread half a module."""
    if not any(name in names for names in _EXPORTS.values()):
        return _load(name)  # Asked for during an import, which must not wait for the lock.
    with SHARED_STATE:
        return _load(name)
