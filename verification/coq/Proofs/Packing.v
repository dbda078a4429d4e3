(** * Many top sets that are far apart

    This takes the place of the paper's Lemma 2. Choose w-subsets of a pool greedily, each far from
    those before. Few subsets are near a given one, by an exponential bound, so many get chosen. The
    pool is the larger side of place k, and each chosen subset turns one base set into a top set. *)

From Borda.Proofs Require Export Calculus Subsets.
Set Implicit Arguments.
Unset Strict Implicit.

(** ** The greedy choice *)

(** Choose the first point, discard the at most [ball] points near it, and go on. *)
Lemma greedy_packing (T : eqType) (far : rel T) (xs : seq T) (ball : R) :
  irreflexive far -> (forall x, x \in xs -> INR (count (predC (far x)) xs) <= ball) ->
  exists chosen, [/\ {subset chosen <= xs}, pairwise far chosen & INR (size xs) <= ball * INR (size chosen)].
Proof.
move=> far_irr; have [bound] := ubnP (size xs).
elim: bound xs => // bound IH [|x xs] size_lt few_near; first by exists [::]; split=> //=; lra.
have [|y|chosen [chosen_sub chosen_far many]] := IH (filter (far x) (x :: xs)).
- by rewrite /= far_irr size_filter; apply: leq_ltn_trans (count_size _ xs) size_lt.
- rewrite mem_filter => /andP[_ /few_near]; apply/Rle_trans/INR_leq.
  by rewrite count_filter; apply: sub_count => z /andP[].
exists (x :: chosen); split.
- move=> y; rewrite inE => /orP[/eqP ->|/chosen_sub]; first exact: mem_head.
  by rewrite mem_filter => /andP[].
- by rewrite /= chosen_far andbT; apply/allP => y /chosen_sub; rewrite mem_filter => /andP[].
- rewrite -(count_predC (far x)) INR_add -size_filter [size (x :: chosen)]/= S_INR.
  by have := few_near x (mem_head _ _); lra.
Qed.

(** ** Two estimates *)

Lemma pow_le_bin z w l : 1 <= z -> z * INR w <= INR l -> z ^ w <= INR 'C(l, w).
Proof.
move=> z_ge1; elim: w l => [|w IH] l; first by rewrite bin0 /=; lra.
have w_ge0 := pos_INR w; case: l => [|l]; rewrite !S_INR => l_large; first by rewrite /= in l_large; nra.
have smaller : z ^ w <= INR 'C(l, w) by apply: IH; lra.
have pow_ge0 : 0 <= z ^ w by apply: pow_le; lra.
apply: (Rmult_le_reg_l (INR w + 1)); first lra.
rewrite -S_INR -INR_mul -mul_bin_diag INR_mul !S_INR /=.
by have := pos_INR l; nra.
Qed.

(** The left side is a part of the expansion of the product of the [1 + f a]. *)
Lemma Sum_subsets_Prod_le w xs f : (forall a, 0 <= f a) ->
  \sum_(A <- subsets w xs) Prod A f <= exp (Sum xs f).
Proof.
move=> f_ge0; elim: xs w => [|x xs IH] w; first by rewrite [Sum [::] f]/= exp_0; case: w => /= *; lra.
have step : (1 + f x) * exp (Sum xs f) <= exp (Sum (x :: xs) f).
  by rewrite /= exp_plus; apply: Rmult_le_compat_r (exp_ineq1_le _); apply/Rlt_le/exp_pos.
apply: Rle_trans step; have fx_ge0 := f_ge0 x; case: w => [|w].
- by have := IH 0%N; rewrite !subsets0 /=; nra.
- by rewrite /= Sum_cat Sum_map /= Sum_scale; have := IH w; have := IH w.+1; nra.
Qed.

Section Packing.
Context {s : setting}.

(** ** Distances *)

Definition far_apart (tol : nat) (A B : seq nat) := (4 * tol < hamming A B)%N.

(** Top sets at distances above [4 tol] and up to [diameter]. *)
Definition is_packing (tol diameter : nat) (family : seq (seq nat)) :=
  [/\ {subset family <= subsets k items}, pairwise (far_apart tol) family &
      forall A B, A \in family -> B \in family -> (hamming A B <= diameter)%N].

Lemma far_apart_irreflexive tol : irreflexive (far_apart tol).
Proof. by move=> A; rewrite /far_apart /hamming (@eq_count _ _ pred0) ?count_pred0 // => a; rewrite eqxx. Qed.

