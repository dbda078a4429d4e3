(** * Pattern families

    Models in which the chance of a ranking depends only on its pattern: the list that says, place by
    place, whether a top item is there. The notation is that of Definitions.v. *)

From Borda Require Export Definitions.
#[local] Coercion INR : nat >-> R.

(** A law gives each pattern m! times the chance of a ranking with that pattern. *)
Notation law := (seq bool -> R) (only parsing).

Definition trues (x : seq bool) := count id x.
Definition falses (x : seq bool) := count negb x.

(** The places at which [x] shows [side]; and [x] with the other value at place [t]. *)
Definition places (side : bool) (x : seq bool) := [seq t <- range 1 (size x) | nth false x (t - 1) == side].
Definition flip (t : nat) (x : seq bool) := set_nth false x (t - 1) (~~ nth false x (t - 1)).

Section PatternFamilies.
Context {s : setting}.

Definition patterns := choices (nseq m [:: true; false]).
Definition can_occur x := [&& x \in patterns, trues x <= k & falses x <= n - k]%N.

Definition pattern_model (w : law) (top : seq nat) : model := fun v => w [seq a \in top | a <- v] / m`!.

(** The sum over the patterns with [j] top items. *)
Definition class_sum (w : law) (j : nat) := \sum_(x <- [seq x <- patterns | trues x == j]) w x.

Definition is_law (w : law) := forall x, can_occur x -> 0 <= w x /\ class_sum w (trues x) = 'C(m, trues x).
Definition is_positive (w : law) := forall x, can_occur x -> 0 < w x.

(** ** Scores

    The item is at place [t], and the falling factorials count the ways to fill the other places. *)

Definition top_score (w : law) :=
  (\sum_(x <- patterns) \sum_(t <- places true x)
     w x * beta t * ((k - 1) ^_ (trues x - 1) * (n - k) ^_ (falses x))) / (rho * m`!).
Definition other_score (w : law) :=
  (\sum_(x <- patterns) \sum_(t <- places false x)
     w x * beta t * (k ^_ (trues x) * (n - k - 1) ^_ (falses x - 1))) / (rho * m`!).
Definition pattern_gap (w : law) := top_score w - other_score w.

(** ** Two top sets that are one swap apart

    [swap_sum f] adds up [f] of a ranking's two patterns, where they differ. The ranking holds one of the two
    swapped items, at place [t], or else both, at [t] and [u]. *)

Definition swap_sum (f : seq bool -> seq bool -> R) :=
  \sum_(x <- patterns) \sum_(t <- places true x) (k - 1) ^_ (trues x - 1) *
    ((n - k - 1) ^_ (falses x) * (f x (flip t x) + f (flip t x) x)
     + (n - k - 1) ^_ (falses x - 1) * \sum_(u <- places false x) f x (flip u (flip t x))).

Definition pattern_KL (w : law) := r * p * swap_sum (fun x y => w x * ln (w x / w y)) / m`!.

(** What Fano's inequality lets the divergence be, for an error of [bound] among that many top sets. *)
Definition allowance (bound : R) := (1 - bound) * ln (Rmax k (n - k) + 1) - ln 2.

(** ** Affine laws *)

Definition affine (slope : law) (theta : R) : law := fun x => 1 + theta * slope x.
Definition is_slope (c : R) (slope : law) :=
  0 <= c /\ forall x, can_occur x -> - c <= slope x /\ class_sum slope (trues x) = 0.

Definition information (slope : law) := swap_sum (fun x y => (slope x - slope y) ^ 2 / 2) / m`!.

(** With a gap of [G theta] and a divergence of at most [r p I theta^2 / (1 - c theta)], the largest
    [theta] within the allowance gives this lower bound. *)
Definition defeats (c G I : R) := forall alpha bound,
  let B := allowance bound in
  let theta := 2 * B / (c * B + sqrt (c ^ 2 * B ^ 2 + 4 * r * p * I * B)) in
  0 < G -> 0 < I -> 0 < B -> alpha <= G * theta * sqrt (r * p * rho / ln n) ->
  all_err_at_least (F gap alpha) 0 bound.

(** The law with these values, in the order of [patterns]. *)
Definition listed_law (values : seq R) : law := fun x => nth 0 values (index x patterns).

(** ** The tilted law *)

Definition centred (t : nat) := beta t - (\sum_(u <- range 1 m) beta u) / m.
Definition tilted_slope : law := fun x => \sum_(t <- places true x) centred t.

(** The variance of the scores, times n / (n - 1). *)
Definition best_signal := (\sum_(t <- range 1 m) centred t ^ 2) / m * (n / (n - 1)).

End PatternFamilies.

(** One family's own theorem, for all n, k, r and p: its two sums have the closed forms [G] and [I]. *)
Definition family_theorem (points slopes : seq R) (c : R) (G I : R -> R -> R) :=
  forall s, valid s -> [seq beta t | t <- range 1 m] = points ->
  let slope := listed_law slopes in
  [/\ is_slope c slope, pattern_gap slope = G n k, information slope = I n k & defeats c (G n k) (I n k)].
