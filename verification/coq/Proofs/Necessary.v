(** * Checking a necessary size

    [refutes] evaluates the coin theorem in whole numbers, rounding to the safe side. The last two theorems say
    that every smaller study then fails. A plan's file runs it on one certificate. *)

From Coq Require Import FunctionalExtensionality.
From mathcomp Require Import div.
From Borda.Proofs Require Export Plan.
From Borda.Proofs Require Import CoinBound RoundingDown.
Set Implicit Arguments.
Unset Strict Implicit.

(** The overlap is summed over [counted] numbers of ups, from [first_count] on. *)
Record refutation := {
  low_n : nat; low_m : nat; low_k : nat; low_tolerance : nat; low_beta : seq Q; low_p : Q;
  low_gap : Q; low_error : Q;
  tops : nat; rests : nat; high : Q; middle : Q; low : Q;
  coins_each : Z; tie_parts : nat; first_count : Z; counted : Z; digits : Z }.

(** ** The chances of keys *)

Lemma bin_mean1 N x : bin_mean N x (fun=> 1) = 1.
Proof. by elim: N => [|N IH]; rewrite ?bin_mean0 // bin_meanS IH; ring. Qed.

Lemma weight_ge0 N x i : 0 <= x <= 1 -> 0 <= weight N x i.
Proof. by move=> x_range; do 2?apply: Rmult_le_pos; [apply: pos_INR | apply: pow_le; lra..]. Qed.

Lemma more_than_eq N x K : more_than N x K = 1 - Sum (iota 0 (minn K N).+1) (weight N x).
Proof.
rewrite -[1](bin_mean1 N x) /more_than /bin_mean /range subn0 -(@subnKC (minn K N).+1 N.+1) ?ltnS ?geq_minr //.
rewrite iotaD !Sum_cat Sum_eq0 => [|i]; last by rewrite mem_iota => ?; rewrite (_ : (K < i)%N = false) /=; [lra | lia].
rewrite [X in _ = X + _ - _]Sum_scale_r (@Sum_eq _ _ _ (fun i => weight N x i * 1)) => [|i];
  first by rewrite /weight; name_sums; lra.
by rewrite mem_iota => ?; rewrite (_ : (K < i)%N) //; lia.
Qed.

Section Keys.
Variables (K parts : nat) (x : R).
Hypotheses (parts_gt0 : (0 < parts)%N) (x_range : 0 <= x <= 1).
Let mass t := weight K x (t %/ parts) / INR parts.

Lemma mass_ge0 t : 0 <= mass t.
Proof. exact/Rle_mult_inv_pos/INR_gt0/parts_gt0/weight_ge0. Qed.

Lemma key_chance_eq event : key_chance K parts x event = \sum_(t <- iota 0 (K.+1 * parts)) mass t * indicator (event t).
Proof.
rewrite /key_chance; under Sum_eq => j _ do rewrite -Sum_scale.
rewrite Sum_exchange /range subn0; elim: (K.+1) => // i IH.
rewrite mulSnr -[in LHS]addn1 !iotaD !Sum_cat IH [Sum (iota _ 1) _]/= Rplus_0_r !add0n; congr (_ + _).
rewrite -[in RHS](addn0 (i * parts)%N) iotaDl Sum_map; apply: Sum_eq => j; rewrite mem_iota => j_lt.
by rewrite /mass divnMDl // divn_small // addn0 /weight /Rdiv; ring.
Qed.

Lemma key_chance_le (event other : pred nat) : subpred event other ->
  0 <= key_chance K parts x event <= key_chance K parts x other.
Proof.
move=> sub; rewrite !key_chance_eq; split.
- by apply: Sum_ge0 => t _; apply: Rmult_le_pos (mass_ge0 _) (indicator_ge0 _).
- by apply: Sum_le => t _; apply: Rmult_le_compat_l (mass_ge0 _) (indicator_le (sub t)).
Qed.

Lemma key_chance_range event : 0 <= key_chance K parts x event <= 1.
Proof.
have := @key_chance_le event predT (fun _ _ => isT).
suff -> : key_chance K parts x predT = 1 by [].
by rewrite -[RHS](mean_const (parts_distribution parts_gt0)) -[in RHS](bin_mean1 K x).
Qed.

Lemma some_keys (event : pred nat) from length (f : nat -> R) : (from + length <= K.+1 * parts)%N ->
  (forall i, (i < length)%N -> event (from + i)%N /\ f i <= mass (from + i)) ->
  Sum (iota 0 length) f <= key_chance K parts x event.
Proof.
move=> /subnKC total each; rewrite key_chance_eq -total !iotaD !Sum_cat add0n.
have ge0 ts : 0 <= \sum_(t <- ts) mass t * indicator (event t).
  by apply: Sum_ge0 => t _; apply: Rmult_le_pos (mass_ge0 _) (indicator_ge0 _).
rewrite -[X in X <= _]Rplus_0_r -[X in X + 0]Rplus_0_l; do 2!apply: Rplus_le_compat => //.
rewrite -[from]addn0 iotaDl Sum_map; apply: Sum_le => i; rewrite mem_iota => /each[-> ?] /=; lra.
Qed.

End Keys.

(** ** A staircase under the overlap *)

Fixpoint staircase (bits reached : Z) (steps : seq (Z * Z)) :=
  if steps is (a, b) :: rest
  then (fixed_product bits (Z.max reached a - reached) b + staircase bits (Z.max reached a) rest)%Z else 0%Z.

Lemma staircase_below bits (A B : nat -> R) (step : nat -> Z * Z) from length total :
  A 0%N = 0 -> (forall t, 0 <= A t <= A t.+1 /\ 0 <= B t.+1 <= B t) -> (from + length <= total)%N ->
  (forall i, (i < length)%N -> fixed bits (step i).1 <= A (from + i).+1 /\ fixed bits (step i).2 <= B (from + i)%N) ->
  fixed bits (staircase bits 0 (map step (iota 0 length))) <= \sum_(t <- iota 0 total) (A t.+1 - A t) * B t.
Proof.
move=> A0 monotone /subnKC <- below; pose term t := (A t.+1 - A t) * B t; rewrite -/term !iotaD !Sum_cat !add0n.
have before : A from * B from <= Sum (iota 0 from) term.
  elim: (from) => [|t IH]; first by rewrite A0 /=; lra.
  by rewrite -[in iota _ _]addn1 iotaD Sum_cat /= add0n {2}/term; have := monotone t; nra.
have after ts : 0 <= Sum ts term by apply: Sum_ge0 => t _; rewrite /term; have := monotone t; nra.
suff within i j reached : (i + j <= length)%N -> fixed bits reached <= A (from + i)%N ->
    fixed bits (staircase bits reached (map step (iota i j))) <=
    (A (from + i)%N - fixed bits reached) * B (from + i)%N + Sum (iota (from + i) j) term.
  have := within 0%N length 0%Z (leqnn _); rewrite addn0 fixed0 => /(_ (proj1 (proj1 (monotone _)))).
  by move: before (after (iota (from + length) (total - (from + length)))); name_sums; lra.
elim: j i reached => [|j IH] i reached inside low_so_far; have := monotone (from + i)%N.
  by rewrite /= fixed0; nra.
have [|] := below i; first lia.
cbn [iota map staircase Sum]; case: (step i) => a b; rewrite /fst /snd => a_ok b_ok rises.
have reached_ok : fixed bits (Z.max reached a) <= A (from + i).+1 by case: (Z.max_spec reached a) => -[_ ->]; lra.
have := IH i.+1 (Z.max reached a); rewrite addSnnS !addnS in inside * => /(_ inside reached_ok).
have := product_below bits (Z.max reached a - reached) b; have := fixed_le bits (Z.le_max_l reached a).
by rewrite fixed_add fixed_sub {2}/term; move: (Sum _ _) (fixed bits (Z.max _ _)) reached_ok => *; nra.
Qed.

Section Necessary.
Variable P : refutation.
Notation n' := (low_n P).
Notation m' := (low_m P).
Notation k' := (low_k P).
Notation tol := (low_tolerance P).
Notation u := (tops P).
Notation v := (rests P).
Notation parts := (tie_parts P).
Notation bits := (digits P).
Notation K := (Z.to_nat (coins_each P)).
Notation start := (Z.to_nat (first_count P)).
Notation length := (Z.to_nat (counted P)).

(** ** The computation *)

Definition by_role T (first second third : T) j :=
  if (j < u - tol)%N then first else if (j < u + tol)%N then second else third.
Definition chance_of := by_role (high P) (middle P) (low P).

(** The chances of the keys in the window. *)
Definition masses (x : Q) :=
  let window := drop start (weights bits (coins_each P) x (start + length)) in
  [seq (nth 0 window (i %/ parts) / Z.of_nat parts)%Z | i <- iota 0 (length * parts)].

(** For each key there, the chance of one that is no larger, and of one that is larger. *)
Definition tails (x : Q) :=
  let each := masses x in let total := foldl Z.add 0%Z each in [seq (z, total - z)%Z | z <- scanl Z.add 0%Z each].

Definition overlap_down :=
  let first := tails (high P) in let second := if tol is O then first else tails (middle P) in
  let third := tails (low P) in
  staircase bits 0
    [seq let at_key := by_role (nth (0, 0)%Z first i) (nth (0, 0)%Z second i) (nth (0, 0)%Z third i) in
         (many_down bits (fun j => (at_key j).1) (iota 0 u) tol, many_down bits (fun j => (at_key j).2) (iota u v) tol)
    | i <- iota 0 (length * parts)].

(** The chance that an item has enough coins. *)
Definition enough_down (trials : Z) (x : Q) :=
  if (trials <=? Z.of_nat K)%Z then floor_of bits 1 else foldl Z.add 0%Z (take K.+1 (weights bits trials x K.+1)).

Definition ways (a j : nat) := nth 0%Z (binomials a m') j.
Definition rational_points (ahead beside : nat) :=
  (Qsum (range (ahead + 1) (ahead + beside + 1)) (fun t => nth 0 (low_beta P) (t - 1)) / (Qnat beside + 1))%Q.
Definition weighted (z : Z) (value : unit -> Q) := if z is Z0 then 0%Q else (inject_Z z * value tt)%Q.

Definition rational_score (ahead beside : nat) :=
  let first := binomials ahead m' in let second := binomials beside m' in
  let third := binomials (n' - 1 - ahead - beside) m' in
  (Qsum (range 0 (m' - 1)) (fun i => weighted (nth 0%Z first i) (fun=>
     Qsum (range 0 (m' - 1 - i)) (fun j => weighted (nth 0%Z second j) (fun=>
       weighted (nth 0%Z third (m' - 1 - i - j)) (fun=> rational_points i j)))))
   / inject_Z (ways (n' - 1) (m' - 1)))%Q.

Definition all_roles := iota 0 (u + v).
Definition score_table (ahead beside : nat -> nat) := [seq rational_score (ahead i) (beside i) | i <- iota 0 (u + v).+1].

(** A lower bound on [sign] times a mean. *)
Definition mean_down (sign : Q) xs (f : nat -> Q) :=
  ups_down (fun j => mix_by_fraction (chance_of j)) xs 0 [seq floor_of bits (sign * f i) | i <- iota 0 (u + v).+1].

Definition role_down up down sign (j : nat) :=
  mean_down sign (rem j all_roles) (fun i => chance_of j * nth 0 up i + (1 - chance_of j) * nth 0 down i)%Q.
Definition known_down sign (number ahead : nat) := if number == 0%N then 0%Z else
  mean_down sign all_roles (nth 0%Q (score_table (fun i => i + ahead)%N (fun=> number - 1)%N)).

Definition has_gap :=
  let top := (k' - u)%N in let bottom := (n' - k' - v)%N in
  let role := role_down (score_table (fun=> 0%N) id)
      (score_table (fun i => i + top + bottom)%N (fun i => u + v - 1 - i)%N) in
  let known_top := known_down 1 top 0 in let known_bottom := known_down (-1) bottom top in
  let worse number z other := if number == 0%N then z else Z.min z other in
  [&& ceiling_of bits (low_gap P) <=?
      worse top (role 1%Q 0%N) known_top + worse bottom (role (-1)%Q (u + v - 1)%N) known_bottom,
      (top == 0%N) || (0 <=? known_top + role (-1)%Q u) & (bottom == 0%N) || (0 <=? role 1%Q (u - 1)%N + known_bottom)]%Z.

Definition is_setting :=
  [&& [&& 2 <= m' <= n', 1 <= k' < n' & true]%N,
      [&& ~~ Qle_bool (low_p P) 0, Qle_bool (low_p P) 1, Qeq_bool (nth 0%Q (low_beta P) 0) 1
      & Qle_bool 0 (nth 0%Q (low_beta P) (m' - 1))]
    & all (fun j => all (fun i => Qle_bool (nth 0%Q (low_beta P) (j - 1)) (nth 0%Q (low_beta P) (i - 1))) (range 1 j))
      (range 1 m')].

Definition is_family :=
  [&& [&& tol < u <= k', tol < v <= n' - k', 0 < parts & start + length <= K.+1]%N, is_positive (low_gap P) &
      [&& Qle_bool 0 (low P), Qle_bool (low P) (middle P), Qle_bool (middle P) (high P) & ~~ Qle_bool 1 (high P)]].

(** An item is shown in Bin(trials, x) rankings. *)
Definition refutes (trials : Z) (x : Q) :=
  let named := (2 * Z.of_nat tol + 2)%Z in
  let factor := (named * enough_down trials x - ceiling_of bits (inject_Z (named - 1)))%Z in
  let errs := overlap_down in
  [&& is_setting, is_family, has_gap, Qle_bool 0 x && ((trials <=? Z.of_nat K)%Z || ~~ Qle_bool 1 x) &
      [&& 0 <=? factor, 0 <=? errs & ceiling_of bits (low_error P) <? fixed_product bits factor errs]%Z].

(** ** It is sound *)

Lemma enough_down_below trials x : 0 <= Q2R x -> (trials <=? Z.of_nat K)%Z || ~~ Qle_bool 1 x ->
  fixed bits (enough_down trials x) <= 1 - more_than (Z.to_nat trials) (Q2R x) K.
Proof.
rewrite /enough_down more_than_eq; case: Z.leb_spec => [few _ _|many x_ge0 /Qle_boolP].
- have := bin_mean1 (Z.to_nat trials) (Q2R x); rewrite /bin_mean Sum_scale_r (minn_idPr _); last lia.
  by have := floor_below bits 1; rewrite Q2R_integer /range subn0 /weight; name_sums; lra.
- rewrite Q2R_integer (minn_idPl _) => [x_lt|]; last lia.
  rewrite (fixed_total (fun j _ => erefl)) (_ : forall y, 1 - (1 - y) = y) => [|y]; last lra.
  by apply: Sum_le => i; rewrite mem_iota => i_lt; apply: weights_below => //; lra.
Qed.

Section Sound.
Variable rounds : nat.
Local Instance low_setting : setting := rational_setting n' m' k' rounds (low_p P) (low_beta P).
Local Instance low_coins : coins := Build_coins u v tol (Q2R (high P)) (Q2R (middle P)) (Q2R (low P)).
Hypotheses (setting_ok : is_setting) (family_ok : is_family).

Lemma family_facts : [/\ valid_coins, (0 < parts)%N, (start + length <= K.+1)%N, 0 < Q2R (low_gap P) & Q2R (high P) < 1].
Proof.
case/and3P: family_ok => /and4P[? ? ? ?] /is_positiveP ? /and4P[/Qle_boolP + /Qle_boolP + /Qle_boolP + /Qle_boolP].
by rewrite !Q2R_integer => *; do !split=> //=; lra.
Qed.

Lemma chance_of_exact j : Q2R (chance_of j) = role_chance j.
Proof. by rewrite /chance_of /by_role /role_chance /=; do !case: ifP. Qed.

Lemma tails_below x i (tail := nth (0, 0)%Z (tails x) i) (t := (start * parts + i)%N) :
  0 <= Q2R x < 1 -> (i < length * parts)%N ->
  fixed bits tail.1 <= key_chance K parts (Q2R x) (fun key => key < t.+1)%N /\
  fixed bits tail.2 <= key_chance K parts (Q2R x) (fun key => t < key)%N.
Proof.
have [_ parts_gt0 inside _ _] := family_facts; move=> x_range i_lt; have x_ok : 0 <= Q2R x <= 1 by lra.
have keys : (start * parts + length * parts <= K.+1 * parts)%N by rewrite -mulnDl leq_mul2r inside orbT.
have number : size (masses x) = (length * parts)%N by rewrite size_map size_iota.
have each j : (j < length * parts)%N ->
    fixed bits (nth 0%Z (masses x) j) <= weight K (Q2R x) ((start * parts + j) %/ parts) / INR parts.
  move=> j_lt; rewrite (nth_map 0%N) ?size_iota // nth_iota // nth_drop divnMDl // INR_IZR_INZ.
  apply: Rle_trans (fixed_div _ _ _) _; first lia.
  apply: Rmult_le_compat_r; first by apply/Rlt_le/Rinv_0_lt_compat/IZR_lt; lia.
  by apply: weights_below; rewrite // ltn_add2l ltn_divLR.
rewrite /tail (nth_map 0%Z) ?size_scanl ?number // nth_scanl ?number // /fst /snd fixed_sub.
rewrite -[X in fixed _ (foldl _ _ X) - _]take_size number !(fixed_total (fun j _ => erefl)); split.
- apply: (some_keys parts_gt0 x_ok (from := start * parts)) => [|j j_le];
  first by apply: leq_trans keys; rewrite leq_add2l.
  by split; [rewrite ltnS leq_add2l | apply/each/leq_trans/i_lt].
- rewrite -(subnKC i_lt) iotaD Sum_cat add0n -[X in iota X (_ - _)]addn0 iotaDl Sum_map
  Rplus_comm /Rminus Rplus_assoc Rplus_opp_r Rplus_0_r.
  apply: (some_keys parts_gt0 x_ok (from := start * parts + i.+1)) => [|j j_lt]; first by rewrite -addnA subnKC.
  by rewrite -addnA; split; [rewrite ltn_add2l ltn_addr | apply: each; rewrite -ltn_subRL].
Qed.

Lemma overlap_down_below : fixed bits overlap_down <= overlap K parts.
Proof.
have [c_valid parts_gt0 inside _ high_lt] := family_facts; have range j := role_chance_range c_valid j.
have monotone xs (event other : pred nat) : subpred event other ->
      0 <= many_keys K parts xs event <= many_keys K parts xs other.
  move=> sub; split.
  - rewrite -(toss_const (fun j => key_chance K parts (role_chance j) event) xs 0).
    by apply: toss_le => [j|ups _]; [apply: key_chance_range | apply: indicator_ge0].
  - apply: ups_mean_le => [j|i j i_le]; last by apply: indicator_le => /leq_trans; apply.
    by split; [apply: key_chance_le | apply key_chance_range].
apply: (staircase_below (A := fun t => many_keys K parts (iota 0 u) (fun key => key < t)%N) (from := start * parts))
  => [|t||i i_lt].
- have none j : key_chance K parts (role_chance j) (fun key => key < 0)%N = 0.
    by rewrite key_chance_eq //; apply: Sum_eq0 => t _; apply: Rmult_0_r.
  by rewrite /many_keys; elim: (iota 0 u) => // j js IH; rewrite ups_mean_cons none IH; ring.
- by split; apply: monotone => key /ltnW.
- by rewrite -mulnDl subn0 ltnW // ltnS leq_mul2r inside orbT.
have [_ _ /= low_range middle_range] := c_valid.
split; apply: many_down_below => j; try exact: key_chance_range.
all: rewrite /by_role /role_chance [n_in]/= [n_free]/=; case: ifP => [_|early]; first by apply tails_below => //; lra.
all: case: ifP => [late|_]; last by apply tails_below => //; lra.
all: by case: (tol) early late => [|? _ _]; [lia | apply tails_below => //; lra].
Qed.

Lemma rational_score_exact ahead beside : Q2R (rational_score ahead beside) = shared_score ahead beside.
Proof.
have m_large : (2 <= m')%N by case/and3P: setting_ok => /and3P[/andP[]].
have weighted_eq z value : Q2R (weighted z value) = IZR z * Q2R (value tt).
  by case: z => [|z|z]; rewrite /weighted; to_reals; lra.
rewrite /rational_score; to_reals; rewrite nth_binomials; last lia.
rewrite Q2R_sum; congr (_ / _); apply: Sum_eq => i; rewrite mem_range weighted_eq => i_le.
rewrite nth_binomials ?Q2R_sum; last lia.
congr (_ * _); apply: Sum_eq => j; rewrite mem_range !weighted_eq => j_le.
rewrite !nth_binomials; [|lia..].
by rewrite -[shared_points i j]/(Sum _ _ / _) Q2R_quotient Q2R_sum Q2R_plus Q2R_nat Q2R_integer.
Qed.

Lemma mean_down_below sign xs f g : (size xs <= u + v)%N -> (forall i, (i < (u + v).+1)%N -> Q2R (f i) = g i) ->
  fixed bits (mean_down sign xs f) <= Q2R sign * ups_mean role_chance xs g.
Proof.
have [c_valid _ _ _ _] := family_facts; move=> few same; rewrite -toss_scale.
apply: (ups_down_below (f := fun i => Q2R sign * g i) (role_chance_range c_valid)) => [j y z|i i_le].
  by rewrite -chance_of_exact; apply: mix_by_fraction_below.
have i_lt : (i < (u + v).+1)%N by apply: leq_trans few.
by rewrite (nth_map 0%N) ?size_iota // nth_iota // -same // -Q2R_mult; apply: floor_below.
Qed.

Lemma role_down_below up down sign j :
  (forall i, (i < (u + v).+1)%N -> Q2R (nth 0%Q up i) = if_up i) ->
  (forall i, (i < (u + v).+1)%N -> Q2R (nth 0%Q down i) = if_down i) ->
  fixed bits (role_down up down sign j) <= Q2R sign * role_score j.
Proof.
move=> up_ok down_ok; apply: mean_down_below => [|i i_lt]; last by to_reals; rewrite up_ok // down_ok // chance_of_exact.
by rewrite -[X in (_ <= X)%N](size_iota 0); apply/size_subseq/rem_subseq.
Qed.

Lemma has_gap_sound : has_gap -> Q2R (low_gap P) <= coin_gap /\ 0 <= coin_margin.
Proof.
have table ahead beside i : (i < (u + v).+1)%N ->
      Q2R (nth 0%Q (score_table ahead beside) i) = shared_score (ahead i) (beside i).
  by move=> i_lt; rewrite (nth_map 0%N) ?size_iota // nth_iota // rational_score_exact.
pose (up := score_table (fun=> 0%N) id).
pose (down := score_table (fun i => i + (k' - u) + (n' - k' - v))%N (fun i => u + v - 1 - i)%N).
have role sign j : fixed bits (role_down up down sign j) <= Q2R sign * role_score j.
  by apply: role_down_below => i; apply: table.
have top : (k' - u != 0)%N -> fixed bits (known_down 1 (k' - u) 0) <= Q2R 1 * score_top.
  by rewrite /known_down => /negbTE ->; apply: mean_down_below => [|i i_lt]; rewrite ?size_iota // table // addn0.
have bottom : (n' - k' - v != 0)%N -> fixed bits (known_down (-1) (n' - k' - v) (k' - u)) <= Q2R (-1) * score_bottom.
  by rewrite /known_down => /negbTE ->; apply: mean_down_below => [|i i_lt]; rewrite ?size_iota // table.
have less a b : fixed bits (Z.min a b) <= fixed bits a /\ fixed bits (Z.min a b) <= fixed bits b.
  by split; apply: fixed_le; lia.
have compare a b c : (a <=? b + c)%Z -> fixed bits a <= fixed bits b + fixed bits c.
  by rewrite -fixed_add => /Z.leb_le; apply: fixed_le.
case/and3P; rewrite -/up -/down => /compare wide above below; rewrite !Q2R_integer in top bottom; split.
- apply: Rle_trans (ceiling_above bits _) (Rle_trans _ _ _ wide (Rplus_le_compat _ _ _ _ _ _)).
  + have := role 1%Q 0%N; rewrite Q2R_integer -[n_top]/(k' - u)%N; case: (_ == _) top => [_|/(_ isT)]; first lra.
    by have := less (role_down up down 1 0) (known_down 1 (k' - u) 0) => *; apply: Rmin_glb; lra.
  + have := role (-1)%Q (u + v - 1)%N; rewrite Q2R_integer -[n_bottom]/(n' - k' - v)%N [n_in]/= [n_out]/=.
    case: (_ == _) bottom => [_|/(_ isT)]; first lra.
    have := less (role_down up down (-1) (u + v - 1)) (known_down (-1) (n' - k' - v) (k' - u)).
    by rewrite /Rmax; case: Rle_dec; lra.
- rewrite /coin_margin -[n_top]/(k' - u)%N -[n_bottom]/(n' - k' - v)%N [n_in]/=; apply: Rmin_glb.
  + case: (_ == _) top above => [*|/(_ isT) + /compare]; first lra.
    by have := role (-1)%Q u; rewrite fixed0 Q2R_integer; lra.
  + case: (_ == _) bottom below => [*|/(_ isT) + /compare]; first lra.
    by have := role 1%Q (u - 1)%N; rewrite fixed0 Q2R_integer; lra.
Qed.

End Sound.

Lemma refutes_sound rounds d trials x (s := low_setting rounds) : (1 <= rounds)%N -> refutes trials x ->
  (is_setting -> overflow d K = more_than (Z.to_nat trials) (Q2R x) K) ->
  valid s /\ all_err_above d tol (Q2R (low_gap P)) (Q2R (low_error P)).
Proof.
move=> some /and5P[setting_ok family_ok /(has_gap_sound rounds setting_ok family_ok)[wide clear] /andP[/Qle_boolP x_ge0 x_ok]].
case/and3P => /Z.leb_le/(fixed_le bits) + /Z.leb_le/(fixed_le bits) + /Z.ltb_lt + /(_ setting_ok) shown.
have s_valid : valid s by case/and3P: setting_ok => ? ? ?; apply: rational_setting_valid; rewrite ?some.
have [c_valid parts_gt0 _ gap_pos _] := family_facts rounds family_ok; rewrite Q2R_integer in x_ge0.
set factor := (_ * _ - _)%Z; rewrite fixed0 => factor_ge0 errs_ge0 large; split=> //.
apply: (coins_theorem_proof s_valid c_valid (K := K) (conj gap_pos wide) clear parts_gt0).
apply: Rle_lt_trans (ceiling_above bits _) _.
apply: Rlt_le_trans (Rmult_lt_compat_r _ _ _ (two_power_gt0 (- bits)) (IZR_lt _ _ large)) _.
apply: Rle_trans (product_below _ _ _) _; apply: Rmult_le_compat => //; last exact: overlap_down_below.
have := enough_down_below x_ge0 x_ok; have := ceiling_above bits (inject_Z (2 * Z.of_nat tol + 2 - 1)).
rewrite shown /factor fixed_sub -eval_IZR [fixed _ (_ * _)]/fixed
  mult_IZR Rmult_assoc -/(fixed _ _) minus_IZR plus_IZR mult_IZR -INR_IZR_INZ.
by rewrite [n_free]/=; have := pos_INR tol; nra.
Qed.

Lemma listed_eq points : (fun t => nth 0 (map Q2R points) (t - 1)) = listed points.
Proof.
apply: functional_extensionality => t; rewrite /listed.
by elim: points (t - 1)%N => [|x xs IH] [|j] //=; rewrite Q2R_integer.
Qed.

(** The reals are given apart, so that a theorem can show them as plain fractions. *)
Section Sizes.
Variables (rate least_gap most_error : R) (points : seq R) (size : Z).
Hypothesis same : [:: rate, least_gap, most_error & points] = map Q2R [:: low_p P, low_gap P, low_error P & low_beta P].
Let given rounds := {| n := n'; m := m'; k := k'; r := rounds; p := rate; beta t := nth 0 points (t - 1) |}.

Theorem rankings_are_necessary : refutes (size - 1) (Qnat m' / Qnat n') = true ->
  @is_necessary (given 1) (at_random (Z.to_nat size)) tol least_gap most_error.
Proof.
rewrite /given; case: same => -> -> -> ->; rewrite listed_eq.
case/(@refutes_sound 1 (at_random (Z.to_nat (size - 1))) _ _ isT) => [_|s_valid errs fewer small]; first by to_reals.
by apply: (fewer_rankings s_valid _ errs); lia.
Qed.

Theorem rounds_are_necessary rounds :
  (1 <? size)%Z && refutes ((size - 1) * ways (n' - 1) (m' - 1)) (low_p P) = true ->
  @is_necessary (with_rounds (given rounds) (Z.to_nat size)) in_rounds tol least_gap most_error.
Proof.
rewrite /given; case: same => -> -> -> ->; rewrite listed_eq => /andP[/Z.ltb_lt several].
case/(@refutes_sound (Z.to_nat (size - 1)) in_rounds) => [|/and3P[/and3P[m_range _ _] _ _]|s_valid errs fewer /= small]; first lia.
- have /eq_IZR -> : IZR (ways (n' - 1) (m' - 1)) = IZR (Z.of_nat 'C(n' - 1, m' - 1)).
    by rewrite -INR_IZR_INZ nth_binomials //; lia.
  by rewrite Z2Nat.inj_mul ?Nat2Z.id //; lia.
- by apply: (fewer_rounds s_valid (rounds := Z.to_nat (size - 1)) _ errs); lia.
Qed.

End Sizes.
End Necessary.
