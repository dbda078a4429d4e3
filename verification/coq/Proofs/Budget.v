(** * The place budget

    A ranking hands out each place once. So if it holds j of some items, they get at most the j highest
    values. Counting subsets turns that into a bound on the sum of the items' mean values, and Abel's
    summation into one on the sum of their exponentials. *)

From Borda Require Export CountDefinitions.
From Borda.Proofs Require Export Order Patterns PairBounds.
Set Implicit Arguments.
Unset Strict Implicit.

Lemma Sum_range_last j f : Sum (range 1 j.+1) f = Sum (range 1 j) f + f j.+1.
Proof. by rewrite -[j.+1]addn1 Sum_range_add /=; lra. Qed.

Lemma sort_by_value (T : Type) (f : T -> R) xs (below := fun a b => f b <=? f a) :
  pairwise below (sort below xs).
Proof.
rewrite -sorted_pairwise; last by move=> b a c /RlebP b_le /RlebP c_le; apply/RlebP; lra.
by apply: sort_sorted => a b; rewrite /below; case: RlebP => // not_le; apply/RlebP; lra.
Qed.

(** Of a falling list, no j entries add up to more than the first j. *)
Lemma Sum_le_first (T : eqType) (f : T -> R) (P : pred T) xs :
  pairwise (fun a b => f b <=? f a) xs -> Sum (filter P xs) f <= Sum (take (count P xs) xs) f.
Proof.
elim: xs => [_|x xs IH] /=; first lra.
case/andP => /allP x_first /IH rest; case: (P x); rewrite /= ?add0n; first lra.
apply: Rle_trans rest _; case: (count P xs) (count_size P xs) => [_|j j_lt]; first by rewrite take0 /=; lra.
rewrite (take_nth x j_lt) -cats1 Sum_cat /=.
by have /RlebP := x_first _ (mem_nth x j_lt); lra.
Qed.

(** ** The hypergeometric law *)

Lemma count_subsets_by_marks (P : pred nat) xs i j :
  count (fun A => count P A == i) (subsets (i + j) xs) = ('C(count P xs, i) * 'C(count (predC P) xs, j))%N.
Proof.
elim: xs i j => [|x xs IH] i j; first by case: i j => [|i] [|j].
have too_many l : count (fun A => count P A == l.+1) (subsets l xs) = 0%N.
  apply/eqP; rewrite -leqn0 leqNgt -has_count; apply/hasPn => A; rewrite mem_subsets.
  by have := count_size P A; move: (count P A) (size A) => ? ?; lia.
case E : (i + j)%N => [|l]; first by (have [-> ->] : (i = 0 /\ j = 0)%N by lia); rewrite !bin0.
rewrite [subsets _ _]/= count_cat count_map -E IH /preim /=; case: (P x); rewrite /= ?add1n ?add0n.
- case: i E => [|i] E; first by rewrite (@eq_count _ _ pred0) // count_pred0 !bin0.
  have -> : l = (i + j)%N by lia.
  by rewrite (@eq_count _ _ (fun A => count P A == i)) // IH binS; lia.
- rewrite (@eq_count _ _ (fun A => count P A == i)) //.
  case: j E => [|j] E; first by rewrite -[i]addn0 E too_many !bin0.
  have -> : l = (i + j)%N by lia.
  by rewrite IH binS; lia.
Qed.

Lemma Sum_subsets_by_marks (P : pred nat) xs l (f : nat -> R) :
  \sum_(A <- subsets l xs) f (count P A) =
  \sum_(j <- range 0 l) f j * (INR 'C(count P xs, j) * INR 'C(count (predC P) xs, l - j)).
Proof.
transitivity (\sum_(j <- range 0 l) \sum_(A <- subsets l xs) f j * indicator (count P A == j)).
- rewrite Sum_exchange; apply: Sum_eq => A; rewrite mem_subsets => /andP[_ /eqP A_size].
  rewrite (Sum_single (x := count P A)) ?range_uniq ?mem_range -?A_size ?count_size ?eqxx ?Rmult_1_r //.
  by move=> j _; rewrite eq_sym => /negbTE ->; apply: Rmult_0_r.
