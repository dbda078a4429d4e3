(** * The coin models and their scores

    Given the coins, the items of a group share its places equally. So the score of an item depends
    only on how many of the candidates are up. *)

From Borda.Proofs Require Export CoinBayes Model.
Set Implicit Arguments.
Unset Strict Implicit.

(** ** Subsets by how many members of a kind they hold *)

Lemma Sum_subsets_by_kind (P : pred nat) j xs (f : nat -> seq nat -> R) :
  \sum_(A <- subsets j xs) f (count P A) (filter (predC P) A) =
  \sum_(i <- range 0 j) INR 'C(count P xs, i) * Sum (subsets (j - i) (filter (predC P) xs)) (f i).
Proof.
have at_0 ys g : \sum_(A <- subsets 0 ys) g (count P A) (filter (predC P) A) =
    \sum_(i <- range 0 0) INR 'C(count P ys, i) * Sum (subsets (0 - i) (filter (predC P) ys)) (g i).
  by rewrite -[range 0 0]/[:: 0%N] [RHS]/Sum -/(@Sum (seq nat)) subnn !subsets0 bin0 /=; lra.
elim: xs j f => [|x xs IH] [|j] f; try exact: at_0.
  by rewrite Sum_range_first [X in _ = _ + X]Sum_eq0 => [|i _]; rewrite /=; lra.
rewrite [subsets _ _]/= Sum_cat Sum_map IH [count _ (_ :: _)]/= [filter _ (_ :: _)]/=.
under Sum_eq => A _ do rewrite /=.
case: (P x); rewrite [~~ _]/= ?add1n ?add0n.
- by rewrite Sum_pascal (IH j (fun i => f i.+1)).
- rewrite (IH j (fun i A => f i (x :: A))) !Sum_range_last subnn !subsets0 -Rplus_assoc -Sum_add.
  congr (_ + _); apply: Sum_eq => i; rewrite mem_range => i_le.
  by rewrite subSn // [subsets _ (_ :: _)]/= Sum_cat Sum_map Rmult_plus_distr_l.
Qed.

Lemma Sum_subsets_by_level (level : nat -> nat) z j xs (f : nat -> nat -> R) :
  let ahead := count (fun a => level a < z)%N in let beside := count (fun a => level a == z) in
  \sum_(A <- subsets j xs) f (ahead A) (beside A) =
  \sum_(i <- range 0 j) INR 'C(ahead xs, i) * \sum_(o <- range 0 (j - i)) INR 'C(beside xs, o) *
    (INR 'C(size xs - ahead xs - beside xs, j - i - o) * f i o).
Proof.
move=> ahead beside; pose later := filter (predC (fun a => level a < z)%N).
have stays A : beside (later A) = beside A by rewrite /beside count_filter; apply: eq_count => a /=; lia.
under Sum_eq => A _ do rewrite -stays.
rewrite (Sum_subsets_by_kind _ _ _ (fun i A => f i (beside A))); apply: Sum_eq => i _; congr (_ * _).
rewrite (Sum_subsets_by_kind _ _ _ (fun o _ => f i o)); apply: Sum_eq => o _.
rewrite Sum_const size_subsets size_filter -/later -/beside; congr (INR 'C(_, _) * (INR 'C(_, _) * _));
  first exact: stays.
by rewrite -stays -(count_predC (fun a => level a < z)%N xs) addKn -[in RHS]size_filter
  -(count_predC (fun a => level a == z)) addKn.
Qed.

(** ** Sorted lists *)

Lemma Sum_places_of_level (level : nat -> nat) z v (f : nat -> R) : uniq v -> sorted leq (map level v) ->
  \sum_(b <- v) indicator (level b == z) * f (index b v) =
  Sum (iota (count (fun b => level b < z)%N v) (count (fun b => level b == z) v)) f.
