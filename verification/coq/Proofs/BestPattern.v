(** * The tilted law is the best affine law

    Across one swap, the tilted slopes of a ranking differ by the centred scores of the two items. Summed against
    that difference, the difference of any slopes gives their gap. So Cauchy-Schwarz bounds the gap. *)

From Borda Require Import Statements.
From Borda.Proofs Require Export PatternBounds.
Set Implicit Arguments.
Unset Strict Implicit.

Lemma Sum_points f xs j v : uniq xs -> v \in rankings j xs -> \sum_(a <- xs) points f a v = Sum (range 1 j) f.
Proof.
move=> xs_uniq /(rankingsP _ _ xs_uniq)[v_uniq <- v_sub].
transitivity (side_points false f (nseq (size v) false ++ [::])); last by rewrite side_points_nseq /=; lra.
have -> : nseq (size v) false ++ [::] = pattern [::] v by elim: (v) => //= a u ->.
by rewrite -(Sum_points_of_side _ _ _ xs_uniq) //; apply: Sum_eq => a _ /=; lra.
Qed.

(** Over all the rankings of [xs], each entry gathers the same. *)
Lemma Sum_points_evenly f xs j a : uniq xs -> a \in xs ->
  INR (size xs) * Sum (rankings j xs) (points f a) = INR (size (rankings j xs)) * Sum (range 1 j) f.
Proof.
move=> xs_uniq a_in; rewrite -(Sum_eq_const (fun v => Sum_points f xs_uniq)) Sum_exchange; symmetry.
apply: Sum_eq_const => b b_in; rewrite [LHS](Sum_rankings_swap _ _ xs_uniq a_in b_in).
by apply: Sum_eq => v _; apply: points_swap.
Qed.

Section BestPattern.
Context {s : setting}.
Hypothesis s_valid : valid s.

Lemma m_gt0 : 0 < INR m.
Proof. by apply: INR_gt0; case/andP: (m_range _ s_valid) => /ltnW. Qed.

Lemma Sum_centred : Sum (range 1 m) centred = 0.
Proof. by rewrite Sum_sub Sum_const size_range subn1 succnK; name_sums; field; have := m_gt0; lra. Qed.

Lemma tilted_by_items top v : v \in rankings m items ->
  tilted_slope (pattern top v) = \sum_(a <- items) indicator ((a \in top) == true) * points centred a v.
Proof. by case/rankingsP => // v_uniq _ v_sub; rewrite Sum_points_of_side // side_points_places. Qed.

Lemma tilted_is_slope : is_slope (INR m) tilted_slope.
Proof.
have m_pos := m_gt0; split=> [|x x_ok]; first lra.
have /and3P[+ _ _] := x_ok; rewrite mem_patterns => /eqP x_size; split.
- have mean_le1 : Sum (range 1 m) beta / INR m <= 1.
    have : Sum (range 1 m) beta <= \sum_(t <- range 1 m) 1.
      by apply: Sum_le => t; rewrite mem_range => /(beta_range s_valid)[].
    rewrite Sum_const size_range subn1 succnK => total_le.
    by apply: (Rmult_le_reg_r _ _ _ m_pos); rewrite /Rdiv Rmult_assoc Rinv_l; lra.
  apply: (Rle_trans _ (\sum_(t <- places true x) -1)).
    rewrite Sum_places_const -x_size -trues_falses INR_add.
    by have := pos_INR (falses x); lra.
  apply: Sum_le => t; rewrite mem_filter mem_range x_size => /andP[_ /(beta_range s_valid)].
  by have := beta_last _ s_valid; move: mean_le1; rewrite /centred; name_sums; lra.
