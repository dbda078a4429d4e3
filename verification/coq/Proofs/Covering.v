(** * Few pairs witness every wrong top set

    Positions 0 to n - 1 are in the true order, and [chosen] marks k of them. Unless those are the
    first k, they invert the pair at the cut, or two pairs at a distance of at most 2. *)

From Borda.Proofs Require Export Sums.
Set Implicit Arguments.
Unset Strict Implicit.
#[local] Open Scope nat_scope.

Section Covering.
Variables (n k : nat) (chosen : pred nat).
Hypothesis k_chosen : count chosen (iota 0 n) = k.

Definition inverts (i j : nat) := [/\ i < j <= i.+2, j < n, ~~ chosen i & chosen j].

Lemma chosen_earlier i j :
  i <= j -> (forall t, i <= t < j -> chosen t.+1 -> chosen t) -> chosen j -> chosen i.
Proof.
elim: j => [|j IH]; first by rewrite leqn0 => /eqP ->.
rewrite leq_eqVlt => /orP[/eqP -> //|i_le] steps last_chosen.
by apply: IH => // [t t_range|]; apply: steps => //; lia.
Qed.

Lemma count_all i d : (forall t, i <= t < i + d -> chosen t) -> count chosen (iota i d) = d.
Proof.
move=> all_in; rewrite (@eq_in_count _ _ predT) ?count_predT ?size_iota // => t.
by rewrite mem_iota => /all_in.
Qed.

Lemma count_none i d : (forall t, i <= t < i + d -> ~~ chosen t) -> count chosen (iota i d) = 0.
Proof.
move=> all_out; rewrite (@eq_in_count _ _ pred0) ?count_pred0 // => t.
by rewrite mem_iota => /all_out/negbTE.
Qed.

Lemma count_around i : i <= n -> k = count chosen (iota 0 i) + count chosen (iota i (n - i)).
Proof. by move=> i_le; rewrite -count_cat -iotaD subnKC. Qed.

Lemma no_inversion : (forall t, t.+1 < n -> chosen t.+1 -> chosen t) -> forall i, i < n -> chosen i = (i < k).
Proof.
move=> steps i i_lt; have earlier a b : a <= b < n -> chosen b -> chosen a.
  by move=> a_le; apply: chosen_earlier => [|t t_range]; [|apply: steps]; lia.
case: (boolP (chosen i)) => [i_in|i_out].
- rewrite (count_around i_lt) (@count_all 0) => [|t t_le]; first lia.
  by apply: earlier i_in; lia.
- rewrite (count_around (ltnW i_lt)) (@count_none i) => [|t t_range]; last first.
    by apply: contra i_out; apply: earlier; lia.
  by rewrite addn0 ltnNge -{2}(size_iota 0 i) count_size.
Qed.

Lemma one_inversion i : inverts i i.+1 -> (forall a b, inverts a b -> a = i /\ b = i.+1) -> k = i.+1.
Proof.
move=> [_ i_lt i_out next_in] only.
have step a b : a < b <= a.+2 -> b < n -> a != i \/ b != i.+1 -> chosen b -> chosen a.
  by move=> near b_lt other b_in; apply/negPn/negP => a_out; have [] := only a b; [split | lia].
have before t : t < i -> chosen t.
  move=> t_lt; apply: (@chosen_earlier t i.-1) => [|a a_range|]; [lia | apply: step; lia|].
  by apply: step next_in; lia.
have beyond t : i.+2 <= t < n -> ~~ chosen t.
  move=> t_range; apply: contra i_out => t_in; apply: (step i i.+2); try lia.
  by apply: chosen_earlier t_in => [|a a_range]; [|apply: step]; lia.
rewrite (@count_around i.+2) // (@count_none i.+2) => [|t t_range]; last by apply: beyond; lia.
rewrite -[i.+2]addn2 iotaD count_cat (@count_all 0 i) => [|t t_range]; last by apply: before; lia.
by rewrite /= add0n next_in (negbTE i_out); lia.
Qed.

Lemma covering : (forall a b a' b', inverts a b -> inverts a' b' -> a = a' /\ b = b') ->
  (forall i, i < n -> chosen i = (i < k)) \/ inverts k.-1 k.
Proof.
move=> at_most_one.
case: (boolP (has (fun i => ~~ chosen i && chosen i.+1) (iota 0 n.-1))) => [/hasP[i]|/hasPn none].
- rewrite mem_iota => i_lt /andP[i_out next_in]; have inverted : inverts i i.+1 by split=> //; lia.
  by right; rewrite (one_inversion inverted) // => a b /at_most_one; apply.
- left; apply: no_inversion => t t_lt next_in.
  by have := none t; rewrite mem_iota next_in andbT negbK; apply; lia.
Qed.

End Covering.
