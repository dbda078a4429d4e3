(** * Evaluating the definitions on a small setting

    The cross-check compares the Python package's exact values with Definitions.v. Reals do not compute,
    so a proof search follows the shape of a real expression and builds a rational one that is proved
    equal to it. That one is then run.

    The file also has the two Borda estimators that are evaluated. *)

From Coq Require Export QArith Qreals.
From Borda Require Export Definitions.
From Borda Require Import PatternDefinitions.
From Borda.Proofs Require Import Calculus Order.
Close Scope Q_scope.

Lemma Rleb_Q2R u v : (Q2R u <=? Q2R v) = Qle_bool u v.
Proof.
rewrite /Rleb; case: Rle_dec => [u_le_v | not_le] /=.
- exact/esym/Qle_bool_iff/Rle_Qle.
- by apply/esym/negP => /Qle_bool_iff/Qle_Rle.
Qed.

(** ** Settings and models from rational data *)

(** The [i]-th value, counted from 1. *)
Definition listed (values : seq Q) (i : nat) := Q2R (nth 0%Q values (i - 1)).

Definition rational_setting (n m k r : nat) (p : Q) (points : seq Q) :=
  Build_setting n m k r (Q2R p) (listed points).

Lemma rational_setting_valid n m k r p points :
  [&& 2 <= m <= n, 1 <= k < n & 1 <= r]%N ->
  [&& ~~ Qle_bool p 0, Qle_bool p 1, Qeq_bool (nth 0%Q points 0) 1 & Qle_bool 0 (nth 0%Q points (m - 1))] ->
  all (fun j => all (fun i => Qle_bool (nth 0%Q points (j - 1)) (nth 0%Q points (i - 1))) (range 1 j))
    (range 1 m) ->
  valid (rational_setting n m k r p points).
Proof.
move=> /and3P[m_ok k_ok r_ok] /and4P[p_pos p_le1 first_ok last_ok] /allP falls.
rewrite -!Rleb_Q2R RMicromega.Q2R_0 RMicromega.Q2R_1 in p_pos p_le1 last_ok.
split=> //=.
- by move/RlebP: p_pos; move/RlebP: p_le1; lra.
- by rewrite -RMicromega.Q2R_1; apply/Qeq_eqR/Qeq_bool_eq.
- move=> i j i_pos ordered; apply/RlebP; rewrite Rleb_Q2R.
  by apply: (allP (falls j _)); rewrite mem_range; lia.
- exact/RlebP.
Qed.

(** A ranking that is not in the table has chance 0. *)
Definition tabulated (rankings : seq ranking) (chances : seq Q) : model :=
  fun v => Q2R (nth 0%Q chances (index v rankings)).

(** ** Borda counting with a rule for ties *)

Section Ties.
Context {s : setting}.

Definition top_sets_by (below : rel nat) :=
  [seq A <- subsets k items | all (fun a => all (fun b => (b \in A) || below b a) items) A].
Definition top_sets (f : nat -> R) := top_sets_by (fun b a => f b <=? f a).

(** The answer is drawn uniformly from those top sets of the totals that [keep] leaves. *)
Definition borda_with (keep : seq (seq nat) -> seq (seq nat)) : estimator :=
  fun x answer => let kept := keep (top_sets (W x)) in indicator (answer \in kept) / INR (size kept).

Definition borda_random_ties := borda_with id.

(** Keeps the set that is furthest from the truth, so it errs whenever some rule for ties does. *)
Definition borda_worst_ties (top : seq nat) :=
  borda_with (fun sets => take 1 (sort (fun A B => hamming B top <= hamming A top)%N sets)).

Lemma top_setsP f A : reflect (is_top f A) (A \in top_sets f).
Proof.
rewrite mem_filter andbC; apply: (iffP andP) => -[A_in highest_in]; split=> //.
- move=> a b a_in b_in /negbTE b_out; apply/RlebP.
  by have := allP (allP highest_in a a_in) b b_in; rewrite b_out.
- apply/allP => a a_in; apply/allP => b b_in.
  by rewrite -implyNb; apply/implyP => b_out; apply/RlebP/highest_in.
Qed.

Lemma uniform_distribution (T : eqType) (xs kept : seq T) :
  uniq xs -> uniq kept -> {subset kept <= xs} -> (0 < size kept)%N ->
  is_distribution xs (fun x => indicator (x \in kept) / INR (size kept)).
