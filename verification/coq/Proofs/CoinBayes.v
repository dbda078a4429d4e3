(** * No rule beats the largest counts

    Each candidate has K coins, and the set U is uniform. Given all the coins, an answer only gains by
    trading a candidate for one with more coins up. A rule that sees some of the coins, one after
    another, and adds randomness of its own, does no better. *)

From Borda.Proofs Require Export Tosses Order.
Set Implicit Arguments.
Unset Strict Implicit.

Lemma Prod_rem (T : eqType) (xs : seq T) x f : x \in xs -> Prod xs f = f x * Prod (rem x xs) f.
Proof.
elim: xs => //= y xs IH; rewrite inE eq_sym.
by case: eqP => [->|_ /IH ->] //=; ring.
Qed.

Lemma Prod_eq (T : eqType) (xs : seq T) f g : (forall x, x \in xs -> f x = g x) -> Prod xs f = Prod xs g.
Proof. by elim: xs => //= x xs IH /forall_in_cons[-> /IH ->]. Qed.

Lemma indicator_le (a b : bool) : (a -> b) -> indicator a <= indicator b.
Proof. by case: a => [-> //|_]; [lra | apply: indicator_ge0]. Qed.

Lemma mem_swap a b U x : (x \in map (swap a b) U) = (swap a b x \in U).
Proof. by rewrite -{1}(swapK a b x) (mem_map (can_inj (swapK a b))). Qed.

Lemma swap_left a b : swap a b a = b.
Proof. by rewrite /swap eqxx. Qed.

Lemma swap_right a b : swap a b b = a.
Proof. by rewrite -{2}(swap_left a b) swapK. Qed.

Section Bayes.
Context {s : setting} {c : coins}.
Hypothesis c_valid : valid_coins.
Variables K tol : nat.

Definition members := rankings n_in candidates.
Definition inside (U : seq nat) := [seq a <- candidates | a \in U].
Definition outside (U : seq nat) := [seq a <- candidates | a \notin U].

Lemma candidates_uniq : uniq candidates.
Proof. exact: range_uniq. Qed.

Lemma size_candidates : size candidates = (n_in + n_out)%N.
Proof. by rewrite size_range /n_top; case: c_valid; lia. Qed.

Lemma size_inside U : U \in members -> size (inside U) = n_in.
Proof.
case/(rankingsP _ _ candidates_uniq) => U_uniq <- U_sub.
apply/perm_size/uniq_perm; rewrite ?filter_uniq ?candidates_uniq // => a.
by rewrite mem_filter andb_idr //; apply: U_sub.
Qed.

Lemma size_outside U : U \in members -> size (outside U) = n_out.
Proof.
move/size_inside => U_size; apply: (@addnI n_in).
by rewrite -size_candidates -U_size !size_filter count_predC.
Qed.

Lemma subset_in_members U : U \in subsets n_in candidates -> U \in members.
Proof. by move/(subsetsP candidates_uniq)/(rankingsP _ _ candidates_uniq). Qed.

Lemma some_member : take n_in candidates \in members.
Proof. by apply: subset_in_members; rewrite mem_subsets take_subseq size_takel ?eqxx // size_candidates leq_addr. Qed.

Lemma coin_chance_range U a : 0 <= coin_chance U a <= 1.
Proof. by rewrite /coin_chance; case: c_valid => _ _; case: ifP => _; lra. Qed.

(** ** Given all the coins *)

Definition loss (A : pred nat) U := indicator ((tol < count (predC A) (inside U)) || (tol < count A (outside U)))%N.

Definition trail U ups t := indicator (tol < count (fun a => count_mem a ups < t) (inside U))%N.
Definition lead U ups t := indicator (tol < count (fun a => t < count_mem a ups) (outside U))%N.
Definition overlaps U ups := \sum_(t <- range 0 K) (trail U ups t.+1 - trail U ups t) * lead U ups t.

Lemma overlaps_le U ups x : 0 <= x -> (forall t, trail U ups t.+1 * lead U ups t <= x) -> overlaps U ups <= x.
Proof.
move=> x_ge0 each; apply: (@Rle_trans _ (\sum_(t <- range 0 K) (trail U ups t.+1 - trail U ups t) * x)).
- apply: Sum_le => t _; have := each t; have : trail U ups t <= trail U ups t.+1.
    by apply: indicator_le => /leq_trans; apply; apply: sub_count => a /ltnW.
  by rewrite /trail /lead; do 3!case: (tol < _)%N; rewrite /=; lra.
- have -> : forall g, \sum_(t <- range 0 K) (g t.+1 - g t) * x = (g K.+1 - g 0%N) * x.
    by move=> g; elim: K => [|j IH]; rewrite ?Sum_range_last ?IH /=; ring.
  by rewrite /trail; do 2!case: (tol < _)%N; rewrite /=; lra.
Qed.

Lemma overlaps_le_loss (A : pred nat) U ups :
  {in candidates &, forall a b, A a -> ~~ A b -> count_mem b ups <= count_mem a ups}%N ->
  overlaps U ups <= loss A U.
Proof.
move=> largest; apply: overlaps_le => [|t]; first exact: indicator_ge0.
have -> : forall a b, indicator a * indicator b = indicator (a && b) by do 2!case; rewrite /=; lra.
apply: indicator_le => /andP[low high]; apply/orP.
case: (boolP (has (fun a => A a && (count_mem a ups <= t)%N) candidates)) => [/hasP[a a_in /andP[Aa a_low]]|/hasPn none].
- right; apply: leq_trans high (sub_in_count _) => b; rewrite mem_filter => /andP[_ b_in].
  by apply: contraTT => /(largest a b a_in b_in Aa) b_le; rewrite -leqNgt (leq_trans b_le).
- left; apply: leq_trans low (sub_in_count _) => a; rewrite mem_filter ltnS => /andP[_ /none] + a_low.
  by rewrite a_low andbT.
Qed.

Definition own_chance (x : R) ups downs (a : nat) := x ^ count_mem a ups * (1 - x) ^ count_mem a downs.
Definition likelihood ups downs U := \prod_(a <- candidates) own_chance (coin_chance U a) ups downs a.

Lemma own_chance_ge0 x ups downs a : 0 <= x <= 1 -> 0 <= own_chance x ups downs a.
Proof. by move=> x_range; apply: Rmult_le_pos; apply: pow_le; lra. Qed.

Lemma likelihood_ge0 ups downs U : 0 <= likelihood ups downs U.
Proof. by apply: Prod_ge0 => a _; apply/own_chance_ge0/coin_chance_range. Qed.

Section Trade.
Variables (ups downs : seq nat) (a b : nat).
Hypothesis all_tossed : perm_eq (ups ++ downs) (purses K candidates).
Hypotheses (a_in : a \in candidates) (b_in : b \in candidates).
Hypothesis b_ahead : (count_mem a ups < count_mem b ups)%N.
Let rest := rem b (rem a candidates).

Lemma b_in_rest : b \in rem a candidates.
Proof.
rewrite (mem_rem_uniq _ candidates_uniq); apply/andP; split=> //.
by apply: contraTneq b_ahead => ->; rewrite ltnn.
Qed.

Lemma pair_first : perm_eq candidates [:: a, b & rest].
Proof. by rewrite (perm_trans (perm_to_rem a_in)) // perm_cons perm_to_rem // b_in_rest. Qed.

Lemma rest_stays x : x \in rest -> swap a b x = x.
Proof.
rewrite (mem_rem_uniq _ (rem_uniq _ candidates_uniq)) /swap => /andP[/negbTE ->].
by rewrite /= (mem_rem_uniq _ candidates_uniq) => /andP[/negbTE ->].
Qed.

Lemma likelihood_trade U : a \notin U -> b \in U -> likelihood ups downs (map (swap a b) U) <= likelihood ups downs U.
Proof.
move=> /negbTE a_out b_member; rewrite /likelihood !(Prod_rem _ a_in) !(Prod_rem _ b_in_rest) -!Rmult_assoc -/rest.
rewrite (@Prod_eq _ _ _ (fun x => own_chance (coin_chance U x) ups downs x)) => [|x /rest_stays stays]; last first.
  by rewrite /coin_chance mem_swap stays.
apply: Rmult_le_compat_r; first by apply: Prod_ge0 => x _; apply/own_chance_ge0/coin_chance_range.
rewrite /coin_chance !mem_swap swap_left swap_right a_out b_member /own_chance.
have total x : x \in candidates -> (count_mem x ups + count_mem x downs = K)%N.
  by move=> x_in; rewrite -count_cat (permP all_tossed) count_purses (count_uniq_mem _ candidates_uniq) x_in mul1n.
move: (total a a_in) (total b b_in) b_ahead.
move: (count_mem a ups) (count_mem b ups) (count_mem a downs) (count_mem b downs) => i j i' j' at_a at_b i_lt.
have [d [-> ->]] : exists d, j = (i + d)%N /\ i' = (j' + d)%N by exists (j - i)%N; lia.
have [_ _ out_range in_le1] := c_valid.
have : (p_out * (1 - p_in)) ^ d <= (p_in * (1 - p_out)) ^ d by apply: pow_incr; nra.
have : 0 <= p_in ^ i * (1 - p_in) ^ j' * (p_out ^ i * (1 - p_out) ^ j').
  by do 2!apply: Rmult_le_pos; apply: pow_le; lra.
