(** * The coin models and their scores

    Given the coins, the items of a group share its places equally. So the points of an item depend
    only on how many others of each kind it meets, and on how many of those are up. *)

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

Lemma Sum_subsets_by_kinds (kind : nat -> nat) j xs (f : nat -> nat -> nat -> nat -> R) :
  let number z := count (fun a => kind a == z) in (forall a, kind a < 4)%N ->
  \sum_(A <- subsets j xs) f (number 0%N A) (number 1%N A) (number 2%N A) (number 3%N A) =
  \sum_(i <- range 0 j) INR 'C(number 0%N xs, i) * \sum_(o <- range 0 (j - i)) INR 'C(number 1%N xs, o) *
  \sum_(t <- range 0 (j - i - o)) INR 'C(number 2%N xs, t) *
    (INR 'C(number 3%N xs, j - i - o - t) * f i o t (j - i - o - t)%N).
Proof.
move=> number few; pose without z := filter (predC (fun a => kind a == z)).
have stays y z A : y != z -> number y (without z A) = number y A.
  by move=> differ; rewrite /number count_filter; apply: eq_count => a /=; lia.
have split_off z d ys g : \sum_(A <- subsets d ys) g (number z A) (without z A) =
    \sum_(i <- range 0 d) INR 'C(number z ys, i) * Sum (subsets (d - i) (without z ys)) (g i).
  exact: Sum_subsets_by_kind.
under Sum_eq => A _ do rewrite -(stays 1%N 0%N) // -(stays 2%N 0%N) // -(stays 3%N 0%N) //.
rewrite (split_off _ _ _ (fun i A => f i (number 1%N A) (number 2%N A) (number 3%N A))).
apply: Sum_eq => i _; congr (_ * _).
under Sum_eq => A _ do rewrite -(stays 2%N 1%N) // -(stays 3%N 1%N) //.
rewrite (split_off _ _ _ (fun o A => f i o (number 2%N A) (number 3%N A))) stays //.
apply: Sum_eq => o _; congr (_ * _).
under Sum_eq => A _ do rewrite -(stays 3%N 2%N) //.
rewrite (split_off _ _ _ (fun t A => f i o t (number 3%N A))) !stays //.
apply: Sum_eq => t _; congr (_ * _); set left := without _ _.
have all_last A : {subset A <= left} -> number 3%N A = size A.
  move=> A_sub; rewrite -count_predT; apply: eq_in_count => a /A_sub.
  by rewrite !mem_filter /=; have := few a; lia.
have -> : number 3%N xs = size left by rewrite -all_last // !stays.
rewrite -size_subsets; apply: Sum_eq_const => A.
by rewrite mem_subsets => /andP[/mem_subseq/all_last -> /eqP ->].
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
- rewrite -(toss_const (coin_chance U) (present v) 0); apply: toss_le => [|ups]; first exact: coin_chance_range.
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

(** ** Points, given the company *)

Variable U : seq nat.
Hypothesis U_in : U \in members.

Definition kind (a : nat) : nat :=
  (if a \in candidates then (if a \in U then 0 else 1) else if a <= n_top then 2 else 3)%N.
Definition number (z : nat) := count (fun a => kind a == z).

Definition up_mean (f : nat -> nat -> nat -> nat -> R) (i o t b : nat) :=
  bin_mean i p_in (fun x => bin_mean o p_out (fun y => f (x + y) t b (i + o - (x + y)))%N).

Lemma toss_present A (f : nat -> R) : toss (coin_chance U) (present A) (fun ups => f (size ups)) =
  bin_mean (number 0 A) p_in (fun x => bin_mean (number 1 A) p_out (fun y => f (x + y)%N)).
Proof.
have sides : perm_eq (present A) ([seq a <- A | kind a == 0%N] ++ [seq a <- A | kind a == 1%N]).
  apply/permP => Q; rewrite count_cat !count_filter; elim: A => //= a A ->; rewrite /kind.
  rewrite addnACA; congr (_ + _)%N.
  by case: (Q a) => //; do !case: ifP.
rewrite (toss_perm _ _ sides) => [|x y /perm_size -> //].
rewrite toss_cat /number -!size_filter -(toss_size (P := coin_chance U)) => [|a]; last first.
  by rewrite mem_filter /kind /coin_chance; do !case: ifP.
apply: toss_eq => x _; rewrite -(toss_size (P := coin_chance U)) => [|a]; last first.
  by rewrite mem_filter /kind /coin_chance; do !case: ifP.
by apply: toss_eq => y _; rewrite size_cat.
Qed.

Definition in_group ups (z : nat) := count (fun b => group ups b == z).

Lemma toss_groups A (f : nat -> nat -> nat -> nat -> R) : uniq A ->
  toss (coin_chance U) (present A)
    (fun ups => f (in_group ups 0 A) (in_group ups 1 A) (in_group ups 2 A) (in_group ups 3 A)) =
  up_mean f (number 0 A) (number 1 A) (number 2 A) (number 3 A).
Proof.
move=> A_uniq; rewrite /up_mean.
rewrite -(toss_present A (fun up => f up (number 2 A) (number 3 A) (number 0 A + number 1 A - up)%N)).
apply: toss_eq => ups /(subseq_uniqP (filter_uniq _ A_uniq)) ups_eq.
have <- : in_group ups 0 A = size ups.
  rewrite [in RHS]ups_eq size_filter count_filter; apply: eq_count => a.
  by rewrite /group /=; do !case: ifP => //; rewrite ?andbF ?andbT.
have <- : (in_group ups 0 A + in_group ups 3 A = number 0 A + number 1 A)%N.
  elim: A {A_uniq ups_eq} => //= a A IH; rewrite addnACA IH [RHS]addnACA; congr (_ + _)%N.
  by rewrite /kind /group; do !case: ifP.
by rewrite addKn; congr f; apply: eq_count => a; rewrite /kind /group; do !case: ifP.
Qed.

Definition points_in_group (z up top bottom down : nat) :=
  match z with
  | 0%N => shared_points 0 up
  | 1%N => shared_points up top
  | 2%N => shared_points (up + top) bottom
  | _ => shared_points (up + top + bottom) down
  end.

Lemma points_among_eq ups a A : points_among ups a A =
  points_in_group (group ups a) (in_group ups 0 A) (in_group ups 1 A) (in_group ups 2 A) (in_group ups 3 A).
Proof.
have below z : count (fun b => group ups b < z.+1)%N A = (count (fun b => group ups b < z)%N A + in_group ups z A)%N.
  by elim: A => //= b A ->; lia.
have : (group ups a < 4)%N by rewrite /group; do !case: ifP.
by rewrite /points_among; case: (group ups a) => [|[|[|[|]]]] // _; rewrite ?below (@eq_count _ _ pred0) ?count_pred0.
Qed.

Definition points_of_kind (z : nat) :=
  match z with
  | 0%N => candidate_points p_in
  | 1%N => candidate_points p_out
  | 2%N => points_in_group 1
  | _ => points_in_group 2
  end.

Lemma mean_coin_score a A : uniq (a :: A) -> mean (permutations (a :: A)) (coin_model U) (score a) =
  up_mean (points_of_kind (kind a)) (number 0 A) (number 1 A) (number 2 A) (number 3 A).
Proof.
move=> all_uniq; have /andP[a_new A_uniq] := all_uniq; rewrite mean_coin_model -toss_groups //.
under toss_eq => ups _ do rewrite mean_grouped_score // points_among_eq.
rewrite [present _]/= /kind; case a_in: (a \in candidates); last first.
  by apply: toss_eq => ups _; rewrite /group a_in; case: ifP.
rewrite [LHS]/= -!toss_scale -toss_add; apply: toss_eq => ups /mem_subseq ups_sub.
have /negbTE a_down : a \notin ups by apply: contra a_new => /ups_sub; rewrite mem_filter => /andP[].
have others z : in_group (a :: ups) z A = in_group ups z A.
  by apply: eq_in_count => b b_in; rewrite /group inE (_ : b == a = false) //; apply: contraNF a_new => /eqP <-.
by rewrite !others /group a_in mem_head a_down /coin_chance; case: ifP.
Qed.

(** ** Scores *)

Lemma mean_permutations_unordered M f : ignores_order (fun A => mean (permutations A) M f).
Proof. by move=> A B /perm_permutations; apply: Sum_perm. Qed.

Lemma tau_by_company a (others := rem a items) : a \in items -> tau (coin_model U) a =
  company_mean (number 0 others) (number 1 others) (number 2 others) (number 3 others) (points_of_kind (kind a)).
Proof.
move=> a_in; rewrite tau_by_subsets; congr (_ / _).
rewrite (Sum_subsets_perm _ items_uniq (perm_to_rem a_in) (mean_permutations_unordered _ _)) -/others.
have m_eq : m = (m - 1).+1 by have := m_range _ s_valid; lia.
have company j A : A \in subsets j others -> uniq (a :: A).
  case/(subsetsP (rem_uniq a items_uniq)) => /= -> _ A_sub; rewrite andbT.
  by apply/negP => /A_sub; rewrite mem_rem_uniqF.
rewrite {1}m_eq [subsets _ _]/= Sum_cat Sum_map [X in _ + X]Sum_eq0 ?Rplus_0_r => [|A /company/andP[a_out _]]; last first.
  by apply: Sum_eq0 => v v_in; rewrite (score_absent v_in a_out) Rmult_0_r.
under Sum_eq => A /company all_uniq do rewrite mean_coin_score //.
by apply: Sum_subsets_by_kinds => b; rewrite /kind; do !case: ifP.
Qed.

Lemma numbers : [/\ number 0 items = n_in, number 1 items = n_out, number 2 items = n_top & number 3 items = n_bottom].
Proof.
have [in_range out_range _ _] := c_valid; have k_lt := k_range _ s_valid.
have parts : items = iota 1 n_top ++ candidates ++ iota (n_top + 1 + size candidates) n_bottom.
  rewrite size_range -iotaD [(n_top + 1)%N]addnC -iotaD /items /range /n_bottom /n_top.
  by congr iota; lia.
have total z : number z items = ((2 == z) * n_top + (number z candidates + (3 == z) * n_bottom))%N.
  have constant y i j : (forall a, i <= a < i + j -> kind a = y)%N -> number z (iota i j) = ((y == z) * j)%N.
    move=> all_y; rewrite /number (@eq_in_count _ _ (fun=> y == z)) => [|a]; last by rewrite mem_iota => /all_y ->.
    by case: (y == z); rewrite ?count_pred0 ?count_predT ?size_iota ?mul1n.
  rewrite parts {1}/number !count_cat -!/(number z _) (constant 2%N 1%N) ?(constant 3%N _ n_bottom) // => a.
  1,2: by rewrite ?size_range /kind mem_range /n_top; do !case: ifP => //; lia.
have among z (P : pred nat) : (forall a, ((if a \in U then 0 else 1)%N == z) = P a) ->
    number z candidates = size (filter P candidates).
  by move=> same; rewrite size_filter; apply: eq_in_count => a a_in; rewrite /kind a_in.
rewrite !total (among 0%N (fun a => a \in U)) ?(among 1%N (fun a => a \notin U)) ?(among 2%N pred0) ?(among 3%N pred0);
  try by move=> a; case: ifP.
by rewrite filter_pred0 (size_inside U_in) (size_outside c_valid U_in); split=> /=; lia.
Qed.

Definition score_of_kind (z : nat) :=
  match z with 0%N => score_in | 1%N => score_out | 2%N => score_top | _ => score_bottom end.

Lemma coin_tau a : a \in items -> tau (coin_model U) a = score_of_kind (kind a).
Proof.
move=> a_in; have others z : number z (rem a items) = (number z items - (kind a == z))%N.
  by rewrite /number (permP (perm_to_rem a_in)) /= addKn.
rewrite tau_by_company // !others; case: numbers => -> -> -> ->.
have : (kind a < 4)%N by rewrite /kind; do !case: ifP.
by case: (kind a) => [|[|[|[|]]]] // _; rewrite !subn0.
Qed.

(** ** The top set and the gap *)

Definition is_high (a : nat) := (kind a == 0%N) || (kind a == 2%N).
Definition coin_top := filter is_high items.

Lemma count_high : count is_high items = k.
Proof.
have -> : count is_high items = (number 0 items + number 2 items)%N.
  by rewrite /is_high; elim: items => //= a xs ->; lia.
by case: numbers => -> _ -> _; rewrite /n_top; case: c_valid; lia.
Qed.

Lemma coin_top_in : coin_top \in subsets k items.
Proof. exact/filter_in_subsets/count_high. Qed.

Let floor := if n_top == 0%N then score_in else Rmin score_in score_top.
Let ceiling := if n_bottom == 0%N then score_out else Rmax score_out score_bottom.

Lemma kind_occurs a : a \in items -> number (kind a) items != 0%N.
Proof. by move=> a_in; rewrite -lt0n -has_count; apply/hasP; exists a. Qed.

Lemma high_above a : a \in items -> is_high a -> floor <= tau (coin_model U) a.
Proof.
move=> a_in; rewrite coin_tau // /floor => /orP[] /eqP kind_eq; have := kind_occurs a_in; rewrite kind_eq.
- by case: ifP => _ _; [apply: Rle_refl | apply: Rmin_l].
- by case: numbers => _ _ -> _ /negbTE ->; apply: Rmin_r.
Qed.

Lemma low_below a : a \in items -> ~~ is_high a -> tau (coin_model U) a <= ceiling.
Proof.
move=> a_in low; have : (kind a == 1%N) || (kind a == 3%N) by move: low; rewrite /is_high /kind; do !case: ifP.
rewrite coin_tau // /ceiling => /orP[] /eqP kind_eq; have := kind_occurs a_in; rewrite kind_eq.
- by case: ifP => _ _; [apply: Rle_refl | apply: Rmax_l].
- by case: numbers => _ _ _ -> /negbTE ->; apply: Rmax_r.
Qed.

Lemma coin_top_is_top : 0 <= coin_gap -> is_top (tau (coin_model U)) coin_top.
Proof.
rewrite /coin_gap -/floor -/ceiling => ordered; split=> [|a b]; first exact: coin_top_in.
rewrite !mem_filter => /andP[a_high a_in] b_in; rewrite b_in andbT => /(low_below b_in).
by have := high_above a_in a_high; lra.
Qed.

Lemma coin_gap_le tol : (tol < minn k (n - k))%N -> coin_gap <= corrected_gap tol (coin_model U).
Proof.
move=> tol_lt; apply/Rplus_le_compat/Ropp_le_contravar.
- by apply: (highest_ge _ high_above); rewrite count_high; lia.
- apply: (highest_le (P := predC is_high) _ low_below).
  by have := count_predC is_high (@items s); rewrite count_high size_items; move: (count _ _) => low; lia.
Qed.

End CoinModel.
