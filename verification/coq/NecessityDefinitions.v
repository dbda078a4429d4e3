(** * Studies that are too small

    What our lower bounds (docs/proofs/lower-bounds.md) speak of. It is the counterpart of [count_errs_at_most]. *)

From Borda Require Export CountDefinitions.

Definition is_estimator_in {s : setting} d (est : estimator) :=
  forall x, x \in samples_in d -> is_distribution (subsets k items) (est x).

(** For every estimator there is a model with a gap of [Delta] or more, in which it misses more than [tol]
    of a top set with a chance above [bound]. *)
Definition all_err_above {s : setting} d (tol : nat) (Delta bound : R) := forall est, is_estimator_in d est ->
  exists M top, [/\ is_model M, Delta <= corrected_gap tol M, is_top (tau M) top & bound < error_in d M est tol top].

Definition with_rounds (s : setting) (rounds : nat) : setting :=
  {| n := n; m := m; k := k; r := rounds; p := p; beta := beta |}.

(** That holds for every smaller study: with fewer rankings, or with fewer rounds. *)
Definition is_necessary {s : setting} d tol Delta bound :=
  if d is at_random N then forall fewer, (fewer < N)%N -> all_err_above (at_random fewer) tol Delta bound
  else forall fewer, (fewer < r)%N -> @all_err_above (with_rounds s fewer) in_rounds tol Delta bound.