- apply: Sum_eq => j; rewrite mem_range => /= j_le.
  by rewrite Sum_scale Sum_count -INR_mul -count_subsets_by_marks subnKC.
Qed.

(** ** Weak majorisation *)

Lemma exp_majorised (T : eqType) (xs : seq T) (v : T -> R) (b : nat -> R) : uniq xs ->
  (forall ys, uniq ys -> {subset ys <= xs} -> Sum ys v <= Sum (range 1 (size ys)) b) ->
  \sum_(a <- xs) exp (v a) <= \sum_(i <- range 1 (size xs)) exp (b i).
Proof.
move=> xs_uniq within; pose below a c := - v c <=? - v a.
suff abel ys : pairwise below ys -> uniq ys -> {subset ys <= xs} ->
    forall slope, (forall a, a \in ys -> slope <= exp (v a)) ->
    \sum_(a <- ys) exp (v a) - \sum_(i <- range 1 (size ys)) exp (b i) <=
    slope * (Sum ys v - Sum (range 1 (size ys)) b).
  have same : perm_eq (sort below xs) xs by rewrite perm_sort.
  rewrite -(Sum_perm _ same) -(perm_size same); apply: Rminus_le.
  apply: Rle_trans (abel _ (sort_by_value _ _) _ _ 0 _) _; rewrite ?sort_uniq ?Rmult_0_l //; try lra.
  + by move=> a; rewrite mem_sort.
  + by move=> a _; apply/Rlt_le/exp_pos.
elim: ys => [_ _ _ slope _|a ys IH]; first by rewrite /=; lra.
move=> /andP[/allP a_least ys_sorted] all_uniq all_in slope /forall_in_cons[slope_le _].
have := within _ all_uniq all_in; case/andP: all_uniq => _ ys_uniq; case/forall_in_cons: all_in => _ ys_in.
have rest_above c : c \in ys -> exp (v a) <= exp (v c) by move/a_least/RlebP => c_above; apply: exp_mono; lra.
have := IH ys_sorted ys_uniq ys_in _ rest_above; have := exp_tangent (b (size ys).+1) (v a).
by rewrite [size (_ :: _)]/= !Sum_range_last ![Sum (_ :: _) _]/=; name_sums; nra.
Qed.

Section Budget.
Context {s : setting}.
Hypothesis s_valid : valid s.

Definition mean_budget u (j : nat) := Sum (range 1 j) (budget u) / INR j.

(** ** The values that one ranking gives *)

Definition falling (u : nat -> R) := nth 0 (sort (fun x y => y <=? x) [seq u t | t <- range 1 m]).

Lemma Sum_points_by_place u (xs v : seq nat) : uniq xs -> uniq v ->
  \sum_(a <- xs) points u a v = Sum [seq t <- range 1 (size v) | nth 0%N v t.-1 \in xs] u.
Proof.
move=> xs_uniq; elim: v u => [u _|x v IH u /andP[x_new v_uniq]]; first exact: Sum_eq0.
rewrite Sum_filter [size _]/= -[(size v).+1]add1n Sum_range_add.
rewrite (Sum_eq (g := fun a => indicator (a == x) * u 1%N + points (fun t => u t.+1) a v)); last first.
  move=> a _; rewrite points_cons eq_sym; case: eqP => [->|_] /=; last lra.
  by rewrite /points (negbTE x_new); lra.
rewrite Sum_add Sum_scale_r Sum_count (count_uniq_mem _ xs_uniq) IH // Sum_filter; congr (_ + _).
- by rewrite /=; case: (x \in xs) => /=; lra.
- by apply: Sum_eq => -[|t]; rewrite mem_range.
Qed.

