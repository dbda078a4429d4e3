(** * Lower bounds on chances, in whole numbers

    A whole number [z] stands for [z / 2 ^ bits]. A binomial weight may be far smaller than that unit on the
    way to the middle of its law, so it is carried with an exponent. Only the direction of each rounding is proved. *)

From Coq Require Import Qround.
From Borda.Proofs Require Export Rounding Tosses.
Set Implicit Arguments.
Unset Strict Implicit.

Lemma two_power_gt0 e : 0 < powerRZ 2 e.
Proof. by apply: powerRZ_lt; lra. Qed.

Lemma two_power_add d e : powerRZ 2 (d + e) = powerRZ 2 d * powerRZ 2 e.
Proof. by apply: powerRZ_add; lra. Qed.

Lemma div_below a b : (0 < b)%Z -> IZR (a / b) <= IZR a / IZR b.
Proof.
move=> b_pos; have /IZR_le := Z.mul_div_le a b b_pos; have b_gt0 := IZR_lt _ _ b_pos; rewrite mult_IZR => below.
by apply: (Rmult_le_reg_l (IZR b)) => //; field_simplify; lra.
Qed.

Lemma shift_below a e : IZR (Z.shiftl a e) <= IZR a * powerRZ 2 e.
Proof.
have power j : IZR (2 ^ Zpos j) = 2 ^ Pos.to_nat j by rewrite pow_IZR positive_nat_Z.
case: e => [|j|j]; first by rewrite /=; lra.
- by rewrite Z.shiftl_mul_pow2 // mult_IZR power; apply: Rle_refl.
- by rewrite Z.shiftl_div_pow2 // [powerRZ _ _]/= -power; apply/div_below/Z.pow_pos_nonneg.
Qed.

Definition weight (N : nat) (x : R) (i : nat) := INR 'C(N, i) * x ^ i * (1 - x) ^ (N - i).

Lemma weight_next N x i : x < 1 -> weight N x i.+1 = weight N x i * (x / (1 - x)) * (INR (N - i) / INR i.+1).
Proof.
move=> x_lt; have some := @INR_gt0 i.+1 isT; have /(congr1 INR) := mul_bin_left N i; rewrite /weight !INR_mul => ways.
have -> : INR 'C(N, i.+1) = INR (N - i) * INR 'C(N, i) / INR i.+1 by rewrite -ways; field; lra.
by rewrite subnS; case: (N - i)%N => [|j]; rewrite -!tech_pow_Rmult ?[INR 0]/= ?[_.+1.-1]/=; field; lra.
Qed.

Section Bits.
Variable bits : Z.
Definition fixed (z : Z) := IZR z * powerRZ 2 (- bits).

Lemma fixed_add a b : fixed (a + b) = fixed a + fixed b.
Proof. by rewrite /fixed plus_IZR; ring. Qed.

Lemma fixed_sub a b : fixed (a - b) = fixed a - fixed b.
Proof. by rewrite /fixed minus_IZR; ring. Qed.

Lemma fixed0 : fixed 0 = 0.
Proof. exact: Rmult_0_l. Qed.

Lemma fixed_le a b : (a <= b)%Z -> fixed a <= fixed b.
Proof. by move/IZR_le; apply/Rmult_le_compat_r/Rlt_le/two_power_gt0. Qed.

Lemma fixed_div a b : (0 < b)%Z -> fixed (a / b) <= fixed a / IZR b.
Proof. by move/(div_below a); rewrite /fixed; have := two_power_gt0 (- bits); nra. Qed.

Lemma fixed_shift a e : fixed (Z.shiftl a (e + bits)) <= IZR a * powerRZ 2 e.
Proof.
apply: Rle_trans (Rmult_le_compat_r _ _ _ (Rlt_le _ _ (two_power_gt0 _)) (shift_below _ _)) (Req_le _ _ _).
by rewrite Rmult_assoc -two_power_add; congr (_ * powerRZ 2 _); lia.
Qed.

Definition fixed_product (a b : Z) := Z.shiftl (a * b) (- bits).

Lemma product_below a b : fixed (fixed_product a b) <= fixed a * fixed b.
Proof.
by have := shift_below (a * b) (- bits); have := two_power_gt0 (- bits); rewrite /fixed /fixed_product mult_IZR; nra.
Qed.

