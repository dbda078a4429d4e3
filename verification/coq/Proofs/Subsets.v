(** * Subsets, rankings and sets of items

    [subsets j xs] lists each j-subset of [xs] once, and [rankings j xs] lists each arrangement of j
    distinct entries once. So two sums over them agree as soon as their index lists have the same
    members. That gives the ways to rearrange such a sum: by the first entry, by swapping two items,
    and by which of two items a subset holds. *)

From Borda.Proofs Require Export Sums.
Set Implicit Arguments.
Unset Strict Implicit.

(** ** Subsets *)

Lemma subsets0 xs : subsets 0 xs = [:: [::]].
Proof. by case: xs. Qed.

Lemma size_subsets j xs : size (subsets j xs) = 'C(size xs, j).
Proof. by elim: xs j => [|x xs IH] [|j] //=; rewrite size_cat size_map !IH binS addnC. Qed.

Lemma mem_subsets j xs A : (A \in subsets j xs) = subseq A xs && (size A == j).
Proof.
elim: xs j A => [|x xs IH] [|j] [|y A] //; rewrite ?andbF // [subsets _ _]/= mem_cat IH.
  by rewrite andbF orbF; apply/mapP => -[].
rewrite /= eqSS; case: (eqVneq y x) => [->|y_neq].
- rewrite mem_map ?IH; last by move=> B C [].
  by apply/orb_idr => /andP[/cons_subseq ->].
- by apply/orb_idl => /mapP[B _ [y_eq _]]; rewrite y_eq eqxx in y_neq.
Qed.

Lemma subsetsP j xs A : uniq xs -> A \in subsets j xs -> [/\ uniq A, size A = j & {subset A <= xs}].
Proof.
rewrite mem_subsets => xs_uniq /andP[A_sub /eqP A_size].
by split=> //; [apply: subseq_uniq xs_uniq | apply: mem_subseq].
Qed.

Lemma subsets_uniq j xs : uniq xs -> uniq (subsets j xs).
Proof.
elim: xs j => [|x xs IH] [|j] //= /andP[x_new xs_uniq].
rewrite cat_uniq map_inj_uniq ?IH ?andbT //=; last by move=> A B [].
apply/hasPn => A /(subsetsP xs_uniq)[_ _ A_sub].
by apply: contra x_new => /mapP[B _ A_eq]; rewrite A_sub // A_eq mem_head.
Qed.

(** A subset is determined by its members. *)
Lemma subset_as_filter j xs A : uniq xs -> A \in subsets j xs -> A = [seq a <- xs | a \in A].
Proof. by rewrite mem_subsets => xs_uniq /andP[/(subseq_uniqP xs_uniq)]. Qed.

Lemma filter_in_subsets j xs (P : pred nat) : count P xs = j -> filter P xs \in subsets j xs.
Proof. by move<-; rewrite mem_subsets filter_subseq size_filter /=. Qed.

(** ** Rankings *)

Definition rankings j xs := [seq v | A <- subsets j xs, v <- permutations A].

Lemma Sum_rankings j xs f : Sum (rankings j xs) f = \sum_(A <- subsets j xs) Sum (permutations A) f.
Proof. exact: Sum_allpairs. Qed.

Lemma rankings0 xs : rankings 0 xs = [:: [::]].
Proof. by rewrite /rankings subsets0. Qed.

Lemma rankings_all A : rankings (size A) A = permutations A.
Proof.
have : A \in subsets (size A) A by rewrite mem_subsets subseq_refl /=.
have : size (subsets (size A) A) = 1%N by rewrite size_subsets binn.
rewrite /rankings; case: subsets => [|B []] // _.
by rewrite inE => /eqP <-; rewrite /= cats0 map_id.
Qed.

Lemma rankingsP j xs v :
  uniq xs -> reflect [/\ uniq v, size v = j & {subset v <= xs}] (v \in rankings j xs).
Proof.
move=> xs_uniq; apply: (iffP allpairsPdep) => [[A [u [A_in u_in ->]]]|[v_uniq <- v_sub]].
- have [A_uniq <- A_sub] := subsetsP xs_uniq A_in.
  rewrite mem_permutations in u_in; rewrite (perm_uniq u_in) (perm_size u_in).
  by split=> // a; rewrite (perm_mem u_in); apply: A_sub.
- have v_perm : perm_eq v [seq a <- xs | a \in v].
    by apply: uniq_perm; rewrite ?filter_uniq // => a; rewrite mem_filter andb_idr //; apply: v_sub.
  exists [seq a <- xs | a \in v], v.
  by rewrite mem_subsets filter_subseq mem_permutations -(perm_size v_perm) eqxx.
Qed.