(** How many members of [B] are not in [A]. *)
Definition newcomers (A B : seq nat) := count (fun a => a \notin A) B.

Lemma hamming_by_newcomers i j A B : A \in subsets i items -> B \in subsets j items ->
  (hamming A B + j = i + 2 * newcomers A B)%N.
Proof.
move=> A_in B_in; rewrite /newcomers [in RHS](subset_as_filter items_uniq B_in) count_filter.
rewrite -(count_members A_in) -(count_members B_in) /hamming.
by elim: items => //= a xs; case: (a \in A); case: (a \in B) => /=; lia.
Qed.

(** ** Packing the w-subsets of a pool *)

Section Pool.
Variables (pool : seq nat) (w tol : nat).
Hypothesis pool_sub : subseq pool items.
Hypothesis w_range : (0 < w <= size pool)%N.
Let ratio := INR (size pool) / INR w.

Lemma pool_subset x : x \in subsets w pool -> x \in subsets w items.
Proof. by rewrite !mem_subsets => /andP[x_sub ->]; rewrite (subseq_trans x_sub). Qed.

Lemma ratio_spec : 1 <= ratio /\ ratio * INR w = INR (size pool).
Proof.
have /andP[/INR_gt0 w_gt0 /INR_leq w_le] := w_range.
have ratio_eq : ratio * INR w = INR (size pool) by rewrite /ratio; field; lra.
by split; nra.
Qed.

(** A discount of [1 / ratio] for each newcomer leaves a total that does not grow with the pool. *)
Lemma Sum_discounted_le x : x \in subsets w pool ->
  \sum_(y <- subsets w pool) exp (- ln ratio * INR (newcomers x y)) <= exp (2 * INR w).
Proof.
move=> x_in; have [ratio_ge1 ratio_eq] := ratio_spec.
pose discount a := exp (- ln ratio * indicator (a \notin x)).
rewrite (Sum_eq (g := Prod^~ discount)) => [|y _]; last by rewrite -exp_Sum Sum_scale Sum_count.
apply: Rle_trans (Sum_subsets_Prod_le _ _ (fun a => Rlt_le _ _ (exp_pos _))) _; apply: exp_mono.
have discount_le a : a \in pool -> discount a <= indicator (a \in x) + / ratio.
  move=> _; have inv_gt0 : 0 < / ratio by apply: Rinv_0_lt_compat; lra.
  by rewrite /discount; case: (a \in x); rewrite /= ?Rmult_0_r ?exp_0 ?Rmult_1_r ?exp_Ropp ?exp_ln; lra.
apply: Rle_trans (Sum_le discount_le) _.
have pool_uniq := subseq_uniq pool_sub items_uniq; have [_ x_size _] := subsetsP pool_uniq x_in.
rewrite Sum_add Sum_count Sum_const -ratio_eq -size_filter -(subset_as_filter pool_uniq x_in) x_size.
by right; field; lra.
Qed.

Lemma count_near_le x : x \in subsets w pool ->
  INR (count (predC (far_apart tol x)) (subsets w pool)) <= exp (2 * INR tol * ln ratio) * exp (2 * INR w).
Proof.
move=> x_in; have ln_ge0 := ln_nonneg _ (proj1 ratio_spec).
apply: Rle_trans (Rmult_le_compat_l _ _ _ (Rlt_le _ _ (exp_pos _)) (Sum_discounted_le x_in)).
rewrite -Sum_count -Sum_scale; apply: Sum_le => y y_in; rewrite -exp_plus [predC _ _]/= /far_apart.
case: leqP => [near|_]; last exact/Rlt_le/exp_pos.
have /INR_leq : (newcomers x y <= 2 * tol)%N.
  by have := hamming_by_newcomers (pool_subset x_in) (pool_subset y_in); lia.
by rewrite INR_mul /= => few; apply: Rle_trans (exp_ineq1_le _); nra.
Qed.

Lemma pool_packing : exists chosen,
  [/\ {subset chosen <= subsets w pool}, pairwise (far_apart tol) chosen &
      exp ((INR w - 2 * INR tol) * ln ratio - 2 * INR w) <= INR (size chosen)].
Proof.
have [chosen [chosen_sub chosen_far many]] := greedy_packing (far_apart_irreflexive tol) count_near_le.
exists chosen; split=> //; have [ratio_ge1 ratio_eq] := ratio_spec.
rewrite size_subsets -exp_plus in many.
apply: (Rmult_le_reg_l _ _ _ (exp_pos _) (Rle_trans _ _ _ _ many)).
apply: Rle_trans (pow_le_bin ratio_ge1 (Req_le _ _ ratio_eq)).
by rewrite -exp_plus -Rpower_pow; [apply: exp_mono|]; lra.
Qed.

