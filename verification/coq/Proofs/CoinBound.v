(** * The coin theorem

    Both designs first draw a schedule of subsets, which does not depend on the model. If it shows no
    candidate more than K times, its rankings come from some of the coins and from independent
    randomness, so no estimator beats the largest counts. A union bound pays for the other schedules. *)

From Borda Require Import Statements.
From Borda.Proofs Require Export CoinModel.
Set Implicit Arguments.
Unset Strict Implicit.

Lemma count_subsets_with j xs a : uniq xs -> a \in xs ->
  count (fun A : seq nat => a \in A) (subsets j.+1 xs) = 'C((size xs).-1, j).
Proof.
move=> xs_uniq a_in; apply: INR_eq.
rewrite -Sum_count (Sum_subsets_perm _ xs_uniq (perm_to_rem a_in)) => [|A B /perm_mem -> //].
rewrite [subsets _ _]/= Sum_cat Sum_map (@Sum_eq_const _ _ _ 1) => [|A _]; last by rewrite mem_head.
rewrite Sum_eq0 => [|A /(subsetsP (rem_uniq a xs_uniq))[_ _ A_sub]].
- by rewrite size_subsets size_rem // Rplus_0_r Rmult_1_r.
- by case: (boolP (a \in A)) => // /A_sub; rewrite mem_rem_uniqF.
Qed.

Section CoinBound.
Context {s : setting} {c : coins}.
Hypotheses (s_valid : valid s) (c_valid : valid_coins).
Variables K tol : nat.

Definition given_schedule (M : model) (schedule : seq (seq nat)) :=
  mean (choices [seq permutations A | A <- schedule]) (Prod^~ M).

Definition misses (rule : seq nat -> R) (U : seq nat) :=
  mean (subsets k items) rule (fun answer => indicator (2 * tol < hamming answer (coin_top U))%N).

(** ** One schedule *)

Lemma loss_le_miss U answer : U \in members -> answer \in subsets k items ->
  loss tol (fun a => a \in answer) U <= indicator (2 * tol < hamming answer (coin_top U))%N.
Proof.
move=> U_in answer_in; have top_in := coin_top_in s_valid c_valid U_in.
have among (P Q : pred nat) : (forall a, a \in items -> a \in candidates -> P a -> Q a) ->
    (count P candidates <= count Q items)%N.
  move=> P_sub; rewrite -!size_filter; apply: uniq_leq_size => [|a]; first exact/filter_uniq/candidates_uniq.
  rewrite !mem_filter => /andP[Pa a_in]; suff a_item : a \in @items s by rewrite a_item P_sub.
  by move: a_in; rewrite !mem_range; case: c_valid; lia.
have in_top a : a \in items -> a \in candidates -> (a \in coin_top U) = (a \in U).
  by move=> a_item a_in; rewrite mem_filter a_item /is_high /kind a_in; case: ifP.
apply: indicator_le; rewrite !count_filter => /orP[] many.
- rewrite hamming_sym (hamming_same_size top_in answer_in) ltn_pmul2l //.
  by apply: leq_trans many (among _ _ _) => a a_item a_in; rewrite in_top // andbC.
- rewrite (hamming_same_size answer_in top_in) ltn_pmul2l //.
  by apply: leq_trans many (among _ _ _) => a a_item a_in; rewrite in_top.
Qed.

Lemma no_better_schedule schedule unseen (X : seq nat -> sample -> R) :
  (forall x, is_no_better K tol unseen (X^~ x)) ->
  is_no_better K tol (present (flatten schedule) ++ unseen) (fun U => given_schedule (coin_model U) schedule (X U)).
Proof.
elim: schedule X => [|A schedule IH] X each.
  by apply: (no_better_le c_valid (each [::])) => U _; rewrite /given_schedule /mean /=; lra.
rewrite /present [flatten _]/= filter_cat -catA.
pose (later U v := given_schedule (coin_model U) schedule (fun rest => X U (v :: rest))).
apply: (no_better_le c_valid (no_better_toss (X := fun U ups => mean (permutations A) (grouped_chance ups) (later U)) _)).
- move=> ups; apply: (no_better_mean (grouped_distribution ups A)) => v _.
  exact: (IH (fun U rest => X U (v :: rest))).
- by move=> U _; rewrite /given_schedule map_cons mean_choices_cons mean_coin_model; apply: Rle_refl.
Qed.

Definition times_shown (a : nat) (schedule : seq (seq nat)) := count (fun A : seq nat => a \in A) schedule.

Lemma schedule_errs est schedule : (forall x, is_distribution (subsets k items) (est x)) -> all uniq schedule ->
  \sum_(U <- members) (overlap K tol - \sum_(a <- candidates) indicator (K < times_shown a schedule)%N) <=
  \sum_(U <- members) given_schedule (coin_model U) schedule (fun x => misses (est x) U).
Proof.
move=> est_ok all_uniq.
case: (boolP (has (fun a => K < times_shown a schedule)%N candidates)) => [/hasP[a a_in often]|/hasPn rare].
  apply: Sum_le => U _; apply: (@Rle_trans _ 0).
  - have := @term_le_Sum _ _ a (fun a => indicator (K < times_shown a schedule)%N) a_in (fun _ _ => indicator_ge0 _).
    by rewrite often [indicator true]/=; have := overlap_le1 c_valid K tol; name_sums; lra.
  - apply: mean_ge_const => [|x _]; first by apply: product_distribution => A _; apply: coin_distribution.
    by apply: mean_ge_const => // answer _; apply: indicator_ge0.
rewrite [Sum candidates _]Sum_eq0 ?Rminus_0_r => [|a /rare/negbTE -> //].
have [unseen pool] : exists unseen, perm_eq (present (flatten schedule) ++ unseen) (purses K candidates).
  have /count_subseqP[seen /perm_to_subseq[unseen all_coins] same] :
      forall a, (count_mem a (present (flatten schedule)) <= count_mem a (purses K candidates))%N.
    move=> a; rewrite count_purses (count_uniq_mem _ candidates_uniq).
    case: (boolP (a \in candidates)) => [/rare|/negbTE a_out]; last by rewrite (count_memPn _) // mem_filter a_out.
    rewrite -leqNgt mul1n; apply: leq_trans; apply: leq_trans (leq_count_subseq _ (filter_subseq _ _)) _.
    elim: schedule all_uniq {rare} => //= A schedule IH /andP[A_uniq /IH].
    by rewrite count_cat (count_uniq_mem _ A_uniq) leq_add2l.
  by exists unseen; rewrite perm_sym (perm_trans all_coins) // perm_cat2r perm_sym.
apply: (no_better_on_average c_valid pool); apply: no_better_schedule => x.
apply: (no_better_mean (est_ok x)) => answer answer_in.
apply: (no_better_le c_valid (X := loss tol (fun a => a \in answer))); first exact: no_better_answer.
by move=> U U_in; apply: loss_le_miss.
Qed.

(** ** Any design

    Trial [i] shows the subset [A] of [shows i] with the chance [odds A]. Its rankings are [out i]. *)

Section Design.
Variables (I : eqType) (trials : seq I) (out shows : I -> seq (seq nat)).
Variables (odds : seq nat -> R) (entry : model -> ranking -> R) (possible : nat -> pred I) (number : nat) (x : R).
Hypothesis shows_ok : forall i, i \in trials -> is_distribution (shows i) odds /\ all uniq (shows i).
Hypothesis two_steps : forall U i f, i \in trials ->
  mean (out i) (entry (coin_model U)) f = mean (shows i) odds (fun A => mean (permutations A) (coin_model U) f).
Hypothesis shown : forall a, a \in items -> count (possible a) trials = number /\
  forall i, i \in trials -> probability (shows i) odds (fun A => a \in A) = if possible a i then x else 0.

Lemma schedule_first U f : mean (choices (map out trials)) (Prod^~ (entry (coin_model U))) f =
  mean (choices (map shows trials)) (Prod^~ odds) (fun schedule => given_schedule (coin_model U) schedule f).
Proof.
have := fun i i_in g => @two_steps U i g i_in.
elim: (trials) f => [|i rest IH] f; first by rewrite /given_schedule /mean /=; lra.
case/forall_in_cons => at_i later; rewrite !map_cons !mean_choices_cons at_i; apply: mean_eq => A _.
under [RHS]mean_eq => schedule _ do rewrite /given_schedule map_cons mean_choices_cons.
rewrite [RHS]mean_Sum; apply: Sum_eq => v _.
by rewrite mean_scale IH.
Qed.

Lemma design_errs est (runs := choices (map out trials)) :
  (forall run, run \in runs -> is_distribution (subsets k items) (est run)) ->
  exists2 U, U \in members &
    coin_bound K tol number x <= mean runs (Prod^~ (entry (coin_model U))) (fun run => misses (est run) U).
Proof.
move=> est_ok; pose (errs U := mean runs (Prod^~ (entry (coin_model U))) (fun run => misses (est run) U)).
have first_in := some_member c_valid; set first := take _ _ in first_in.
have average : \sum_(U <- members) coin_bound K tol number x <= Sum members errs; last first.
  case: (boolP (has (fun U => coin_bound K tol number x <=? errs U) members)) => [/hasP[U U_in /RlebP]|/hasPn none].
    by exists U.
  have /RlebP/Rnot_le_lt small := none _ first_in; case: (Rle_not_lt _ _ average).
  rewrite !(Sum_rem _ first_in); apply: Rplus_lt_le_compat small _.
  by apply: Sum_le => U /mem_rem /none /RlebP/Rnot_le_lt/Rlt_le.
pose (total run := if run \in runs then est run else fun answer => indicator (answer == coin_top first)).
have total_ok run : is_distribution (subsets k items) (total run).
  rewrite /total; case: ifP => [/est_ok //|_]; split=> [answer _|]; first exact: indicator_ge0.
  by rewrite Sum_count (count_uniq_mem _ (subsets_uniq _ items_uniq)) coin_top_in.
pose (schedules := choices (map shows trials)).
have dist : is_distribution schedules (Prod^~ odds) by apply: product_distribution => i /shows_ok[].
have -> : coin_bound K tol number x = mean schedules (Prod^~ odds)
    (fun schedule => overlap K tol - \sum_(a <- candidates) indicator (K < times_shown a schedule)%N).
  rewrite mean_sub mean_const // mean_Sum /coin_bound -INR_add -size_candidates //; congr (_ - _).
  symmetry; apply: Sum_eq_const => a a_in.
  have /shown[<- each] : a \in items by move: a_in; rewrite !mem_range; case: c_valid; lia.
  apply: (count_is_binomial (fun j => indicator (K < j)%N)) => i i_in.
  by split; [case: (shows_ok i_in) | apply: each].
have errs_eq U : errs U = mean schedules (Prod^~ odds)
    (fun schedule => given_schedule (coin_model U) schedule (fun run => misses (total run) U)).
  by rewrite -schedule_first; apply: mean_eq => run run_in; rewrite /total run_in.
rewrite (Sum_eq (fun U _ => errs_eq U)) -!mean_Sum; apply: mean_le => // schedule schedule_in.
apply: schedule_errs => //; apply/allP => A /(mem_choices schedule_in)[_ /mapP[i /shows_ok[_ /allP all_uniq] ->]].
exact: all_uniq.
Qed.

End Design.

(** ** The two designs *)

Lemma count_shown a : a \in items -> count (fun A : seq nat => a \in A) (subsets m items) = 'C(n - 1, m - 1).
Proof.
move=> a_in; have {1}-> : m = (m - 1).+1 by have := m_range _ s_valid; lia.
by rewrite count_subsets_with // size_items !subn1.
Qed.

Lemma rounds_err est : is_estimator est -> exists2 U, U \in members &
  coin_bound K tol (r * 'C(n - 1, m - 1)) p <= error (coin_model U) est tol (coin_top U).
Proof.
have p_bounds := p_range _ s_valid.
pose (odds (A : seq nat) := if A is [::] then 1 - p else p).
have odds_eq A : A \in slots -> odds A = p.
  by case: A => // /mem_slots/subsetsP[] // _ /= empty _; have := m_range _ s_valid; lia.
apply: (@design_errs _ slots outcomes (fun A => [:: [::]; A]) odds entry_chance (fun a A => a \in A)).
- move=> A A_in; split; last by case/mem_slots/subsetsP: A_in => //= ->.
  by split=> [[|? ?] _|]; rewrite /= ?odds_eq //; lra.
- move=> U A f A_in; rewrite mean_outcomes ?mem_slots // [RHS]/mean /Sum (odds_eq _ A_in) Rplus_0_r.
  by congr (_ * _ + _); rewrite /mean /coin_model /grouped_chance /=; lra.
- move=> a a_in; split=> [|A A_in].
  + by rewrite count_flatten map_nseq sumn_nseq count_shown // mulnC.
  + by rewrite /probability /mean /= odds_eq //; case: (a \in A) => /=; lra.
Qed.

Lemma random_subsets_err N est : is_random_estimator N est -> exists2 U, U \in members &
  coin_bound K tol N (INR m / INR n) <= random_error N (coin_model U) est tol (coin_top U).
Proof.
have sizes := m_range _ s_valid; have n_large := n_ge2 s_valid.
have many : 0 < INR 'C(n, m) by apply: INR_gt0; rewrite bin_gt0; lia.
rewrite /is_random_estimator /random_error /random_samples.
have <- : [seq all_rankings | _ <- nseq N tt] = nseq N all_rankings by rewrite map_nseq.
apply: (@design_errs _ (nseq N tt) (fun=> all_rankings) (fun=> subsets m items) (fun=> / INR 'C(n, m))
  (fun M v => M v / INR 'C(n, m)) (fun=> predT)).
- move=> _ _; split; last by apply/allP => A /subsetsP[].
  split=> [_ _|]; first exact/Rlt_le/Rinv_0_lt_compat.
  by rewrite Sum_const size_subsets size_items; field; lra.
- move=> U _ f _; rewrite [LHS]Sum_flatten Sum_map; apply: Sum_eq => A _.
  by rewrite -Sum_scale; apply: Sum_eq => v _; rewrite /Rdiv; ring.
- move=> a a_in; split=> [|i _]; first by rewrite count_predT size_nseq.
  rewrite [LHS]Sum_scale Sum_count count_shown //=.
  have : (n * 'C(n - 1, m - 1) = m * 'C(n, m))%N by rewrite !subn1 mul_bin_diag prednK //; lia.
  by move/(congr1 INR); rewrite !INR_mul => balance; field_simplify_eq; lra.
Qed.

End CoinBound.

Theorem coins_theorem_proof : coins_theorem.
Proof.
move=> s s_valid c c_valid Delta K tol Delta_range tol_lt is_hard.
have hard U : U \in members -> is_hard (coin_model U) (coin_top U).
  move=> U_in; have wide j : (j <= tol)%N -> Delta <= corrected_gap j (coin_model U).
    by move=> j_le; apply/(Rle_trans _ _ _ (proj2 Delta_range))/coin_gap_le => //; case: c_valid; lia.
  split; [exact: coin_is_model | rewrite -corrected_gap0; exact: wide | exact: wide |].
  by apply: coin_top_is_top => //; lra.
split=> [est /(rounds_err s_valid c_valid K tol)|N est /(random_subsets_err s_valid c_valid K tol)] [U /hard U_hard errs].
all: by exists (coin_model U), (coin_top U).
Qed.

Theorem coins_scores_proof : coins_scores.
Proof.
move=> s s_valid c c_valid U /subset_in_members U_in; split=> [|a a_in]; first exact: coin_is_model.
by rewrite coin_tau // /kind; do !case: ifP.
Qed.