Lemma rankings_uniq j xs : uniq xs -> uniq (rankings j xs).
Proof.
move=> xs_uniq; apply: allpairs_uniq_dep => [|A _|]; rewrite ?subsets_uniq ?permutations_uniq //.
move=> _ _ /allpairsPdep[A [u [A_in u_in ->]]] /allpairsPdep[B [v [B_in v_in ->]]] /= u_eq.
rewrite u_eq !mem_permutations in u_in v_in *.
suff -> : A = B by [].
rewrite (subset_as_filter xs_uniq A_in) (subset_as_filter xs_uniq B_in).
by apply: eq_filter => a; rewrite -(perm_mem u_in) (perm_mem v_in).
Qed.

Lemma cons_in_rankings j xs x v :
  uniq xs -> (x :: v \in rankings j.+1 xs) = (x \in xs) && (v \in rankings j (rem x xs)).
Proof.
move=> xs_uniq; have rest_uniq := rem_uniq x xs_uniq.
apply/(rankingsP _ _ xs_uniq)/andP.
- case=> /andP[x_new v_uniq] [v_size] /forall_in_cons[x_in v_sub].
  split=> //; apply/rankingsP => //; split=> // a a_in.
  rewrite mem_rem_uniq //; apply/andP; split; last exact: v_sub.
  by apply: contraNneq x_new => <-.
- case=> x_in /(rankingsP _ _ rest_uniq)[v_uniq <- v_sub].
  split=> //= [|a]; last by rewrite inE => /orP[/eqP ->|/v_sub /mem_rem].
  by rewrite v_uniq andbT; apply/negP => /v_sub; rewrite mem_rem_uniqF.
Qed.

Lemma Sum_rankings_by_first j xs f : uniq xs ->
  Sum (rankings j.+1 xs) f = \sum_(x <- xs) \sum_(v <- rankings j (rem x xs)) f (x :: v).
Proof.
move=> xs_uniq; rewrite -(Sum_allpairs xs (fun x => rankings j (rem x xs)) cons).
apply/Sum_perm/uniq_perm; first exact: rankings_uniq.
- apply: allpairs_uniq_dep => // [x _|[x u] [y v] _ _ /= [-> ->]] //.
  exact/rankings_uniq/rem_uniq.
- move=> v; apply/idP/allpairsPdep => [|[x [u [x_in u_in ->]]]]; last by rewrite cons_in_rankings ?x_in.
  case: v => [/(rankingsP _ _ xs_uniq)[] //|x v].
  by rewrite cons_in_rankings // => /andP[x_in v_in]; exists x, v.
Qed.

(** ** Swapping two items *)

Definition swap (a b x : nat) := if x == a then b else if x == b then a else x.

Lemma swapK a b : involutive (swap a b).
Proof. by move=> x; rewrite /swap; repeat case: eqP; lia. Qed.

Lemma swap_in_rankings j xs a b v : uniq xs -> a \in xs -> b \in xs ->
  v \in rankings j xs -> map (swap a b) v \in rankings j xs.
Proof.
move=> xs_uniq a_in b_in /(rankingsP _ _ xs_uniq)[v_uniq <- v_sub].
apply/rankingsP => //; rewrite size_map (map_inj_uniq (can_inj (swapK a b))).
by split=> // _ /mapP[x /v_sub x_in ->]; rewrite /swap; do 2?case: ifP.
Qed.

Lemma Sum_rankings_swap j xs a b f : uniq xs -> a \in xs -> b \in xs ->
  Sum (rankings j xs) f = \sum_(v <- rankings j xs) f (map (swap a b) v).
Proof.
move=> xs_uniq a_in b_in; have swap_back := mapK (swapK a b).
rewrite -(Sum_map (map (swap a b))); apply/Sum_perm/uniq_perm.
- exact: rankings_uniq.
- by rewrite (map_inj_uniq (can_inj swap_back)) rankings_uniq.
- move=> v; apply/idP/mapP => [v_in|[u u_in ->]]; last exact: swap_in_rankings.
  by exists (map (swap a b) v); rewrite ?swap_back ?swap_in_rankings.
Qed.

(** ** Splitting the subsets by which of two items they hold *)

Definition ignores_order (f : seq nat -> R) := forall A B, perm_eq A B -> f A = f B.

Lemma Sum_rankings_unordered j xs f : uniq xs -> ignores_order f ->
  Sum (rankings j xs) f = INR j`! * Sum (subsets j xs) f.
Proof.
move=> xs_uniq f_unordered; rewrite Sum_rankings -Sum_scale.
apply: Sum_eq => A /(subsetsP xs_uniq)[A_uniq <- _]; rewrite -size_permutations //.
by apply: Sum_eq_const => v; rewrite mem_permutations => /f_unordered.
Qed.

(** Reordering [xs] reorders each subset but leaves the rankings as they are, so sum over those. *)
Lemma Sum_subsets_perm j xs ys f : uniq xs -> perm_eq xs ys -> ignores_order f ->
  Sum (subsets j xs) f = Sum (subsets j ys) f.
Proof.
move=> xs_uniq same f_unordered; have ys_uniq : uniq ys by rewrite -(perm_uniq same).
apply: (Rmult_eq_reg_l (INR j`!)); last exact/Rgt_not_eq/INR_gt0/fact_gt0.
rewrite -!Sum_rankings_unordered //; apply/Sum_perm/uniq_perm; rewrite ?rankings_uniq // => v.
apply/(rankingsP _ _ xs_uniq)/(rankingsP _ _ ys_uniq) => -[v_uniq v_size v_sub].
all: by split=> // a /v_sub; rewrite (perm_mem same).
Qed.