Proof.
elim: v f => // a v IH f /andP[a_new v_uniq]; rewrite [sorted _ _]/= (path_sortedE leq_trans) all_map.
case/andP => /allP a_first v_sorted; rewrite [LHS]/= eqxx.
rewrite (@Sum_eq _ _ _ (fun b => indicator (level b == z) * f (index b v).+1)) => [|b b_in]; last first.
  by rewrite ifN //; apply: contraNneq a_new => ->.
rewrite (IH (fun i => f i.+1)) // -(Sum_map succn) -(iotaDl 1) ![count _ (_ :: _)]/=.
have none (P : pred nat) : (forall y, level a <= y -> P y = false)%N -> count (fun b => P (level b)) v = 0%N.
  by move=> never; rewrite -(count_pred0 v); apply: eq_in_count => b /a_first /never.
case: (ltngtP (level a) z) => order; rewrite ?add0n.
- by rewrite Rmult_0_l Rplus_0_l.
- by rewrite (none (fun y => y == z)) /= => [|y]; [lra | lia].
- by rewrite (none (fun y => y < z)%N) /= => [|y]; [rewrite Rmult_1_l | lia].
Qed.

Section CoinModel.
Context {s : setting} {c : coins}.
Hypotheses (s_valid : valid s) (c_valid : valid_coins).

Definition present (A : seq nat) := [seq a <- A | a \in candidates].

(** ** They are models *)

Lemma grouped_chance_eq ups A v : v \in permutations A ->
  grouped_chance ups v = indicator (is_grouped ups v) / INR (count (is_grouped ups) (permutations A)).
Proof. by rewrite mem_permutations /grouped_chance => /perm_permutations/permP ->. Qed.

Lemma grouped_distribution ups A : is_distribution (permutations A) (grouped_chance ups).
Proof.
have some : 0 < INR (count (is_grouped ups) (permutations A)).
  apply: INR_gt0; rewrite -has_count; apply/hasP; exists (sort (relpre (group ups) leq) A).
  - by rewrite mem_permutations perm_sort.
  - by rewrite /is_grouped -sort_map (sort_sorted leq_total).
split=> [v /grouped_chance_eq ->|].
- exact/Rmult_le_pos/Rlt_le/Rinv_0_lt_compat/some/indicator_ge0.
- by rewrite (Sum_eq (@grouped_chance_eq ups A)) Sum_scale_r Sum_count Rinv_r //; apply: Rgt_not_eq.
Qed.

Lemma grouped_unordered v : ignores_order (grouped_chance^~ v).
Proof.
move=> x y /perm_mem same; have grouped_eq : is_grouped x =1 is_grouped y.
  by move=> w; congr sorted; apply: eq_map => a; rewrite /group same.
by rewrite /grouped_chance grouped_eq (eq_count grouped_eq).
Qed.

Lemma mean_coin_model U A f : mean (permutations A) (coin_model U) f =
  toss (coin_chance U) (present A) (fun ups => mean (permutations A) (grouped_chance ups) f).
Proof.
rewrite toss_Sum; apply: Sum_eq => v; rewrite mem_permutations toss_scale_r => same; congr (_ * _).
exact/toss_perm/perm_filter/same/grouped_unordered.
Qed.

Lemma coin_distribution U A : is_distribution (permutations A) (coin_model U).
Proof.
split=> [v _|].
- rewrite -(toss_const (coin_chance U) (present v) 0); apply: toss_le => [|ups _]; first exact: coin_chance_range.
  by apply: (proj1 (grouped_distribution ups v)); rewrite mem_permutations.
- transitivity (mean (permutations A) (coin_model U) (fun=> 1)); first by rewrite /mean Sum_scale_r Rmult_1_r.
  rewrite mean_coin_model -[RHS](toss_const (coin_chance U) (present A)); apply: toss_eq => ups _.
  exact/mean_const/grouped_distribution.
Qed.

Lemma coin_is_model U : is_model (coin_model U).
Proof. by move=> A _; apply: coin_distribution. Qed.

(** ** Points, given the coins *)

Definition points_among ups a A :=
  shared_points (count (fun b => group ups b < group ups a)%N A) (count (fun b => group ups b == group ups a) A).

