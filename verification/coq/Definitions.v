(** * The paper's definitions

    Chen, Zhou, Tian and Shen, "On Top-k Selection from m-wise Partial Rankings via Borda Counting"
    (arXiv:2204.05742). This file and Statements.v are all that must be compared with the paper.

    Items and places are numbered from 1. Arithmetic is on the reals, except on the naturals inside
    [( )%N], in an index, in [q], and in the arguments of the three counts below. There a negative
    difference is 0.
<<
      x ^^ y               a real power         [:: a; b]              a list; [::] is the empty one
      'C(i, j)             i choose j           x :: xs, rcons xs x    xs with x put first, or last
      i ^_ j               the paper's A_i^j    [seq f x | x <- xs]    f of each entry
      i`!                  i factorial          [seq x <- xs | P x]    the entries that meet P
      i.+1                 i + 1                take j xs, drop j xs   the first j entries; the rest
      [/\ A, B & C]        A and B and C        nseq j x               j copies of x
      x <=? y              the test x <= y      index, nth             positions, counted from 0
>>
    The next section only defines sums, subsets and the like. The paper starts at "The setting". *)

From Coq Require Export Reals.
From mathcomp Require Export ssreflect ssrfun ssrbool eqtype ssrnat seq path binomial.
#[global] Open Scope R_scope.
#[local] Coercion INR : nat >-> R.

(** ** Notation *)

Fixpoint Sum {T} (xs : seq T) (f : T -> R) := if xs is x :: rest then f x + Sum rest f else 0.
Fixpoint Prod {T} (xs : seq T) (f : T -> R) := if xs is x :: rest then f x * Prod rest f else 1.
Notation "\sum_ ( x <- xs ) e" := (Sum xs (fun x => e)) (at level 41, e at level 41, x, xs at level 50).
Notation "\prod_ ( x <- xs ) e" := (Prod xs (fun x => e)) (at level 36, e at level 36, x, xs at level 50).

Notation "x ^^ y" := (Rpower x y) (at level 30, right associativity).
Definition Rleb (x y : R) : bool := if Rle_dec x y then true else false.
Notation "x <=? y" := (Rleb x y) (at level 70) : R_scope.
Definition indicator (b : bool) := if b then 1 else 0.

(** The list i, i + 1, ..., j. *)
Definition range (i j : nat) := iota i (j.+1 - i).

(** The sublists of [xs] with [j] entries. A set of items is written as an increasing list. *)
Fixpoint subsets (j : nat) (xs : seq nat) : seq (seq nat) :=
  match j, xs with
  | O, _ => [:: [::]]
  | _, [::] => [::]
  | j'.+1, x :: rest => [seq x :: A | A <- subsets j' rest] ++ subsets j rest
  end.

(** Every way to choose one entry from each list. *)
Fixpoint choices {T} (lists : seq (seq T)) : seq (seq T) :=
  if lists is xs :: rest then [seq x :: c | x <- xs, c <- choices rest] else [:: [::]].

Definition is_distribution {T : eqType} (xs : seq T) (P : T -> R) :=
  (forall x, x \in xs -> 0 <= P x) /\ Sum xs P = 1.

(** ** The setting (Section II) *)

(** The parameters travel together: [forall s, valid s -> ...] means "for all n, m, k, r, p and beta in
    these ranges". The paper leaves those of k and r unsaid; eq 16 and eq 17 need them. *)
Class setting := { n : nat; m : nat; k : nat; r : nat; p : R; beta : nat -> R }.

Record valid (s : setting) : Prop := {
  m_range : (2 <= m <= n)%N;
  k_range : (1 <= k < n)%N;
  r_range : (1 <= r)%N;
  p_range : 0 < p <= 1;
  beta_first : beta 1 = 1;
  beta_falls : forall i j, (1 <= i)%N -> (i <= j <= m)%N -> beta j <= beta i;
  beta_last : 0 <= beta m }.

(** A ranking lists its items, best first. A model gives each ranking its probability (eq 1). *)
Notation ranking := (seq nat) (only parsing).
Notation model := (ranking -> R) (only parsing).
Notation sample := (seq ranking) (only parsing).
Notation estimator := (sample -> seq nat -> R) (only parsing).

Section Paper.
Context {s : setting}.

Definition items := range 1 n.

(** Eq 2. *)
Definition is_model (M : model) :=
  forall A, A \in subsets m items -> is_distribution (permutations A) M.

(** A sample has an entry for each round and each subset: a ranking, or [[::]] if none was observed.
    The entries are independent, so the chance of a sample is the product of theirs. *)
Definition slots := flatten (nseq r (subsets m items)).
Definition samples : seq sample := choices [seq [::] :: permutations A | A <- slots].
Definition entry_chance (M : model) (v : ranking) := if v is [::] then 1 - p else p * M v.
Definition chance (M : model) (x : sample) := \prod_(v <- x) entry_chance M v.

(** ** Scores *)

Definition place (a : nat) (v : ranking) := (index a v).+1.

(** Eq 7. *)
Definition W (x : sample) (a : nat) := \sum_(v <- x) (if a \in v then beta (place a v) else 0).

(** Eq 8, for the subset [A] that holds [a]. *)
Definition place_chance (M : model) (a : nat) (A : seq nat) (t : nat) :=
  \sum_(v <- [seq v <- permutations A | place a v == t]) M v.

(** Eqs 12 and 11. *)
Definition rho : R := 'C(n - 1, m - 1).
Definition tau (M : model) (a : nat) :=
  (\sum_(A <- [seq A <- subsets m items | a \in A]) \sum_(t <- range 1 m) beta t * place_chance M a A t)
  / rho.

(** The [i]-th highest of the items' scores [f]. *)
Definition highest (f : nat -> R) (i : nat) :=
  nth 0 (sort (fun x y => y <=? x) [seq f a | a <- items]) (i - 1).

(** [top] is a set of k items with the highest scores. Where scores tie there are several. *)
Definition is_top (f : nat -> R) (top : seq nat) :=
  top \in subsets k items /\ forall a b, a \in top -> b \in items -> b \notin top -> f b <= f a.

(** ** Gaps and classes

    The paper writes h both for a function h(n, m) and for a tolerance. The second is [tol] here. *)

(** Eq 16. *)
Definition gap (M : model) := highest (tau M) k - highest (tau M) (k + 1).

(** The gap of eq 32, as printed and as corrected. Only the second is eq 16's gap at [tol = 0]. *)
Definition printed_gap (tol : nat) (M : model) := highest (tau M) (k - tol) - highest (tau M) (k + tol).
Definition corrected_gap (tol : nat) (M : model) :=
  highest (tau M) (k - tol) - highest (tau M) (k + tol + 1).

(** Eqs 17 and 32: the models in which the gap [Delta] is wide enough. *)
Definition threshold (alpha : R) := alpha * sqrt (ln n / (r * p * rho)).
Definition F (Delta : model -> R) (alpha : R) (M : model) := is_model M /\ threshold alpha <= Delta M.

(** ** Estimators and their errors *)

(** [est x answer] is the chance of that answer on seeing [x], so an estimator may be randomised. *)
Definition is_estimator (est : estimator) :=
  forall x, x \in samples -> is_distribution (subsets k items) (est x).

(** Borda counting, with any rule for ties: every possible answer has the highest totals. *)
Definition is_borda (est : estimator) :=
  is_estimator est /\
  forall x answer, x \in samples -> answer \in subsets k items -> est x answer <> 0 -> is_top (W x) answer.

(** Eq 33. *)
Definition hamming (A B : seq nat) := count (fun a => (a \in A) != (a \in B)) items.

(** The chance of an answer that is further than 2 tol from [top]. At [tol = 0], of any other answer. *)
Definition error (M : model) (est : estimator) (tol : nat) (top : seq nat) :=
  \sum_(x <- samples) chance M x *
    \sum_(answer <- subsets k items) est x answer * indicator (2 * tol < hamming answer top)%N.

(** The supremum of Borda's error over a class is at most [bound], however ties are broken, in the
    totals and in the true scores. *)
Definition borda_errs_at_most (class : model -> Prop) (tol : nat) (bound : R) :=
  forall borda M top, is_borda borda -> class M -> is_top (tau M) top -> error M borda tol top <= bound.

(** For every estimator that supremum is at least [bound], and a model with one top set shows it. *)
Definition all_err_at_least (class : model -> Prop) (tol : nat) (bound : R) :=
  forall est, is_estimator est ->
  exists M top, [/\ class M, 0 < gap M, is_top (tau M) top & bound <= error M est tol top].

(** The divergence between the laws of the whole sample. A term with [chance M x = 0] is 0.
    The sum means something only if it is finite, so a bound on it says that too. *)
Definition KL (M M' : model) := \sum_(x <- samples) chance M x * ln (chance M x / chance M' x).
Definition KL_is_finite (M M' : model) := forall x, x \in samples -> 0 < chance M x -> 0 < chance M' x.
Definition KL_at_most (M M' : model) (bound : R) := KL_is_finite M M' /\ KL M M' <= bound.

(** ** The constants of Theorems 1 and 2

    [D] is the denominator in the exponent of eq 27. *)

Definition D := 2 * (1 - beta m) ^ 2 * ((m - 1) / (n - 1)) + (n - m) / (n - 1).
Definition p0 :=
  Rmin (1 / 2) (1 - sqrt (1 - (1 - beta m) ^ 2 * ((m - 1) / (n - 1)) - 1 / 2 * ((n - m) / (n - 1)))).

Definition q := maxn 1 (m + k - n).
Definition g :=
  n / m`! * (\sum_(t <- range 1 q) (beta t - beta (m - q + t)))
  * (k - 1) ^_ (q - 1) * (n - k - 1) ^_ (m - q - 1).
Definition h :=
  ('C(k - 1, q - 1) * 'C(n - k, m - q) + 'C(k, q) * 'C(n - k - 1, m - q - 1)) / 'C(m, q).

(** ** Two families of models *)

(** Eq 59, around any set [top]. Section VII takes [top = star a]. *)
Definition star (a : nat) := rcons (range 1 (k - 1)) a.
Definition C1 (top : seq nat) (v : ranking) :=
  all (fun a => a \in top) (take q v) && all (fun a => a \notin top) (drop q v).
Definition C2 (top : seq nat) (v : ranking) :=
  all (fun a => a \notin top) (take (m - q) v) && all (fun a => a \in top) (drop (m - q) v).
Definition hard (delta : R) (top : seq nat) : model :=
  fun v => (if C1 top v then 1 + delta else if C2 top v then 1 - delta else 1) / m`!.

End Paper.

(** Eqs 65 and 66. The sum of eq 66 is printed as ending at n; it ends with the ranking, at m. *)
Fixpoint plackett_luce (w : nat -> R) (v : ranking) :=
  if v is a :: rest then w a / (\sum_(b <- v) w b) * plackett_luce w rest else 1.
