(** * The definitions behind the guarantee of `rank`

    This file and [rank_theorem] in Statements.v are all that must be compared with docs/proofs/guarantee.md.
    Of the paper's setting they use only the items 1 to n, and k. *)

From Coq Require Import ClassicalDedekindReals.
From Borda Require Export Definitions.

(** What is fixed before any data are seen. Observations and bets are numbered from 1. *)
Class study := {
  outcome : eqType;
  horizon : nat;                  (* H, the number of observations *)
  outcomes : nat -> seq outcome;  (* those of observation i *)
  odds : nat -> outcome -> R;     (* their chances in observation i *)
  shown : outcome -> nat -> R;    (* x(o, a) *)
  score : outcome -> nat -> R;    (* y(o, a) *)
  merit : nat -> R;               (* tau(a) *)
  bets : nat;                     (* how many there are *)
  stake : nat -> R;               (* lambda_j *)
  weight : nat -> R               (* w_j *) }.

Record valid_study {s : setting} (u : study) : Prop := {
  odds_range : forall i, i \in range 1 horizon -> is_distribution (outcomes i) (odds i);
  score_range : forall o a, a \in items -> 0 <= score o a <= shown o a /\ shown o a <= 1;
  merit_range : forall a, a \in items -> 0 <= merit a <= 1;
  bet_range : forall j, j \in range 1 bets -> 0 <= stake j < 1 /\ 0 <= weight j;
  weight_total : Sum (range 1 bets) weight <= 1 }.

(** 1 if [P] holds, and otherwise 0. The test is one of the axioms of the reals. *)
Definition truth (P : Prop) := if sig_not_dec P then 1 else 0.

Section Rank.
Context {s : setting} {u : study}.

(** ** Chances

    A run lists the outcome of each observation. The observations are independent, so a mean over
    runs is a mean over the first outcome of a mean over the rest. *)

Definition mean_at (i : nat) (f : outcome -> R) := \sum_(o <- outcomes i) odds i o * f o.

Fixpoint mean_over (observations : seq nat) (f : seq outcome -> R) :=
  if observations is i :: later then mean_at i (fun o => mean_over later (fun rest => f (o :: rest)))
  else f [::].

Definition chance_that (event : seq outcome -> Prop) :=
  mean_over (range 1 horizon) (fun run => truth (event run)).

(** ** Bets *)

Definition excess (a : nat) (c : R) (o : outcome) := score o a - c * shown o a.
Definition advantage (a b : nat) (c : R) (o : outcome) := excess a c o - excess b c o.

(** Over the first [N] observations, each item's merit is its mean score per showing. *)
Definition is_fair (N : nat) :=
  forall a, a \in items -> \sum_(i <- range 1 N) mean_at i (excess a (merit a)) = 0.

(** ** What may be said on seeing some outcomes *)

Section Look.
Variables (seen : seq outcome) (low high : nat -> R).

Definition growth (j : nat) (d : outcome -> R) := \prod_(o <- seen) (1 + stake j * d o).
Definition wealth (d : outcome -> R) := \sum_(j <- range 1 bets) weight j * growth j d.

Definition are_justified (T : R) := forall a, a \in items ->
  [/\ 0 <= low a <= 1, 0 <= high a <= 1,
      low a = 0 \/ T <= wealth (excess a (low a)) &
      high a = 1 \/ T <= wealth (fun o => - excess a (high a) o)].

Definition has_evidence (T : R) (a b : nat) :=
  high b < low a \/
  T <= \sum_(j <- range 1 bets)
         weight j * Rmin (growth j (advantage a b (low a))) (growth j (advantage a b (high b))).

Definition across (top : seq nat) (a b : nat) := [/\ a \in top, b \in items & b \notin top].

Definition is_certain (T_weakest T_rest : R) (top : seq nat) :=
  [/\ top \in subsets k items,
      forall a b, across top a b -> has_evidence T_weakest a b &
      exists weakest, forall a b, across top a b -> (a, b) <> weakest -> has_evidence T_rest a b].

End Look.

(** All of it is true, at every fair look and for all justified bands. *)
Definition never_wrong (T_band T_pair T_weakest T_rest : R) (run : seq outcome) :=
  forall N low high, (N <= horizon)%N -> is_fair N ->
  let seen := take N run in
  are_justified seen low high T_band ->
  [/\ forall a, a \in items -> low a <= merit a <= high a,
      forall a b, a \in items -> b \in items -> a != b ->
        has_evidence seen low high T_pair a b -> merit b < merit a &
      forall top, is_certain seen low high T_weakest T_rest top ->
        forall a b, across top a b -> merit b < merit a].

End Rank.
