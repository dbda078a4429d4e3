(** * Counting rankings by their pattern

    The pattern of a ranking says, place by place, whether the item there is in the set [top]. The
    rankings with one pattern are counted by falling factorials. Over them, two items on the same side
    of [top] gather the same points, by symmetry. So an item's points are an equal share of those of
    its side, which the pattern alone determines. *)

From Borda.Proofs Require Export Subsets.
Set Implicit Arguments.
Unset Strict Implicit.

(** ** Points *)

(** What the ranking [v] gives to [a], if place [t] is worth [f t]. *)
Definition points (f : nat -> R) (a : nat) (v : ranking) := if a \in v then f (place a v) else 0.

Lemma points_cons f a x v : points f a (x :: v) = if x == a then f 1%N else points (fun t => f t.+1) a v.
Proof. by rewrite /points /place inE eq_sym /=; case: eqP. Qed.

Lemma points_swap f a b v : points f b (map (swap a b) v) = points f a v.
Proof.
have swap_inj := can_inj (swapK a b).
have {1}-> : b = swap a b a by rewrite /swap eqxx.
by rewrite /points /place mem_map // index_map.
Qed.

(** The worth of the places at which the pattern [bs] shows [side]. *)
Fixpoint side_points (side : bool) (f : nat -> R) (bs : seq bool) :=
  if bs is b :: rest then indicator (b == side) * f 1%N + side_points side (fun t => f t.+1) rest else 0.

(** ** Patterns of two blocks *)

Definition blocks (b : bool) (i j : nat) := nseq i b ++ nseq j (~~ b).

Lemma size_blocks b i j : size (blocks b i j) = (i + j)%N.
Proof. by rewrite size_cat !size_nseq. Qed.

Lemma Sum_range_add i j f :
  Sum (range 1 (i + j)) f = Sum (range 1 i) f + \sum_(t <- range 1 j) f (i + t)%N.
Proof. by rewrite /range !subn1 /= iotaD Sum_cat addnC iotaDl Sum_map. Qed.

Lemma side_points_nseq side f i b rest :
  side_points side f (nseq i b ++ rest) =
  indicator (b == side) * Sum (range 1 i) f + side_points side (fun t => f (i + t)%N) rest.
Proof.
elim: i f => [|i IH] f; first by rewrite /= Rmult_0_r Rplus_0_l.
rewrite (Sum_range_add 1 i) [LHS]/= IH [Sum (range 1 1) f]/=.
by rewrite Rplus_0_r Rmult_plus_distr_l Rplus_assoc.
Qed.

Lemma side_points_blocks side f b i j :
  side_points side f (blocks b i j) =
  if b == side then Sum (range 1 i) f else \sum_(t <- range 1 j) f (i + t)%N.
Proof.
rewrite /blocks -[nseq j _]cats0 !side_points_nseq.
by name_sums; case: b; case: side => /=; lra.
Qed.

Lemma zip_blocks b i j b' i' j' : (i + j = i' + j')%N ->
  zip (blocks b i j) (blocks b' i' j') =
  nseq (minn i i') (b, b') ++ nseq (i - i') (b, ~~ b') ++ nseq (i' - i) (~~ b, b') ++
  nseq (minn j j') (~~ b, ~~ b').
Proof.
have zip_nseq l (x y : bool) : zip (nseq l x) (nseq l y) = nseq l (x, y) by elim: l => //= l ->.
rewrite /blocks; elim: i i' => [|i IH] [|i'] same_size.
- by rewrite !add0n in same_size; rewrite same_size !minnn /= zip_nseq.
- rewrite add0n in same_size; rewrite same_size (minn_idPr (leq_addl _ _)) nseqD.
  by rewrite [nseq 0 b ++ _]cat0s zip_cat ?size_nseq // !zip_nseq ?min0n ?minn0.