Lemma Sum_subsets_by_pair j xs a b f (others := rem b (rem a xs)) :
  uniq xs -> a \in xs -> b \in xs -> b != a -> ignores_order f ->
  Sum (subsets j.+2 xs) f =
    \sum_(A <- subsets j others) f [:: a, b & A]
    + \sum_(A <- subsets j.+1 others) (f (a :: A) + f (b :: A))
    + Sum (subsets j.+2 others) f.
Proof.
move=> xs_uniq a_in b_in b_neq f_unordered.
have pair_first : perm_eq xs [:: a, b & others].
  by rewrite (perm_trans (perm_to_rem a_in)) // perm_cons perm_to_rem // mem_rem_uniq // inE b_neq.
by rewrite (Sum_subsets_perm _ xs_uniq pair_first) //= !(Sum_cat, Sum_map) Sum_add; lra.
Qed.

Lemma subset_of_others j xs (a b : nat) A : uniq xs -> A \in subsets j (rem b (rem a xs)) ->
  [/\ uniq A, size A = j, a \notin A & b \notin A].
Proof.
move=> xs_uniq /(subsetsP (rem_uniq _ (rem_uniq _ xs_uniq)))[A_uniq A_size A_sub].
split=> //; apply/negP => /A_sub.
- by move/mem_rem; rewrite mem_rem_uniqF.
- by rewrite mem_rem_uniqF ?rem_uniq.
Qed.

(** ** Sets of items *)

Section Items.
Context {s : setting}.

Lemma mem_items a : (a \in items) = (1 <= a <= n)%N.
Proof. exact: mem_range. Qed.

Lemma size_items : size items = n.
Proof. by rewrite size_range subn1. Qed.

Lemma items_uniq : uniq items.
Proof. exact: range_uniq. Qed.

Lemma count_members j A : A \in subsets j items -> count (fun a => a \in A) items = j.
Proof.
move=> A_in; have [_ A_size _] := subsetsP items_uniq A_in.
by rewrite -size_filter -(subset_as_filter items_uniq A_in).
Qed.

Lemma count_nonmembers j A : A \in subsets j items -> count (fun a => a \notin A) items = (n - j)%N.
Proof.
move=> /count_members <-.
by rewrite -size_items -(count_predC (fun a => a \in A)) addKn.
Qed.

Lemma hamming_sym A B : hamming A B = hamming B A.
Proof. by apply: eq_count => a; rewrite eq_sym. Qed.

Lemma hamming_triangle A B C : (hamming A C <= hamming A B + hamming B C)%N.
Proof.
rewrite /hamming; elim: items => //= a xs.
by case: (a \in A); case: (a \in B); case: (a \in C) => /=; lia.
Qed.

Lemma hamming_filter (P Q : pred nat) :
  hamming (filter P items) (filter Q items) = count (fun a => P a != Q a) items.
Proof. by apply: eq_in_count => a a_in; rewrite !mem_filter a_in !andbT. Qed.

(** Of two sets of one size, each has as many members that the other lacks. *)
Lemma hamming_same_size j A B : A \in subsets j items -> B \in subsets j items ->
  hamming A B = (2 * count (fun a => (a \in A) && (a \notin B)) items)%N.
Proof.
move=> /count_members A_size /count_members B_size.
have : (hamming A B + count (fun a => a \in A) items =
        2 * count (fun a => (a \in A) && (a \notin B)) items + count (fun a => a \in B) items)%N.
  rewrite /hamming; elim: items => //= a xs.
  by case: (a \in A); case: (a \in B) => /=; lia.
by rewrite A_size B_size => /addIn.
Qed.

End Items.

#[export] Hint Resolve items_uniq : core.
