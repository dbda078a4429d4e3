(** * Finite sums and products

    The algebra of [Sum] and [Prod], each fact by induction on the list, and the small facts about
    [INR], [indicator], [Rleb] and [range] that every other file needs. *)

From Coq Require Export Lra Psatz.
From Borda Require Export Definitions.
From mathcomp Require Export zify.
Set Implicit Arguments.
Unset Strict Implicit.

(** ** Naturals as reals *)

Lemma INR_add i j : INR (i + j) = INR i + INR j.
Proof. exact: plus_INR. Qed.

Lemma INR_mul i j : INR (i * j) = INR i * INR j.
Proof. exact: mult_INR. Qed.

Lemma INR_sub i j : (j <= i)%N -> INR (i - j) = INR i - INR j.
Proof. by move/leP; apply: minus_INR. Qed.

Lemma INR_gt0 i : (0 < i)%N -> 0 < INR i.
Proof. by move/ltP; apply: lt_0_INR. Qed.

Lemma INR_leq i j : (i <= j)%N -> INR i <= INR j.
Proof. by move/leP; apply: le_INR. Qed.

Lemma INR_minn i j : INR (minn i j) = Rmin (INR i) (INR j).
Proof.
case: leqP => [/INR_leq i_le_j | /ltnW/INR_leq j_le_i]; first by rewrite Rmin_left.
by rewrite Rmin_right.
Qed.

(** ** Comparisons, indicators and ranges *)

Lemma RlebP x y : reflect (x <= y) (x <=? y).
Proof. by rewrite /Rleb; case: Rle_dec; constructor. Qed.

Lemma indicator_ge0 b : 0 <= indicator b.
Proof. by case: b => /=; lra. Qed.

Lemma indicator_le1 b : indicator b <= 1.
Proof. by case: b => /=; lra. Qed.

Lemma mem_range i j t : (t \in range i j) = (i <= t <= j)%N.
Proof. by rewrite mem_iota; lia. Qed.

Lemma size_range i j : size (range i j) = (j.+1 - i)%N.
Proof. exact: size_iota. Qed.

Lemma range_uniq i j : uniq (range i j).
Proof. exact: iota_uniq. Qed.

(** ** Identities *)

Section Identities.
Variable T : Type.
Implicit Types (xs ys : seq T) (f g : T -> R).

Lemma Sum_cat xs ys f : Sum (xs ++ ys) f = Sum xs f + Sum ys f.
Proof. by elim: xs => /= [|x xs ->]; lra. Qed.

Lemma Sum_map U (u : U -> T) (us : seq U) f : Sum (map u us) f = \sum_(x <- us) f (u x).
Proof. by elim: us => //= x us ->. Qed.

Lemma Sum_filter (P : pred T) xs f : Sum (filter P xs) f = \sum_(x <- xs) indicator (P x) * f x.
Proof. by elim: xs => //= x xs <-; case: (P x) => /=; lra. Qed.

Lemma Sum_flatten (lists : seq (seq T)) f : Sum (flatten lists) f = \sum_(xs <- lists) Sum xs f.
Proof. by elim: lists => //= xs lists <-; rewrite Sum_cat. Qed.

Lemma Sum_add xs f g : \sum_(x <- xs) (f x + g x) = Sum xs f + Sum xs g.
Proof. by elim: xs => /= [|x xs ->]; lra. Qed.

Lemma Sum_sub xs f g : \sum_(x <- xs) (f x - g x) = Sum xs f - Sum xs g.
Proof. by elim: xs => /= [|x xs ->]; lra. Qed.

Lemma Sum_scale xs c f : \sum_(x <- xs) c * f x = c * Sum xs f.
Proof. by elim: xs => /= [|x xs ->]; lra. Qed.

Lemma Sum_scale_r xs c f : \sum_(x <- xs) f x * c = Sum xs f * c.
Proof. by elim: xs => /= [|x xs ->]; lra. Qed.

Lemma Sum_const xs c : \sum_(x <- xs) c = INR (size xs) * c.
Proof.
elim: xs => [|x xs IH]; first by rewrite /=; lra.
by rewrite [size _]/= S_INR /= IH; lra.
Qed.

Lemma Sum_nseq j (x : T) f : Sum (nseq j x) f = INR j * f x.
Proof.
elim: j => [|j IH]; first by rewrite /=; lra.
by rewrite S_INR /= IH; lra.
Qed.

Lemma Sum_count xs (P : pred T) : \sum_(x <- xs) indicator (P x) = INR (count P xs).
Proof. by elim: xs => //= x xs ->; rewrite INR_add; case: (P x). Qed.

Lemma Prod_map U (u : U -> T) (us : seq U) f : Prod (map u us) f = \prod_(x <- us) f (u x).
Proof. by elim: us => //= x us ->. Qed.

Lemma Prod_mul xs f g : \prod_(x <- xs) (f x * g x) = Prod xs f * Prod xs g.
Proof. by elim: xs => /= [|x xs ->]; lra. Qed.

Lemma exp_Sum xs f : exp (Sum xs f) = \prod_(x <- xs) exp (f x).
Proof. by elim: xs => /= [|x xs <-]; rewrite ?exp_0 ?exp_plus. Qed.

End Identities.

Lemma Sum_exchange T U (xs : seq T) (ys : seq U) (f : T -> U -> R) :
  \sum_(x <- xs) Sum ys (f x) = \sum_(y <- ys) \sum_(x <- xs) f x y.