Definition floor_of (u : Q) := (Z.shiftl (Qnum u) (0 + bits) / QDen u)%Z.

Lemma floor_below u : fixed (floor_of u) <= Q2R u.
Proof.
apply: Rle_trans (fixed_div _ _) _ => //; apply: Rmult_le_compat_r; first exact/Rlt_le/Rinv_0_lt_compat/IZR_lt.
by apply: Rle_trans (fixed_shift _ _) _; rewrite /=; lra.
Qed.

Definition ceiling_of (u : Q) := (0 - floor_of (- u))%Z.

Lemma ceiling_above u : Q2R u <= fixed (ceiling_of u).
Proof. by rewrite fixed_sub fixed0; have := floor_below (- u); rewrite Q2R_opp; lra. Qed.

(** ** Binomial weights *)

Definition is_below (x : Z * Z) (y : R) := 0 <= IZR x.1 * powerRZ 2 x.2 <= y.

Definition times (x y : Z * Z) :=
  let whole := (x.1 * y.1)%Z in let shift := (bits - Z.log2 whole)%Z in (Z.shiftl whole shift, x.2 + y.2 - shift)%Z.

Lemma times_below x y u v : is_below x u -> is_below y v -> is_below (times x y) (u * v).
Proof.
case: x y => [a d] [b e]; rewrite /is_below /times /fst /snd; move: (bits - _)%Z => shift x_range y_range.
have := two_power_gt0 d; have := two_power_gt0 e; have := two_power_gt0 (d + e - shift) => ? ? ?; split.
  by apply: Rmult_le_pos; [apply/IZR_le/Z.shiftl_nonneg/Z.mul_nonneg_nonneg; apply: le_IZR; nra | lra].
apply: Rle_trans (Rmult_le_compat_r _ _ _ _ (shift_below _ _)) _; first lra.
rewrite Rmult_assoc -two_power_add Zplus_minus two_power_add mult_IZR.
by apply: (@Rle_trans _ (IZR a * powerRZ 2 d * (IZR b * powerRZ 2 e))); [lra | apply: Rmult_le_compat; lra].
Qed.

Definition ratio (a b : Z) := let shift := (bits + Z.log2 b - Z.log2 a)%Z in (Z.shiftl a shift / b, - shift)%Z.

Lemma ratio_below a b : (0 <= a)%Z -> (0 < b)%Z -> is_below (ratio a b) (IZR a / IZR b).
Proof.
rewrite /is_below /ratio /fst /snd; move: (_ - _)%Z => shift a_ge0 b_pos; have unit := two_power_gt0 (- shift); split.
  by apply: Rmult_le_pos; [apply/IZR_le/Z.div_pos/b_pos/Z.shiftl_nonneg | lra].
apply: Rle_trans (Rmult_le_compat_r _ _ _ _ (div_below _ b_pos)) _; first lra.
have := Rmult_le_compat_r _ _ _ (Rlt_le _ _ unit) (shift_below a shift).
rewrite Rmult_assoc -two_power_add Z.add_opp_diag_r [powerRZ 2 0]/=.
by have := Rinv_0_lt_compat _ (IZR_lt _ _ b_pos); nra.
Qed.

Definition of_fraction (u : Q) := ratio (Qnum u) (QDen u).

Lemma of_fraction_below u : 0 <= Q2R u -> is_below (of_fraction u) (Q2R u).
Proof. by rewrite -(Q2R_integer 0) => /Rle_Qle; rewrite /Qle /= Z.mul_1_r => ?; apply: ratio_below. Qed.

Fixpoint power (x : Z * Z) (N : positive) :=
  match N with
  | xH => x
  | xO half => let y := power x half in times y y
  | xI half => let y := power x half in times x (times y y)
  end.

Lemma power_below x u N : is_below x u -> is_below (power x N) (u ^ Pos.to_nat N).
Proof.
move=> below; elim: N => [N IH|N IH|]; last by rewrite pow_1.
- by rewrite Pos2Nat.inj_xI -tech_pow_Rmult pow_add Nat.add_0_r; do 2!apply: times_below => //.
- by rewrite Pos2Nat.inj_xO pow_add Nat.add_0_r; apply: times_below.
Qed.

Definition to_fixed (x : Z * Z) := if (x.2 <? - 3 * bits)%Z then 0%Z else Z.shiftl x.1 (x.2 + bits).