Lemma points_le_highest u (xs v : seq nat) : uniq xs -> uniq v -> size v = m ->
  \sum_(a <- xs) points u a v <= \sum_(t <- range 1 (count (fun a => a \in xs) v)) falling u t.-1.
Proof.
move=> xs_uniq v_uniq v_size; rewrite Sum_points_by_place // v_size.
pose held t := nth 0%N v t.-1 \in xs; pose places := sort (fun a b => u b <=? u a) (range 1 (@m s)).
have same : perm_eq places (range 1 m) by rewrite perm_sort.
have -> : count (fun a => a \in xs) v = count held places.
  rewrite (permP same) -{1}(mkseq_nth 0%N v) count_map v_size /range subn1 /=.
  by rewrite (iotaDl 1 0) count_map.
rewrite -(Sum_perm _ (perm_filter held same)); apply: Rle_trans (Sum_le_first _ (sort_by_value _ _)) _.
rewrite -/places; elim: (count held places) (count_size held places) => [_|j IH j_lt].
  by rewrite take0 /=; lra.
rewrite (take_nth 0%N j_lt) -cats1 Sum_cat Sum_range_last; apply: Rplus_le_compat; first exact/IH/ltnW.
by rewrite /falling sort_map (nth_map 0%N) //= Rplus_0_r; apply: Rle_refl.
Qed.

(** ** Summing over the subsets *)

Lemma budget_of_next u a (xs : seq nat) : uniq (a :: xs) -> {subset a :: xs <= items} ->
  \sum_(A <- subsets m items) indicator (a \in A) * falling u (count (fun b => b \in xs) A) =
  rho * budget u (size xs).+1.
Proof.
move=> /andP[a_new xs_uniq] /forall_in_cons[a_in xs_in].
rewrite (Sum_subsets_perm _ items_uniq (perm_to_rem a_in)); last first.
  by move=> A B same; rewrite (perm_mem same) (permP same).
have {1}-> : m = (m - 1).+1 by have := m_range _ s_valid; lia.
rewrite [subsets _ _]/= Sum_cat Sum_map [X in _ + X]Sum_eq0; last first.
  move=> A /(subsetsP (rem_uniq _ items_uniq))[_ _ /(_ a)]; rewrite mem_rem_uniqF //.
  by case: (a \in A) => [/(_ isT)|_] //=; lra.
rewrite (Sum_eq (g := fun A => falling u (count (fun b => b \in xs) A))); last first.
  by move=> A _; rewrite mem_head /= (negbTE a_new) Rmult_1_l.
have marked : count (fun b => b \in xs) (rem a items) = size xs.
  rewrite -size_filter; apply/perm_size/uniq_perm; rewrite ?filter_uniq ?rem_uniq // => b.
  rewrite mem_filter andb_idr // => b_in; rewrite mem_rem_uniq //; apply/andP; split; last exact: xs_in.
  by apply: contraNneq a_new => <-.
have unmarked : count (predC (fun b => b \in xs)) (rem a items) = (n - (size xs).+1)%N.
  have := count_predC (fun b => b \in xs) (rem a (@items s)); rewrite marked size_rem // size_items.
  by move: (count _ _) (size xs) => ? ?; lia.
rewrite Sum_subsets_by_marks marked unmarked /budget [((size xs).+1 - 1)%N]subn1 /falling succnK.
by have := rho_gt0 s_valid; name_sums => rho_pos; field; lra.
Qed.

Lemma Sum_highest u (xs : seq nat) : uniq xs -> {subset xs <= items} ->
  \sum_(A <- subsets m items) \sum_(t <- range 1 (count (fun a => a \in xs) A)) falling u t.-1 =
  rho * Sum (range 1 (size xs)) (budget u).
Proof.
elim: xs => [_ _|a xs IH all_uniq all_in].
  by rewrite Sum_eq0 => [/=|A _]; [lra | rewrite (@eq_count _ _ pred0) ?count_pred0].