by move=> /Rmult_le_compat_l /[apply]; rewrite !pow_add !Rpow_mult_distr; lra.
Qed.

Variable A : pred nat.
Hypotheses (Aa : A a) (not_Ab : A b = false).
Let traded x := A (swap a b x).

Lemma trade_gains :
  \sum_(U <- members) likelihood ups downs U * loss traded U <= \sum_(U <- members) likelihood ups downs U * loss A U.
Proof.
pose gain U := likelihood ups downs U * loss A U - likelihood ups downs U * loss traded U.
suff : 0 <= \sum_(U <- members) (gain U + gain (map (swap a b) U)).
  by rewrite Sum_add -(Sum_rankings_swap _ gain candidates_uniq) // Sum_sub -/members; name_sums; lra.
apply: Sum_ge0 => U _.
pose missed := count (fun x => ~~ A x && (x \in U)) rest; pose wrong := count (fun x => A x && (x \notin U)) rest.
have loss_eq (B : pred nat) V : (forall x, x \in rest -> B x = A x /\ (x \in V) = (x \in U)) -> loss B V =
    indicator ((tol < (~~ B a && (a \in V)) + ((~~ B b && (b \in V)) + missed)) ||
               (tol < (B a && (a \notin V)) + ((B b && (b \notin V)) + wrong)))%N.
  move=> same; rewrite /loss !count_filter !(permP pair_first) /=.
  by congr (indicator ((_ < _ + (_ + _)) || (_ < _ + (_ + _)))%N); apply: eq_in_count => x /same[] /= -> ->.
