(** * Rankings of random subsets

    The design that [plan] uses beside the paper's rounds. It uses neither r nor p. *)

From Borda Require Export Definitions.
#[local] Coercion INR : nat >-> R.

Section RandomSubsets.
Context {s : setting}.

(** A sample is [N] independent rankings, each of a subset drawn uniformly. *)
Definition all_rankings : seq ranking := flatten [seq permutations A | A <- subsets m items].
Definition random_samples (N : nat) : seq sample := choices (nseq N all_rankings).
Definition random_chance (M : model) (x : sample) := \prod_(v <- x) (M v / 'C(n, m)).

Definition is_random_estimator (N : nat) (est : estimator) :=
  forall x, x \in random_samples N -> is_distribution (subsets k items) (est x).

Definition random_error (N : nat) (M : model) (est : estimator) (tol : nat) (top : seq nat) :=
  \sum_(x <- random_samples N) random_chance M x *
    \sum_(answer <- subsets k items) est x answer * indicator (2 * tol < hamming answer top)%N.

End RandomSubsets.