rewrite [size _]/= Sum_range_last Rmult_plus_distr_l -(budget_of_next u all_uniq all_in).
case/andP: all_uniq => a_new xs_uniq; case/forall_in_cons: all_in => _ xs_in.
rewrite -IH // -Sum_add; apply: Sum_eq => A /(subsetsP items_uniq)[A_uniq _ _].
have -> : count (fun b => b \in a :: xs) A = ((a \in A) + count (fun b => b \in xs) A)%N.
  rewrite -(count_uniq_mem _ A_uniq) -count_predUI [X in (_ + X)%N](@eq_count _ _ pred0) ?count_pred0 ?addn0 //.
  by move=> b /=; case: eqP => // ->; apply: negbTE.
by case: (a \in A); rewrite ?add1n ?add0n ?Sum_range_last [indicator _]/= ?succnK; name_sums; lra.
Qed.

(** ** Means for each showing of an item *)

Variable M : model.
Hypothesis M_model : is_model M.

Definition average (f : ranking -> R) := (\sum_(A <- subsets m items) mean (permutations A) M f) / rho.

Lemma average_le f f' :
  (forall A v, A \in subsets m items -> v \in permutations A -> f v <= f' v) -> average f <= average f'.
Proof.
move=> f_le; apply: Rmult_le_compat_r; first exact/Rlt_le/Rinv_0_lt_compat/rho_gt0.
by apply: Sum_le => A A_in; apply: (mean_le (M_model A_in)) => v; apply: f_le.
Qed.

Lemma average_eq f f' : (forall v, f v = f' v) -> average f = average f'.
Proof. by move=> same; congr (_ / _); apply: Sum_eq => A _; apply: mean_eq. Qed.

Lemma average_add f f' : average (fun v => f v + f' v) = average f + average f'.
Proof.
rewrite /average -Rdiv_plus_distr -Sum_add; congr (_ / _); apply: Sum_eq => A _.
by rewrite -Sum_add; apply: Sum_eq => v _; lra.
Qed.

Lemma average_scale c f : average (fun v => c * f v) = c * average f.
Proof. by rewrite /average; under Sum_eq => A _ do rewrite mean_scale; rewrite Sum_scale; apply: Rmult_assoc. Qed.

Lemma average_of_subsets f (K : seq nat -> R) : (forall A v, v \in permutations A -> f v = K A) ->
  average f = Sum (subsets m items) K / rho.
Proof.
move=> constant; congr (_ / _); apply: Sum_eq => A A_in.
by rewrite -[RHS](mean_const (M_model A_in)); apply: mean_eq => v /constant.
Qed.

Lemma average_by_kind (K : bool -> bool -> R) a b : a \in items -> b \in items -> b != a -> K false false = 0 ->
  average (fun v => K (a \in v) (b \in v)) = eta * K true true + (1 - eta) * (K true false + K false true).
Proof.
move=> a_in b_in b_neq neither; rewrite (@average_of_subsets _ (fun A => K (a \in A) (b \in A))).
- by rewrite Sum_by_membership // /eta; have := rho_gt0 s_valid; have := n_ge2 s_valid => ? ?; field; lra.
- by move=> A v; rewrite mem_permutations => /perm_mem same; rewrite !same.
Qed.

Lemma Sum_shown a : a \in items -> \sum_(A <- subsets m items) indicator (a \in A) = rho.
Proof.
move=> a_in; have [b b_in b_neq] : exists2 b, b \in items & b != a.
  by have := m_range _ s_valid; exists (if a == 1 then 2 else 1)%N; rewrite ?mem_items; case: (eqVneq a 1%N); lia.
have n_large := n_ge2 s_valid.
by rewrite (@Sum_by_membership _ s_valid a b _ _ (fun x _ => indicator x)) //=; field; lra.
Qed.

Definition mean_value u a := average (points u a).