- have [top [_ [top_in _ _]]] := one_swap_exists s_valid.
  have /(can_occurP top_in)[_ /allpairsPdep[A [v [A_in v_in ->]]] shows] := x_ok.
  have [A_uniq A_size A_sub] := subsetsP items_uniq A_in.
  have bin_pos : 0 < INR 'C(m, trues x) by apply: INR_gt0; rewrite bin_gt0 -x_size count_size.
  have := Sum_subset_law top_in (@tilted_slope s) A_in v_in.
  rewrite shows /pattern_model /Rdiv Sum_scale_r -rankings_all A_size.
  rewrite (Sum_eq (g := fun u => \sum_(a <- A) indicator ((a \in top) == true) * points centred a u)); last first.
    by move=> u /rankingsP[//|u_uniq _ u_sub]; rewrite Sum_points_of_side // side_points_places.
  rewrite Sum_exchange Sum_eq0 => [|a a_in]; first by have := Rinv_0_lt_compat _ bin_pos; nra.
  have := Sum_points_evenly (@centred s) (@m s) A_uniq a_in; rewrite Sum_centred A_size Rmult_0_r Sum_scale.
  by case/Rmult_integral => [|->]; lra.
Qed.

Lemma Sum_slope_points c slope top a : is_slope c slope -> top \in subsets k items -> a \in items ->
  \sum_(v <- rankings m items) slope (pattern top v) * points centred a v =
  rho * INR m`! * if a \in top then top_score slope else other_score slope.
Proof.
move=> [_ slopes] top_in a_in; have rho_pos := rho_gt0 s_valid; have fact_pos := @m_fact_gt0 s.
have unseen : \sum_(v <- rankings m items) indicator (a \in v) * pattern_model slope top v = 0.
  rewrite Sum_rankings; apply: Sum_eq0 => A A_in; have self : A \in permutations A by rewrite mem_permutations.
  have /(pattern_occurs top_in)/slopes[_ balanced] : A \in rankings m items by apply/allpairsPdep; exists A, A.
  rewrite (Sum_eq (g := fun v => indicator (a \in A) * pattern_model slope top v)) => [|v].
    by rewrite Sum_scale (Sum_subset_law top_in slope A_in self) balanced; lra.
  by rewrite mem_permutations => /perm_mem ->.
rewrite -(tau_pattern s_valid top_in) // tau_by_rankings //.
transitivity (INR m`! * (\sum_(v <- rankings m items) pattern_model slope top v * score a v -
  Sum (range 1 m) beta / INR m * 0)); last by name_sums; move: (_ / INR m) => ?; field; lra.
rewrite -[0]unseen -Sum_scale -Sum_sub -Sum_scale; apply: Sum_eq => v _.
rewrite /points /score /centred /pattern_model /pattern; move: (_ / INR m) => mean_score.
by case: (a \in v) => /=; field; lra.
Qed.

