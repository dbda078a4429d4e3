(** * Centred counts in either design

    What our upper bounds (docs/proofs/upper-bounds.md) speak of. The notation is that of Definitions.v. *)

From Borda Require Export Designs.
#[local] Coercion INR : nat >-> R.

(** The paper's r rounds at the rate p, or [N] rankings of random subsets. *)
Inductive design := in_rounds | at_random (N : nat).

(** ** The tail lemma

    A sum of independent terms, each with a range of [width] or less, has a mean of -[x] or less. [overshoot] multiplies
    Chernoff's bound on its tail, at the price of [omega] times its variance in the exponent. At [omega = 0] it is 1. *)

Definition overshoot (lambda omega x b width : R) :=
  if omega <=? 0 then 1 else
  exp (lambda * b + omega * width * x) * Rmin 1 (sqrt (2 / 3) * exp (width * sqrt (3 * omega)))
  / (sqrt (8 * exp 1 * omega) * (x - b)).

(** What a term adds to that exponent, beyond its mean. *)
Definition excess (lambda omega y : R) := exp (lambda * y) - 1 - lambda * y + omega * y ^ 2.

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

(** Of the [own] lowest items, the j-th best has a mean value of [score_limit u D own others j] or less, if [others]
    items lead them all by [D]. That is H for the trailers; with -u for u, it is -L for the leaders. *)
Definition score_limit u (D : R) (own others j : nat) :=
  let limit i := (\sum_(t <- range 1 (n - own + i)) budget u t - others * D) / (n - own + i)%N in
  foldr Rmin (limit 1%N) [seq limit i | i <- range 1 j].

(** The most that the weights of [own] items add up to. *)
Definition weights (E : R) (values : nat -> R) (mu : R) (limit : nat -> R) (own : nat) :=
  \sum_(j <- range 1 own) exp (E * (budget values j + mu * (limit j - limit 1%N))).

(** ** The exponents of the two bounds *)

Definition is_unit c w := [/\ 0 < w, 1 - c <= w & c - beta m <= w].
Definition span (u : nat -> R) := Rmax 1 (u 1%N - u m).
Definition over_places (u : nat -> R) (f : R -> R) := foldr Rmax (f (u 1%N)) [seq f (u t) | t <- range 1 m].
Definition quadratic (square linear y : R) := square * y ^ 2 + linear * y.

(** The slots that add nothing, for each that shows an item under study. Those are [share] times the exposure. *)
Definition idle d (share : R) := if d is at_random _ then n / (m * share) - 1 else 1 / p - 1.

(** For a pair, the tail lemma adds one ranking of a random subset. In rounds it pays for a term's whole range. *)
Definition pair_exposure d (omega : R) := exposure (if d is at_random N then at_random (N + ~~ (omega <=? 0)) else d).
Definition pair_step d (size : R) := if d is at_random _ then size else 2 * size.

(** A ranking gives [y] to the leader and [z] to the trailer. *)
Definition pair_bracket (G phi : R -> R) (nu mu_leader mu_trailer shift y z : R) :=
  G (z - y - shift) - nu * (z - y) + mu_leader * y - mu_trailer * z - phi y - phi z.

(** A ranking gives [y] to one item. The [sign] is 1 for a trailer, and -1 for a leader. *)
Definition item_bracket (G phi : R -> R) (nu sign shift y : R) := G (sign * y - shift) - nu * (sign * y) - phi y.

(** The factor of one side. Its items must cover [distance], from a level between [t1] and [t2]. *)
Definition item_factor d u (phi : R -> R) (sign distance t1 t2 lambda omega nu shift : R) :=
  let G := excess lambda omega in
  overshoot lambda omega (exposure d * distance) (span u) (span u) *
  exp (exposure d * (- lambda * distance + Rmax (nu * t1) (nu * t2) + idle d 1 * G (- shift)
                     + over_places u (item_bracket G phi nu sign shift))).

End Counts.