rewrite /gain !loss_eq; try by move=> x /rest_stays stays; rewrite /traded ?mem_swap ?stays.
rewrite /traded !mem_swap swap_left swap_right Aa not_Ab.
have worse : indicator ((tol < missed) || (tol < wrong))%N <= indicator ((tol < missed.+1) || (tol < wrong.+1))%N.
  by apply: indicator_le; lia.
have := @likelihood_trade U; have := @likelihood_trade (map (swap a b) U).
rewrite (mapK (swapK a b)) !mem_swap swap_left swap_right.
case: (a \in U); case: (b \in U); rewrite /= !add0n !add1n; try lra.
- by move=> /(_ isT isT) order _; nra.
- by move=> _ /(_ isT isT) order; nra.
Qed.

Definition left_out (B : pred nat) := sumn [seq if B x then 0%N else count_mem x ups | x <- candidates].

Lemma trade_ends : (left_out traded < left_out A)%N.
Proof.
rewrite /left_out !(perm_sumn (perm_map _ pair_first)) /= /traded swap_left swap_right Aa not_Ab !add0n.
rewrite (_ : map _ rest = [seq if A x then 0%N else count_mem x ups | x <- rest]) ?ltn_add2r //.
by apply/eq_in_map => x /rest_stays ->.
Qed.

End Trade.

