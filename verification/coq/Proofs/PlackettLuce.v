(** * Lemma 1: under Plackett-Luce, a heavier item has a higher score

    The item in first place is drawn in proportion to its weight, and the rest are ranked by the same
    model. So an induction on the subset, which shifts the points by one place, compares two items:
    first each against the same rivals, and then both in one subset. *)

From Borda Require Import Statements.
From Borda.Proofs Require Import Model.
Set Implicit Arguments.
Unset Strict Implicit.

Lemma size_rem_succ (x : nat) A : x \in A -> (size (rem x A)).+1 = size A.
Proof. by move/perm_to_rem/perm_size. Qed.

Lemma removal_induction (P : seq nat -> Prop) :
  (forall A, (forall x, x \in A -> P (rem x A)) -> P A) -> forall A, P A.
Proof.
move=> step A; move A_size: (size A) => j; elim: j A A_size => [|j IH] A A_size.
- by apply: step; rewrite (size0nil A_size).
- by apply: step => x /size_rem_succ rest_size; apply: IH; rewrite A_size in rest_size; case: rest_size.
Qed.

Lemma uniq_rem_behind (front A : seq nat) x : uniq (front ++ A) -> uniq (front ++ rem x A).
Proof. exact/subseq_uniq/cat_subseq/rem_subseq. Qed.

(** ** Points for places *)

Definition earned (points : nat -> R) (a : nat) (v : ranking) := if a \in v then points (place a v) else 0.
Definition shift (points : nat -> R) (t : nat) := points t.+1.
Definition falls_until (j : nat) (points : nat -> R) :=
  forall t u, (1 <= t)%N -> (t <= u <= j)%N -> points u <= points t.

Lemma earned_cons points a x v :
  earned points a (x :: v) = if x == a then points 1%N else earned (shift points) a v.
Proof. by rewrite /earned /place inE eq_sym /=; case: eqP. Qed.

Lemma shift_falls j points : falls_until j.+1 points -> falls_until j (shift points).
Proof. by move=> falls t u _ ordered; apply: falls. Qed.

Section PositiveWeights.
Implicit Types (a b : nat) (A rivals : seq nat).
Variable w : nat -> R.
Hypothesis w_pos : forall a, 0 < w a.

Lemma total_weight_ge0 A : 0 <= Sum A w.
Proof. by apply: Sum_ge0 => a _; apply: Rlt_le. Qed.

Lemma total_weight_gt0 a A : 0 < Sum (a :: A) w.
Proof. by have := w_pos a; have := total_weight_ge0 A; rewrite /=; lra. Qed.

(** ** Conditioning on the first place *)

Definition luce_mean A := mean (permutations A) (plackett_luce w).

Lemma luce_mean_by_first A f : uniq A ->
  luce_mean A f * Sum A w = \sum_(x <- A) w x * luce_mean (rem x A) (fun v => f (x :: v)).
Proof.
move=> A_uniq; case A_size: (size A) => [|j]; first by rewrite (size0nil A_size) /=; lra.
rewrite /luce_mean /mean -rankings_all A_size Sum_rankings_by_first // -Sum_scale_r.
apply: Sum_eq => x x_in.
have -> : j = size (rem x A) by rewrite size_rem // A_size.
rewrite rankings_all -Sum_scale_r -Sum_scale; apply: Sum_eq => v.
rewrite mem_permutations => /(Sum_perm w) same_weight.
have := total_weight_gt0 x v.
by rewrite (Sum_rem w x_in) -same_weight /=; name_sums => total_pos; field; lra.
Qed.

Lemma plackett_luce_ge0 v : 0 <= plackett_luce w v.
Proof.
elim: v => [|x v IH]; first exact: Rle_0_1.
by apply: Rmult_le_pos IH; apply/Rlt_le/Rdiv_lt_0_compat/total_weight_gt0.
Qed.

Lemma plackett_luce_distribution A : uniq A -> is_distribution (permutations A) (plackett_luce w).
Proof.
move=> A_uniq; split=> [v _|]; first exact: plackett_luce_ge0.
suff : luce_mean A (fun=> 1) = 1 by rewrite /luce_mean /mean Sum_scale_r Rmult_1_r.
elim/removal_induction: A A_uniq => -[|a A] IH A_uniq; first by rewrite /luce_mean /mean /=; lra.
apply: (Rmult_eq_reg_r (Sum (a :: A) w)); last exact/Rgt_not_eq/total_weight_gt0.
rewrite luce_mean_by_first // Rmult_1_l; apply: Sum_eq => x x_in.
by rewrite IH ?rem_uniq // Rmult_1_r.
Qed.

(** ** What an item expects from one subset *)

Definition expected points a A := luce_mean A (earned points a).

Lemma expected_perm points a : ignores_order (expected points a).
Proof. by move=> A B /perm_permutations; apply: Sum_perm. Qed.