- rewrite add0n in same_size; rewrite -same_size (minn_idPl (leq_addl _ _)) nseqD.
  by rewrite [nseq 0 b' ++ _]cat0s zip_cat ?size_nseq // !zip_nseq ?min0n ?minn0.
- by rewrite minnSS !subSS /= IH //; case: same_size.
Qed.

(** ** Rankings with given colours, place by place *)

Lemma count_colouring (T : eqType) (colour : nat -> T) palette cs xs :
  uniq palette -> (forall c, c \in palette) -> uniq xs ->
  \sum_(v <- rankings (size cs) xs) indicator (map colour v == cs) =
  \prod_(c <- palette) INR (count (fun a => colour a == c) xs ^_ count_mem c cs).
Proof.
move=> palette_uniq in_palette; elim: cs xs => [|c0 cs IH] xs xs_uniq.
  by rewrite rankings0 Prod_eq1 //=; lra.
pose ways := \prod_(c <- palette) INR ((count (fun a => colour a == c) xs - (c0 == c)) ^_ count_mem c cs).
have given_first a : a \in xs ->
    \sum_(v <- rankings (size cs) (rem a xs)) indicator (map colour (a :: v) == c0 :: cs) =
    indicator (colour a == c0) * ways.
  move=> a_in; case: (eqVneq (colour a) c0) => [a_colour|/negbTE other].
  - rewrite (Sum_eq (g := fun v => indicator (map colour v == cs))) => [|v _]; last first.
      by rewrite /= eqseq_cons a_colour eqxx.
    rewrite IH ?rem_uniq // Rmult_1_l /ways; elim: (palette) => //= c rest ->.
    by rewrite count_rem a_in a_colour.
  - by rewrite Rmult_0_l Sum_eq0 // => v _; rewrite /= eqseq_cons other.
rewrite Sum_rankings_by_first // (Sum_eq given_first) Sum_scale_r Sum_count; symmetry.
apply: (Prod_scale_one palette_uniq (in_palette c0)) => [|c].
- by rewrite /= eqxx add1n ffactnS subn1 INR_mul.
- by rewrite /= eq_sym => /negbTE ->; rewrite subn0.
Qed.

(** ** Rankings with a given pattern *)

Section Patterns.
Variable top : seq nat.

Definition pattern (v : ranking) := [seq a \in top | a <- v].
Definition fits (bs : seq bool) (v : ranking) := indicator (pattern v == bs).

Lemma pattern_nseq b v : (pattern v == nseq (size v) b) = all (fun a => (a \in top) == b) v.
Proof. by elim: v => //= a v <-. Qed.

Lemma pattern_blocks b i j v : size v = (i + j)%N ->
  (pattern v == blocks b i j) =
  all (fun a => (a \in top) == b) (take i v) && all (fun a => (a \in top) == ~~ b) (drop i v).
Proof.
move=> v_size; have first_size : size (take i v) = i by rewrite size_takel // v_size leq_addr.
rewrite -!pattern_nseq first_size size_drop v_size addKn -eqseq_cat ?size_map ?size_nseq //.
by rewrite -map_cat cat_take_drop.
Qed.

Lemma count_pattern bs xs : uniq xs ->
  Sum (rankings (size bs) xs) (fits bs) =
  INR (count (fun a => a \in top) xs ^_ count id bs * count (fun a => a \notin top) xs ^_ count negb bs).
Proof.
move=> xs_uniq; rewrite [LHS](@count_colouring _ _ [:: true; false]) //; last by case.
rewrite /= Rmult_1_r INR_mul.
by congr (INR (_ ^_ _) * INR (_ ^_ _)); apply: eq_count => x /=; rewrite ?eqb_id ?eqbF_neg.
Qed.

Lemma Sum_points_of_side side f xs v : uniq xs -> uniq v -> {subset v <= xs} ->
  \sum_(a <- xs) indicator ((a \in top) == side) * points f a v = side_points side f (pattern v).
Proof.
move=> xs_uniq; elim: v f => [|x v IH] f /=.
  by move=> _ _; apply: Sum_eq0 => a _; apply: Rmult_0_r.
move=> /andP[/negbTE x_new v_uniq] /forall_in_cons[x_in v_sub].
rewrite -IH // !(Sum_rem _ x_in) points_cons eqxx [points _ x v]/points x_new Rmult_0_r Rplus_0_l.
congr (_ + _); apply: Sum_eq => a.
by rewrite mem_rem_uniq // inE points_cons (eq_sym x) => /andP[/negbTE ->].
Qed.

(** The points that [a] gathers from the rankings of [xs] with the pattern [bs]. *)
Definition gathered f bs xs a := \sum_(v <- rankings (size bs) xs) fits bs v * points f a v.

Lemma gathered_same_side f bs xs a b : uniq xs -> a \in xs -> b \in xs -> (b \in top) = (a \in top) ->
  gathered f bs xs b = gathered f bs xs a.
Proof.
move=> xs_uniq a_in b_in same_side.
rewrite [LHS](Sum_rankings_swap _ _ xs_uniq a_in b_in); apply: Sum_eq => v _.
rewrite points_swap /fits /pattern -map_comp; congr (indicator (_ == _) * _).
by apply: eq_map => x; rewrite /= /swap; case: eqP => [->|_] //; case: eqP => [->|].
Qed.

Lemma gathered_share f bs xs a : uniq xs -> a \in xs ->
  INR (count (fun b => (b \in top) == (a \in top)) xs) * gathered f bs xs a =
  side_points (a \in top) f bs * Sum (rankings (size bs) xs) (fits bs).
Proof.
move=> xs_uniq a_in; rewrite -Sum_count -Sum_scale_r.
transitivity (\sum_(b <- xs) \sum_(v <- rankings (size bs) xs)
                fits bs v * (indicator ((b \in top) == (a \in top)) * points f b v)).
- apply: Sum_eq => b b_in; case: eqP => [same_side|_] /=.
  + by rewrite -(gathered_same_side _ _ xs_uniq a_in b_in) // -Sum_scale; apply: Sum_eq => v _; lra.
  + by rewrite Sum_eq0 => [|v _]; lra.
- rewrite Sum_exchange -Sum_scale; apply: Sum_eq => v /(rankingsP _ _ xs_uniq)[v_uniq _ v_sub].
  rewrite Sum_scale Sum_points_of_side // /fits.
  by case: eqP => [->|_] /=; lra.
Qed.

End Patterns.
