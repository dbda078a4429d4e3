(** * The package's formulas and the ledger's statements

    `bordatheory prove` prints this file from their sympy expressions. Do not edit it.

    Given the parameters' signs, which are among each statement's hypotheses, [f_defined] says that the
    value of [f] depends on no division by 0, no logarithm or root out of its domain, and no difference
    cut off at 0. Each statement asserts that too, and Tie.v proves it from Results.v.
    [s_met] says that the hypotheses of [s] can be met, and Instances.v proves it. *)

From Borda Require Import Definitions RankDefinitions LiveDefinitions.
From Borda Require Import CoinDefinitions CountDefinitions PatternDefinitions.
#[local] Coercion INR : nat >-> R.

(** Theorem 2. *)
Definition q {s : setting} : nat := (maxn 1 (k + m - n))%N.
Definition q_defined {s : setting} :=
  True.

(** eq 12. *)
Definition rho {s : setting} : nat := ('C(n - 1, m - 1))%N.
Definition rho_defined {s : setting} :=
  m - 1 <= n - 1.

(** Theorem 2. *)
Definition g {s : setting} : R :=
  n * ((k - 1) ^_ (Printed.q - 1))%N * ((n - k - 1) ^_ (m - Printed.q - 1))%N * (\sum_(t <- range 1%N Printed.q) (beta t - beta (m + t - Printed.q)%N)) / (m`!)%N.
Definition g_defined {s : setting} :=
  0 <= Printed.q - 1 /\
  Printed.q - 1 <= k - 1 /\
  0 <= m - Printed.q - 1 /\
  m - Printed.q - 1 <= n - k - 1 /\
  1 <= Printed.q /\
  (forall t : nat, (0 < t)%N -> (t <= Printed.q -> 1 <= m + t - Printed.q)) /\
  (forall t : nat, (0 < t)%N -> (t <= Printed.q -> m + t - Printed.q <= m)) /\
  (forall t : nat, (0 < t)%N -> (t <= Printed.q -> t <= m)).

(** Theorem 2. *)
Definition h {s : setting} : R :=
  ('C(k, Printed.q)%N * 'C(n - k - 1, m - Printed.q - 1)%N + 'C(n - k, m - Printed.q)%N * 'C(k - 1, Printed.q - 1)%N) / 'C(m, Printed.q)%N.
Definition h_defined {s : setting} :=
  0 <= Printed.q /\
  Printed.q <= m /\
  'C(m, Printed.q)%N <> 0 :> R /\
  Printed.q <= k /\
  0 <= m - Printed.q - 1 /\
  m - Printed.q - 1 <= n - k - 1 /\
  0 <= Printed.q - 1 /\
  Printed.q - 1 <= k - 1 /\
  0 <= m - Printed.q /\
  m - Printed.q <= n - k.

(** eq 27. *)
Definition spread {s : setting} : R :=
  (n - m) / (n - 1) + 2 * (1 - beta m) ^ 2 * (m - 1) / (n - 1).
Definition spread_defined {s : setting} :=
  n - 1 <> 0 :> R.

(** eq 31. *)
Definition p0 {s : setting} : R :=
  Rmin (1 / 2) (1 - sqrt (1 - (n - m) / 2 / (n - 1) - (1 - beta m) ^ 2 * (m - 1) / (n - 1))).
Definition p0_defined {s : setting} :=
  n - 1 <> 0 :> R /\
  0 <= 1 - (n - m) / 2 / (n - 1) - (1 - beta m) ^ 2 * (m - 1) / (n - 1).

(** eq 17. *)
Definition threshold {s : setting} (alpha : R) : R :=
  alpha * sqrt (1 / Printed.rho) * sqrt (ln n) / sqrt p / sqrt r.
Definition threshold_defined {s : setting} (alpha : R) :=
  Printed.rho <> 0 :> R /\
  0 <= 1 / Printed.rho.

(** Theorem 2. *)
Definition alpha_bar {s : setting} : R :=
  sqrt 2 * Printed.g * sqrt (1 / Printed.h / Printed.rho) / 7.
Definition alpha_bar_defined {s : setting} :=
  Printed.h <> 0 :> R /\
  Printed.rho <> 0 :> R /\
  0 <= 1 / Printed.h / Printed.rho.

(** Theorem 4. *)
Definition alpha_bar_approximate {s : setting} (nu1 : R) (nu2 : R) : R :=
  sqrt 2 * Printed.g * sqrt nu1 * sqrt nu2 * sqrt (1 / Printed.h / Printed.rho) / 14.
Definition alpha_bar_approximate_defined {s : setting} (nu1 : R) (nu2 : R) :=
  Printed.h <> 0 :> R /\
  Printed.rho <> 0 :> R /\
  0 <= 1 / Printed.h / Printed.rho.

(** ours, sharpening Theorem 2. *)
Definition alpha_bar_exact {s : setting} : R :=
  sqrt 2 * Printed.g * sqrt (1 / Printed.h / Printed.rho) / 4.
Definition alpha_bar_exact_defined {s : setting} :=
  Printed.h <> 0 :> R /\
  Printed.rho <> 0 :> R /\
  0 <= 1 / Printed.h / Printed.rho.

Definition coins_theorem := forall (s : setting) (Delta : R) (J : nat) (p_0 : R) (p_1 : R) (p_m : R) (tolerance : nat) (u : nat) (v : nat) (worst_error : R) (d : design) (K : nat) est,
  let c := {| n_in := u; n_out := v; n_free := tolerance; p_in := p_1; p_mid := p_m; p_out := p_0 |} in
  let G := coin_gap in
  let margin := coin_margin in
  let overlap_chance := overlap K J in
  let overflow_chance := overflow d K in
  valid s ->
  is_estimator_in d est ->
  (forall M top, is_model M -> Delta <= corrected_gap tolerance M -> is_top (tau M) top ->
    error_in d M est tolerance top <= worst_error) ->
  0 < Delta ->
  0 <= p_0 ->
  0 <= p_1 ->
  0 <= p_m ->
  u <= k ->
  v <= n - k ->
  tolerance < Rmin u v ->
  p_0 <= p_m ->
  p_m <= p_1 ->
  p_1 <= 1 ->
  Delta <= G ->
  0 <= margin ->
  1 <= J ->
  overlap_chance * (1 - overflow_chance * (2 * tolerance + 2)) <= worst_error.

Definition coins_theorem_met := exists (s : setting) (Delta : R) (J : nat) (p_0 : R) (p_1 : R) (p_m : R) (tolerance : nat) (u : nat) (v : nat) (worst_error : R) (d : design) (K : nat) est,
  let c := {| n_in := u; n_out := v; n_free := tolerance; p_in := p_1; p_mid := p_m; p_out := p_0 |} in
  let G := coin_gap in
  let margin := coin_margin in
  let overlap_chance := overlap K J in
  let overflow_chance := overflow d K in
  valid s /\
  is_estimator_in d est /\
  (forall M top, is_model M -> Delta <= corrected_gap tolerance M -> is_top (tau M) top ->
    error_in d M est tolerance top <= worst_error) /\
  0 < Delta /\
  0 <= p_0 /\
  0 <= p_1 /\
  0 <= p_m /\
  u <= k /\
  v <= n - k /\
  tolerance < Rmin u v /\
  p_0 <= p_m /\
  p_m <= p_1 /\
  p_1 <= 1 /\
  Delta <= G /\
  0 <= margin /\
  1 <= J.

Definition item_tails := forall (s : setting) (A : R) (c : R) (ell : R) (joint : R) (lambda1 : R) (lambda2 : R) (lead : R) (least_gap : R) (linear1 : R) (linear2 : R) (nu1 : R) (nu2 : R) (omega1 : R) (omega2 : R) (share : R) (square1 : R) (square2 : R) (tolerance : nat) (w : R) c1 c2 d est M top,
  let count_error := error_in d M est tolerance top in
  let model_gap := corrected_gap tolerance M in
  let E := exposure d in
  let A1 := item_factor d (scaled c w) (quadratic square1 linear1) (-1) (share * lead) (- (- (score_limit (fun t => - scaled c w t) lead (k - tolerance) (n - (k + tolerance))) 1)) (- (score_limit (scaled c w) lead (n - (k + tolerance)) (k - tolerance)) 1 - lead) lambda1 omega1 nu1 c1 in
  let A2 := item_factor d (scaled c w) (quadratic square2 linear2) 1 ((1 - share) * lead) (- (score_limit (fun t => - scaled c w t) lead (k - tolerance) (n - (k + tolerance))) 1 - lead) ((score_limit (scaled c w) lead (n - (k + tolerance)) (k - tolerance)) 1) lambda2 omega2 nu2 c2 in
  let F1 := weights E (quadratic square1 linear1 \o scaled c w) 0 (fun=> 0) (k - tolerance) in
  let F2 := weights E (quadratic square2 linear2 \o scaled c w) 0 (fun=> 0) (n - (k + tolerance)) in
  let F_all := weights E (quadratic square1 linear1 \o scaled c w) 0 (fun=> 0) ((k - tolerance) + (n - (k + tolerance))) in
  valid s ->
  is_count d c est ->
  is_model M ->
  is_top (tau M) top ->
  0 <= lambda1 ->
  0 <= lambda2 ->
  0 <= omega1 ->
  0 <= omega2 ->
  0 < w ->
  tolerance < Rmin k (n - k) ->
  least_gap <= model_gap ->
  1 - c <= w ->
  c - beta m <= w ->
  lead = least_gap / w :> R ->
  ell = Rmax 1 ((1 - beta m) / w) :> R ->
  0 <= lambda1 + nu1 ->
  0 <= lambda2 + nu2 ->
  (0 < omega1 -> ell < E * lead * share) ->
  (0 < omega2 -> ell < E * lead * (1 - share)) ->
  (joint = 0 :> R \/ (joint = 1 :> R /\ linear2 = linear1 :> R /\ square2 = square1 :> R)) ->
  A = joint * Rmin A1 A2 :> R ->
  count_error <= A * F_all + F1 * (A1 - A) + F2 * (A2 - A).

Definition item_tails_met := exists (s : setting) (A : R) (c : R) (ell : R) (joint : R) (lambda1 : R) (lambda2 : R) (lead : R) (least_gap : R) (linear1 : R) (linear2 : R) (nu1 : R) (nu2 : R) (omega1 : R) (omega2 : R) (share : R) (square1 : R) (square2 : R) (tolerance : nat) (w : R) c1 c2 d est M top,
  let count_error := error_in d M est tolerance top in
  let model_gap := corrected_gap tolerance M in
  let E := exposure d in
  let A1 := item_factor d (scaled c w) (quadratic square1 linear1) (-1) (share * lead) (- (- (score_limit (fun t => - scaled c w t) lead (k - tolerance) (n - (k + tolerance))) 1)) (- (score_limit (scaled c w) lead (n - (k + tolerance)) (k - tolerance)) 1 - lead) lambda1 omega1 nu1 c1 in
  let A2 := item_factor d (scaled c w) (quadratic square2 linear2) 1 ((1 - share) * lead) (- (score_limit (fun t => - scaled c w t) lead (k - tolerance) (n - (k + tolerance))) 1 - lead) ((score_limit (scaled c w) lead (n - (k + tolerance)) (k - tolerance)) 1) lambda2 omega2 nu2 c2 in
  let F1 := weights E (quadratic square1 linear1 \o scaled c w) 0 (fun=> 0) (k - tolerance) in
  let F2 := weights E (quadratic square2 linear2 \o scaled c w) 0 (fun=> 0) (n - (k + tolerance)) in
  let F_all := weights E (quadratic square1 linear1 \o scaled c w) 0 (fun=> 0) ((k - tolerance) + (n - (k + tolerance))) in
  valid s /\
  is_count d c est /\
  is_model M /\
  is_top (tau M) top /\
  0 <= lambda1 /\
  0 <= lambda2 /\
  0 <= omega1 /\
  0 <= omega2 /\
  0 < w /\
  tolerance < Rmin k (n - k) /\
  least_gap <= model_gap /\
  1 - c <= w /\
  c - beta m <= w /\
  lead = least_gap / w :> R /\
  ell = Rmax 1 ((1 - beta m) / w) :> R /\
  0 <= lambda1 + nu1 /\
  0 <= lambda2 + nu2 /\
  (0 < omega1 -> ell < E * lead * share) /\
  (0 < omega2 -> ell < E * lead * (1 - share)) /\
  (joint = 0 :> R \/ (joint = 1 :> R /\ linear2 = linear1 :> R /\ square2 = square1 :> R)) /\
  A = joint * Rmin A1 A2 :> R.

Definition kl_any_top_sets := forall (s : setting) (delta : R) A B,
  let divergence := KL (hard delta A) (hard delta B) in
  let distance := hamming A B in
  valid s ->
  A \in subsets k items ->
  B \in subsets k items ->
  0 <= delta ->
  delta < 1 ->
  Printed.q_defined /\
  Printed.h_defined /\
  1 - delta ^ 2 <> 0 :> R /\
  divergence <= 2 * delta ^ 2 * distance * Printed.h * p * r / (1 - delta ^ 2) /\
  KL_is_finite (hard delta A) (hard delta B).

Definition kl_any_top_sets_met := exists (s : setting) (delta : R) A B,
  let divergence := KL (hard delta A) (hard delta B) in
  let distance := hamming A B in
  valid s /\
  A \in subsets k items /\
  B \in subsets k items /\
  0 <= delta /\
  delta < 1.

Definition kl_exact := forall (s : setting) (delta : R) a b,
  let divergence := KL (hard delta (star a)) (hard delta (star b)) in
  valid s ->
  a \in range k n ->
  b \in range k n ->
  a != b ->
  0 <= delta ->
  delta < 1 ->
  Printed.q_defined /\
  0 <= Printed.q - 1 /\
  Printed.q - 1 <= k - 1 /\
  0 <= m - Printed.q - 1 /\
  m - Printed.q - 1 <= n - k - 1 /\
  1 - delta <> 0 :> R /\
  0 < (delta + 1) / (1 - delta) /\
  divergence = delta * p * r * (k * (m - 2 * Printed.q) + n * Printed.q + Rmax 0 (2 - Rmin Printed.q (m - Printed.q)) - Printed.q * (m - Printed.q)) * ln ((delta + 1) / (1 - delta)) * ((k - 1) ^_ (Printed.q - 1))%N * ((n - k - 1) ^_ (m - Printed.q - 1))%N / (m`!)%N :> R /\
  KL_is_finite (hard delta (star a)) (hard delta (star b)).

Definition kl_exact_met := exists (s : setting) (delta : R) a b,
  let divergence := KL (hard delta (star a)) (hard delta (star b)) in
  valid s /\
  a \in range k n /\
  b \in range k n /\
  a != b /\
  0 <= delta /\
  delta < 1.

Definition lemma_1 := forall (s : setting) w a b,
  let w_a := w a in
  let w_b := w b in
  let tau_a := tau (plackett_luce w) a in
  let tau_b := tau (plackett_luce w) b in
  valid s ->
  (forall x, x \in items -> 0 < w x) ->
  a \in items ->
  b \in items ->
  w_b <= w_a ->
  tau_b <= tau_a.

Definition lemma_1_met := exists (s : setting) w a b,
  let w_a := w a in
  let w_b := w b in
  let tau_a := tau (plackett_luce w) a in
  let tau_b := tau (plackett_luce w) b in
  valid s /\
  (forall x, x \in items -> 0 < w x) /\
  a \in items /\
  b \in items /\
  w_b <= w_a.

Definition lemma_6 := forall (s : setting) (delta : R) a,
  let model_gap := gap (hard delta (star a)) in
  valid s ->
  a \in range k n ->
  0 <= delta ->
  delta <= 1 ->
  Printed.rho_defined /\
  Printed.q_defined /\
  Printed.g_defined /\
  Printed.rho <> 0 :> R /\
  model_gap = delta * Printed.g / Printed.rho :> R.

Definition lemma_6_met := exists (s : setting) (delta : R) a,
  let model_gap := gap (hard delta (star a)) in
  valid s /\
  a \in range k n /\
  0 <= delta /\
  delta <= 1.

Definition live_theorem := forall (s : setting) (error : R) (first : R) (later : R) (z : live_study) M,
  let wrongly_certain := live_chance (is_wrongly_certain M (nominee_share first later)) in
  valid s ->
  valid_live z ->
  is_model M ->
  judges_follow M ->
  0 < error ->
  0 < first ->
  0 < later ->
  first = 3 * error / 4 :> R ->
  later = error / 4 :> R ->
  wrongly_certain <= error.

Definition live_theorem_met := exists (s : setting) (error : R) (first : R) (later : R) (z : live_study) M,
  let wrongly_certain := live_chance (is_wrongly_certain M (nominee_share first later)) in
  valid s /\
  valid_live z /\
  is_model M /\
  judges_follow M /\
  0 < error /\
  0 < first /\
  0 < later /\
  first = 3 * error / 4 :> R /\
  later = error / 4 :> R.

Definition pair_tails := forall (s : setting) (F0 : R) (Lambda : R) (c : R) (c1 : R) (c2 : R) (c3 : R) (ell : R) (lambda : R) (lead : R) (least_gap : R) (mu_leader : R) (mu_trailer : R) (nu : R) (omega : R) (overlap : R) (step : R) (tolerance : nat) (w : R) square linear d est M top,
  let count_error := error_in d M est tolerance top in
  let model_gap := corrected_gap tolerance M in
  let sampled := if d is at_random _ then 1 else 0 in
  let E := pair_exposure d omega in
  let K := overshoot lambda omega (E * lead) step (2 * ell) in
  let High := (score_limit (scaled c w) lead (n - (k + tolerance)) (k - tolerance)) 1 in
  let Low := - (score_limit (fun t => - scaled c w t) lead (k - tolerance) (n - (k + tolerance))) 1 in
  let B1 := idle d (2 - eta) * excess lambda omega (- c1) + over_places (scaled c w) (fun y => over_places (scaled c w) (pair_bracket (excess lambda omega) (quadratic square linear) nu mu_leader mu_trailer c1 y)) in
  let B2 := idle d (2 - eta) * excess lambda omega (- c2) + over_places (scaled c w) (pair_bracket (excess lambda omega) (quadratic square linear) nu mu_leader mu_trailer c2 0) in
  let B3 := idle d (2 - eta) * excess lambda omega (- c3) + over_places (scaled c w) (fun y => pair_bracket (excess lambda omega) (quadratic square linear) nu mu_leader mu_trailer c3 y 0) in
  let F1 := weights E (quadratic square linear \o scaled c w) mu_leader (score_limit (fun t => - scaled c w t) lead (k - tolerance) (n - (k + tolerance))) (k - tolerance) in
  let F2 := weights E (quadratic square linear \o scaled c w) mu_trailer (score_limit (scaled c w) lead (n - (k + tolerance)) (k - tolerance)) (n - (k + tolerance)) in
  let F_all := weights E (quadratic square linear \o scaled c w) 0 (fun=> 0) ((k - tolerance) + (n - (k + tolerance))) in
  valid s ->
  is_count d c est ->
  is_model M ->
  is_top (tau M) top ->
  0 <= lambda ->
  0 <= mu_leader ->
  0 <= mu_trailer ->
  0 <= omega ->
  0 < w ->
  tolerance < Rmin k (n - k) ->
  least_gap <= model_gap ->
  1 - c <= w ->
  c - beta m <= w ->
  lead = least_gap / w :> R ->
  ell = Rmax 1 ((1 - beta m) / w) :> R ->
  0 <= lambda + nu ->
  (0 < sampled -> (c2 = c1 :> R /\ c3 = c1 :> R)) ->
  step = ell * (2 - sampled) :> R ->
  (0 < omega -> step < E * lead) ->
  overlap = (m - 1) / (n - 1) :> R ->
  Lambda = B1 * overlap + High * mu_trailer + (1 - overlap) * (B2 + B3) - Low * mu_leader - lead * (lambda + nu) :> R ->
  F0 = Rmin (Rmin F1 F2) (F_all / 2) :> R ->
  n - 1 <> 0 :> R /\
  count_error <= K * exp (E * Lambda) * Rmin (F0 * (F_all - F0)) (F1 * F2).

Definition pair_tails_met := exists (s : setting) (F0 : R) (Lambda : R) (c : R) (c1 : R) (c2 : R) (c3 : R) (ell : R) (lambda : R) (lead : R) (least_gap : R) (mu_leader : R) (mu_trailer : R) (nu : R) (omega : R) (overlap : R) (step : R) (tolerance : nat) (w : R) square linear d est M top,
  let count_error := error_in d M est tolerance top in
  let model_gap := corrected_gap tolerance M in
  let sampled := if d is at_random _ then 1 else 0 in
  let E := pair_exposure d omega in
  let K := overshoot lambda omega (E * lead) step (2 * ell) in
  let High := (score_limit (scaled c w) lead (n - (k + tolerance)) (k - tolerance)) 1 in
  let Low := - (score_limit (fun t => - scaled c w t) lead (k - tolerance) (n - (k + tolerance))) 1 in
  let B1 := idle d (2 - eta) * excess lambda omega (- c1) + over_places (scaled c w) (fun y => over_places (scaled c w) (pair_bracket (excess lambda omega) (quadratic square linear) nu mu_leader mu_trailer c1 y)) in
  let B2 := idle d (2 - eta) * excess lambda omega (- c2) + over_places (scaled c w) (pair_bracket (excess lambda omega) (quadratic square linear) nu mu_leader mu_trailer c2 0) in
  let B3 := idle d (2 - eta) * excess lambda omega (- c3) + over_places (scaled c w) (fun y => pair_bracket (excess lambda omega) (quadratic square linear) nu mu_leader mu_trailer c3 y 0) in
  let F1 := weights E (quadratic square linear \o scaled c w) mu_leader (score_limit (fun t => - scaled c w t) lead (k - tolerance) (n - (k + tolerance))) (k - tolerance) in
  let F2 := weights E (quadratic square linear \o scaled c w) mu_trailer (score_limit (scaled c w) lead (n - (k + tolerance)) (k - tolerance)) (n - (k + tolerance)) in
  let F_all := weights E (quadratic square linear \o scaled c w) 0 (fun=> 0) ((k - tolerance) + (n - (k + tolerance))) in
  valid s /\
  is_count d c est /\
  is_model M /\
  is_top (tau M) top /\
  0 <= lambda /\
  0 <= mu_leader /\
  0 <= mu_trailer /\
  0 <= omega /\
  0 < w /\
  tolerance < Rmin k (n - k) /\
  least_gap <= model_gap /\
  1 - c <= w /\
  c - beta m <= w /\
  lead = least_gap / w :> R /\
  ell = Rmax 1 ((1 - beta m) / w) :> R /\
  0 <= lambda + nu /\
  (0 < sampled -> (c2 = c1 :> R /\ c3 = c1 :> R)) /\
  step = ell * (2 - sampled) :> R /\
  (0 < omega -> step < E * lead) /\
  overlap = (m - 1) / (n - 1) :> R /\
  Lambda = B1 * overlap + High * mu_trailer + (1 - overlap) * (B2 + B3) - Low * mu_leader - lead * (lambda + nu) :> R /\
  F0 = Rmin (Rmin F1 F2) (F_all / 2) :> R.

Definition pattern_alpha := forall (s : setting) (alpha : R) (c : R) (level : R) (room : R) (tilt : R) (worst_error : R) slope est,
  let lead := pattern_gap slope in
  let fisher := information slope in
  valid s ->
  is_slope c slope ->
  is_estimator est ->
  (forall M top, is_model M -> Printed.threshold alpha <= gap M -> 0 < gap M -> is_top (tau M) top ->
    error M est 0 top <= worst_error) ->
  0 < alpha ->
  0 <= c ->
  0 < level ->
  0 < lead ->
  0 < fisher ->
  room = (1 - level) * ln (Rmax k (n - k) + 1) - ln 2 :> R ->
  0 < room ->
  tilt = 2 * room / (c * room + sqrt (c ^ 2 * room ^ 2 + 4 * fisher * p * r * room)) :> R ->
  alpha <= lead * sqrt p * sqrt r * tilt * sqrt (Printed.rho / ln n) ->
  Printed.rho_defined /\
  Printed.threshold_defined alpha /\
  0 <= c ^ 2 * room ^ 2 + 4 * fisher * p * r * room /\
  c * room + sqrt (c ^ 2 * room ^ 2 + 4 * fisher * p * r * room) <> 0 :> R /\
  ln n <> 0 :> R /\
  0 <= Printed.rho / ln n /\
  level <= worst_error.

Definition pattern_alpha_met := exists (s : setting) (alpha : R) (c : R) (level : R) (room : R) (tilt : R) (worst_error : R) slope est,
  let lead := pattern_gap slope in
  let fisher := information slope in
  valid s /\
  is_slope c slope /\
  is_estimator est /\
  (forall M top, is_model M -> Printed.threshold alpha <= gap M -> 0 < gap M -> is_top (tau M) top ->
    error M est 0 top <= worst_error) /\
  0 < alpha /\
  0 <= c /\
  0 < level /\
  0 < lead /\
  0 < fisher /\
  room = (1 - level) * ln (Rmax k (n - k) + 1) - ln 2 :> R /\
  0 < room /\
  tilt = 2 * room / (c * room + sqrt (c ^ 2 * room ^ 2 + 4 * fisher * p * r * room)) :> R /\
  alpha <= lead * sqrt p * sqrt r * tilt * sqrt (Printed.rho / ln n).

Definition pattern_lower_bound := forall (s : setting) (alpha : R) (level : R) (worst_error : R) w est,
  let lead := pattern_gap w in
  let swap_divergence := pattern_KL w in
  valid s ->
  is_law w ->
  is_positive w ->
  is_estimator est ->
  (forall M top, is_model M -> Printed.threshold alpha <= gap M -> 0 < gap M -> is_top (tau M) top ->
    error M est 0 top <= worst_error) ->
  0 < alpha ->
  0 < level ->
  0 < lead ->
  Printed.threshold alpha <= lead ->
  swap_divergence <= (1 - level) * ln (Rmax k (n - k) + 1) - ln 2 ->
  Printed.rho_defined /\
  Printed.threshold_defined alpha /\
  level <= worst_error.

Definition pattern_lower_bound_met := exists (s : setting) (alpha : R) (level : R) (worst_error : R) w est,
  let lead := pattern_gap w in
  let swap_divergence := pattern_KL w in
  valid s /\
  is_law w /\
  is_positive w /\
  is_estimator est /\
  (forall M top, is_model M -> Printed.threshold alpha <= gap M -> 0 < gap M -> is_top (tau M) top ->
    error M est 0 top <= worst_error) /\
  0 < alpha /\
  0 < level /\
  0 < lead /\
  Printed.threshold alpha <= lead /\
  swap_divergence <= (1 - level) * ln (Rmax k (n - k) + 1) - ln 2.

Definition pattern_sums := forall (s : setting) w A B a b,
  let tau_a := tau (pattern_model w A) a in
  let tau_b := tau (pattern_model w A) b in
  let model_gap := gap (pattern_model w A) in
  let divergence := KL (pattern_model w A) (pattern_model w B) in
  let top_sum := top_score w in
  let other_sum := other_score w in
  let swap_divergence := pattern_KL w in
  valid s ->
  is_law w ->
  is_positive w ->
  A \in subsets k items ->
  B \in subsets k items ->
  hamming A B = 2%N ->
  a \in A ->
  b \in items ->
  b \notin A ->
  tau_a = top_sum :> R /\
  tau_b = other_sum :> R /\
  (other_sum <= top_sum -> model_gap = top_sum - other_sum :> R) /\
  divergence = swap_divergence :> R /\
  is_model (pattern_model w A) /\
  KL_is_finite (pattern_model w A) (pattern_model w B).

Definition pattern_sums_met := exists (s : setting) w A B a b,
  let tau_a := tau (pattern_model w A) a in
  let tau_b := tau (pattern_model w A) b in
  let model_gap := gap (pattern_model w A) in
  let divergence := KL (pattern_model w A) (pattern_model w B) in
  let top_sum := top_score w in
  let other_sum := other_score w in
  let swap_divergence := pattern_KL w in
  valid s /\
  is_law w /\
  is_positive w /\
  A \in subsets k items /\
  B \in subsets k items /\
  hamming A B = 2%N /\
  a \in A /\
  b \in items /\
  b \notin A.

Definition proposition_1 := forall (s : setting) (alpha : R) borda M top,
  let borda_error := error M borda 0 top in
  let model_gap := gap M in
  valid s ->
  is_borda borda ->
  is_model M ->
  is_top (tau M) top ->
  0 < alpha ->
  0 < Printed.spread ->
  Printed.threshold alpha <= model_gap ->
  Printed.spread_defined /\
  Printed.rho_defined /\
  Printed.threshold_defined alpha /\
  Printed.spread <> 0 :> R /\
  borda_error <= k * n ^^ (- (alpha ^ 2 * p / Printed.spread)) * (n - k).

Definition proposition_1_met := exists (s : setting) (alpha : R) borda M top,
  let borda_error := error M borda 0 top in
  let model_gap := gap M in
  valid s /\
  is_borda borda /\
  is_model M /\
  is_top (tau M) top /\
  0 < alpha /\
  0 < Printed.spread /\
  Printed.threshold alpha <= model_gap.

Definition proposition_2 := forall (s : setting) (alpha : R) borda M top,
  let borda_error := error M borda 0 top in
  let model_gap := gap M in
  valid s ->
  is_borda borda ->
  is_model M ->
  is_top (tau M) top ->
  0 < alpha ->
  p <= 1 / 2 ->
  Printed.threshold alpha <= model_gap ->
  Printed.rho_defined /\
  Printed.threshold_defined alpha /\
  4 - 2 * p <> 0 :> R /\
  borda_error <= k * n ^^ (- (alpha ^ 2 / (4 - 2 * p))) * (n - k).

Definition proposition_2_met := exists (s : setting) (alpha : R) borda M top,
  let borda_error := error M borda 0 top in
  let model_gap := gap M in
  valid s /\
  is_borda borda /\
  is_model M /\
  is_top (tau M) top /\
  0 < alpha /\
  p <= 1 / 2 /\
  Printed.threshold alpha <= model_gap.

Definition proposition_3 := forall (s : setting) (delta : R) a b,
  let divergence := KL (hard delta (star a)) (hard delta (star b)) in
  valid s ->
  a \in range k n ->
  b \in range k n ->
  a != b ->
  0 <= delta ->
  delta < 1 ->
  Printed.q_defined /\
  Printed.h_defined /\
  1 - delta ^ 2 <> 0 :> R /\
  divergence <= 4 * delta ^ 2 * Printed.h * p * r / (1 - delta ^ 2) /\
  KL_is_finite (hard delta (star a)) (hard delta (star b)).

Definition proposition_3_met := exists (s : setting) (delta : R) a b,
  let divergence := KL (hard delta (star a)) (hard delta (star b)) in
  valid s /\
  a \in range k n /\
  b \in range k n /\
  a != b /\
  0 <= delta /\
  delta < 1.

Definition rank_theorem := forall (s : setting) (T_band : R) (T_pair : R) (T_rest : R) (T_weakest : R) (error : R) (s1 : R) (s2 : R) (s3 : R) (s4 : R) (u : study),
  let coverage := chance_that (never_wrong T_band T_pair T_weakest T_rest) in
  valid s ->
  valid_study u ->
  0 < error ->
  0 < s1 ->
  0 < s2 ->
  0 < s3 ->
  0 < s4 ->
  s1 + s2 + s3 + s4 <= 1 ->
  T_band = 2 * n / error / s1 :> R ->
  T_pair = n * (n - 1) / error / s2 :> R ->
  T_weakest = 2 / error / s3 :> R ->
  T_rest = (2 * n - 3) / error / s4 :> R ->
  1 - error <= coverage.

Definition rank_theorem_met := exists (s : setting) (T_band : R) (T_pair : R) (T_rest : R) (T_weakest : R) (error : R) (s1 : R) (s2 : R) (s3 : R) (s4 : R) (u : study),
  let coverage := chance_that (never_wrong T_band T_pair T_weakest T_rest) in
  valid s /\
  valid_study u /\
  0 < error /\
  0 < s1 /\
  0 < s2 /\
  0 < s3 /\
  0 < s4 /\
  s1 + s2 + s3 + s4 <= 1 /\
  T_band = 2 * n / error / s1 :> R /\
  T_pair = n * (n - 1) / error / s2 :> R /\
  T_weakest = 2 / error / s3 :> R /\
  T_rest = (2 * n - 3) / error / s4 :> R.

Definition theorem_1 := forall (s : setting) (alpha : R) borda M top,
  let borda_error := error M borda 0 top in
  let model_gap := gap M in
  valid s ->
  is_borda borda ->
  is_model M ->
  is_top (tau M) top ->
  0 < alpha ->
  0 < Printed.spread ->
  Printed.threshold alpha <= model_gap ->
  Printed.spread_defined /\
  Printed.p0_defined /\
  Printed.rho_defined /\
  Printed.threshold_defined alpha /\
  (p <= Printed.p0 -> 4 - 2 * p <> 0 :> R) /\
  (Printed.p0 < p -> Printed.spread <> 0 :> R) /\
  borda_error <= (if (p <=? Printed.p0)%R then k * n ^^ (- (alpha ^ 2 / (4 - 2 * p))) * (n - k) else k * n ^^ (- (alpha ^ 2 * p / Printed.spread)) * (n - k)).

Definition theorem_1_met := exists (s : setting) (alpha : R) borda M top,
  let borda_error := error M borda 0 top in
  let model_gap := gap M in
  valid s /\
  is_borda borda /\
  is_model M /\
  is_top (tau M) top /\
  0 < alpha /\
  0 < Printed.spread /\
  Printed.threshold alpha <= model_gap.

Definition theorem_2 := forall (s : setting) (alpha : R) (worst_error : R) est,
  valid s ->
  is_estimator est ->
  (forall M top, is_model M -> Printed.threshold alpha <= gap M -> 0 < gap M -> is_top (tau M) top ->
    error M est 0 top <= worst_error) ->
  0 < alpha ->
  2 * k <= n ->
  7 <= n ->
  ln n / 4 / Printed.h / r <= p ->
  alpha <= Printed.alpha_bar ->
  Printed.q_defined /\
  Printed.h_defined /\
  Printed.rho_defined /\
  Printed.threshold_defined alpha /\
  Printed.g_defined /\
  Printed.alpha_bar_defined /\
  Printed.h <> 0 :> R /\
  1 / 7 <= worst_error.

Definition theorem_2_met := exists (s : setting) (alpha : R) (worst_error : R) est,
  valid s /\
  is_estimator est /\
  (forall M top, is_model M -> Printed.threshold alpha <= gap M -> 0 < gap M -> is_top (tau M) top ->
    error M est 0 top <= worst_error) /\
  0 < alpha /\
  2 * k <= n /\
  7 <= n /\
  ln n / 4 / Printed.h / r <= p /\
  alpha <= Printed.alpha_bar.

Definition theorem_2_alpha := forall (s : setting) (alpha : R) (worst_error : R) est,
  valid s ->
  is_estimator est ->
  (forall M top, is_model M -> Printed.threshold alpha <= gap M -> 0 < gap M -> is_top (tau M) top ->
    error M est 0 top <= worst_error) ->
  0 < alpha ->
  2 * k <= n ->
  7 <= n ->
  ln n / 4 / Printed.h / r <= p ->
  alpha <= Printed.alpha_bar_exact ->
  Printed.q_defined /\
  Printed.h_defined /\
  Printed.rho_defined /\
  Printed.threshold_defined alpha /\
  Printed.g_defined /\
  Printed.alpha_bar_exact_defined /\
  Printed.h <> 0 :> R /\
  1 / 7 <= worst_error.

Definition theorem_2_alpha_met := exists (s : setting) (alpha : R) (worst_error : R) est,
  valid s /\
  is_estimator est /\
  (forall M top, is_model M -> Printed.threshold alpha <= gap M -> 0 < gap M -> is_top (tau M) top ->
    error M est 0 top <= worst_error) /\
  0 < alpha /\
  2 * k <= n /\
  7 <= n /\
  ln n / 4 / Printed.h / r <= p /\
  alpha <= Printed.alpha_bar_exact.

Definition theorem_2_error := forall (s : setting) (alpha : R) (worst_error : R) est,
  valid s ->
  is_estimator est ->
  (forall M top, is_model M -> Printed.threshold alpha <= gap M -> 0 < gap M -> is_top (tau M) top ->
    error M est 0 top <= worst_error) ->
  0 < alpha ->
  2 * k <= n ->
  7 <= n ->
  ln n / 4 / Printed.h / r <= p ->
  alpha <= Printed.alpha_bar ->
  Printed.q_defined /\
  Printed.h_defined /\
  Printed.rho_defined /\
  Printed.threshold_defined alpha /\
  Printed.g_defined /\
  Printed.alpha_bar_defined /\
  Printed.h <> 0 :> R /\
  9 / 20 <= worst_error.

Definition theorem_2_error_met := exists (s : setting) (alpha : R) (worst_error : R) est,
  valid s /\
  is_estimator est /\
  (forall M top, is_model M -> Printed.threshold alpha <= gap M -> 0 < gap M -> is_top (tau M) top ->
    error M est 0 top <= worst_error) /\
  0 < alpha /\
  2 * k <= n /\
  7 <= n /\
  ln n / 4 / Printed.h / r <= p /\
  alpha <= Printed.alpha_bar.

Definition theorem_3 := forall (s : setting) (alpha : R) (tolerance : nat) Delta borda M top,
  let borda_error := error M borda tolerance top in
  let model_gap := Delta M in
  valid s ->
  (Delta = printed_gap tolerance \/ Delta = corrected_gap tolerance) ->
  is_borda borda ->
  is_model M ->
  is_top (tau M) top ->
  0 < alpha ->
  0 < Printed.spread ->
  tolerance < Rmin k (n - k) ->
  Printed.threshold alpha <= model_gap ->
  Printed.spread_defined /\
  Printed.p0_defined /\
  Printed.rho_defined /\
  Printed.threshold_defined alpha /\
  (p <= Printed.p0 -> 4 - 2 * p <> 0 :> R) /\
  (Printed.p0 < p -> Printed.spread <> 0 :> R) /\
  borda_error <= (k - tolerance) * (n - k - tolerance) * (if (p <=? Printed.p0)%R then n ^^ (- (alpha ^ 2 / (4 - 2 * p))) else n ^^ (- (alpha ^ 2 * p / Printed.spread))).

Definition theorem_3_met := exists (s : setting) (alpha : R) (tolerance : nat) Delta borda M top,
  let borda_error := error M borda tolerance top in
  let model_gap := Delta M in
  valid s /\
  (Delta = printed_gap tolerance \/ Delta = corrected_gap tolerance) /\
  is_borda borda /\
  is_model M /\
  is_top (tau M) top /\
  0 < alpha /\
  0 < Printed.spread /\
  tolerance < Rmin k (n - k) /\
  Printed.threshold alpha <= model_gap.

Definition theorem_4 := forall (s : setting) (alpha : R) (nu1 : R) (nu2 : R) (tolerance : nat) (worst_error : R) Delta est,
  let constant := exp (8 / (nu1 * nu2)) in
  valid s ->
  (Delta = printed_gap tolerance /\ (1 <= tolerance)%N \/ Delta = corrected_gap tolerance) ->
  is_estimator est ->
  (forall M top, is_model M -> Printed.threshold alpha <= Delta M -> 0 < gap M -> is_top (tau M) top ->
    error M est tolerance top <= worst_error) ->
  0 < alpha ->
  0 < nu1 ->
  0 < nu2 ->
  (nu1 < 1 /\ nu2 < 1) ->
  2 * tolerance * (nu2 + 1) <= Rmin (Rmin k (n ^^ (1 - nu1))) (n - k) ->
  ln n / 4 / Printed.h / r <= p ->
  alpha <= Printed.alpha_bar_approximate nu1 nu2 ->
  1 <= tolerance ->
  constant < n ->
  Printed.q_defined /\
  Printed.h_defined /\
  Printed.rho_defined /\
  Printed.threshold_defined alpha /\
  Printed.g_defined /\
  Printed.alpha_bar_approximate_defined nu1 nu2 /\
  Printed.h <> 0 :> R /\
  1 / 7 <= worst_error.

Definition theorem_4_met := exists (s : setting) (alpha : R) (nu1 : R) (nu2 : R) (tolerance : nat) (worst_error : R) Delta est,
  let constant := exp (8 / (nu1 * nu2)) in
  valid s /\
  (Delta = printed_gap tolerance /\ (1 <= tolerance)%N \/ Delta = corrected_gap tolerance) /\
  is_estimator est /\
  (forall M top, is_model M -> Printed.threshold alpha <= Delta M -> 0 < gap M -> is_top (tau M) top ->
    error M est tolerance top <= worst_error) /\
  0 < alpha /\
  0 < nu1 /\
  0 < nu2 /\
  (nu1 < 1 /\ nu2 < 1) /\
  2 * tolerance * (nu2 + 1) <= Rmin (Rmin k (n ^^ (1 - nu1))) (n - k) /\
  ln n / 4 / Printed.h / r <= p /\
  alpha <= Printed.alpha_bar_approximate nu1 nu2 /\
  1 <= tolerance /\
  constant < n.

Definition theorem_4_explicit := forall (s : setting) (alpha : R) (nu1 : R) (nu2 : R) (tolerance : nat) (worst_error : R) Delta est,
  valid s ->
  (Delta = printed_gap tolerance /\ (1 <= tolerance)%N \/ Delta = corrected_gap tolerance) ->
  is_estimator est ->
  (forall M top, is_model M -> Printed.threshold alpha <= Delta M -> 0 < gap M -> is_top (tau M) top ->
    error M est tolerance top <= worst_error) ->
  0 < alpha ->
  0 < nu1 ->
  0 < nu2 ->
  (nu1 < 1 /\ nu2 < 1) ->
  2 * tolerance * (nu2 + 1) <= Rmin (Rmin k (n ^^ (1 - nu1))) (n - k) ->
  ln n / 4 / Printed.h / r <= p ->
  alpha <= Printed.alpha_bar_approximate nu1 nu2 ->
  8 / nu1 / nu2 <= ln n ->
  Printed.q_defined /\
  Printed.h_defined /\
  Printed.rho_defined /\
  Printed.threshold_defined alpha /\
  Printed.g_defined /\
  Printed.alpha_bar_approximate_defined nu1 nu2 /\
  Printed.h <> 0 :> R /\
  1 / 7 <= worst_error.

Definition theorem_4_explicit_met := exists (s : setting) (alpha : R) (nu1 : R) (nu2 : R) (tolerance : nat) (worst_error : R) Delta est,
  valid s /\
  (Delta = printed_gap tolerance /\ (1 <= tolerance)%N \/ Delta = corrected_gap tolerance) /\
  is_estimator est /\
  (forall M top, is_model M -> Printed.threshold alpha <= Delta M -> 0 < gap M -> is_top (tau M) top ->
    error M est tolerance top <= worst_error) /\
  0 < alpha /\
  0 < nu1 /\
  0 < nu2 /\
  (nu1 < 1 /\ nu2 < 1) /\
  2 * tolerance * (nu2 + 1) <= Rmin (Rmin k (n ^^ (1 - nu1))) (n - k) /\
  ln n / 4 / Printed.h / r <= p /\
  alpha <= Printed.alpha_bar_approximate nu1 nu2 /\
  8 / nu1 / nu2 <= ln n.