Lemma largest_counts_are_best ups downs A : perm_eq (ups ++ downs) (purses K candidates) ->
  \sum_(U <- members) likelihood ups downs U * overlaps U ups <= \sum_(U <- members) likelihood ups downs U * loss A U.
Proof.
move=> all_tossed; have [bound] := ubnP (left_out ups A); elim: bound A => // bound IH A small.
pose passed a b := [&& A a, ~~ A b & (count_mem a ups < count_mem b ups)%N].
case: (boolP (has (fun a => has (passed a) candidates) candidates)) => [|/hasPn none].
- case/hasP => a a_in /hasP[b b_in /and3P[Aa /negbTE not_Ab b_ahead]].
  apply: Rle_trans (trade_gains all_tossed a_in b_in b_ahead Aa not_Ab); apply: IH.
  by rewrite ltnS in small; apply: leq_trans small; apply: trade_ends.
- apply: Sum_le => U _; apply: Rmult_le_compat_l; first exact: likelihood_ge0.
  apply: overlaps_le_loss => a b /none /hasPn /[apply] + Aa not_Ab.
  by rewrite /passed Aa not_Ab -leqNgt.
Qed.

(** ** Given some of the coins *)

(** Whatever the other coins have shown, the errors [X] are on average those of the largest counts or more. *)
Definition is_no_better (unseen : seq nat) (X : seq nat -> R) :=
  forall ups downs, perm_eq (ups ++ downs ++ unseen) (purses K candidates) ->
  \sum_(U <- members) likelihood ups downs U * toss (coin_chance U) unseen (fun more => overlaps U (ups ++ more))
  <= \sum_(U <- members) likelihood ups downs U * X U.

Lemma no_better_le unseen X Y :
  is_no_better unseen X -> (forall U, U \in members -> X U <= Y U) -> is_no_better unseen Y.
Proof.
move=> X_ok X_le ups downs /X_ok /Rle_trans; apply; apply: Sum_le => U /X_le.
exact/Rmult_le_compat_l/likelihood_ge0.
Qed.

Lemma no_better_mean (T : eqType) (xs : seq T) P unseen (X : seq nat -> T -> R) : is_distribution xs P ->
  (forall x, x \in xs -> is_no_better unseen (X^~ x)) -> is_no_better unseen (fun U => mean xs P (X U)).
Proof.
move=> dist each ups downs pool; under [X in _ <= X]Sum_eq => U _ do rewrite -mean_scale.
by rewrite -mean_Sum; apply: mean_ge_const => // x /each; apply.
Qed.

Lemma no_better_toss seen unseen (X : seq nat -> seq nat -> R) :
  (forall ups, is_no_better unseen (X^~ ups)) ->
  is_no_better (seen ++ unseen) (fun U => toss (coin_chance U) seen (X U)).
Proof.
elim: seen X => [|a seen IH] X each; first exact: each.
move=> ups downs pool; have a_in : a \in candidates.
  apply/negPn/negP => /count_memPn none; have := permP pool (pred1 a).
  by rewrite count_purses none !count_cat /= eqxx; lia.
have [pool_up pool_down] : perm_eq ((ups ++ [:: a]) ++ downs ++ seen ++ unseen) (purses K candidates) /\
                           perm_eq (ups ++ (a :: downs) ++ seen ++ unseen) (purses K candidates).
  by split; apply: perm_trans pool; apply/permP => Q; rewrite !count_cat /=; lia.
have up U : likelihood (ups ++ [:: a]) downs U = coin_chance U a * likelihood ups downs U.
  apply: (Prod_scale_one candidates_uniq a_in) => [|b /negbTE b_neq]; rewrite /own_chance count_cat /=.
  - by rewrite eqxx addn1 /=; ring.
  - by rewrite eq_sym b_neq !addn0.
have down U : likelihood ups (a :: downs) U = (1 - coin_chance U a) * likelihood ups downs U.
  apply: (Prod_scale_one candidates_uniq a_in) => [|b /negbTE b_neq]; rewrite /own_chance /=.
  - by rewrite eqxx add1n /=; ring.
  - by rewrite eq_sym b_neq.