Lemma same_group_same_points ups A a b : uniq A -> a \in A -> b \in A -> group ups b = group ups a ->
  mean (permutations A) (grouped_chance ups) (score b) = mean (permutations A) (grouped_chance ups) (score a).
Proof.
move=> A_uniq a_in b_in same; rewrite /mean -rankings_all (Sum_rankings_swap _ _ A_uniq a_in b_in).
apply: Sum_eq => v v_in; have := swap_in_rankings A_uniq a_in b_in v_in; rewrite rankings_all in v_in *.
move/grouped_chance_eq ->; rewrite score_swap (grouped_chance_eq _ v_in) /is_grouped -map_comp.
by rewrite (@eq_map _ _ _ (group ups)) // => x; rewrite /= /swap; do 2?case: eqP => [->|_].
Qed.

Lemma mean_grouped_score ups a A : uniq (a :: A) ->
  mean (permutations (a :: A)) (grouped_chance ups) (score a) = points_among ups a A.
Proof.
move=> A_uniq; rewrite /points_among /shared_points; set ahead := count _ A; set beside := count _ A.
set all := a :: A; set own := mean _ _ _; pose (mate b := group ups b == group ups a).
have mates : count mate all = beside.+1 by rewrite /= /mate eqxx.
suff <- : INR (count mate all) * own = Sum (range (ahead + 1) (ahead + beside + 1)) (@beta s).
  by rewrite mates S_INR; field; have := pos_INR beside; lra.
transitivity (mean (permutations all) (grouped_chance ups) (fun v => \sum_(b <- all) indicator (mate b) * score b v)).
  rewrite mean_Sum -Sum_count -Sum_scale_r; apply: Sum_eq => b b_in; rewrite mean_scale /mate.
  by case: eqP => [/(same_group_same_points A_uniq (mem_head _ _) b_in) ->|_]; rewrite ?Rmult_0_l.
rewrite -[RHS](mean_const (grouped_distribution ups all)); apply: Sum_eq => v; rewrite mem_permutations => same.
rewrite /grouped_chance; case v_sorted: (is_grouped ups v); last by rewrite /Rdiv !Rmult_0_l.
congr (_ * _); rewrite -(Sum_perm _ same).
under Sum_eq => b b_in do rewrite /score b_in /place.
rewrite (Sum_places_of_level _ (fun i => beta i.+1)) ?(perm_uniq same) // !(permP same) -/mate mates.
rewrite [count _ all]/= ltnn -/ahead -(Sum_map succn) -(iotaDl 1) /range.
by rewrite add0n !addn1 subSS -addnS addKn.
Qed.

Lemma shared_score_eq (level : nat -> nat) z others :
  let ahead := count (fun a => level a < z)%N in let beside := count (fun a => level a == z) in
  size others = (n - 1)%N ->
  shared_score (ahead others) (beside others) =
  (\sum_(A <- subsets (m - 1) others) shared_points (ahead A) (beside A)) / rho.
Proof. by move=> ahead beside others_size; rewrite Sum_subsets_by_level others_size. Qed.

(** ** Scores rise with the chance *)

Lemma around_the_mean i j : (i + j = m - 1)%N -> shared_points i j <= shared_points 0 (m - 1) <= shared_points 0 i.
Proof.
have m_large := m_range _ s_valid; move=> total.
have [head tail] : Sum (iota 1 i) beta >= INR i * beta i.+1 /\ Sum (iota i.+2 j) beta <= INR j * beta i.+1.
  rewrite -[in INR i](size_iota 1 i) -[in INR j](size_iota i.+2 j) -!Sum_const.
  by split; [apply: Rle_ge|]; apply: Sum_le => t; rewrite mem_iota => t_in; apply: beta_falls => //; lia.
rewrite /shared_points -total /range !add0n !addn1 !subSS !subn0 -addnS addKn iotaD -[i.+1]addn1 iotaD !Sum_cat.
rewrite addn1 add1n INR_add /=; move: (Sum _ _) (Sum _ _) head tail (pos_INR i) (pos_INR j) => x y *.
have cross u v a b : 0 < a -> 0 < b -> u * b <= v * a -> u / a <= v / b.
  by move=> *; apply: (Rmult_le_reg_r (a * b)); [nra | field_simplify; lra].