(** The centred scores of a ranking sum to 0, so each of the n - 1 other items offsets an equal part of one item's. *)
Lemma Sum_difference_squared a b : a \in items -> b \in items -> b != a ->
  \sum_(v <- rankings m items) (points centred a v - points centred b v) ^ 2 = 2 * rho * INR m`! * best_signal.
Proof.
move=> a_in b_in differ; have n_large := n_ge2 s_valid; have m_pos := m_gt0.
pose both c d := \sum_(v <- rankings (@m s) (@items s)) points (@centred s) c v * points (@centred s) d v.
have square c : c \in items -> both c c = rho * INR m`! * (\sum_(t <- range 1 m) centred t ^ 2) / INR m.
  move=> c_in; apply: (Rmult_eq_reg_l (INR n)); last lra.
  rewrite /both (Sum_eq (g := points (fun t => centred t ^ 2) c)) => [|v _]; last first.
    by rewrite /points; case: ifP => _; lra.
  rewrite -{1}size_items Sum_points_evenly // -[INR (size _)]Rmult_1_r -Sum_const Sum_rankings_unordered //.
  have /andP[/ltnW m_ge1 m_le] := m_range _ s_valid.
  rewrite Sum_const size_subsets size_items /rho INR_bin_pred ?(leq_trans m_ge1 m_le) //.
  by name_sums; field; lra.
have alike c : c \in rem a items -> both a c = both a b.
  rewrite mem_rem_uniq // => /andP[/negbTE c_differs c_in].
  rewrite /both [LHS](Sum_rankings_swap _ _ items_uniq b_in c_in); apply: Sum_eq => v _; rewrite points_swap.
  have swap_inj := can_inj (swapK b c).
  have {1}-> : a = swap b c a by rewrite /swap !(eq_sym a) (negbTE differ) c_differs.
  by rewrite /points /place mem_map // index_map.
have : Sum items (both a) = 0.
  rewrite Sum_exchange; apply: Sum_eq0 => v v_in.
  by rewrite Sum_scale (Sum_points _ items_uniq v_in) Sum_centred; lra.
rewrite (Sum_rem _ a_in) (Sum_eq_const alike) size_rem // size_items -subn1 INR_sub; last first.
  by case/andP: (k_range _ s_valid) => _; apply: leq_trans.
rewrite [INR 1]/= => balanced; transitivity (both a a + both b b - 2 * both a b).
  by rewrite -Sum_scale -Sum_add -Sum_sub; apply: Sum_eq => v _; lra.
have -> : both a b = - both a a / (INR n - 1) by apply: (Rmult_eq_reg_l (INR n - 1)); [field_simplify|]; lra.
by rewrite !square // /best_signal; name_sums; field; lra.
Qed.

End BestPattern.

Theorem best_pattern_proof : Statements.best_pattern.
Proof.
move=> s s_valid; have rho_pos := rho_gt0 s_valid; have fact_pos := @m_fact_gt0 s.
have [A [B [A_in B_in apart]]] := one_swap_exists s_valid.
have [a [a_in a_top leaves]] := swapped_items A_in B_in apart.
have [b [b_in b_top enters]] := swapped_items B_in A_in (etrans (hamming_sym _ _) apart).
have /andP[_ /negbTE a_out] := etrans (leaves a a_in) (eqxx a).
have /andP[_ /negbTE b_out] := etrans (enters b b_in) (eqxx b).
have differ : b != a by apply: contraFneq b_out => ->.
pose change (slope : law) v := slope (pattern A v) - slope (pattern B v).
pose lead v := points (@centred s) a v - points (@centred s) b v.
have squares slope : \sum_(v <- rankings m items) change slope v ^ 2 = 2 * INR m`! * information slope.
  rewrite /information -(Sum_one_swap s_valid A_in B_in apart) => [|x _]; last lra.
  by rewrite Sum_scale_r /change; name_sums; field; lra.
have products c slope : is_slope c slope ->
    \sum_(v <- rankings m items) change slope v * lead v = 2 * rho * INR m`! * pattern_gap slope.
  move=> slope_ok; under Sum_eq do rewrite Rmult_minus_distr_r !Rmult_minus_distr_l.
  by rewrite !Sum_sub !(Sum_slope_points s_valid slope_ok) // a_top b_top a_out b_out /pattern_gap; lra.
have leads : \sum_(v <- rankings m items) lead v ^ 2 = 2 * rho * INR m`! * best_signal.
  exact: Sum_difference_squared.
have tilted_change v : v \in rankings m items -> change tilted_slope v = lead v.
  move=> v_in; have only c : c \in items ->
      \sum_(d <- items) indicator (d == c) * points centred d v = points centred c v.
    by move=> c_in; rewrite (Sum_single items_uniq c_in) ?eqxx => [|d _ /negbTE ->] /=; lra.
  rewrite /change /lead !tilted_by_items // -(only a) // -(only b) // -!Sum_sub; apply: Sum_eq => c c_in.
  by rewrite -leaves // -enters //; case: (c \in A); case: (c \in B) => /=; lra.
have tilted_ok := tilted_is_slope s_valid; have scale_pos := Rmult_lt_0_compat _ _ rho_pos fact_pos.
split=> //.
- move=> c slope /products with_lead; set G := pattern_gap slope in with_lead *.
  have quadratic x : 0 <= information slope - 2 * x * rho * G + x ^ 2 * rho * best_signal.
    have : 0 <= \sum_(v <- rankings m items)
        (change slope v ^ 2 - 2 * x * (change slope v * lead v) + x ^ 2 * lead v ^ 2).
      by apply: Sum_ge0 => v _; have := pow2_ge_0 (change slope v - x * lead v); lra.
    by rewrite Sum_add Sum_sub !Sum_scale squares with_lead leads => total; apply: (Rmult_le_reg_l _ _ _ fact_pos); lra.
  have : 0 <= \sum_(v <- rankings m items) lead v ^ 2 by apply: Sum_ge0 => v _; apply: pow2_ge_0.
  rewrite leads; move: best_signal (information slope) quadratic => V I quadratic V_ge0.
  case: (Req_dec V 0) => [V_eq|V_neq].
  + case: (Req_dec G 0) => [->|G_neq]; first by rewrite V_eq; lra.
    have := quadratic ((I + 1) / (2 * @rho s * G)); rewrite V_eq (_ : 2 * _ * _ * G = I + 1); first lra.
    by field; lra.
  + have V_gt0 : 0 < V by nra.
    have := Rmult_le_pos _ _ (Rlt_le _ _ V_gt0) (quadratic (G / V)).
    by rewrite (_ : V * (_ + _) = V * I - rho * G ^ 2); [lra | field].
- apply: (Rmult_eq_reg_l (2 * rho * INR m`!)); last lra.
  by rewrite -leads -(products _ _ tilted_ok); apply: Sum_eq => v /tilted_change ->; lra.
- apply: (Rmult_eq_reg_l (2 * INR m`!)); last lra.
  by rewrite -squares (Sum_eq (g := fun v => lead v ^ 2)) ?leads => [|v /tilted_change ->]; lra.
Qed.
