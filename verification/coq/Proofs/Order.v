(** * Order statistics, top sets and gaps

    Everything rests on two counts: at least i items score [highest f i] or more, and at least
    n - i + 1 score that or less. They hold however scores tie, so they turn a gap between order
    statistics into a lead of members over non-members, for any top set. *)

From Borda.Proofs Require Export Subsets.
Set Implicit Arguments.
Unset Strict Implicit.

Lemma sub_in_count (T : eqType) (P Q : pred T) xs :
  (forall x, x \in xs -> P x -> Q x) -> (count P xs <= count Q xs)%N.
Proof.
elim: xs => //= x xs IH /forall_in_cons[sub_head /IH sub_tail].
by apply: leq_add => //; case: (P x) sub_head => // ->.
Qed.

(** If one of two sets holds the other, and each has [j] members or more, they have [j] in common. *)
Lemma nested_common (T : eqType) (P Q : pred T) xs j :
  (forall x y, x \in xs -> y \in xs -> P x -> ~~ Q x -> Q y -> P y) ->
  (j <= count P xs)%N -> (j <= count Q xs)%N ->
  exists2 common, uniq xs -> uniq common /\ size common = j &
    forall x, x \in common -> [/\ x \in xs, P x & Q x].
Proof.
move=> nested many_P many_Q; exists (take j (filter (predI P Q) xs)); last first.
  by move=> x /mem_take; rewrite mem_filter => /andP[/andP[]].
move=> xs_uniq; split; first exact/take_uniq/filter_uniq.
apply: size_takel; rewrite size_filter.
case: (boolP (has (predD P Q) xs)) => [/hasP[x x_in /andP[not_Qx Px]]|/hasPn P_sub].
- apply: leq_trans many_Q (sub_in_count _) => y y_in Qy.
  by rewrite /= Qy (nested x y).
- apply: leq_trans many_P (sub_in_count _) => y /P_sub /=.
  by case: (P y); case: (Q y).
Qed.

Section Order.
Context {s : setting}.
Variable f : nat -> R.

(** ** The items in order *)

Definition by_score := sort (fun a b => f b <=? f a) items.

Lemma by_score_perm : perm_eq by_score items.
Proof. by rewrite perm_sort. Qed.

Lemma size_by_score : size by_score = n.
Proof. by rewrite size_sort size_items. Qed.

Lemma highest_by_score i : (i < n)%N -> highest f i.+1 = f (nth 0%N by_score i).
Proof. by move=> i_lt; rewrite /highest sort_map subn1 (nth_map 0%N) ?size_by_score. Qed.

Lemma highest_falls i j : (1 <= i <= j)%N -> (j <= n)%N -> highest f j <= highest f i.
Proof.
case: i j => [|i] [|j] // i_le j_lt; rewrite !highest_by_score; try lia.
apply/RlebP/(@sorted_leq_nth _ (fun a b => f b <=? f a)); rewrite ?inE ?size_by_score; try lia.
- by move=> b a c /RlebP b_le /RlebP c_le; apply/RlebP; lra.
- by move=> a; apply/RlebP; lra.
- by apply: sort_sorted => a b; case: RlebP => // not_le; apply/RlebP; lra.
Qed.

Lemma highest_among_first i a : (i <= n)%N -> a \in take i by_score -> highest f i <= f a.
Proof.
move=> i_le /(nthP 0%N)[j]; rewrite size_takel ?size_by_score // => j_lt <-.
by rewrite nth_take // -highest_by_score; [apply: highest_falls|]; lia.
Qed.

Lemma highest_among_last i a : a \in drop i by_score -> f a <= highest f i.+1.
Proof.
case/(nthP 0%N) => j; rewrite size_drop size_by_score => j_lt <-.
by rewrite nth_drop -highest_by_score; [apply: highest_falls|]; lia.
Qed.

Lemma count_first_last P i : count P items = (count P (take i by_score) + count P (drop i by_score))%N.
Proof. by rewrite -count_cat cat_take_drop (permP by_score_perm). Qed.