Lemma expected_absent points a A : a \notin A -> expected points a A = 0.
Proof.
move=> /negbTE a_out; apply: Sum_eq0 => v.
by rewrite mem_permutations /earned => /perm_mem ->; rewrite a_out Rmult_0_r.
Qed.

Lemma expected_le_first points a A :
  uniq (a :: A) -> falls_until (size A).+1 points -> expected points a (a :: A) <= points 1%N.
Proof.
move=> /plackett_luce_distribution dist falls; apply: (mean_le_const dist) => v.
rewrite mem_permutations => v_perm.
have a_in : a \in v by rewrite (perm_mem v_perm) mem_head.
rewrite /earned a_in; apply: falls => //.
by rewrite -index_mem (perm_size v_perm) in a_in.
Qed.

Lemma expected_by_first points a A : uniq A ->
  expected points a A * Sum A w =
  \sum_(x <- A) w x * (if x == a then points 1%N else expected (shift points) a (rem x A)).
Proof.
move=> A_uniq; rewrite luce_mean_by_first //; apply: Sum_eq => x _; congr (_ * _).
rewrite /luce_mean (mean_eq _ (fun v _ => earned_cons points a x v)); case: eqP => // _.
exact/mean_const/plackett_luce_distribution/rem_uniq.
Qed.

(** The part of that sum, for the subset [front ++ rivals], in which a rival comes first. *)
Definition after_rival points a (front rivals : seq nat) :=
  \sum_(x <- rivals) w x * expected (shift points) a (front ++ rem x rivals).

Lemma expected_alone points a rivals : uniq (a :: rivals) ->
  expected points a (a :: rivals) * (w a + Sum rivals w) =
  w a * points 1%N + after_rival points a [:: a] rivals.
Proof.
move=> distinct; rewrite (expected_by_first _ _ distinct) /= eqxx; congr (_ + _).
case/andP: distinct => /memPn a_new _.
by apply: Sum_eq => x /a_new/negbTE x_neq; rewrite (eq_sym a) x_neq.
Qed.

Lemma expected_in_pair points a b rivals : uniq [:: a, b & rivals] ->
  expected points a [:: a, b & rivals] * (w a + (w b + Sum rivals w)) =
  w a * points 1%N + (w b * expected (shift points) a (a :: rivals) + after_rival points a [:: a; b] rivals).
Proof.
move=> distinct; rewrite (expected_alone _ distinct) /after_rival /= eqxx; congr (_ + (_ + _)).
case/and3P: distinct => _ /memPn b_new _.
by apply: Sum_eq => x /b_new/negbTE x_neq; rewrite (eq_sym b) x_neq.
Qed.

(** ** Comparing two items *)

Variables a b : nat.
Hypothesis a_heavier : w b <= w a.

Lemma heavier_wins_apart points rivals :
  uniq (a :: rivals) -> uniq (b :: rivals) -> falls_until (size rivals).+1 points ->
  expected points b (b :: rivals) <= expected points a (a :: rivals).
Proof.
elim/removal_induction: rivals points => rivals IH points a_distinct b_distinct falls.
have later : after_rival points b [:: b] rivals <= after_rival points a [:: a] rivals.
  apply: Sum_le => x x_in; apply: Rmult_le_compat_l; first exact: Rlt_le.
  apply: IH; rewrite ?size_rem_succ //; try exact: (@uniq_rem_behind [:: _]).
  exact: shift_falls.
have first_is_best := expected_le_first b_distinct falls.
have a_equation := expected_alone points a_distinct.
have b_equation := expected_alone points b_distinct.
by apply: (Rmult_le_reg_r _ _ _ (total_weight_gt0 a rivals)) => /=; nra.
Qed.

Lemma heavier_wins_together points rivals :
  uniq [:: a, b & rivals] -> falls_until (size rivals).+2 points ->
  expected points b [:: a, b & rivals] <= expected points a [:: a, b & rivals].
Proof.
have exchange A : perm_eq [:: a, b & A] [:: b, a & A] by rewrite (perm_catCA [:: a] [:: b]).
elim/removal_induction: rivals points => rivals IH points distinct falls.
have later : after_rival points b [:: b; a] rivals <= after_rival points a [:: a; b] rivals.
  apply: Sum_le => x x_in; apply: Rmult_le_compat_l; first exact: Rlt_le.
  rewrite -(expected_perm _ _ (exchange _)); apply: IH; rewrite ?size_rem_succ //.
    exact: (@uniq_rem_behind [:: a; b]).
  exact: shift_falls.
