(** * Centred counts in either design

    What our upper bounds (docs/upper-bounds.md) speak of. The notation is that of Definitions.v. *)

From Borda Require Export Designs.
#[local] Coercion INR : nat >-> R.

(** The paper's r rounds at the rate p, or [N] rankings of random subsets. *)
Inductive design := in_rounds | at_random (N : nat).

Section Counts.
Context {s : setting}.

Definition samples_in d := if d is at_random N then random_samples N else samples.
Definition chance_in d := if d is at_random _ then random_chance else chance.
Definition error_in d := if d is at_random N then random_error N else error.

(** How often an item is expected to be shown, and the share of those times that a given other is too. *)
Definition exposure d := if d is at_random N then N * m / n else r * p * rho.
Definition eta := (m - 1) / (n - 1).

(** ** The count with the centre [c], under any rule for ties *)

Definition centred_total (c : R) (x : sample) (a : nat) :=
  \sum_(v <- x) (if a \in v then beta (place a v) - c else 0).

Definition is_count d c (est : estimator) := forall x, x \in samples_in d ->
  is_distribution (subsets k items) (est x) /\
  forall answer, answer \in subsets k items -> est x answer <> 0 -> is_top (centred_total c x) answer.

(** In every model with a gap of [Delta] or more, the count misses more than [tol] of the top k with a
    chance of at most [bound]. *)
Definition count_errs_at_most d c (tol : nat) (Delta bound : R) := forall est M top,
  is_count d c est -> is_model M -> Delta <= corrected_gap tol M -> is_top (tau M) top ->
  error_in d M est tol top <= bound.

(** The value of place [t], in the unit [w]. *)
Definition scaled (c w : R) (t : nat) := (beta t - c) / w.

(** ** The place budget

    Sort the values [u] of the places downwards. Of n - 1 items, i - 1 are marked and m - 1 are drawn.
    [budget u i] is the mean of the value that comes after as many others as there are marked items drawn. *)

Definition budget (u : nat -> R) (i : nat) :=
  let values := sort (fun x y => y <=? x) [seq u t | t <- range 1 m] in
  (\sum_(j <- range 0 (m - 1)) nth 0 values j * ('C(i - 1, j) * 'C(n - i, m - 1 - j))) / rho.

Definition mean_budget u (j : nat) := (\sum_(i <- range 1 j) budget u i) / j.

(** ** The worst case for a leader and a trailer

    A ranking gives [xa] to the leader and [xb] to the trailer. It holds both, only the trailer or only
    the leader, and each kind has its own [theta]. At [theta = 1] the term with p is 0. *)

Definition pair_cost (u : nat -> R) (lambda on_trailer on_leader theta1 theta2 theta3 : R) :=
  let cost theta xa xb :=
    (ln theta + 1 / theta - 1) / p + (exp (lambda * (xb - xa)) - 1) / theta - on_trailer * xb + on_leader * xa in
  let worst f := Rmax (f (u m)) (f (u 1%N)) in
  eta * worst (fun xa => worst (cost theta1 xa))
  + (1 - eta) * worst (cost theta2 0)
  + (1 - eta) * worst (fun xa => cost theta3 xa 0).

End Counts.
