(** * A smaller study is never easier

    An estimator may ignore the last rankings, or the last rounds. Their chances sum to 1. *)

From Borda Require Export NecessityDefinitions.
From Borda.Proofs Require Export Model.
Set Implicit Arguments.
Unset Strict Implicit.

Lemma take_choices (T : eqType) (first last : seq (seq T)) x :
  x \in choices (first ++ last) -> take (size first) x \in choices first.
Proof.
elim: first x => [|xs first IH] x; first by rewrite take0.
by case/allpairsPdep => y [rest [y_in /IH rest_in ->]]; apply: (allpairs_f cons).
Qed.

Lemma ignore_last (T : eqType) (first last : seq (seq T)) P f : (forall xs, xs \in last -> Sum xs P = 1) ->
  \sum_(x <- choices (first ++ last)) Prod x P * f (take (size first) x) = \sum_(x <- choices first) Prod x P * f x.
Proof.
move=> whole; elim: first f => [|xs first IH] f.
  by under Sum_eq => x _ do rewrite take0; rewrite Sum_scale_r Sum_choices Prod_eq1 //=; lra.
rewrite /= !Sum_allpairs; apply: Sum_eq => y _ /=.
under Sum_eq => x _ do rewrite Rmult_assoc; under [RHS]Sum_eq => x _ do rewrite Rmult_assoc.
by rewrite !Sum_scale (IH (fun x => f (y :: x))).
Qed.

Section Smaller.
Context {s : setting}.
Hypothesis s_valid : valid s.
Variables (tol : nat) (Delta bound : R).

Lemma fewer_rankings N fewer : (fewer <= N)%N ->
  all_err_above (at_random N) tol Delta bound -> all_err_above (at_random fewer) tol Delta bound.
Proof.
move=> /subnKC <- errs est est_ok; pose (first := nseq fewer all_rankings).
have [|M [top [M_model wide M_top large]]] := errs (fun x => est (take (size first) x)).
  by move=> x; rewrite /= /random_samples nseqD => /take_choices /est_ok.
exists M, top; split=> //; apply: Rlt_le_trans large (Req_le _ _ _).
rewrite /= /random_error /random_samples nseqD.
apply: (ignore_last first (fun x => \sum_(answer <- _) est x answer * _)) => _ /nseqP[-> _].
have many : 0 < INR 'C(n, m) by apply: INR_gt0; rewrite bin_gt0; have := m_range _ s_valid; lia.
rewrite Sum_scale_r Sum_flatten Sum_map (@Sum_eq_const _ _ _ 1) => [|A /M_model[] //].
by rewrite size_subsets size_items; field; lra.
Qed.

Lemma fewer_rounds rounds fewer : (fewer <= rounds)%N ->
  @all_err_above (with_rounds s rounds) in_rounds tol Delta bound ->
  @all_err_above (with_rounds s fewer) in_rounds tol Delta bound.
Proof.
pose (trials j := [seq outcomes A | A <- flatten (nseq j (subsets m items))]).
have parts i j : @samples (with_rounds s (i + j)) = choices (trials i ++ trials j).
  by rewrite -map_cat -flatten_cat -nseqD.
move=> /subnKC <- errs est est_ok.
have [|M [top [M_model wide M_top large]]] := errs (fun x => est (take (size (trials fewer)) x)).
  by move=> x; rewrite /= parts => /take_choices /est_ok.
exists M, top; split=> //; apply: Rlt_le_trans large (Req_le _ _ _); rewrite /= /error parts.
apply: (ignore_last (trials fewer) (fun x => \sum_(answer <- _) est x answer * _)).
move=> _ /mapP[A /flattenP[_ /nseqP[-> _] A_in] ->]; apply: (proj2 (slot_distribution s_valid M_model _)).
by apply/flattenP; exists (subsets m items); rewrite // mem_nseq eqxx (r_range _ s_valid).
Qed.

Lemma one_less_is_enough :
  (forall N, all_err_above (at_random (N - 1)) tol Delta bound -> is_necessary (at_random N) tol Delta bound) /\
  (@all_err_above (with_rounds s (r - 1)) in_rounds tol Delta bound -> is_necessary in_rounds tol Delta bound).
Proof. by split=> [N|] errs fewer small; [apply: fewer_rankings errs | apply: fewer_rounds errs]; lia. Qed.

End Smaller.
