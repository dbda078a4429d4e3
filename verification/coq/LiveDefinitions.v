(** * The definitions behind the guarantee of `Study`

    This file and [live_theorem] in Statements.v are all that must be compared with docs/proofs/live-study.md.
    They use the paper's model and tau, but neither r nor p.

    Time passes judge by judge, in the order of drawing. A wave is a stretch in which the steering
    ignores the newest answers, so it needs no definition. *)

From Borda Require Export RankDefinitions.
#[local] Coercion INR : nat >-> R.

(** A set that is put to the test, with the centre c of each pair. *)
Record nominee := { nominee_set : seq nat; pair_centre : nat -> nat -> R }.

(** A visit is the subsets on the sheets that one judge answered, with the judge's reply.
    A history lists the visits so far, the latest first. *)
Notation visit reply := (seq (seq nat) * reply)%type (only parsing).
Notation history reply := (seq (visit reply)) (only parsing).

Class live_study := {
  (* The terms. Bets and nominees are numbered from 1, and a judge's sheets from 0. *)
  judges : nat;                                   (* the horizon *)
  per_judge : nat;                                (* s *)
  live_margin : R;                                (* epsilon *)
  live_bets : nat;
  live_stake : nat -> R;
  live_weight : nat -> R;

  (* The judges. A reply may hold anything, such as ties and the order of showing. *)
  reply : eqType;
  replies : seq reply;
  points_on : reply -> nat -> nat -> R;           (* on sheet i, for item a *)
  turnout : history reply -> nat -> R;            (* the chance that so many sheets are not lost *)
  reply_odds : history reply -> seq (seq nat) -> reply -> R;

  (* The steering: any functions of the past. *)
  is_active : history reply -> nat -> bool;
  nominated : nat -> history reply -> option nominee;             (* number j, once it is named *)
  is_tested : nat -> history reply -> nat -> nat -> bool          (* false once withdrawn or closed *) }.

Section Live.
Context {s : setting} {z : live_study}.
Implicit Types (past : history reply) (v : visit reply).

(** ** Chances *)

Definition askable past := [seq A <- subsets m items | has (is_active past) A].
Definition deals past (answered : nat) := choices (nseq answered (askable past)).

(** The mean over the next visit. How many sheets are answered does not depend on their subsets, which
    are independent and uniform among those that hold an active item. *)
Definition next_mean past (f : visit reply -> R) :=
  \sum_(answered <- range 0 per_judge) turnout past answered *
    \sum_(sheets <- deals past answered) / size (deals past answered) *
      \sum_(x <- replies) reply_odds past sheets x * f (sheets, x).

Fixpoint mean_ahead (visits : nat) past (f : history reply -> R) :=
  if visits is later.+1 then next_mean past (fun v => mean_ahead later (v :: past) f) else f past.

Definition live_chance (event : history reply -> Prop) := mean_ahead judges [::] (fun past => truth (event past)).

(** ** What is assumed *)

Record valid_live : Prop := {
  live_margin_range : 0 <= live_margin;
  live_bet_range : forall i, i \in range 1 live_bets -> 0 <= live_stake i < 1 /\ 0 <= live_weight i;
  live_weight_total : Sum (range 1 live_bets) live_weight <= 1;
  points_range : forall x i a, 0 <= points_on x i a <= 1;
  turnout_range : forall past, is_distribution (range 0 per_judge) (turnout past);
  reply_range : forall past sheets, is_distribution replies (reply_odds past sheets);
  some_active : forall past, has (is_active past) items;
  nominee_range : forall j past N, nominated j past = Some N ->
    nominee_set N \in subsets k items /\ forall a b, 0 <= pair_centre N a b <= 1;
  nominee_frozen : forall j past N v, nominated j past = Some N -> nominated j (v :: past) = Some N }.

(** Given the past and all of a judge's subsets, each sheet gives its items the mean points that they
    have in the model (eq 8). Beyond that, the judge's answers may depend on each other in any way. *)
Definition judges_follow (M : model) := forall past answered sheets i a,
  (i < answered <= per_judge)%N -> sheets \in deals past answered ->
  let A := nth [::] sheets i in a \in A ->
  \sum_(x <- replies) reply_odds past sheets x * points_on x i a
  = \sum_(t <- range 1 m) beta t * place_chance M a A t.

(** ** Bets *)

Definition sheet_lead (a b : nat) (c : R) (A : seq nat) (points : nat -> R) :=
  indicator (a \in A) * (points a - c + live_margin / 2) - indicator (b \in A) * (points b - c - live_margin / 2).

(** d. It is 0 if no sheet shows [a] or [b]. *)
Definition judge_lead (a b : nat) (c : R) v :=
  let (sheets, x) := v in
  Rmin 1 ((\sum_(i <- iota 0 (size sheets)) sheet_lead a b c (nth [::] sheets i) (points_on x i))
          / maxn 1 (count (fun A => (a \in A) || (b \in A)) sheets)).

(** What nominee [j] bets on, for one pair, in the visit that follows [past]. *)
Definition tested_lead (j a b : nat) past v :=
  if nominated j past is Some N then
    indicator [&& is_tested j past a b, is_active past a & is_active past b] * judge_lead a b (pair_centre N a b) v
  else 0.

Fixpoint live_growth (bet : R) (d : history reply -> visit reply -> R) past :=
  if past is v :: earlier then live_growth bet d earlier * (1 + bet * d earlier v) else 1.

Definition live_wealth d past := \sum_(i <- range 1 live_bets) live_weight i * live_growth (live_stake i) d past.

(** ** The verdict *)

Definition nominee_share (first later : R) (j : nat) := if j == 1%N then first else later / (j * (j - 1)).

(** The pair's wealth has been enough at some time. *)
Definition has_closed (share : R) (j a b : nat) past :=
  exists ago, / share <= live_wealth (tested_lead j a b) (drop ago past).

(** Once true it stays true, so at the horizon it says "ever". A study has no more nominees than judges. *)
Definition is_wrongly_certain (M : model) (share : nat -> R) past := exists j N,
  [/\ j \in range 1 judges, nominated j past = Some N,
      forall a b, across (nominee_set N) a b -> has_closed (share j) j a b past &
      exists a b, across (nominee_set N) a b /\ tau M a <= tau M b - live_margin].

End Live.
Arguments valid_live {s} z.