Proof.
move=> xs_uniq kept_uniq kept_sub /INR_gt0 size_pos.
split=> [x _|]; first exact/Rle_mult_inv_pos/size_pos/indicator_ge0.
rewrite Sum_scale_r Sum_count -size_filter (@perm_size _ _ kept); first by field; lra.
by apply: uniq_perm; rewrite ?filter_uniq // => x; rewrite mem_filter andb_idr //; apply: kept_sub.
Qed.

Lemma borda_with_is_borda keep : valid s ->
  (forall sets, uniq sets -> (0 < size sets)%N ->
     [/\ uniq (keep sets), {subset keep sets <= sets} & (0 < size (keep sets))%N]) ->
  is_borda (borda_with keep).
Proof.
move=> s_valid keeps_some; have k_le : (k <= n)%N by have := k_range _ s_valid; lia.
have sets_uniq x : uniq (top_sets (W x)) by apply/filter_uniq/subsets_uniq.
have sets_exist x : (0 < size (top_sets (W x)))%N.
  by have /top_setsP := @first_top_is_top s (@W s x) k_le; case: top_sets.
split=> [x _|x answer _ _]; have [kept_uniq kept_sub kept_some] := keeps_some _ (sets_uniq x) (sets_exist x).
- by apply: uniform_distribution; rewrite ?subsets_uniq // => A /kept_sub/top_setsP[].
- rewrite /borda_with; case: (boolP (answer \in _)) => [/kept_sub/top_setsP //|_].
  by rewrite /Rdiv Rmult_0_l.
Qed.

Lemma random_ties_is_borda : valid s -> is_borda borda_random_ties.
Proof. by move/borda_with_is_borda; apply; split. Qed.

Lemma worst_ties_is_borda top : valid s -> is_borda (borda_worst_ties top).
Proof.
move/borda_with_is_borda; apply=> sets sets_uniq sets_exist; split.
- by rewrite take_uniq ?sort_uniq.
- by move=> A /mem_take; rewrite mem_sort.
- by rewrite size_takel ?size_sort.
Qed.

End Ties.

(** ** From real expressions to rational ones *)

Definition evaluates (x : R) (u : Q) := x = Q2R u.

Lemma Q2R_red u : Q2R (Qred u) = Q2R u.
Proof. exact/Qeq_eqR/Qred_correct. Qed.

Lemma eval_Q2R u : evaluates (Q2R u) u.
Proof. by []. Qed.

Lemma eval_IZR z : evaluates (IZR z) (inject_Z z).
Proof. by rewrite /evaluates /Q2R /=; lra. Qed.

Lemma eval_INR i : evaluates (INR i) (inject_Z (Z.of_nat i)).
Proof. by rewrite INR_IZR_INZ; apply: eval_IZR. Qed.

Section Arithmetic.
Variables (x y : R) (u v : Q).
Hypotheses (x_value : evaluates x u) (y_value : evaluates y v).

Lemma eval_plus : evaluates (x + y) (Qred (u + v)).
Proof. by rewrite /evaluates Q2R_red Q2R_plus x_value y_value. Qed.

Lemma eval_minus : evaluates (x - y) (u - v).
Proof. by rewrite /evaluates Q2R_minus x_value y_value. Qed.

Lemma eval_mult : evaluates (x * y) (u * v).
Proof. by rewrite /evaluates Q2R_mult x_value y_value. Qed.

Lemma eval_div : evaluates (x / y) (u / v).
Proof.
rewrite /evaluates x_value y_value.
have [v_zero | v_nonzero] := Qeq_dec v 0; last by rewrite Q2R_div.
have quotient_zero : Qeq (u / v) 0 by rewrite v_zero; apply: Qmult_0_r.
by rewrite (Qeq_eqR _ _ quotient_zero) (Qeq_eqR _ _ v_zero) RMicromega.Q2R_0 /Rdiv Rinv_0 Rmult_0_r.
Qed.

Lemma eval_if (b : bool) : evaluates (if b then x else y) (if b then u else v).
Proof. by case: b. Qed.

Lemma eval_if_empty (xs : seq nat) : evaluates (if xs is [::] then x else y) (if xs is [::] then u else v).
Proof. by case: xs. Qed.

Lemma equal_by_evaluation : Qeq_bool u v -> x = y.
Proof. by move/Qeq_bool_eq/Qeq_eqR; rewrite x_value y_value. Qed.

End Arithmetic.

Lemma eval_square x u : evaluates x u -> evaluates (x ^ 2) (u * u).
Proof. by rewrite /evaluates Q2R_mult => ->; lra. Qed.

Lemma eval_nth us i : evaluates (nth 0 (map Q2R us) i) (nth 0%Q us i).
Proof. by elim: us i => [|u us IH] [|i] //=; apply: eval_IZR. Qed.

Definition Qsum {T} (xs : seq T) (f : T -> Q) := foldr (fun x total => Qred (f x + total)) 0%Q xs.
Definition Qprod {T} (xs : seq T) (f : T -> Q) := foldr (fun x total => f x * total)%Q 1%Q xs.

Lemma eval_Sum T (xs : seq T) f f' : (forall x, evaluates (f x) (f' x)) -> evaluates (Sum xs f) (Qsum xs f').
Proof. by move=> values; elim: xs => [|x xs IH]; [apply: eval_IZR | apply: eval_plus]. Qed.

Lemma eval_Prod T (xs : seq T) f f' :
  (forall x, evaluates (f x) (f' x)) -> evaluates (Prod xs f) (Qprod xs f').
Proof. by move=> values; elim: xs => [|x xs IH]; [apply: eval_IZR | apply: eval_mult]. Qed.

Lemma eval_plackett_luce w w' v : (forall a, evaluates (w a) (w' a)) ->
  evaluates (plackett_luce w v)
    ((fix chance v := if v is a :: rest then w' a / Qsum v w' * chance rest else 1)%Q v).