Fixpoint weights_from (odds : Z * Z) (N i : Z) (current : Z * Z) (length : nat) :=
  if length is rest.+1
  then to_fixed current :: weights_from odds N (i + 1) (times (times current odds) (ratio (Z.max 0 (N - i)) (i + 1))) rest
  else [::].

(** The first weights of Bin(N, x). *)
Definition weights (N : Z) (x : Q) (length : nat) :=
  weights_from (of_fraction (Qred (x / (1 - x)))) N 0
  (if N is Zpos j then power (of_fraction (1 - x)) j else (1, 0)%Z) length.

Lemma weights_below N x length i : 0 <= Q2R x < 1 -> (i < length)%N ->
  fixed (nth 0%Z (weights N x length) i) <= weight (Z.to_nat N) (Q2R x) i.
Proof.
move=> x_range; rewrite /weights; set odds := of_fraction _; set first := if N is Zpos _ then _ else _.
have odds_ok : is_below odds (Q2R x / (1 - Q2R x)).
  by have := @of_fraction_below (Qred (x / (1 - x))); to_reals; apply; apply: Rle_mult_inv_pos; lra.
have : is_below first (weight (Z.to_nat N) (Q2R x) 0).
  rewrite /weight bin0 subn0 !Rmult_1_l /first; case: (N) => [|j|j]; try by rewrite /is_below /=; lra.
  by apply: power_below; have := @of_fraction_below (1 - x); to_reals; apply; lra.
suff from j current : is_below current (weight (Z.to_nat N) (Q2R x) j) -> (i < length)%N ->
    fixed (nth 0%Z (weights_from odds N (Z.of_nat j) current length) i) <= weight (Z.to_nat N) (Q2R x) (j + i).
  exact: (from 0%N).
elim: length i current j => // length IH [|i] current j below i_lt; cbn [weights_from nth].
  rewrite addn0 /to_fixed; case: ifP => _; first by rewrite fixed0; case: below; lra.
  exact: Rle_trans (fixed_shift _ _) (proj2 below).
rewrite -addSnnS (_ : (Z.of_nat j + 1 = Z.of_nat j.+1)%Z); last lia.
apply: IH => //; rewrite weight_next; last lra.
apply: times_below; first exact: times_below.
by rewrite !INR_IZR_INZ (_ : Z.of_nat (_ - j) = Z.max 0 (N - Z.of_nat j)); [apply: ratio_below|]; lia.
Qed.

Lemma fixed_total zs (f : nat -> R) j : (forall i, (i < j)%N -> fixed (nth 0%Z zs i) = f i) ->
  fixed (foldl Z.add 0%Z (take j zs)) = Sum (iota 0 j) f.
