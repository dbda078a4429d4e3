(** * The coin models

    The lower bound of docs/proofs/lower-bounds.md. The first two parts give the numbers in the bound, as
    finite sums. The last gives the models that those numbers are about. *)

From Borda Require Export NecessityDefinitions.
#[local] Coercion INR : nat >-> R.

(** The mean of [f] under Bin(N, x), and the chance of more than [j]. *)
Definition bin_mean (N : nat) (x : R) (f : nat -> R) :=
  \sum_(i <- range 0 N) 'C(N, i) * x ^ i * (1 - x) ^ (N - i) * f i.
Definition more_than (N : nat) (x : R) (j : nat) := bin_mean N x (fun i => indicator (j < i)%N).

(** The mean of [f ups], if each entry [a] of [xs] is independently in [ups], with the chance [P a].
    In [ups_mean], [f] gets only their number. *)
Fixpoint toss (P : nat -> R) (xs : seq nat) (f : seq nat -> R) :=
  if xs is a :: rest then P a * toss P rest (fun ups => f (a :: ups)) + (1 - P a) * toss P rest f else f [::].
Definition ups_mean P xs (f : nat -> R) := toss P xs (fun ups => f (size ups)).

(** Of the candidates, [n_in] are in the top set and [n_out] are not. Their coins come up with the chances
    [p_in] and [p_out], but [n_free] of each kind have the chance [p_mid] in between.
    The other items are known to be top, or known to be bottom. *)
Class coins := { n_in : nat; n_out : nat; n_free : nat; p_in : R; p_mid : R; p_out : R }.

Section Coins.
Context {s : setting} {c : coins}.

Definition valid_coins :=
  [/\ (n_free < n_in <= k)%N, (n_free < n_out <= n - k)%N, 0 <= p_out <= p_mid & p_mid <= p_in <= 1].
Definition n_top := (k - n_in)%N.
Definition n_bottom := (n - k - n_out)%N.

(** Each candidate has a role. They are numbered from 0, and the first [n_in] are in the top set. *)
Definition roles := iota 0 (n_in + n_out).
Definition role_chance (j : nat) :=
  if (j < n_in - n_free)%N then p_in else if (j < n_in + n_free)%N then p_mid else p_out.

(** ** The error

    A candidate's key is [parts] times its number of ups in [K] coins, plus a uniform number below [parts]. *)

Definition key_chance (K parts : nat) (x : R) (event : pred nat) :=
  \sum_(j <- iota 0 parts) / parts * bin_mean K x (fun i => indicator (event (i * parts + j)%N)).

(** The chance that [event] holds for the keys of more than [n_free] of these roles. *)
Definition many_keys K parts (some_roles : seq nat) (event : pred nat) :=
  ups_mean (fun j => key_chance K parts (role_chance j) event) some_roles (fun i => indicator (n_free < i)%N).

(** The chance that the (n_free + 1)-th smallest key in the top set is some [t], and the (n_free + 1)-th
    largest of the others is above it. *)
Definition overlap (K parts : nat) :=
  let trailing t := many_keys K parts (iota 0 n_in) (fun key => key < t)%N in
  let leading t := many_keys K parts (iota n_in n_out) (fun key => t < key)%N in
  \sum_(t <- range 0 (K.+1 * parts)) (trailing t.+1 - trailing t) * leading t.

(** The chance that a given item is shown more than [K] times. *)
Definition overflow d (K : nat) :=
  if d is at_random N then more_than N (m / n) K else more_than (r * 'C(n - 1, m - 1)) p K.

Definition coin_bound d (K parts : nat) := (1 - (2 * n_free + 2) * overflow d K) * overlap K parts.

(** ** The gap *)

(** The mean points of an item in a ranking with [ahead] items before its group, and [beside] others in it. *)
Definition shared_points (ahead beside : nat) :=
  (\sum_(t <- range (ahead + 1) (ahead + beside + 1)) beta t) / (beside + 1).

(** The same where those two count among all the n items, and the item meets a random m - 1 of the others. *)
Definition shared_score (ahead beside : nat) :=
  (\sum_(i <- range 0 (m - 1)) 'C(ahead, i) * \sum_(j <- range 0 (m - 1 - i)) 'C(beside, j) *
     ('C(n - 1 - ahead - beside, m - 1 - i - j) * shared_points i j)) / rho.

(** In these four, [up] other candidates are up. *)
Definition if_up (up : nat) := shared_score 0 up.
Definition if_top (up : nat) := shared_score up (n_top - 1).
Definition if_bottom (up : nat) := shared_score (up + n_top) (n_bottom - 1).
Definition if_down (up : nat) := shared_score (up + n_top + n_bottom) (n_in + n_out - 1 - up).

Definition role_score (j : nat) :=
  ups_mean role_chance (rem j roles) (fun up => role_chance j * if_up up + (1 - role_chance j) * if_down up).
Definition score_top := ups_mean role_chance roles if_top.
Definition score_bottom := ups_mean role_chance roles if_bottom.

Definition coin_gap :=
  let high := role_score 0 in let low := role_score (n_in + n_out - 1) in
  (if n_top == 0%N then high else Rmin high score_top) - (if n_bottom == 0%N then low else Rmax low score_bottom).

(** It is not negative if no known item passes a candidate from the other side of the k-th place. *)
Definition coin_margin :=
  Rmin (if n_top == 0%N then 1 else score_top - role_score n_in)
       (if n_bottom == 0%N then 1 else role_score (n_in - 1) - score_bottom).

(** ** The models

    The known top items come first, then the candidates. [U] lists the candidates in the order of their roles. *)

Definition candidates := range (n_top + 1) (k + n_out).
Definition coin_chance (U : seq nat) (a : nat) := role_chance (index a U).

(** The groups are the candidates that are up, the known top items, the known bottom items, and the
    candidates that are down. All the rankings that keep them in that order are equally likely. *)
Definition group (ups : seq nat) (a : nat) : nat :=
  (if a \in candidates then (if a \in ups then 0 else 3) else if a <= n_top then 1 else 2)%N.
Definition is_grouped (ups : seq nat) (v : ranking) := sorted leq [seq group ups a | a <- v].
Definition grouped_chance (ups : seq nat) (v : ranking) :=
  indicator (is_grouped ups v) / count (is_grouped ups) (permutations v).

Definition coin_model (U : seq nat) : model :=
  fun v => toss (coin_chance U) [seq a <- v | a \in candidates] (fun ups => grouped_chance ups v).

End Coins.