Lemma count_above_highest i : (i <= n)%N -> (i <= count (fun a => (highest f i <=? f a)%R) items)%N.
Proof.
move=> i_le; rewrite (count_first_last _ i); apply: leq_trans (leq_addr _ _).
rewrite (@eq_in_count _ _ predT) ?count_predT ?size_takel ?size_by_score //.
by move=> a /(highest_among_first i_le) /RlebP.
Qed.

Lemma count_below_highest i : (n - i <= count (fun a => (f a <=? highest f i.+1)%R) items)%N.
Proof.
rewrite (count_first_last _ i); apply: leq_trans (leq_addl _ _).
rewrite (@eq_in_count _ _ predT) ?count_predT ?size_drop ?size_by_score //.
by move=> a /highest_among_last /RlebP.
Qed.

(** Two sets with more than n items between them meet. *)
Lemma items_meet (P Q : pred nat) :
  (n < count P items + count Q items)%N -> exists a, [/\ a \in items, P a & Q a].
Proof.
rewrite -count_predUI => many.
have /hasP[a a_in /andP[Pa Qa]] : has (predI P Q) items; last by exists a.
have at_most_n : (count (predU P Q) items <= n)%N by rewrite -size_items count_size.
by rewrite has_count -(ltn_add2l (count (predU P Q) items)) addn0 (leq_ltn_trans at_most_n).
Qed.

Lemma highest_ge x i (P : pred nat) :
  (1 <= i <= count P items)%N -> (forall a, a \in items -> P a -> x <= f a) -> x <= highest f i.
Proof.
case: i => // i /= many P_above.
have i_lt : (i < n)%N by rewrite -size_items (leq_trans many) ?count_size.
have [|a [a_in Pa /RlebP a_below]] := @items_meet P (fun a => f a <=? highest f i.+1).
  by apply: leq_trans (leq_add many (count_below_highest i)); lia.
exact: Rle_trans (P_above a a_in Pa) a_below.
Qed.

Lemma highest_le x i (P : pred nat) :
  (i <= n < count P items + i)%N -> (forall a, a \in items -> P a -> f a <= x) -> highest f i <= x.
Proof.
case/andP => i_le many P_below.
have [|a [a_in Pa /RlebP a_above]] := @items_meet P (fun a => highest f i <=? f a).
  by apply: leq_trans many _; rewrite leq_add2l count_above_highest.
exact: Rle_trans a_above (P_below a a_in Pa).
Qed.

(** ** Top sets exist *)

Definition first_top := [seq a <- items | a \in take k by_score].

Lemma first_top_is_top : (k <= n)%N -> is_top f first_top.
Proof.
move=> k_le; split=> [|a b].
- apply: filter_in_subsets; rewrite -size_filter -[RHS](@size_takel k _ by_score) ?size_by_score //.
  apply/perm_size/uniq_perm; rewrite ?filter_uniq ?take_uniq ?sort_uniq // => a.
  by rewrite mem_filter andb_idr // => /mem_take; rewrite mem_sort.
- rewrite !mem_filter => /andP[a_first _] b_in; rewrite b_in andbT => /negbTE b_not_first.
  have b_last : b \in drop k by_score.
    by move: b_in; rewrite -(perm_mem by_score_perm) -{1}(cat_take_drop k by_score) mem_cat b_not_first.
  have k_gt0 : (0 < k)%N by case: (k) a_first; rewrite ?take0.
  have k_lt : (k < n)%N by rewrite -subn_gt0 -size_by_score -size_drop; case: (drop _ _) b_last.
  apply: Rle_trans (highest_among_last b_last) (Rle_trans _ _ _ _ (highest_among_first k_le a_first)).
  by apply: highest_falls; lia.
Qed.

(** ** Scores with two values *)

Section TwoValues.
Variables (top : seq nat) (x y : R).
Hypothesis top_in : top \in subsets k items.
Hypothesis f_values : forall a, a \in items -> f a = if a \in top then x else y.
Hypothesis y_le_x : y <= x.

Lemma two_values_top : is_top f top.
Proof.
split=> // a b a_top b_in /negbTE b_out; have [_ _ top_sub] := subsetsP items_uniq top_in.
by rewrite !f_values ?a_top ?b_out //; apply: top_sub.
Qed.

