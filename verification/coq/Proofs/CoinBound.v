(** * The coin theorem

    Both designs first draw a schedule of subsets, which does not depend on the model. Its rankings come
    from the candidates' coins and from independent randomness. So among the candidates that it shows at
    most K times, no estimator beats the largest counts. The few that decide are seldom shown more often. *)

From Borda Require Import Statements.
From Borda.Proofs Require Export CoinModel Smaller.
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
Variables K parts : nat.
Hypothesis parts_gt0 : (0 < parts)%N.

Definition given_schedule (M : model) (schedule : seq (seq nat)) :=
  mean (choices [seq permutations A | A <- schedule]) (Prod^~ M).

Definition misses (rule : seq nat -> R) (U : seq nat) :=
  mean (subsets k items) rule (fun answer => indicator (2 * n_free < hamming answer (coin_top U))%N).

(** ** One schedule *)

Lemma loss_le_miss U answer : U \in members -> answer \in subsets k items ->
  loss n_in n_free (fun a => a \in answer) U <= indicator (2 * n_free < hamming answer (coin_top U))%N.
Proof.
move=> U_in answer_in; have top_in := coin_top_in s_valid c_valid U_in; have [U_uniq U_mem _] := membersP c_valid U_in.
have among (P Q : pred nat) xs : subseq xs U ->
    (forall a, a \in xs -> (a \in coin_top U) = (a \in take n_in U) -> P a -> Q a) -> (count P xs <= count Q items)%N.
  move=> xs_sub P_sub; rewrite -!size_filter; apply: uniq_leq_size => [|a]; first exact/filter_uniq/(subseq_uniq xs_sub).
  rewrite !mem_filter => /andP[Pa a_in]; have a_listed := mem_subseq xs_sub a_in.
  have a_item : a \in @items s by move: a_listed; rewrite U_mem !mem_range; case: c_valid; lia.
  by rewrite a_item P_sub // mem_filter a_item /among_first -U_mem a_listed in_take ?andbT.
apply: indicator_le => /orP[] many.
- rewrite hamming_sym (hamming_same_size top_in answer_in) ltn_pmul2l //.
  by apply: leq_trans many (among _ _ _ (take_subseq _ _) _) => a -> ->.
- rewrite (hamming_same_size answer_in top_in) ltn_pmul2l //.
  apply: leq_trans many (among _ _ _ (drop_subseq _ _) _) => a a_late -> ->.
  by move: U_uniq; rewrite -{1}(cat_take_drop n_in U) cat_uniq => /and3P[_ /hasPn ->].
Qed.

Lemma no_better_schedule live ties pool schedule unseen (X : seq nat -> sample -> R)
    (no_better := is_no_better K parts live ties pool) :
  {subset pool <= candidates} -> (forall x, no_better unseen (X^~ x)) ->
  no_better (present (flatten schedule) ++ unseen) (fun U => given_schedule (coin_model U) schedule (X U)).
Proof.
move=> pool_sub; elim: schedule X => [|A schedule IH] X each.
  by apply: (no_better_le c_valid (each [::])) => U _; rewrite /given_schedule /mean /=; lra.
rewrite /present [flatten _]/= filter_cat -catA.
pose (later U v := given_schedule (coin_model U) schedule (fun rest => X U (v :: rest))).
pose (given U ups := mean (permutations A) (grouped_chance ups) (later U)).
apply: (no_better_le c_valid (no_better_toss pool_sub (X := given) _)).
- move=> ups; apply: (no_better_mean (grouped_distribution ups A)) => v _.
  exact: (IH (fun U rest => X U (v :: rest))).
- by move=> U _; rewrite /given_schedule map_cons mean_choices_cons mean_coin_model; apply: Rle_refl.
Qed.

Definition is_rare (schedule : seq (seq nat)) (a : nat) := (count (fun A : seq nat => a \in A) schedule <= K)%N.

Lemma schedule_errs est schedule ties :
  (forall x, is_distribution (subsets k items) (est x)) -> all uniq schedule -> ties \in all_ties parts ->
  \sum_(U <- members) toss (coin_chance U) (purses K candidates)
    (fun ups => indicator (is_crossed K parts (is_rare schedule) ties ups U)) <=
  \sum_(U <- members) given_schedule (coin_model U) schedule (fun x => misses (est x) U).
Proof.
move=> est_ok all_uniq /(ties_are_small parts_gt0) small; set live := is_rare schedule.
pose (seen := present (flatten schedule)); pose (extra := filter (predC live) seen).
pose (pool := purses K candidates ++ extra).
have no_extra a ups : live a -> subseq ups extra -> count_mem a ups = 0%N.
  by move=> a_live /mem_subseq sub; apply/count_memPn/negP => /sub; rewrite mem_filter /= a_live.
have pool_even a : a \in candidates -> live a -> count_mem a pool = K.
  by move=> a_in /no_extra none;
    rewrite count_cat count_purses (count_uniq_mem _ candidates_uniq) a_in none // mul1n addn0.
have pool_sub : {subset pool <= candidates}.
  by move=> a; rewrite mem_cat !mem_filter => /orP[/flatten_mapP[b b_in /nseqP[->]]|/and3P[]].