Lemma mean_value_opp u a : mean_value (fun t => - u t) a = - mean_value u a.
Proof.
rewrite /mean_value (@average_eq _ (fun v => -1 * points u a v)) ?average_scale; first lra.
by move=> v; rewrite /points; case: ifP => _; lra.
Qed.

Lemma average_shown c a : a \in items -> average (fun v => c * indicator (a \in v)) = c.
Proof.
move=> a_in; rewrite average_scale (@average_of_subsets _ (fun A => indicator (a \in A))).
- by rewrite Sum_shown //; field; apply/Rgt_not_eq/rho_gt0.
- by move=> A v; rewrite mem_permutations => /perm_mem ->.
Qed.

Lemma mean_value_scaled c w a : a \in items -> mean_value (scaled c w) a = (tau M a - c) / w.
Proof.
move=> a_in; rewrite /mean_value (@average_eq _ (fun v => / w * score a v + - c / w * indicator (a \in v))).
- by rewrite average_add average_shown // average_scale tau_by_subsets // -/(average _); lra.
- by move=> v; rewrite /points /score /scaled; case: (a \in v) => /=; lra.
Qed.

Lemma points_cases u a A v : A \in subsets m items -> v \in permutations A ->
  if a \in v then exists2 t, (1 <= t <= m)%N & points u a v = u t else points u a v = 0.
Proof.
move=> A_in v_in; rewrite /points; case: ifP => a_in; rewrite ?a_in //; exists (place a v) => //.
by rewrite -(size_ranking A_in v_in) /place /= index_mem.
Qed.

Lemma mean_value_le u a most : a \in items -> (forall t, (1 <= t <= m)%N -> u t <= most) -> mean_value u a <= most.
Proof.
move=> a_in u_le; rewrite -(average_shown most a_in); apply: average_le => A v A_in /(points_cases u a A_in).
by case: (a \in v) => [[t /u_le + ->]|->] /=; lra.
Qed.

Theorem place_budget u (xs : seq nat) : uniq xs -> {subset xs <= items} ->
  Sum xs (mean_value u) <= Sum (range 1 (size xs)) (budget u).
Proof.
move=> xs_uniq xs_in; have rho_pos := rho_gt0 s_valid.
rewrite /mean_value /average Sum_scale_r; apply: (Rmult_le_reg_l rho) => //.
rewrite -Sum_highest // (Rmult_comm rho) Rmult_assoc Rinv_l ?Rmult_1_r; last lra.
rewrite Sum_exchange; apply: Sum_le => A A_in; rewrite -mean_Sum; apply: (mean_le_const (M_model A_in)) => v v_in.
have v_size := size_ranking A_in v_in; have [A_uniq _ _] := subsetsP items_uniq A_in.
rewrite mem_permutations in v_in; rewrite -(permP v_in).
by apply: points_le_highest; rewrite ?(perm_uniq v_in).
Qed.

(** If j items have a mean value of [x] or more, then [x] is within the mean budget of j items. *)
Lemma le_mean_budget u x j (P : pred nat) : (1 <= j <= count P items)%N ->
  (forall a, a \in items -> P a -> x <= mean_value u a) -> x <= mean_budget u j.
Proof.
move=> /andP[/INR_gt0 j_pos many] above; pose xs := take j (filter P (@items s)).
have xs_size : size xs = j by rewrite size_takel ?size_filter.
have xs_in a : a \in xs -> a \in items /\ P a by move/mem_take; rewrite mem_filter => /andP[].
apply: (Rmult_le_reg_l (INR j)) => //; rewrite /mean_budget (Rmult_comm _ (_ / _)) Rmult_assoc Rinv_l; last lra.
rewrite Rmult_1_r -xs_size -Sum_const; apply: Rle_trans (place_budget _ _ _).
- by apply: Sum_le => a /xs_in[]; apply: above.
- exact/take_uniq/filter_uniq.
- by move=> a /xs_in[].
Qed.

End Budget.