End Pool.

(** ** From subsets of a pool to top sets *)

(** The set [base], with the items of [x] changing sides. *)
Definition toggle (base x : seq nat) := [seq a <- items | (a \in base) != (a \in x)].

Lemma hamming_toggle base x y : hamming (toggle base x) (toggle base y) = hamming x y.
Proof.
rewrite hamming_filter; apply: eq_count => a.
by case: (a \in base); case: (a \in x); case: (a \in y).
Qed.

Lemma items_split j : (j <= n)%N -> items = range 1 j ++ range j.+1 n.
Proof. by move=> j_le; rewrite /items /range !subSS !subn0 -iotaD subnKC. Qed.

Lemma first_items_in_subsets j : (j <= n)%N -> range 1 j \in subsets j items.
Proof. by move=> j_le; rewrite mem_subsets size_range subn1 eqxx (items_split j_le) prefix_subseq. Qed.

(** Either add w of the last n - k items to the first k - w, or take w of the first k from the first k + w. *)
Lemma larger_side w : (0 < w <= minn k (n - k))%N -> exists pool base,
  [/\ subseq pool items, size pool = maxn k (n - k) &
      forall x, x \in subsets w pool -> toggle base x \in subsets k items].
Proof.
move=> w_range; have k_le : (k <= n)%N by lia.
have toggle_in pool j : subseq pool items -> (j <= n)%N ->
    (forall x, size x = w -> {subset x <= pool} -> (k + w = j + 2 * newcomers (range 1 j) x)%N) ->
    forall x, x \in subsets w pool -> toggle (range 1 j) x \in subsets k items.
  move=> pool_sub j_le balance x x_in; apply/filter_in_subsets/(@addIn w).
  have [_ x_size x_sub] := subsetsP (subseq_uniq pool_sub items_uniq) x_in.
  by rewrite (hamming_by_newcomers (first_items_in_subsets j_le) (pool_subset pool_sub x_in)) (balance x).
case: (leqP k (n - k)) w_range => [k_small|k_large] w_range.
- have pool_sub : subseq (range k.+1 n) items by rewrite (items_split k_le) suffix_subseq.
  exists (range k.+1 n), (range 1 (k - w)); split; rewrite ?size_range //.
  apply: toggle_in => // [|x x_size x_sub]; first lia.
  rewrite /newcomers (@eq_in_count _ _ predT) => [|a /x_sub]; last by rewrite !mem_range /=; lia.
  by rewrite count_predT x_size; lia.
- have pool_sub : subseq (range 1 k) items by rewrite (items_split k_le) prefix_subseq.
  exists (range 1 k), (range 1 (k + w)); split; rewrite ?size_range ?subn1 //.
  apply: toggle_in => // [|x _ x_sub]; first lia.
  rewrite /newcomers (@eq_in_count _ _ pred0) => [|a /x_sub]; last by rewrite !mem_range /=; lia.
  by rewrite count_pred0; lia.
Qed.

Theorem top_set_packing w tol : (0 < w <= minn k (n - k))%N ->
  exists2 family, is_packing tol (2 * w) family &
    exp ((INR w - 2 * INR tol) * ln (INR (maxn k (n - k)) / INR w) - 2 * INR w) <= INR (size family).
Proof.
move=> w_range; have [pool [base [pool_sub pool_size toggle_in]]] := larger_side w_range.
have [|chosen [chosen_sub chosen_far many]] := @pool_packing pool w tol pool_sub.
  by rewrite pool_size; lia.
exists (map (toggle base) chosen); last by rewrite size_map -pool_size.
split.
- by move=> _ /mapP[x /chosen_sub /toggle_in ? ->].
- by rewrite pairwise_map; apply: sub_pairwise chosen_far => x y; rewrite /= /far_apart hamming_toggle.
- move=> _ _ /mapP[x /chosen_sub /(pool_subset pool_sub) x_in ->] /mapP[y /chosen_sub y_in ->].
  move/(pool_subset pool_sub) in y_in; have [_ y_size _] := subsetsP items_uniq y_in.
  have few : (newcomers x y <= w)%N by rewrite -y_size count_size.
  by rewrite hamming_toggle; have := hamming_by_newcomers x_in y_in; lia.
Qed.

End Packing.