have [unseen whole] : exists unseen, perm_eq (seen ++ unseen) pool.
  have /count_subseqP[some /perm_to_subseq[unseen all_coins] same] : forall a, (count_mem a seen <= count_mem a pool)%N.
    move=> a; case: (boolP (live a)) => [a_live|lost]; last first.
      rewrite count_cat [count _ extra]count_filter; apply: leq_trans (leq_addl _ _).
      by apply: sub_count => b /eqP -> /=; rewrite eqxx.
    case: (boolP (a \in candidates)) => [/pool_even -> //|/negbTE a_out];
      last by rewrite (count_memPn _) // mem_filter a_out.
    apply: leq_trans a_live; apply: leq_trans (leq_count_subseq _ (filter_subseq _ _)) _.
    elim: (schedule) all_uniq => //= A rest IH /andP[A_uniq /IH].
    by rewrite count_cat (count_uniq_mem _ A_uniq) leq_add2l.
  by exists unseen; rewrite perm_sym (perm_trans all_coins) // perm_cat2r perm_sym.
apply: Rle_trans (no_better_on_average (K := K) (parts := parts) (live := live) (ties := ties) whole _).
  apply/Req_le/Sum_eq => U _; rewrite toss_cat; apply: toss_eq => ups _; rewrite -[LHS](toss_const (coin_chance U) extra).
  apply: toss_eq => more more_sub; congr indicator; apply: crosses_eq => a a_live.
  by rewrite /key count_cat (no_extra _ more) ?addn0.
apply: no_better_schedule => // x; apply: (no_better_mean (est_ok x)) => answer answer_in.
apply: (no_better_le c_valid (X := loss n_in n_free (fun a => a \in answer))); first exact: no_better_answer.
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

Let factor := 1 - (2 * INR n_free + 2) * more_than number x K.

Lemma design_errs est (runs := choices (map out trials)) :
  (forall run, run \in runs -> is_distribution (subsets k items) (est run)) ->
  exists2 U, U \in members &
    factor * overlap K parts <= mean runs (Prod^~ (entry (coin_model U))) (fun run => misses (est run) U).
Proof.
move=> est_ok; pose (errs U := mean runs (Prod^~ (entry (coin_model U))) (fun run => misses (est run) U)).
have first_in := @some_member s c.
have average : \sum_(U <- members) factor * overlap K parts <= Sum members errs; last first.
  case: (boolP (has (fun U => factor * overlap K parts <=? errs U) members)) => [/hasP[U U_in /RlebP]|/hasPn none].
    by exists U.
  have /RlebP/Rnot_le_lt small := none _ first_in; case: (Rle_not_lt _ _ average).
  rewrite !(Sum_rem _ first_in); apply: Rplus_lt_le_compat small _.
  by apply: Sum_le => U /mem_rem /none /RlebP/Rnot_le_lt/Rlt_le.
pose (total run := if run \in runs then est run else fun answer => indicator (answer == coin_top candidates)).
have total_ok run : is_distribution (subsets k items) (total run).
  rewrite /total; case: ifP => [/est_ok //|_]; split=> [answer _|]; first exact: indicator_ge0.
  by rewrite Sum_count (count_uniq_mem _ (subsets_uniq _ items_uniq)) coin_top_in.
pose (schedules := choices (map shows trials)).
have dist : is_distribution schedules (Prod^~ odds) by apply: product_distribution => i /shows_ok[].
have errs_eq U : errs U = mean schedules (Prod^~ odds)
    (fun schedule => given_schedule (coin_model U) schedule (fun run => misses (total run) U)).
  by rewrite -schedule_first; apply: mean_eq => run run_in; rewrite /total run_in.
rewrite (Sum_eq (fun U U_in => congr1 (Rmult factor) (esym (mean_overlaps c_valid K parts_gt0 U_in)))).
rewrite Sum_scale -mean_Sum -mean_scale; apply: mean_le_const => [|ties ties_in].
  exact: draws_distribution (parts_distribution parts_gt0) _.
apply: (@Rle_trans _ (mean schedules (Prod^~ odds) (fun schedule => \sum_(U <- members)
  toss (coin_chance U) (purses K candidates) (fun ups => indicator (is_crossed K parts (is_rare schedule) ties ups U))))).
- rewrite mean_Sum -Sum_scale; apply: Sum_le => U /(membersP c_valid)[_ U_mem _].
  rewrite /mean; under Sum_eq => schedule _ do rewrite -toss_scale.
  rewrite -toss_Sum -toss_scale; apply: toss_le => [|ups _]; first exact: coin_chance_range.
  apply: (crossing_survives _ _ _ _ dist) => a a_in.
  have /shown[<- each] : a \in items by move: a_in; rewrite U_mem !mem_range; case: c_valid; lia.
  rewrite /probability; under mean_eq => schedule _ do rewrite -ltnNge.
  apply: (count_is_binomial (fun j => indicator (K < j)%N)) => i i_in.
  by split; [case: (shows_ok i_in) | apply: each].
- rewrite (Sum_eq (fun U _ => errs_eq U)) -mean_Sum; apply: mean_le => // schedule schedule_in.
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
  coin_bound in_rounds K parts <= error (coin_model U) est n_free (coin_top U).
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
  coin_bound (at_random N) K parts <= random_error N (coin_model U) est n_free (coin_top U).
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
move=> s s_valid c c_valid d Delta K parts bound Delta_range clear parts_gt0 small est est_ok.
have [U U_in errs] : exists2 U, U \in members & coin_bound d K parts <= error_in d (coin_model U) est n_free (coin_top U).
  by case: d est_ok {small} => [|N]; [apply: rounds_err | apply: random_subsets_err].
exists (coin_model U), (coin_top U); split; [exact: coin_is_model | | | lra].
- exact/(Rle_trans _ _ _ (proj2 Delta_range))/coin_gap_le.
- by apply: coin_top_is_top => //; lra.
Qed.

Theorem coins_scores_proof : coins_scores.
Proof. by move=> s s_valid c c_valid U U_in; split; [apply: coin_is_model | apply: coin_tau]. Qed.

Theorem smaller_studies_proof : smaller_studies.
Proof. exact: @one_less_is_enough. Qed.
