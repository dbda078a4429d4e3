(** * No answer beats the largest keys

    The candidates take their roles in a uniform order [U], and the first [wanted] roles are in the top set.
    The data give each order a [weight], and each candidate a [key]. Suppose that among the [live] candidates
    an order never loses weight by having the larger key in the top set. Then an answer only gains by
    trading a live candidate for one with a larger key. Nothing here depends on the family of models. *)

From Borda.Proofs Require Export Order Probability.
Set Implicit Arguments.
Unset Strict Implicit.

Lemma indicator_le (a b : bool) : (a -> b) -> indicator a <= indicator b.
Proof. by case: a => [-> //|_]; [lra | apply: indicator_ge0]. Qed.

Lemma swap_left a b : swap a b a = b.
Proof. by rewrite /swap eqxx. Qed.

Lemma swap_right a b : swap a b b = a.
Proof. by rewrite -{2}(swap_left a b) swapK. Qed.

Lemma index_swap a b U x : index x (map (swap a b) U) = index (swap a b x) U.
Proof. by rewrite -{1}(swapK a b x) (index_map (can_inj (swapK a b))). Qed.

Lemma count_swap (A : pred nat) a b xs : A a -> ~~ A b ->
  (count (fun x => A (swap a b x)) xs + count_mem a xs = count A xs + count_mem b xs)%N.
Proof.
move=> Aa not_Ab; have differ : a != b by apply: contraNneq not_Ab => <-.
elim: xs => //= x xs; rewrite {2}/swap; move: (count _ xs) (count _ xs) (count _ xs) (count _ xs) => ? ? ? ?.
by case: (eqVneq x a) => [->|_]; [|case: (eqVneq x b) => [->|_]]; lia.
Qed.

Section Selection.
Variables (candidates : seq nat) (wanted tol last_key : nat).
Hypothesis candidates_uniq : uniq candidates.

Definition loss (A : pred nat) U :=
  indicator ((tol < count (predC A) (take wanted U)) || (tol < count A (drop wanted U)))%N.

(** More than [tol] live candidates in the top set have smaller keys than as many outside it. *)
Definition crosses (live : pred nat) (key : nat -> nat) U :=
  has (fun t => (tol < count (fun a => live a && (key a <= t)) (take wanted U)) &&
                (tol < count (fun a => live a && (t < key a)) (drop wanted U)))%N (range 0 last_key).

Lemma crosses_eq (live : pred nat) (key key' : nat -> nat) U :
  (forall a, live a -> key a = key' a) -> crosses live key U = crosses live key' U.
Proof.
move=> same; apply: eq_has => t.
by congr ((_ < _) && (_ < _))%N; apply: eq_count => a; case: (boolP (live a)) => // /same ->.
Qed.

Section Best.
Variables (live : pred nat) (key : nat -> nat) (weight : seq nat -> R).
Let orders := permutations candidates.
Hypothesis weight_ge0 : forall U, 0 <= weight U.
Hypothesis weight_trade : forall U a b, a \in candidates -> b \in candidates -> live a -> live b ->
  (key a < key b)%N -> (index b U < wanted <= index a U)%N -> weight (map (swap a b) U) <= weight U.

Lemma crosses_loses (A : pred nat) U : U \in orders ->
  {in candidates &, forall a b, live a -> live b -> A a -> ~~ A b -> key b <= key a}%N ->
  indicator (crosses live key U) <= loss A U.
Proof.
rewrite mem_permutations => /perm_mem same largest; apply: indicator_le => /hasP[t _ /andP[low high]]; apply/orP.
case: (boolP (has (fun a => [&& live a, A a & key a <= t]%N) candidates)).
- case/hasP => a a_in /and3P[a_live Aa a_low]; right; apply: leq_trans high (sub_in_count _) => b /mem_drop.
  rewrite same => b_in /andP[b_live]; apply: contraTT => /(largest a b a_in b_in a_live b_live Aa); lia.
- move/hasPn => none; left; apply: leq_trans low (sub_in_count _) => a /mem_take.
  by rewrite same => /none /=; lia.
Qed.

Section Trade.
Variables (A : pred nat) (a b : nat).
Hypotheses (a_in : a \in candidates) (b_in : b \in candidates) (a_live : live a) (b_live : live b).
Hypotheses (Aa : A a) (not_Ab : ~~ A b) (b_ahead : (key a < key b)%N).
Let traded x := A (swap a b x).

Lemma loss_traded U : loss traded U = loss A (map (swap a b) U).
Proof. by rewrite /loss -map_take -map_drop !count_map. Qed.

Lemma trade_helps U : U \in orders -> (index b U < wanted)%N || (wanted <= index a U)%N -> loss traded U <= loss A U.
Proof.
rewrite mem_permutations => same sides; have U_uniq : uniq U by rewrite (perm_uniq same).
have once x : x \in candidates ->
    (count_mem x (take wanted U) = (index x U < wanted) /\ count_mem x (take wanted U) + count_mem x (drop wanted U) = 1)%N.
  rewrite -(perm_mem same) -count_cat cat_take_drop !count_uniq_mem ?take_uniq // => x_in.
  by rewrite in_take // x_in.
apply: indicator_le; have := once _ a_in; have := once _ b_in.
have := count_swap (take wanted U) Aa not_Ab; have := count_swap (drop wanted U) Aa not_Ab.
have := count_predC A (take wanted U); have := count_predC traded (take wanted U); rewrite -/traded.
move: sides; rewrite (leqNgt wanted); do 2!move: (index _ U < _)%N => ?; move: (size _) => ?; do 10!move: (count _ _) => ?.
by clear; lia.
Qed.

Lemma trade_gains : \sum_(U <- orders) weight U * loss traded U <= \sum_(U <- orders) weight U * loss A U.
Proof.
pose gain U := weight U * loss A U - weight U * loss traded U.
suff : 0 <= \sum_(U <- orders) (gain U + gain (map (swap a b) U)).
  rewrite Sum_add /orders -rankings_all -(Sum_rankings_swap _ gain candidates_uniq) // Sum_sub.
  by name_sums; lra.
apply: Sum_ge0 => U U_in; have := @trade_helps (map (swap a b) U); have := trade_helps U_in.
have := @weight_trade (map (swap a b) U) a b a_in b_in a_live b_live b_ahead.
have := @weight_trade U a b a_in b_in a_live b_live b_ahead.
rewrite /gain !loss_traded (mapK (swapK a b)) !index_swap swap_left swap_right.
rewrite /orders -rankings_all swap_in_rankings ?rankings_all //.
case: (ltnP (index a U)) => _; case: (ltnP (index b U)) => _ /=.
- by move=> _ _ /(_ isT) one /(_ isT isT) other; rewrite (Rle_antisym _ _ one other); lra.
- by move=> _ /(_ isT) ? _ /(_ isT isT) ?; nra.
- by move=> /(_ isT) ? _ /(_ isT) ? _; nra.
- by move=> _ _ /(_ isT) one /(_ isT isT) other; rewrite (Rle_antisym _ _ one other); lra.
Qed.

Definition left_out (B : pred nat) := sumn [seq if B x then 0%N else key x | x <- candidates].

Lemma trade_ends : (left_out traded < left_out A)%N.
Proof.
have differ : a != b by apply: contraNneq not_Ab => <-.
suff : (left_out traded + count_mem b candidates * key b = left_out A + count_mem a candidates * key a)%N.
  by rewrite !count_uniq_mem // a_in b_in; lia.
rewrite /left_out; elim: (candidates) => //= x xs; rewrite [traded x]/traded /swap !mulnDl.
do 2!move: (sumn _) (_ * _)%N => ? ?.
case: (eqVneq x a) => [->|_]; [|case: (eqVneq x b) => [->|_]]; rewrite ?Aa ?(negbTE not_Ab) ?(negbTE differ).
all: by clear; lia.
Qed.

End Trade.

Theorem largest_keys_are_best A :
  \sum_(U <- orders) weight U * indicator (crosses live key U) <= \sum_(U <- orders) weight U * loss A U.
Proof.
have [bound] := ubnP (left_out A); elim: bound A => // bound IH A small.
pose passed a b := [&& live a, live b, A a, ~~ A b & (key a < key b)%N].
case: (boolP (has (fun a => has (passed a) candidates) candidates)) => [|/hasPn none].
- case/hasP => a a_in /hasP[b b_in /and5P[a_live b_live Aa not_Ab b_ahead]].
  apply: Rle_trans (trade_gains a_in b_in a_live b_live Aa not_Ab b_ahead); apply: IH.
  by rewrite ltnS in small; apply: leq_trans small; apply: trade_ends.
- apply: Sum_le => U U_in; apply: Rmult_le_compat_l => //.
  by apply: crosses_loses => // a b /none /hasPn /[apply]; rewrite /passed; lia.
Qed.

End Best.

(** ** Crossing as a sum, and with some candidates lost *)

Definition trail (key : nat -> nat) U t := indicator (tol < count (fun a => key a < t) (take wanted U))%N.
Definition lead (key : nat -> nat) U t := indicator (tol < count (fun a => t < key a) (drop wanted U))%N.
Definition overlaps key U := \sum_(t <- range 0 last_key) (trail key U t.+1 - trail key U t) * lead key U t.

Lemma overlaps_range key U : 0 <= overlaps key U <= indicator (crosses predT key U).
Proof.
have rises t : trail key U t <= trail key U t.+1.
  by apply: indicator_le => /leq_trans; apply; apply: sub_count => a /ltnW.
split; first by apply: Sum_ge0 => t _; apply: Rmult_le_pos (indicator_ge0 _); have := rises t; lra.
set x := indicator _; apply: (@Rle_trans _ (\sum_(t <- range 0 last_key) (trail key U t.+1 - trail key U t) * x)).
- apply: Sum_le => t t_in; move: (rises t); rewrite /x /crosses.
  case: (boolP (has _ _)) => [_|/hasPn/(_ t t_in)]; rewrite /trail /lead /=; first by do 3!case: (tol < _)%N; rewrite /=; lra.
  by rewrite -[count (fun a => key a < t.+1)%N]/(count (fun a => key a <= t)%N); do 3!case: (tol < _)%N; rewrite //=; lra.
- have -> : forall g, \sum_(t <- range 0 last_key) (g t.+1 - g t) * x = (g last_key.+1 - g 0%N) * x.
    by move=> g; rewrite /range subn0 -[in g last_key.+1](add0n last_key.+1); elim: (last_key.+1) 0%N => [|j IH] i /=;
      rewrite ?addn0 ?IH ?addSnnS; ring.
  by rewrite /trail /x; do 2!case: (tol < _)%N; case: crosses; rewrite /=; lra.
Qed.

(** A crossing names 2 tol + 2 candidates. It remains if they are all live. *)
Theorem crossing_survives (T : eqType) (xs : seq T) P (live : T -> pred nat) lost key U :
  is_distribution xs P -> (forall a, a \in U -> probability xs P (fun x => ~~ live x a) = lost) ->
  (1 - (2 * INR tol + 2) * lost) * overlaps key U <= probability xs P (fun x => crosses (live x) key U).
Proof.
move=> dist each; have ge0 : 0 <= probability xs P (fun x => crosses (live x) key U).
  by apply: mean_ge_const => // x _; apply: indicator_ge0.
case: (boolP (crosses predT key U)) (overlaps_range key U) => [/hasP[t t_in /andP[low high]]|_] /= bounds; last first.
  by rewrite (_ : overlaps key U = 0); lra.
suff : 1 - (2 * INR tol + 2) * lost <= probability xs P (fun x => crosses (live x) key U) by nra.
pose some (Q : pred nat) ys := take tol.+1 (filter Q ys).
pose named := some (fun a => key a <= t)%N (take wanted U) ++ some (fun a => t < key a)%N (drop wanted U).
have -> : (2 * INR tol + 2) * lost = mean xs P (fun x => \sum_(a <- named) indicator (~~ live x a)).
  rewrite mean_Sum (@Sum_eq_const _ _ _ lost) => [|a].
  - by rewrite size_cat !size_takel ?size_filter // INR_add S_INR; ring.
  - by rewrite mem_cat => /orP[] /mem_take; rewrite mem_filter => /andP[_]; [move/mem_take/each | move/mem_drop/each].
rewrite -[1](mean_const dist) -mean_sub; apply: mean_le => // x _; rewrite Sum_count.
case: (boolP (all (live x) named)) => [|]; last first.
  rewrite -has_predC has_count => /INR_leq /=; have := indicator_ge0 (crosses (live x) key U).
  by rewrite /predC /=; move: (INR _) => ?; lra.
have enough Q ys : (tol < count Q ys -> all (live x) (some Q ys) -> tol < count (fun a => live x a && Q a) ys)%N.
  rewrite all_count -(count_filter (live x)) => many /eqP; rewrite size_takel ?size_filter // => <-.
  exact/leq_count_subseq/take_subseq.
rewrite all_cat => /andP[/(enough _ _ low) low' /(enough _ _ high) high'].
have -> : crosses (live x) key U by apply/hasP; exists t; rewrite ?low' ?high'.
by move: (count _ _) => i /=; have := pos_INR i; lra.
Qed.

End Selection.