Lemma two_values_high i : (1 <= i <= k)%N -> highest f i = x.
Proof.
move=> i_range; have k_le : (k <= n)%N by rewrite -(count_members top_in) -size_items count_size.
apply: Rle_antisym.
- apply: (highest_le (P := predT)) => [|a /f_values -> _]; last by case: ifP => _; lra.
  by rewrite count_predT size_items; lia.
- apply: (highest_ge (P := fun a => a \in top)) => [|a /f_values -> ->]; last lra.
  by rewrite (count_members top_in).
Qed.

Lemma two_values_low i : (k < i <= n)%N -> highest f i = y.
Proof.
move=> i_range; apply: Rle_antisym.
- apply: (highest_le (P := fun a => a \notin top)) => [|a /f_values -> /negbTE ->]; last lra.
  by rewrite (count_nonmembers top_in); lia.
- apply: (highest_ge (P := predT)) => [|a /f_values -> _]; last by case: ifP => _; lra.
  by rewrite count_predT size_items; lia.
Qed.

End TwoValues.

(** ** The best members and the worst non-members of a top set *)

Lemma best_members top j : is_top f top -> (j <= k)%N ->
  exists best, [/\ uniq best, size best = j &
                   forall a, a \in best -> [/\ a \in items, a \in top & highest f j <= f a]].
Proof.
case=> top_in top_leads j_le; have top_size := count_members top_in.
have k_le : (k <= n)%N by rewrite -top_size -size_items count_size.
have [|||best /(_ items_uniq)[best_uniq best_size] best_in] :=
  @nested_common _ (fun a => a \in top) (fun a => highest f j <=? f a) items j.
- move=> a b _ b_in a_top /RlebP a_low /RlebP b_high.
  by apply/negPn/negP => /(top_leads a b a_top b_in); lra.
- by rewrite top_size.
- by apply: count_above_highest; lia.
- by exists best; split=> // a /best_in[a_in a_top /RlebP a_high].
Qed.

Lemma worst_nonmembers top j : is_top f top -> (k <= j)%N ->
  exists worst, [/\ uniq worst, size worst = (n - j)%N &
                    forall b, b \in worst -> [/\ b \in items, b \notin top & f b <= highest f j.+1]].
Proof.
case=> top_in top_leads k_le.
have [|||worst /(_ items_uniq)[worst_uniq worst_size] worst_in] :=
  @nested_common _ (fun b => b \notin top) (fun b => f b <=? highest f j.+1) items (n - j).
- move=> b a b_in _ b_out /RlebP b_high /RlebP a_low.
  by apply/negP => a_top; have := top_leads a b a_top b_in b_out; lra.
- by rewrite (count_nonmembers top_in); lia.
- exact: count_below_highest.
- by exists worst; split=> // b /worst_in[b_in b_out /RlebP b_low].
Qed.

End Order.

Section Gaps.
Context {s : setting}.

Lemma corrected_gap0 M : corrected_gap 0 M = gap M.
Proof. by rewrite /corrected_gap subn0 addn0. Qed.

Lemma printed_gap_le_corrected tol M : (1 <= k)%N -> (k + tol < n)%N ->
  printed_gap tol M <= corrected_gap tol M.
Proof.
move=> k_gt0 tol_lt; apply/Rplus_le_compat_l/Ropp_le_contravar.
by apply: highest_falls; lia.
Qed.

(** Always answering the first top set of the totals is one Borda estimator. *)
Lemma borda_exists : (k <= n)%N -> exists borda, is_borda borda.
Proof.
move=> k_le; have answer_top x : is_top (W x) (first_top (W x)) by apply: first_top_is_top.
exists (fun x answer => indicator (answer == first_top (W x))).
split=> [x _|x answer _ _]; last by case: eqP => [->|].
split=> [answer _|]; first exact: indicator_ge0.
by rewrite Sum_count (count_uniq_mem _ (subsets_uniq _ items_uniq)) (proj1 (answer_top x)).
Qed.

End Gaps.
