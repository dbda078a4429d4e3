(** * Checking a study plan

    [accepts] evaluates one of our upper bounds in rational numbers, rounding upwards, and
    [plan_is_sound] says that the plan then suffices. A file from `plan_file` runs it on one plan. *)

From Coq Require Import FunctionalExtensionality.
From Borda.Proofs Require Export PlanSetting.
From Borda.Proofs Require Import TailPlans ReleasedPlans.
Set Implicit Arguments.
Unset Strict Implicit.

Section Plan.
Variable P : plan.
Notation n' := (plan_n P).
Notation m' := (plan_m P).
Notation k' := (plan_k P).
Notation tol := (plan_tolerance P).

Definition accepts := [&& is_valid_plan P, centres_agree P &
  match plan_method P with
  | by_pair_tails lambda omega nu mu mu' square linear c1 c2 c3 =>
      accepts_pair_tails P lambda omega nu mu mu' square linear c1 c2 c3
  | by_item_tails share leader trailer => accepts_item_tails P share leader trailer
  | by_chernoff_pairs lambda nu mu_high mu_low theta1 theta2 theta3 =>
      accepts_chernoff_pairs P lambda nu mu_high mu_low theta1 theta2 theta3
  | by_budgeted_chernoff lambda kappa => accepts_budgeted_chernoff P lambda kappa
  end].

(** The reals are given apart, so that a theorem can show them as plain fractions. *)
Theorem plan_is_sound rate centre least_gap most_error points :
  [:: rate, centre, least_gap, most_error & points] =
    map Q2R [:: plan_p P, plan_centre P, plan_gap P, plan_error P & plan_beta P] ->
  accepts = true ->
  @count_errs_at_most
    {| n := n'; m := m'; k := k'; r := Z.to_nat (plan_r P); p := rate; beta t := nth 0 points (t - 1) |}
    (plan_design P) centre tol least_gap most_error.
Proof.
case=> -> -> -> -> -> /and3P[P_valid agree accepted].
have -> : (fun t => nth 0 (map Q2R (plan_beta P)) (t - 1)) = listed (plan_beta P).
  apply: functional_extensionality => t; rewrite /listed.
  by elim: (plan_beta P) (t - 1)%N => [|x xs IH] [|j] //=; rewrite Q2R_integer.
have errs : @count_errs_at_most (plan_setting P) (plan_design P) (Q2R (analysed P)) tol (Q2R (plan_gap P)) (Q2R (plan_error P)).
  by case: plan_method accepted => >;
    [apply: pair_tails_sound | apply: item_tails_sound | apply: chernoff_pairs_sound | apply: budgeted_chernoff_sound].
case/orP: agree => [/Qeq_bool_eq/Qeq_eqR -> //|even].
apply: (proj2 (centre_is_immaterial_proof (plan_setting_valid P_valid) _ _ _)) errs.
case/orP: even => [/eqP|/andP[+ /Qeq_bool_eq/Qeq_eqR]]; first by left.
by rewrite /plan_design Q2R_integer; case: plan_rankings => //; right.
Qed.

End Plan.

(** Proves that a list of plain fractions is that of the same rational numbers. *)
Ltac same_numbers := repeat (apply: (f_equal2 cons); first by rewrite /Q2R /=; lra); reflexivity.