have exchanged : uniq [:: b, a & rivals] by rewrite -(perm_uniq (exchange _)).
have [/andP[_ a_distinct] /andP[_ b_distinct]] := (exchanged, distinct).
have apart := heavier_wins_apart a_distinct b_distinct (shift_falls falls).
have second_is_best := expected_le_first b_distinct (shift_falls falls).
have first_beats_second : shift points 1 <= points 1%N by apply: falls.
have a_equation := expected_in_pair points distinct.
have b_equation := expected_in_pair points exchanged.
rewrite (expected_perm _ b (exchange _)).
by apply: (Rmult_le_reg_r _ _ _ (total_weight_gt0 a (b :: rivals))) => /=; have := w_pos b; nra.
Qed.

(** A subset holds both items, or pairs off with another that holds the other item, or holds neither. *)
Lemma heavier_wins_overall points j xs :
  uniq xs -> a \in xs -> b \in xs -> b != a -> falls_until j.+2 points ->
  Sum (subsets j.+2 xs) (expected points b) <= Sum (subsets j.+2 xs) (expected points a).
Proof.
move=> xs_uniq a_in b_in b_neq falls; have a_neq : a != b by rewrite eq_sym.
rewrite !(Sum_subsets_by_pair _ xs_uniq a_in b_in b_neq (expected_perm _ _)).
do 2?apply: Rplus_le_compat.
all: apply: Sum_le => A /(subset_of_others xs_uniq)[A_uniq A_size a_out b_out].
- by apply: heavier_wins_together; rewrite ?A_size //= inE negb_or a_neq a_out b_out.
- rewrite (@expected_absent _ b (a :: A)) ?(@expected_absent _ a (b :: A)) ?inE ?negb_or ?a_neq ?b_neq //.
  rewrite Rplus_0_l Rplus_0_r.
  by apply: heavier_wins_apart; rewrite ?A_size //= ?a_out ?b_out.
- by rewrite !expected_absent //; apply: Rle_refl.
Qed.

End PositiveWeights.

(** ** Lemma 1 *)

Lemma plackett_luce_eq w w' (v : ranking) : {in v, w =1 w'} -> plackett_luce w v = plackett_luce w' v.
Proof.
elim: v => // a v IH same; have [same_head same_rest] := forall_in_cons same.
by rewrite /= same_head IH // (Sum_eq same_rest).
Qed.

Section Lemma1.
Context {s : setting}.
Variable w : nat -> R.
Hypothesis w_pos : forall a, a \in items -> 0 < w a.

(** Only the items' weights matter, so the others may be made positive too. *)
Definition padded_weight a := if a \in items then w a else 1.

Lemma padded_weight_gt0 a : 0 < padded_weight a.
Proof. by rewrite /padded_weight; case: ifP => [/w_pos|_]; lra. Qed.

Lemma padding_keeps_model A v : A \in subsets m items -> v \in permutations A ->
  plackett_luce w v = plackett_luce padded_weight v.
Proof.
case/(subsetsP items_uniq) => _ _ A_sub; rewrite mem_permutations => /perm_mem same_members.
by apply: plackett_luce_eq => a; rewrite same_members /padded_weight => /A_sub ->.
Qed.

Lemma plackett_luce_is_model : is_model (plackett_luce w).
Proof.
move=> A A_in; have [A_uniq _ _] := subsetsP items_uniq A_in.
have [chance_ge0 total] := plackett_luce_distribution padded_weight_gt0 A_uniq.
split=> [v v_in|]; first by rewrite (padding_keeps_model A_in v_in); apply: chance_ge0.
by rewrite -total; apply: Sum_eq => v /(padding_keeps_model A_in).
Qed.

Lemma tau_plackett_luce a :
  tau (plackett_luce w) a = Sum (subsets m items) (expected padded_weight beta a) / rho.
Proof.
rewrite tau_by_subsets; congr (_ / _); apply: Sum_eq => A A_in.
by apply: Sum_eq => v /(padding_keeps_model A_in) ->.
Qed.

Lemma heavier_scores_higher a b : valid s -> a \in items -> b \in items -> w b <= w a ->
  tau (plackett_luce w) b <= tau (plackett_luce w) a.
Proof.
move=> s_valid a_in b_in a_heavier; case: (eqVneq b a) => [->|b_neq]; first exact: Rle_refl.
rewrite !tau_plackett_luce; apply: Rmult_le_compat_r; first exact/Rlt_le/Rinv_0_lt_compat/rho_gt0.
have falls : falls_until m beta := beta_falls _ s_valid.
have m_ge2 : m = (m - 2).+2 by have := m_range _ s_valid; lia.
rewrite m_ge2 in falls *; apply: (heavier_wins_overall padded_weight_gt0) => //.
by rewrite /padded_weight a_in b_in.
Qed.

End Lemma1.

Theorem lemma_1_proof : lemma_1.
Proof.
move=> s s_valid w w_pos; split; first exact: plackett_luce_is_model.
by move=> a b; apply: heavier_scores_higher.
Qed.