Proof.
elim: xs => /= [|x xs ->]; last by rewrite Sum_add.
by rewrite Sum_const; lra.
Qed.

Lemma Sum_allpairs T U V (xs : seq T) (ys : T -> seq U) (u : T -> U -> V) f :
  Sum [seq u x y | x <- xs, y <- ys x] f = \sum_(x <- xs) \sum_(y <- ys x) f (u x y).
Proof. by elim: xs => //= x xs <-; rewrite Sum_cat Sum_map. Qed.

(** ** Comparing term by term *)

Section Comparisons.
Variable T : eqType.
Implicit Types (xs ys : seq T) (f g : T -> R).

Lemma forall_in_cons (P : T -> Prop) x xs :
  (forall y, y \in x :: xs -> P y) -> P x /\ forall y, y \in xs -> P y.
Proof. by move=> all_P; split=> [|y y_in]; apply: all_P; rewrite inE ?eqxx ?y_in ?orbT. Qed.

Lemma Sum_le xs f g : (forall x, x \in xs -> f x <= g x) -> Sum xs f <= Sum xs g.
Proof.
elim: xs => /= [_|x xs IH /forall_in_cons[le_head /IH le_tail]]; first lra.
exact: Rplus_le_compat.
Qed.

Lemma Sum_eq xs f g : (forall x, x \in xs -> f x = g x) -> Sum xs f = Sum xs g.
Proof. by elim: xs => //= x xs IH /forall_in_cons[-> /IH ->]. Qed.

Lemma Sum_eq_const xs f c : (forall x, x \in xs -> f x = c) -> Sum xs f = INR (size xs) * c.
Proof. by move/Sum_eq ->; rewrite Sum_const. Qed.

Lemma Sum_eq0 xs f : (forall x, x \in xs -> f x = 0) -> Sum xs f = 0.
Proof. by move/Sum_eq_const ->; lra. Qed.

Lemma Sum_ge0 xs f : (forall x, x \in xs -> 0 <= f x) -> 0 <= Sum xs f.
Proof. by move/Sum_le; rewrite Sum_const Rmult_0_r. Qed.

Lemma Sum_rem xs x f : x \in xs -> Sum xs f = f x + Sum (rem x xs) f.
Proof.
elim: xs => //= y xs IH; rewrite inE eq_sym.
by case: eqP => [->|_ /IH] //=; lra.
Qed.

Lemma term_le_Sum xs x f : x \in xs -> (forall y, y \in xs -> 0 <= f y) -> f x <= Sum xs f.
Proof.
move=> /(Sum_rem f) -> f_ge0.
suff : 0 <= Sum (rem x xs) f by lra.
by apply: Sum_ge0 => y /mem_rem /f_ge0.
Qed.

Lemma Sum_single xs x f :
  uniq xs -> x \in xs -> (forall y, y \in xs -> y != x -> f y = 0) -> Sum xs f = f x.
Proof.
move=> xs_uniq /(Sum_rem f) -> others; rewrite Sum_eq0; first lra.
by move=> y; rewrite mem_rem_uniq // => /andP[y_neq y_in]; apply: others.
Qed.

Lemma Sum_perm xs ys f : perm_eq xs ys -> Sum xs f = Sum ys f.
Proof.
elim: xs ys => [|x xs IH] ys; first by rewrite perm_sym => /perm_nilP ->.
move=> same; have x_in : x \in ys by rewrite -(perm_mem same) mem_head.
rewrite (Sum_rem f x_in) /= (IH (rem x ys)) //.
by rewrite -(perm_cons x) (perm_trans same) ?perm_to_rem.
Qed.

Lemma Prod_eq1 xs f : (forall x, x \in xs -> f x = 1) -> Prod xs f = 1.
Proof. by elim: xs => //= x xs IH /forall_in_cons[-> /IH ->]; lra. Qed.

Lemma Prod_scale_one xs x c f g : uniq xs -> x \in xs ->
  f x = c * g x -> (forall y, y != x -> f y = g y) -> Prod xs f = c * Prod xs g.
Proof.
move=> + + at_x others; elim: xs => //= y xs IH /andP[y_new xs_uniq]; rewrite inE eq_sym.
case: (eqVneq y x) y_new => [-> x_new _|/others -> _ /(IH xs_uniq) ->]; last lra.
suff -> : Prod xs f = Prod xs g by rewrite at_x; lra.
elim: xs x_new {IH xs_uniq} => //= z xs IH.
by rewrite inE negb_or eq_sym => /andP[/others -> /IH ->].
Qed.

Lemma Prod_ge0 xs f : (forall x, x \in xs -> 0 <= f x) -> 0 <= Prod xs f.
Proof. by elim: xs => /= [_|x xs IH /forall_in_cons[head_ge0 /IH tail_ge0]]; nra. Qed.

Lemma Prod_le xs f g : (forall x, x \in xs -> 0 <= f x <= g x) -> Prod xs f <= Prod xs g.
Proof.
elim: xs => /= [_|x xs IH /forall_in_cons[[head_ge0 le_head] le_tail]]; first lra.
apply: Rmult_le_compat => //; last exact: IH.
by apply: Prod_ge0 => y /le_tail[].
Qed.

End Comparisons.

(** [lra] and [field] tell apart two sums whose index types are written differently, such as [nat]
    and the carrier of [nat_eqType]. This replaces each sum in the goal by a variable. *)
Ltac name_sums := repeat match goal with |- context [@Sum ?T ?xs ?f] => move: (@Sum T xs f) => ? end.
