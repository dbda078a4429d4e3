"""Slips of reference and notation, which change no statement."""

from bordatheory.checking.cases import not_checkable
from bordatheory.checking.claim import Claim, Verdict

CLAIMS = (
    Claim(
        id="cross-references",
        source="Sections III-C and VII, and the appendix",
        statement="The proofs cite Lemmas 1 and 2 around eq 31, Proposition 6 before eq 63, and Lemma 2 "
        "before eq 78.",
        check=not_checkable(
            "Each intended result is clear from the context, and there is nothing to compute."
        ),
        expected=Verdict.NOT_CHECKABLE,
        note="Around eq 31, Propositions 1 and 2 are meant; before eq 63, Lemma 6; before eq 78, Proposition 2.",
    ),
    Claim(
        id="notation",
        source="Eq 8, Theorems 1 and 2, and the appendix",
        statement=r"Eq 8 sums over $\vec{v} \in \{a\} \cup \mathcal{A}^-$, Theorem 1 writes Borda's estimate as "
        r"$\hat{\mathcal{S}}_k$, Theorem 2 has $\bar{\alpha}(g, m, \beta)$, Lemma 6's proof has $M^*$, and "
        r"Proposition 3's cases compare $\mathcal{A} \cap [k-1]$ with a number.",
        check=not_checkable(
            "Some of these may come from the text extraction, and there is nothing to compute."
        ),
        expected=Verdict.NOT_CHECKABLE,
        note=r"We read them as $\vec{v} \doteq \{a\} \cup \mathcal{A}^-$, $\tilde{\mathcal{S}}_k$, "
        r"$\bar{\alpha}(n, m, \beta)$, $M^a$ and $|\mathcal{A} \cap [k-1]|$.",
    ),
)