by split; apply: cross; nra.
Qed.

Lemma down_below_up up : (up.+1 < n_in + n_out)%N -> if_down up.+1 <= if_up up.
Proof.
have [in_range out_range _ _] := c_valid; have k_lt := k_range _ s_valid.
move=> few; pose (others := iota 0 (n - 1)); pose (level (first a : nat) := nat_of_bool (first <= a)%N).
have counts first : (first <= n - 1)%N -> [/\ count (fun a => level first a < 0)%N others = 0%N,
    count (fun a => level first a == 0%N) others = first, count (fun a => level first a < 1)%N others = first
    & count (fun a => level first a == 1%N) others = (n - 1 - first)%N].
  move=> first_le; have early : count (fun a => a < first)%N others = first.
    by rewrite -size_filter (filter_iota_ltn 0) // size_iota.
  have late : count (predC (fun a => a < first)%N) others = (n - 1 - first)%N.
    by rewrite -[in RHS](size_iota 0 (n - 1)) -(count_predC (fun a => a < first)%N) early addKn.
  by split; [apply: count_pred0 | rewrite -[RHS]early | rewrite -[RHS]early | rewrite -late]; apply: eq_count => a;
    rewrite /level /=; lia.
have [|none ups _ _] := counts up; first lia.
have [|_ _ ahead downs] := counts (up.+1 + n_top + n_bottom)%N; first by rewrite /n_top /n_bottom; lia.
have := shared_score_eq (level up) 0 (size_iota 0 (n - 1)); rewrite none ups /if_up => ->.
have := shared_score_eq (level (up.+1 + @n_top s c + @n_bottom s c)%N) 1 (size_iota 0 (@n s - 1)).
rewrite ahead downs /if_down.
rewrite (_ : n - 1 - _ = n_in + n_out - 1 - up.+1)%N => [->|]; last by rewrite /n_top /n_bottom; lia.
apply: Rmult_le_compat_r; first exact/Rlt_le/Rinv_0_lt_compat/rho_gt0.
apply: Sum_le => A; rewrite mem_subsets => /andP[_ /eqP A_size]; rewrite [X in _ <= shared_points X _]count_pred0.
apply: Rle_trans (proj1 (around_the_mean _)) (proj2 (around_the_mean (subnKC _))); rewrite -A_size ?count_size //.
by rewrite /level; elim: (A) => //= a xs <-; move: (count _ _) (count _ _) => ? ?; lia.
Qed.

Lemma role_score_rises i j : (i < n_in + n_out)%N -> (j < n_in + n_out)%N ->
  role_chance j <= role_chance i -> role_score j <= role_score i.
Proof.
case: (eqVneq j i) => [-> *|differ i_lt j_lt ordered]; first exact: Rle_refl.
have [i_in j_in] : i \in roles /\ j \in roles by rewrite !mem_iota; lia.
have j_left : j \in rem i roles by rewrite mem_rem_uniq ?iota_uniq // inE differ.
have both := perm_to_rem j_left; set rest := rem j _ in both.
have both' : perm_eq (rem j roles) (i :: rest).
  apply/permP => Q; have := permP both Q; have := permP (perm_to_rem i_in) Q; have := permP (perm_to_rem j_in) Q.
  by rewrite /=; do 4!move: (count _ _) => ?; lia.