Proof.
move=> values; elim: v => [|a v IH]; first exact: eval_IZR.
by apply: eval_mult IH; apply: eval_div => //; apply: eval_Sum.
Qed.

Section Comparisons.
Context {s : setting}.
Variables (f : nat -> R) (f' : nat -> Q).
Hypothesis values : forall a, evaluates (f a) (f' a).

Lemma eval_highest i :
  evaluates (highest f i) (nth 0%Q (sort (fun u v => Qle_bool v u) (map f' items)) (i - 1)).
Proof.
rewrite /highest (eq_map values) (map_comp Q2R f').
rewrite -(map_sort (leT' := fun u v => Qle_bool v u)); last by move=> u v; apply: Rleb_Q2R.
by elim: (sort _ _) (i - 1)%N => [|u us IH] [|j] //=; apply: eval_IZR.
Qed.

(** The table spares the computation from finding each value many times. *)
Definition rational_top_sets :=
  let table := map f' items in
  top_sets_by (fun b a => Qle_bool (nth 0%Q table (index b items)) (nth 0%Q table (index a items))).

Lemma eval_top_sets : top_sets f = rational_top_sets.
Proof.
apply: eq_in_filter => A /(subsetsP items_uniq)[_ _ A_sub].
apply: eq_in_all => a /A_sub a_in; apply: eq_in_all => b b_in.
by rewrite !values Rleb_Q2R !(nth_map 0%N) ?index_mem ?nth_index.
Qed.

Lemma top_by_evaluation top : top \in rational_top_sets -> is_top f top.
Proof. by rewrite -eval_top_sets => /top_setsP. Qed.

End Comparisons.

(** This rule finds the top sets once for each sample, and not once for each answer. *)
Lemma eval_error {s : setting} M keep tol top P W' :
  (forall x, evaluates (chance M x) (P x)) -> (forall x a, evaluates (W x a) (W' x a)) ->
  evaluates (error M (borda_with keep) tol top)
    (Qsum samples (fun x =>
       let kept := keep (rational_top_sets (W' x)) in
       P x * Qsum (subsets k items) (fun answer =>
         (if answer \in kept then 1 else 0) / inject_Z (Z.of_nat (size kept))
         * (if (2 * tol < hamming answer top)%N then 1 else 0))))%Q.
Proof.
move=> law totals; apply: eval_Sum => x; apply: eval_mult (law x) _; apply: eval_Sum => answer.
rewrite /borda_with (eval_top_sets _ _ (totals x)).
apply: eval_mult; first apply: eval_div (eval_INR _).
all: by apply: eval_if; apply: eval_IZR.
Qed.

(** ** Sums of logarithms

    Two such sums are equal if their arguments are made of small primes, and the logarithm of each prime
    has the same coefficient in both. *)

(** Each term is a coefficient and an argument. *)
Definition log_sum (terms : seq (Q * Q)) := \sum_(t <- terms) Q2R t.1 * ln (Q2R t.2).

Definition small_primes := [:: 2; 3; 5; 7; 11; 13]%positive.

Fixpoint count_factor (fuel : nat) (b z : Z) : nat :=
  if fuel is fuel'.+1 then if Z.eqb (z mod b) 0 then (count_factor fuel' b (z / b)).+1 else O else O.
Definition multiplicity (b : positive) (z : Z) := count_factor (Z.to_nat (Z.log2 z)) (Zpos b) z.

(** Nothing is proved about [multiplicity]: [is_smooth] checks its answers. *)
Definition prime_part (primes : seq positive) (z : Z) :=
  foldr (fun b rest => Zpos b ^ Z.of_nat (multiplicity b z) * rest)%Z 1%Z primes.
Definition is_smooth (z : Z) := Z.eqb z (prime_part small_primes z).

Lemma ln_prime_part primes z :
  0 < IZR (prime_part primes z) /\
  ln (IZR (prime_part primes z)) = \sum_(b <- primes) INR (multiplicity b z) * ln (IZR (Zpos b)).
Proof.
elim: primes => [|b primes [rest_pos ln_rest]] /=; first by rewrite ln_1; lra.
have b_pos : 0 < IZR (Zpos b) by apply: IZR_lt.
have power_pos := pow_lt _ (multiplicity b z) b_pos.
by rewrite mult_IZR -pow_IZR ln_mult // ln_pow // ln_rest; split=> //; apply: Rmult_lt_0_compat.
Qed.

Definition exponent (b : positive) (u : Q) :=
  (inject_Z (Z.of_nat (multiplicity b (Qnum u))) - inject_Z (Z.of_nat (multiplicity b (QDen u))))%Q.

Lemma ln_smooth u : is_smooth (Qnum u) -> is_smooth (QDen u) ->
  ln (Q2R u) = \sum_(b <- small_primes) Q2R (exponent b u) * ln (IZR (Zpos b)).
Proof.
move=> /Z.eqb_eq num_smooth /Z.eqb_eq den_smooth.
have := ln_prime_part small_primes (Qnum u); rewrite -num_smooth => -[num_pos ln_num].
have := ln_prime_part small_primes (QDen u); rewrite -den_smooth => -[den_pos ln_den].
rewrite [Q2R u]/Q2R ln_quot // ln_num ln_den.
by rewrite /exponent /small_primes /Sum !Q2R_minus -!eval_INR; ring.
Qed.

Definition smooth_terms : seq (Q * Q) -> bool :=
  all (fun t => Qeq_bool t.1 0 || is_smooth (Qnum t.2) && is_smooth (QDen t.2)).
Definition coefficient (terms : seq (Q * Q)) (b : positive) := Qsum terms (fun t => t.1 * exponent b t.2)%Q.

Lemma log_sum_by_primes terms : smooth_terms terms ->
  log_sum terms = \sum_(b <- small_primes) Q2R (coefficient terms b) * ln (IZR (Zpos b)).
Proof.
elim: terms => [_|t terms IH /andP[t_smooth /IH by_primes]].
  by rewrite /log_sum /= RMicromega.Q2R_0; ring.
have one_more b :
    Q2R (coefficient (t :: terms) b) = Q2R t.1 * Q2R (exponent b t.2) + Q2R (coefficient terms b).
  by rewrite [LHS]Q2R_red Q2R_plus Q2R_mult.
rewrite -[LHS]/(_ + log_sum terms) by_primes.
case/orP: t_smooth => [/Qeq_bool_eq/Qeq_eqR zero | /andP[num_smooth den_smooth]].
- by rewrite /small_primes /Sum !one_more zero RMicromega.Q2R_0; ring.
- by rewrite ln_smooth // /small_primes /Sum !one_more; ring.
Qed.

Definition same_log_sum terms terms' :=
  [&& smooth_terms terms, smooth_terms terms'
    & all (fun b => Qeq_bool (coefficient terms b) (coefficient terms' b)) small_primes].

Lemma same_log_sum_sound terms terms' : same_log_sum terms terms' -> log_sum terms = log_sum terms'.
Proof.
case/and3P=> /log_sum_by_primes -> /log_sum_by_primes ->.
by elim: small_primes => //= b primes IH /andP[/Qeq_bool_eq/Qeq_eqR -> /IH ->].
Qed.

Lemma KL_by_evaluation {s : setting} M M' P P' terms :
  (forall x, evaluates (chance M x) (P x)) -> (forall x, evaluates (chance M' x) (P' x)) ->
  same_log_sum [seq (P x, Qred (P x / P' x)) | x <- samples] terms -> KL M M' = log_sum terms.
Proof.
move=> first_law second_law /same_log_sum_sound <-.
rewrite /log_sum Sum_map; apply: Sum_eq => x _.
by rewrite Q2R_red -(eval_div _ _ _ _ (first_law x) (second_law x)) -first_law.
Qed.

Lemma pattern_KL_by_evaluation {s : setting} w w' rate terms :
  (forall x, evaluates (w x) (w' x)) -> evaluates (INR r * p / INR m`!) rate ->
  let term ways x y := (rate * inject_Z (Z.of_nat ways) * w' x, Qred (w' x / w' y))%Q in
  let at_place x t (ways := fun j => ((k - 1) ^_ (trues x - 1) * (n - k - 1) ^_ j)%N) :=
    [:: term (ways (falses x)) x (flip t x), term (ways (falses x)) (flip t x) x &
        [seq term (ways (falses x - 1)%N) x (flip u (flip t x)) | u <- places false x]] in
  same_log_sum (flatten [seq at_place x t | x <- patterns, t <- places true x]) terms -> pattern_KL w = log_sum terms.
Proof.
move=> values rate_eq term at_place /same_log_sum_sound <-.
have term_eq ways x y :
    Q2R (term ways x y).1 * ln (Q2R (term ways x y).2) = Q2R rate * INR ways * (w x * ln (w x / w y)).
  rewrite /term /fst /snd Q2R_red -(eval_div _ _ _ _ (values x) (values y)) !Q2R_mult -values -eval_INR; lra.
have -> : pattern_KL w = Q2R rate * swap_sum (fun x y => w x * ln (w x / w y)) by rewrite -rate_eq /pattern_KL; lra.
rewrite /log_sum Sum_flatten Sum_allpairs -Sum_scale; apply: Sum_eq => x _; rewrite -Sum_scale; apply: Sum_eq => t _.
rewrite /at_place; cbn [Sum]; rewrite Sum_map (Sum_eq (fun u _ => term_eq _ _ _)) !term_eq !Sum_scale !INR_mul.
by name_sums; lra.
Qed.

(** ** Tactics *)

(** Solves [evaluates x ?u]. Where no rule fits, the definition at the head of [x] is unfolded. *)
Ltac translate :=
  intros; cbv beta;
  lazymatch goal with
  | |- evaluates (Q2R _) _ => apply eval_Q2R
  | |- evaluates (IZR _) _ => apply eval_IZR
  | |- evaluates (INR _) _ => apply eval_INR
  | |- evaluates (_ + _) _ => eapply eval_plus; translate
  | |- evaluates (_ - _) _ => eapply eval_minus; translate
  | |- evaluates (_ * _) _ => eapply eval_mult; translate
  | |- evaluates (_ / _) _ => eapply eval_div; translate
  | |- evaluates (_ ^ 2) _ => eapply eval_square; translate
  | |- evaluates (nth _ (map Q2R _) _) _ => apply eval_nth
  | |- evaluates (match _ with true => _ | false => _ end) _ => eapply eval_if; translate
  | |- evaluates (match _ with [::] => _ | _ :: _ => _ end) _ => eapply eval_if_empty; translate
  | |- evaluates (Sum _ _) _ => eapply eval_Sum; translate
  | |- evaluates (Prod _ _) _ => eapply eval_Prod; translate
  | |- evaluates (plackett_luce _ _) _ => eapply eval_plackett_luce; translate
  | |- evaluates (highest _ _) _ => eapply eval_highest; translate
  | |- evaluates (error _ _ _ _) _ => eapply eval_error; translate
  | |- evaluates ?x ?u => let unfolded := eval red in x in change (evaluates unfolded u); translate
  end.

(** Reduces one claim to equations between booleans, and runs them. *)
Ltac evaluate_claim :=
  lazymatch goal with
  | |- valid _ => apply rational_setting_valid
  | |- is_borda borda_random_ties => apply random_ties_is_borda, rational_setting_valid
  | |- is_borda (borda_worst_ties _) => apply worst_ties_is_borda, rational_setting_valid
  | |- is_top _ _ => eapply top_by_evaluation; [translate |]
  | |- KL _ _ = _ => eapply KL_by_evaluation; [translate | translate |]
  | |- pattern_KL _ = _ => eapply pattern_KL_by_evaluation; [translate | translate |]
  | |- _ = _ => eapply equal_by_evaluation; [translate | translate |]
  end;
  vm_compute; reflexivity.

(** Proves [let s := rational_setting ... in let M := ... in claim /\ ... /\ claim], or fails. *)
Ltac evaluate := intros; repeat lazymatch goal with |- _ /\ _ => split end; evaluate_claim.