Proof.
elim: j => [|j IH] same; first by rewrite take0 fixed0.
rewrite -[in RHS]addn1 iotaD Sum_cat -IH => [|i /ltnW/same //]; rewrite /= -same // Rplus_0_r -fixed_add.
case: (ltnP j (size zs)) => [/(take_nth 0%Z) ->|long]; first by rewrite foldl_rcons.
by rewrite nth_default // Z.add_0_r !take_oversize // ltnW.
Qed.

(** ** The mean of a function of the number of ups

    The list [values] holds the function, and [later] is its value beyond the list. *)

Fixpoint mix_next (mix : Z -> Z -> Z) (later : Z) (values : seq Z) :=
  if values is z :: rest then mix (head later rest) z :: mix_next mix later rest else [::].
Definition ups_down (mix : nat -> Z -> Z -> Z) xs later values :=
  head later (foldr (fun a => mix_next (mix a) later) values xs).

Lemma ups_down_below P mix xs later values (f : nat -> R) : (forall a, 0 <= P a <= 1) ->
  (forall a y z, fixed (mix a y z) <= P a * fixed y + (1 - P a) * fixed z) ->
  (forall i, (i <= size xs)%N -> fixed (nth later values i) <= f i) ->
  fixed (ups_down mix xs later values) <= ups_mean P xs f.
Proof.
move=> P_range mix_below; rewrite /ups_down -nth0.
suff from j : (forall i, (i <= size xs)%N -> fixed (nth later values (j + i)) <= f (j + i)%N) ->
    fixed (nth later (foldr (fun a => mix_next (mix a) later) values xs) j) <= ups_mean P xs (fun i => f (j + i)%N).
  exact: (from 0%N).
elim: xs j => [|a xs IH] j below; first by rewrite -[j in nth _ _ j]addn0; apply: below.
rewrite ups_mean_cons [foldr _ _ _]/=; move: (foldr _ _ _) IH => mixed IH.
have next : fixed (nth later mixed j.+1) <= ups_mean P xs (fun i => f (j + i.+1)%N).
  apply: Rle_trans (IH _ _) (Req_le _ _ _) => [i i_le|]; first by rewrite addSnnS; apply: below.
  by apply: toss_eq => ups _; rewrite addSnnS.
have here := IH j (fun i i_le => below i (leqW i_le)).
apply: (@Rle_trans _ (P a * fixed (nth later mixed j.+1) + (1 - P a) * fixed (nth later mixed j))); last first.
  by have := P_range a; nra.
by elim: (mixed) (j) => [|z rest step] [|i] //=; rewrite -?nth0 //; try lra; apply: step.
Qed.

Definition mix_by_fraction (x : Q) (y z : Z) := (z + Qnum x * (y - z) / QDen x)%Z.

Lemma mix_by_fraction_below x y z : fixed (mix_by_fraction x y z) <= Q2R x * fixed y + (1 - Q2R x) * fixed z.
Proof.
rewrite fixed_add; have := @fixed_div (Qnum x * (y - z)) (QDen x) erefl.
by rewrite {2}/fixed mult_IZR minus_IZR /Q2R /fixed; lra.
Qed.

(** From a lower bound on each chance, the chance that more than [j] of the coins are up. *)
Definition many_down (chance : nat -> Z) xs (j : nat) :=
  ups_down (fun a => let x := Z.max 0 (chance a) in fun y z => z + fixed_product x (y - z))%Z
  xs (floor_of 1) (nseq j.+1 0%Z).

End Bits.

Lemma ups_mean_le P Q xs (f g : nat -> R) : (forall a, 0 <= P a <= Q a /\ Q a <= 1) ->
  (forall i j, (i <= j)%N -> f i <= g j) -> ups_mean P xs f <= ups_mean Q xs g.
Proof.
move=> ordered; elim: xs f g => [|a xs IH] f g f_le; first exact: f_le.
have := IH _ _ f_le; have := IH f (fun i => g i.+1) (fun i j i_le => f_le i j.+1 (leqW i_le)).
have := IH (fun i => f i.+1) (fun i => g i.+1) (fun i j => f_le i.+1 j.+1); rewrite !ups_mean_cons.
move: (ordered a); move: (P a) (Q a) => x y; do 4!move: (ups_mean _ _ _) => ?; move=> [[x_ge0 x_le] y_le] up between down.
have := Rmult_le_compat_l x _ _ x_ge0 up; have := Rmult_le_compat_l (y - x) _ _ (ltac:(lra)) between.
by have := Rmult_le_compat_l (1 - y) _ _ (ltac:(lra)) down; lra.
Qed.

Lemma many_down_below bits chance P xs j : (forall a, 0 <= P a <= 1) -> (forall a, fixed bits (chance a) <= P a) ->
  fixed bits (many_down bits chance xs j) <= ups_mean P xs (fun i => indicator (j < i)%N).
Proof.
move=> P_range below; pose low a := fixed bits (Z.max 0 (chance a)).
have ordered a : 0 <= low a <= P a /\ P a <= 1.
  have := P_range a; have := below a; have := @fixed_le bits 0 (chance a).
  by rewrite /low; case: (Z.max_spec 0 (chance a)) => -[sign ->]; rewrite fixed0;
  [move/(_ (Z.lt_le_incl _ _ sign))|move=> _]; lra.
apply: Rle_trans (@ups_mean_le low _ _ (fun i => indicator (j < i)%N) _ ordered _); last first.
  by move=> i i' i_le; case: (ltnP j i) => [/leq_trans -> //|_]; [lra | apply: indicator_ge0].
apply: ups_down_below => [a|a y z|i _]; first by have := ordered a; lra.
- by rewrite fixed_add; have := product_below bits (Z.max 0 (chance a)) (y - z); rewrite fixed_sub -/(low a); lra.
- case: (ltnP j i) => side; last by rewrite nth_nseq ltnS side fixed0 /=; lra.
  by rewrite nth_default ?size_nseq //; have := floor_below bits 1; rewrite Q2R_integer.
Qed.