rewrite /role_score (ups_mean_perm _ _ both) (ups_mean_perm _ _ both') !ups_mean_cons /ups_mean !toss_add !toss_scale.
have : toss role_chance rest (fun ups => if_down (size ups).+1) <= toss role_chance rest (fun ups => if_up (size ups)).
  apply: toss_le => [|ups /size_subseq]; first exact: role_chance_range.
  by rewrite !size_rem // size_iota => few; apply: down_below_up; move: (size _) few; lia.
by do 4!move: (toss _ _ _) => ?; nra.
Qed.

Lemma role_score_falls i j : (i <= j < n_in + n_out)%N -> role_score j <= role_score i.
Proof. by case/andP => i_le j_lt; apply: role_score_rises (role_chance_falls c_valid i_le); lia. Qed.

(** ** Scores *)

Variable U : seq nat.
Hypothesis U_in : U \in members.

Lemma count_items (P : pred nat) (top bottom : bool) :
  (forall a, a \notin candidates -> P a = if (a <= n_top)%N then top else bottom) ->
  count P items = (top * n_top + count P U + bottom * n_bottom)%N.
Proof.
have [in_range out_range _ _] := c_valid; have k_lt := k_range _ s_valid; move=> known.
have -> : items = iota 1 n_top ++ candidates ++ iota (n_top + 1 + size candidates) n_bottom.
  rewrite size_range -iotaD [(n_top + 1)%N]addnC -iotaD /items /range /n_bottom /n_top.
  by congr iota; lia.
have constant (y : bool) i j : (forall a, i <= a < i + j -> P a = y)%N -> count P (iota i j) = (y * j)%N.
  move=> all_y; rewrite (@eq_in_count _ _ (fun=> y)) => [|a]; last by rewrite mem_iota => /all_y.
  by case: (y); rewrite ?count_pred0 ?count_predT ?size_iota ?mul1n.
move: U_in; rewrite mem_permutations => /permP ->.
rewrite !count_cat (constant top 1%N) ?(constant bottom _ n_bottom) ?addnA // => a; rewrite ?size_range => a_in.
all: by rewrite known ?mem_range; [case: ifP => //|]; move: a_in; rewrite /n_top; lia.
Qed.

Lemma count_groups ups (Q : pred nat) : subseq ups U -> count (fun b => Q (group ups b)) items =
  (Q 0 * size ups + Q 1 * n_top + Q 2 * n_bottom + Q 3 * (n_in + n_out - size ups))%N.
Proof.
have [U_uniq U_mem /(congr1 size)] := membersP c_valid U_in; rewrite size_map size_iota => <-.
move/(subseq_uniqP U_uniq)/(congr1 size); rewrite size_filter => ->.
rewrite (@count_items _ (Q 1%N) (Q 2%N)) => [|a /negbTE a_out]; last by rewrite /group a_out; case: ifP.
rewrite -(count_predC (mem ups) U) addKn.
suff -> : count (fun b => Q (@group s c ups b)) U = (Q 0 * count (mem ups) U + Q 3 * count (predC (mem ups)) U)%N by lia.
rewrite [LHS](@eq_in_count _ _ (fun b => if b \in ups then Q 0%N else Q 3%N)) => [|b]; last first.
  by rewrite U_mem /group => ->; case: ifP.
by elim: (U) => [|b xs /= ->]; [rewrite !muln0 | case: (b \in ups); lia].
Qed.

Lemma mean_permutations_unordered M f : ignores_order (fun A => mean (permutations A) M f).
Proof. by move=> A B /perm_permutations; apply: Sum_perm. Qed.

Lemma mean_coin_score a A : uniq (a :: A) ->
  mean (permutations (a :: A)) (coin_model U) (score a) = toss (coin_chance U) U (fun ups => points_among ups a A).
Proof.
have [U_uniq U_mem _] := membersP c_valid U_in; move=> all_uniq; rewrite mean_coin_model.
under toss_eq => ups _ do rewrite mean_grouped_score //.
have same ups ups' : {in a :: A, ups =i ups'} -> points_among ups a A = points_among ups' a A.
  by case/forall_in_cons => at_a rest; congr shared_points; apply: eq_in_count => b /rest at_b; rewrite /group at_a at_b.
rewrite (@toss_perm _ _ [seq b <- U | b \in a :: A]) => [|x y /perm_mem eq_xy|]; first last.
- by apply: uniq_perm; rewrite ?filter_uniq // => b; rewrite !mem_filter U_mem andbC.
- by apply: same => b _.
by rewrite toss_filter; apply: toss_eq => ups _; apply: same => b b_in; rewrite mem_filter b_in.
Qed.

Definition score_in_group (z : nat) := nth if_down [:: if_up \o predn; if_top; if_bottom] z.

Lemma tau_by_groups a : a \in items ->
  tau (coin_model U) a = toss (coin_chance U) U (fun ups => score_in_group (group ups a) (size ups)).
Proof.
move=> a_in; pose (others := rem a items); rewrite tau_by_subsets.
rewrite (Sum_subsets_perm _ items_uniq (perm_to_rem a_in) (mean_permutations_unordered _ _)) -/others.
have m_eq : m = (m - 1).+1 by have := m_range _ s_valid; lia.
have company j A : A \in subsets j others -> uniq (a :: A).
  case/(subsetsP (rem_uniq a items_uniq)) => /= -> _ A_sub; rewrite andbT.
  by apply/negP => /A_sub; rewrite mem_rem_uniqF.
rewrite {1}m_eq [subsets _ _]/= Sum_cat Sum_map [X in _ + X]Sum_eq0 ?Rplus_0_r => [|A /company/andP[a_out _]]; last first.
  by apply: Sum_eq0 => v v_in; rewrite (score_absent v_in a_out) Rmult_0_r.
under Sum_eq => A /company all_uniq do rewrite mean_coin_score //.
rewrite -toss_Sum /Rdiv -toss_scale_r; apply: toss_eq => ups ups_sub.
rewrite -[LHS](shared_score_eq (group ups)); last by rewrite size_rem // size_items subn1.
have without (Q : pred nat) : count Q others = (count Q items - Q a)%N by rewrite (permP (perm_to_rem a_in)) /= addKn.
rewrite !without (count_groups (fun z => z < _)%N) // (count_groups (fun z => z == _)) // ltnn eqxx.
have : (group ups a < 4)%N by rewrite /group; do !case: ifP.
by case: (group ups a) => [|[|[|[|]]]] // _; congr shared_score; rewrite /=; lia.
Qed.

Lemma coin_tau a : a \in items -> tau (coin_model U) a =
  if a \in candidates then role_score (index a U) else if (a <= n_top)%N then score_top else score_bottom.
Proof.
have [U_uniq U_mem U_roles] := membersP c_valid U_in; move/tau_by_groups ->; rewrite /group.
case a_in: (a \in candidates); last first.
  by case: (a <= n_top)%N; rewrite /score_top /score_bottom -U_roles -(ups_mean_map (P := coin_chance U)).
rewrite -U_mem in a_in; rewrite (toss_rem _ _ a_in) => [|x y same]; last by rewrite (perm_mem same) (perm_size same).
have others : perm_eq (rem (index a U) roles) (map (index^~ U) (rem a U)).
  rewrite -(perm_cons (index a U)) -U_roles; apply: perm_trans (perm_map _ (perm_to_rem a_in)).
  by rewrite perm_sym; apply/perm_to_rem/(map_f (index^~ U)).
rewrite /role_score (ups_mean_perm _ _ others) -(ups_mean_map (P := coin_chance U)) // [LHS]/= -!toss_scale -toss_add.
apply: toss_eq => ups /mem_subseq ups_sub; rewrite mem_head ifN //.
by apply/negP => /ups_sub; rewrite mem_rem_uniqF.
Qed.

(** ** The top set and the gap *)

(** The known top items, and the candidates with the first [j] roles. *)
Definition among_first (j a : nat) := if a \in candidates then (index a U < j)%N else (a <= n_top)%N.
Definition coin_top := filter (among_first n_in) items.

Lemma count_among_first j : (j <= n_in + n_out)%N -> count (among_first j) items = (n_top + j)%N.
Proof.
have [_ U_mem U_roles] := membersP c_valid U_in; move=> j_le.
rewrite (@count_items _ true false) => [|a /negbTE a_out]; last by rewrite /among_first a_out; case: ifP.
rewrite (@eq_in_count _ _ (fun a => index a U < j)%N) => [|a]; last by rewrite U_mem /among_first => ->.
by rewrite -(count_map (index^~ U) (fun i => i < j)%N) U_roles -size_filter (filter_iota_ltn 0) // size_iota; lia.
Qed.

Lemma coin_top_in : coin_top \in subsets k items.
Proof. by apply: filter_in_subsets; rewrite count_among_first /n_top; case: c_valid; lia. Qed.

Lemma item_kinds a : a \in items ->
  [\/ [/\ forall j, among_first j a = (index a U < j)%N, (index a U < n_in + n_out)%N
        & tau (coin_model U) a = role_score (index a U)],
      [/\ forall j, among_first j a, n_top == 0%N = false & tau (coin_model U) a = score_top]
    | [/\ forall j, among_first j a = false, n_bottom == 0%N = false & tau (coin_model U) a = score_bottom]].
Proof.
have [_ U_mem U_roles] := membersP c_valid U_in; have [in_range out_range _ _] := c_valid.
move=> a_in; rewrite coin_tau // /among_first; case: ifP => [|a_out].
  by rewrite -U_mem => /(map_f (index^~ U)); rewrite U_roles mem_iota => role; apply: Or31.
by case: ifP => side; [apply: Or32 | apply: Or33]; split=> //; move: a_in a_out side; rewrite !mem_range /n_bottom; lia.
Qed.

Lemma coin_top_is_top : 0 <= coin_gap -> 0 <= coin_margin -> is_top (tau (coin_model U)) coin_top.
Proof.
have [in_range out_range _ _] := c_valid; rewrite /coin_gap /coin_margin => wide clear.
have := Rle_trans _ _ _ clear (Rmin_l _ _); have := Rle_trans _ _ _ clear (Rmin_r _ _) => {clear} below above.
split=> [|a b]; first exact: coin_top_in.
rewrite !mem_filter => /andP[+ a_in] b_in; rewrite b_in andbT.
case: (item_kinds a_in) (item_kinds b_in) => -[-> at_a ->] // [] [-> at_b ->] // a_high b_low.
- by apply: role_score_falls; lia.
- by rewrite at_b in below; apply: Rle_trans (@role_score_falls _ (n_in - 1) _); [lra | lia].
- by rewrite at_a in above; apply: Rle_trans (@role_score_falls n_in _ _) _; [lia | lra].
- by move: wide; rewrite at_a at_b /Rmin /Rmax; do 2!case: Rle_dec; lra.
Qed.

Lemma coin_gap_le : coin_gap <= corrected_gap n_free (coin_model U).
Proof.
have [in_range out_range _ _] := c_valid; have k_lt := k_range _ s_valid.
apply/Rplus_le_compat/Ropp_le_contravar.
- apply: (highest_ge (P := among_first (n_in - n_free))) => [|a]; first by rewrite count_among_first /n_top; lia.
  case/item_kinds => -[-> at_a ->] // first; last by rewrite at_a; apply: Rmin_r.
  apply: (@Rle_trans _ (role_score 0)); first by case: ifP => _; [apply: Rle_refl | apply: Rmin_l].
  by apply: role_score_rises; rewrite /role_chance ?first ?subn_gt0 ?(proj1 (andP in_range)); try lia; lra.
- apply: (highest_le (P := predC (among_first (n_in + n_free)))) => [|a].
    have := count_predC (among_first (@n_in c + @n_free c)) (@items s).
    by rewrite count_among_first ?size_items /n_top; [move: (count _ _) => low|]; lia.
  rewrite [predC _ _]/=; case/item_kinds => -[-> at_a ->] // last; last by rewrite at_a; apply: Rmax_r.
  apply: (@Rle_trans _ (role_score (n_in + n_out - 1))); last by case: ifP => _; [apply: Rle_refl | apply: Rmax_l].
  by apply: role_score_rises; rewrite /role_chance ?ifN; try lia; lra.
Qed.

End CoinModel.