have := Rplus_le_compat _ _ _ _ (IH _ (fun more => each (a :: more)) _ _ pool_up) (IH _ each _ _ pool_down).
rewrite -!Sum_add; congr (_ <= _); apply: Sum_eq => U _; rewrite up down /=; last ring.
rewrite (@toss_eq _ _ _ (fun more => overlaps U (ups ++ a :: more))) => [|more _]; last by rewrite -catA.
by do 2!move: (toss _ _ _) => ?; ring.
Qed.

Lemma no_better_answer unseen A : is_no_better unseen (loss A).
Proof.
rewrite -[unseen]cats0; apply: no_better_le (@no_better_toss unseen [::] (fun U _ => loss A U) _) _.
- by move=> _ ups downs; rewrite /= !cats0; apply: largest_counts_are_best.
- by move=> U _; rewrite toss_const; lra.
Qed.

(** ** The error of the largest counts *)

Lemma overlaps_unordered U : ignores_order (overlaps U).
Proof.
move=> x y /permP same; apply: Sum_eq => t _.
by congr ((indicator (_ < _)%N - indicator (_ < _)%N) * indicator (_ < _)%N); apply: eq_count => a; rewrite same.
Qed.

Lemma mean_overlaps U pool : U \in members -> perm_eq pool (purses K candidates) ->
  toss (coin_chance U) pool (overlaps U) = overlap K tol.
Proof.
move=> U_in same; have sides : perm_eq pool (purses K (inside U) ++ purses K (outside U)).
  rewrite (perm_trans same) // -flatten_cat -map_cat; apply/perm_flatten/perm_map.
  by rewrite perm_sym perm_filterC.
rewrite (toss_perm _ (overlaps_unordered U) sides) toss_Sum; apply: Sum_eq => t _.
have trail_mean j : toss (coin_chance U) (purses K (inside U)) (fun ups => trail U ups j) =
    more_than n_in (fewer_than K p_in j) tol.
  rewrite -(size_inside U_in); apply: (toss_purses _ (fun i => i < j)%N (fun i => indicator (tol < i)%N)).
  - exact/filter_uniq/candidates_uniq.
  - by move=> a; rewrite mem_filter /coin_chance => /andP[->].
have lead_mean : toss (coin_chance U) (purses K (outside U)) (fun ups => lead U ups t) =
    more_than n_out (more_than K p_out t) tol.
  rewrite -(size_outside U_in); apply: (toss_purses _ (fun i => t < i)%N (fun i => indicator (tol < i)%N)).
  - exact/filter_uniq/candidates_uniq.
  - by move=> a; rewrite mem_filter /coin_chance => /andP[/negbTE ->].
rewrite -!trail_mean -lead_mean -toss_sub -toss_scale_r toss_cat; apply: toss_eq => x x_sub.
rewrite -toss_scale; apply: toss_eq => y y_sub.
congr ((indicator (_ < _)%N - indicator (_ < _)%N) * indicator (_ < _)%N); apply: eq_in_count => a.
all: rewrite mem_filter count_cat => /andP[side _].
1,2: by rewrite (not_in_purses y_sub) ?addn0 // mem_filter side.
by rewrite (not_in_purses x_sub) // mem_filter (negbTE side).
Qed.

Lemma overlap_le1 : overlap K tol <= 1.
Proof.
rewrite -(mean_overlaps some_member (perm_refl _)); set P := coin_chance _.
rewrite -(toss_const P (purses K candidates) 1); apply: toss_le => [|ups]; first exact: coin_chance_range.
exact: Rle_trans (@overlaps_le_loss predT _ _ _) (indicator_le1 _).
Qed.

Lemma no_better_on_average pool X : perm_eq pool (purses K candidates) -> is_no_better pool X ->
  \sum_(U <- members) overlap K tol <= Sum members X.
Proof.
have at_first U : likelihood [::] [::] U = 1 by apply: Prod_eq1 => a _; rewrite /own_chance /=; lra.
move=> same /(_ [::] [::] same); congr (_ <= _); apply: Sum_eq => U U_in; rewrite at_first Rmult_1_l //.
exact: mean_overlaps.
Qed.

End Bayes.
