(** * The coin models

    The lower bound of docs/lower-bounds.md. The first two parts give the numbers in the bound, as
    finite sums. The last gives the models that those numbers are about. *)

From Borda Require Export Designs.
#[local] Coercion INR : nat >-> R.

(** The mean of [f] under Bin(N, x), and the chances of more than [j] and of fewer than [j]. *)
Definition bin_mean (N : nat) (x : R) (f : nat -> R) :=
  \sum_(i <- range 0 N) 'C(N, i) * x ^ i * (1 - x) ^ (N - i) * f i.
Definition more_than (N : nat) (x : R) (j : nat) := bin_mean N x (fun i => indicator (j < i)%N).
Definition fewer_than (N : nat) (x : R) (j : nat) := bin_mean N x (fun i => indicator (i < j)%N).

(** Of the candidates, [n_in] are in the top set and [n_out] are not. Their coins come up with the
    chances [p_in] and [p_out]. The other items are known to be top, or known to be bottom. *)
Class coins := { n_in : nat; n_out : nat; p_in : R; p_out : R }.

Section Coins.
Context {s : setting} {c : coins}.

Definition valid_coins := [/\ (1 <= n_in <= k)%N, (1 <= n_out <= n - k)%N, 0 <= p_out <= p_in & p_in <= 1].
Definition n_top := (k - n_in)%N.
Definition n_bottom := (n - k - n_out)%N.

(** ** The error *)

(** The chance that the (tol + 1)-th smallest of [n_in] draws from Bin(K, p_in) is some [t], and the
    (tol + 1)-th largest of [n_out] draws from Bin(K, p_out) is above it. *)
Definition overlap (K tol : nat) :=
  \sum_(t <- range 0 K)
    (more_than n_in (fewer_than K p_in t.+1) tol - more_than n_in (fewer_than K p_in t) tol)
    * more_than n_out (more_than K p_out t) tol.

(** The bound, if each item is shown in Bin(trials, x) rankings. *)
Definition coin_bound (K tol trials : nat) (x : R) :=
  overlap K tol - (n_in + n_out) * more_than trials x K.

(** ** The gap *)

(** The mean points of an item with [ahead] items before its group, and [beside] others in it. *)
Definition shared_points (ahead beside : nat) :=
  (\sum_(t <- range (ahead + 1) (ahead + beside + 1)) beta t) / (beside + 1).

(** An item meets m - 1 others. They are drawn from [I] candidates in the top set, [O] outside it, [T]
    known top items and [B] known bottom items. This is the mean of [f up top bottom down], where
    the arguments count the others in the four groups. *)
Definition company_mean (I O T B : nat) (f : nat -> nat -> nat -> nat -> R) :=
  (\sum_(i <- range 0 (m - 1)) 'C(I, i) *
   \sum_(o <- range 0 (m - 1 - i)) 'C(O, o) *
   \sum_(t <- range 0 (m - 1 - i - o)) 'C(T, t) *
     let b := (m - 1 - i - o - t)%N in
     'C(B, b) * bin_mean i p_in (fun x => bin_mean o p_out (fun y => f (x + y) t b (i + o - (x + y)))%N))
  / rho.

Definition candidate_points (x : R) (up top bottom down : nat) :=
  x * shared_points 0 up + (1 - x) * shared_points (up + top + bottom) down.

Definition score_in := company_mean (n_in - 1) n_out n_top n_bottom (candidate_points p_in).
Definition score_out := company_mean n_in (n_out - 1) n_top n_bottom (candidate_points p_out).
Definition score_top := company_mean n_in n_out (n_top - 1) n_bottom (fun up top _ _ => shared_points up top).
Definition score_bottom :=
  company_mean n_in n_out n_top (n_bottom - 1) (fun up top bottom _ => shared_points (up + top) bottom).

Definition coin_gap :=
  (if n_top == 0%N then score_in else Rmin score_in score_top)
  - (if n_bottom == 0%N then score_out else Rmax score_out score_bottom).

(** ** The models

    The known top items come first, then the candidates. [U] holds the candidates in the top set. *)

Definition candidates := range (n_top + 1) (k + n_out).
Definition coin_chance (U : seq nat) (a : nat) := if a \in U then p_in else p_out.

(** The mean of [f ups], if each entry [a] of [xs] is independently in [ups], with the chance [P a]. *)
Fixpoint toss (P : nat -> R) (xs : seq nat) (f : seq nat -> R) :=
  if xs is a :: rest then P a * toss P rest (fun ups => f (a :: ups)) + (1 - P a) * toss P rest f else f [::].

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
