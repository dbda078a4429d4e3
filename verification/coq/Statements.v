(** * What is proved

    Each statement is a proposition over the files of definitions, and Results.v proves them all.
    A hypothesis that the paper does not print is explained where it stands. *)

From Borda Require Export Definitions.
From Borda Require Import RankDefinitions LiveDefinitions.
From Borda Require Import CoinDefinitions.
From Borda Require Import CountDefinitions.
From Borda Require Import PatternDefinitions.
#[local] Coercion INR : nat >-> R.

(** ** The paper's nine results *)

(** Lemma 1, in the words of its restatement as Lemma 7. Eq 66 needs positive weights. *)
Definition lemma_1 := forall s, valid s -> forall w,
  (forall a, a \in items -> 0 < w a) ->
  is_model (plackett_luce w) /\
  forall a b, a \in items -> b \in items -> w b <= w a ->
    tau (plackett_luce w) b <= tau (plackett_luce w) a.

(** Proposition 1, eq 27. It divides by [D]; see [nothing_is_left_out] for [D = 0]. *)
Definition proposition_1 := forall s, valid s -> forall alpha,
  0 < alpha -> 0 < D ->
  borda_errs_at_most (F gap alpha) 0
    (k * (n - k) * n ^^ (- (alpha ^ 2 * p / D))).

(** Proposition 2, eq 28. *)
Definition proposition_2 := forall s, valid s -> forall alpha,
  0 < alpha -> p <= 1 / 2 ->
  borda_errs_at_most (F gap alpha) 0
    (k * (n - k) * n ^^ (- (alpha ^ 2 / (4 - 2 * p)))).

(** Theorem 1, eq 18. *)
Definition theorem_1 := forall s, valid s -> forall alpha,
  0 < alpha -> 0 < D ->
  borda_errs_at_most (F gap alpha) 0
    (if p <=? p0 then k * (n - k) * n ^^ (- (alpha ^ 2 / (4 - 2 * p)))
     else k * (n - k) * n ^^ (- (alpha ^ 2 * p / D))).

(** Theorem 3, eq 34, under either gap. See [nothing_is_left_out] for a larger tolerance. *)
Definition theorem_3 := forall s, valid s -> forall alpha tol Delta,
  0 < alpha -> 0 < D -> (tol < minn k (n - k))%N ->
  Delta = printed_gap tol \/ Delta = corrected_gap tol ->
  borda_errs_at_most (F Delta alpha) tol
    ((k - tol) * (n - k - tol) *
     if p <=? p0 then n ^^ (- (alpha ^ 2 / (4 - 2 * p)))
     else n ^^ (- (alpha ^ 2 * p / D))).

(** Lemma 6, eq 60, with what Section VII takes for granted: eq 59 is a model, with that top set. *)
Definition lemma_6 := forall s, valid s -> forall delta a,
  0 <= delta <= 1 -> a \in range k n ->
  let M := hard delta (star a) in
  [/\ is_model M, is_top (tau M) (star a) & gap M = g / rho * delta].

(** Proposition 3, eq 61. It divides by 0 at [delta = 1]. *)
Definition proposition_3 := forall s, valid s -> forall delta a b,
  0 <= delta < 1 -> a \in range k n -> b \in range k n -> a != b ->
  KL_at_most (hard delta (star a)) (hard delta (star b))
    (r * p * h * (4 * delta ^ 2 / (1 - delta ^ 2))).

(** Theorem 2, eq 19. With [beta m = 1] all scores tie in every model, so there is no top set to find. *)
Definition theorem_2 := forall s, valid s -> forall alpha,
  beta m < 1 -> (2 * k <= n)%N -> (7 <= n)%N -> ln n / (4 * r * h) <= p ->
  alpha <= sqrt 2 / 7 * g * sqrt (1 / (h * rho)) ->
  all_err_at_least (F gap alpha) 0 (1 / 7).

(** Theorem 4, eq 35, under either gap, and again with [beta m < 1]. The printed gap needs
    [tol >= 1]: see [printed_class_is_empty]. *)
Definition theorem_4 := forall nu1 nu2, 0 < nu1 < 1 -> 0 < nu2 < 1 ->
  exists c : R, forall s, valid s -> forall alpha (tol : nat) Delta,
  beta m < 1 -> c < n ->
  2 * tol <= 1 / (1 + nu2) * Rmin (n - k) (Rmin k (n ^^ (1 - nu1))) ->
  ln n / (4 * h * r) <= p ->
  alpha <= sqrt 2 / 14 * g * sqrt (nu1 * nu2 / (h * rho)) ->
  (Delta = printed_gap tol /\ (1 <= tol)%N) \/ Delta = corrected_gap tol ->
  all_err_at_least (F Delta alpha) tol (1 / 7).

(** ** Our own results *)

(** Proposition 3 for any two top sets. The paper's sets for Theorem 4 are at most 4 (1 + nu2) tol
    apart, where this is a quarter of eq 38. *)
Definition kl_any_top_sets := forall s, valid s -> forall delta A B,
  0 <= delta < 1 -> A \in subsets k items -> B \in subsets k items ->
  KL_at_most (hard delta A) (hard delta B)
    (2 * hamming A B * r * p * h * (delta ^ 2 / (1 - delta ^ 2))).

(** Theorem 4 with its constant: c = exp (8 / (nu1 nu2)) serves for every tolerance. *)
Definition theorem_4_explicit := forall nu1 nu2, 0 < nu1 < 1 -> 0 < nu2 < 1 ->
  forall s, valid s -> forall alpha (tol : nat) Delta,
  beta m < 1 -> 8 <= nu1 * nu2 * ln n ->
  2 * tol <= 1 / (1 + nu2) * Rmin (n - k) (Rmin k (n ^^ (1 - nu1))) ->
  ln n / (4 * h * r) <= p ->
  alpha <= sqrt 2 / 14 * g * sqrt (nu1 * nu2 / (h * rho)) ->
  (Delta = printed_gap tol /\ (1 <= tol)%N) \/ Delta = corrected_gap tol ->
  all_err_at_least (F Delta alpha) tol (1 / 7).

(** The exact value of the divergence that Proposition 3 bounds. *)
Definition kl_exact := forall s, valid s -> forall delta a b,
  0 <= delta < 1 -> a \in range k n -> b \in range k n -> a != b ->
  KL_is_finite (hard delta (star a)) (hard delta (star b)) /\
  KL (hard delta (star a)) (hard delta (star b)) =
    r * p * delta * ln ((1 + delta) / (1 - delta))
    * (k - 1) ^_ (q - 1) * (n - k - 1) ^_ (m - q - 1) / m`!
    * (n * q + k * (m - 2 * q) - q * (m - q) + indicator ((q == 1) || (q == m - 1))%N).

(** Theorem 2 with an error of 9/20 in place of 1/7. *)
Definition theorem_2_error := forall s, valid s -> forall alpha,
  beta m < 1 -> (2 * k <= n)%N -> (7 <= n)%N -> ln n / (4 * r * h) <= p ->
  alpha <= sqrt 2 / 7 * g * sqrt (1 / (h * rho)) ->
  all_err_at_least (F gap alpha) 0 (9 / 20).

(** Theorem 2 for an alpha that is 7/4 as large. *)
Definition theorem_2_alpha := forall s, valid s -> forall alpha,
  beta m < 1 -> (2 * k <= n)%N -> (7 <= n)%N -> ln n / (4 * r * h) <= p ->
  alpha <= sqrt 2 / 4 * g * sqrt (1 / (h * rho)) ->
  all_err_at_least (F gap alpha) 0 (1 / 7).

(** The guarantee of `rank`, over RankDefinitions.v. Each threshold is a count of ways to be wrong,
    over a share of the error [eps]. *)
Definition rank_theorem := forall s, valid s -> forall u, valid_study u -> forall eps s1 s2 s3 s4,
  0 < eps -> [/\ 0 < s1, 0 < s2, 0 < s3 & 0 < s4] -> s1 + s2 + s3 + s4 <= 1 ->
  let T_band := 2 * n / (s1 * eps) in
  let T_pair := n * (n - 1) / (s2 * eps) in
  let T_weakest := 2 / (s3 * eps) in
  let T_rest := (2 * n - 3) / (s4 * eps) in
  1 - eps <= chance_that (never_wrong T_band T_pair T_weakest T_rest).

(** The guarantee of `Study`, over LiveDefinitions.v. The first nominee may spend the error [first], and
    all the others together [later]. *)
Definition live_theorem := forall s, valid s -> forall z, valid_live z ->
  forall M, is_model M -> judges_follow M -> forall first later, 0 < first -> 0 < later ->
  live_chance (is_wrongly_certain M (nominee_share first later)) <= first + later.

(** ** Our lower bounds, over NecessityDefinitions.v and CoinDefinitions.v *)

(** A study that is too small rules out every smaller one. *)
Definition smaller_studies := forall s, valid s -> forall tol Delta bound,
  (forall N, all_err_above (at_random (N - 1)) tol Delta bound -> is_necessary (at_random N) tol Delta bound) /\
  (@all_err_above (with_rounds s (r - 1)) in_rounds tol Delta bound -> is_necessary in_rounds tol Delta bound).

(** At any narrower gap, the model can be one with a single top set. *)
Definition ties_are_immaterial := forall s, valid s -> beta m < 1 -> forall d tol Delta less bound,
  (tol < minn k (n - k))%N -> less < Delta -> all_err_above d tol Delta bound ->
  forall est, is_estimator_in d est -> exists M top,
    [/\ is_model M, less <= corrected_gap tol M, 0 < gap M, is_top (tau M) top & bound < error_in d M est tol top].

(** The coin theorem, in either design. *)
Definition coins_theorem := forall s, valid s -> forall c : coins, valid_coins -> forall d Delta K parts bound,
  0 < Delta <= coin_gap -> 0 <= coin_margin -> (0 < parts)%N -> bound < coin_bound d K parts ->
  all_err_above d n_free Delta bound.

(** The sums behind [coin_gap] are the scores in the coin models. *)
Definition coins_scores := forall s, valid s -> forall c : coins, valid_coins -> forall U,
  U \in permutations candidates ->
  is_model (coin_model U) /\
  forall a, a \in items -> tau (coin_model U) a =
    if a \in candidates then role_score (index a U) else if (a <= n_top)%N then score_top else score_bottom.

(** ** Our upper bounds, over CountDefinitions.v *)

(** The tail of each pair of a leader and a trailer. A ranking holds both, only the trailer or only the leader, and each
    kind has its own shift. [F1], [F2] and [F] bound the weights of the leaders, of the trailers and of both. *)
Definition pair_tails := forall s, valid s -> forall d c w (tol : nat) Delta,
  forall lambda omega nu mu_leader mu_trailer square linear c1 c2 c3 F1 F2 F,
  let u := scaled c w in let D := Delta / w in let E := pair_exposure d omega in
  let k1 := (k - tol)%N in let k2 := (n - (k + tol))%N in
  let H := score_limit u D k2 k1 in let minus_L := score_limit (fun t => - u t) D k1 k2 in
  let G := excess lambda omega in let phi := quadratic square linear in
  let bracket := pair_bracket G phi nu mu_leader mu_trailer in
  is_unit c w -> (tol < minn k (n - k))%N ->
  [/\ 0 <= lambda, 0 <= omega, 0 <= lambda + nu, 0 <= mu_leader & 0 <= mu_trailer] ->
  (d <> in_rounds -> c2 = c1 /\ c3 = c1) -> (0 < omega -> pair_step d (span u) < E * D) ->
  [/\ weights E (phi \o u) mu_leader minus_L k1 <= F1, weights E (phi \o u) mu_trailer H k2 <= F2 &
      weights E (phi \o u) 0 (fun=> 0) (k1 + k2) <= F] ->
  let Lambda := - (lambda + nu) * D + mu_leader * minus_L 1%N + mu_trailer * H 1%N
    + eta * (idle d (2 - eta) * G (- c1) + over_places u (fun y => over_places u (bracket c1 y)))
    + (1 - eta) * (idle d (2 - eta) * G (- c2) + over_places u (bracket c2 0))
    + (1 - eta) * (idle d (2 - eta) * G (- c3) + over_places u (fun y => bracket c3 y 0)) in
  let F0 := Rmin (Rmin F1 F2) (F / 2) in
  count_errs_at_most d c tol Delta
    (overshoot lambda omega (E * D) (pair_step d (span u)) (2 * span u) * exp (E * Lambda)
     * Rmin (F1 * F2) (F0 * (F - F0))).

(** The tail of each item, up to a line between the leaders (1) and the trailers (2). If both sides have the same
    weights, a part [A] of their factors goes with the bound [F] on all the weights. *)
Definition item_tails := forall s, valid s -> forall d c w (tol : nat) Delta share,
  forall lambda1 omega1 nu1 c1 square1 linear1 lambda2 omega2 nu2 c2 square2 linear2 A1 A2 A F1 F2 F,
  let u := scaled c w in let D := Delta / w in let E := exposure d in
  let k1 := (k - tol)%N in let k2 := (n - (k + tol))%N in
  let H := score_limit u D k2 k1 1 in let L := - score_limit (fun t => - u t) D k1 k2 1 in
  let phi1 := quadratic square1 linear1 in let phi2 := quadratic square2 linear2 in
  is_unit c w -> (tol < minn k (n - k))%N ->
  [/\ 0 <= lambda1, 0 <= omega1, 0 <= lambda1 + nu1 & 0 < omega1 -> span u < E * (share * D)] ->
  [/\ 0 <= lambda2, 0 <= omega2, 0 <= lambda2 + nu2 & 0 < omega2 -> span u < E * ((1 - share) * D)] ->
  item_factor d u phi1 (-1) (share * D) (- L) (- H - D) lambda1 omega1 nu1 c1 <= A1 ->
  item_factor d u phi2 1 ((1 - share) * D) (L - D) H lambda2 omega2 nu2 c2 <= A2 ->
  A = 0 \/ [/\ A = Rmin A1 A2, square2 = square1 & linear2 = linear1] ->
  let total phi := weights E (phi \o u) 0 (fun=> 0) in
  [/\ total phi1 k1 <= F1, total phi2 k2 <= F2 & total phi1 (k1 + k2)%N <= F] ->
  count_errs_at_most d c tol Delta (A * F + (A1 - A) * F1 + (A2 - A) * F2).

(** Where all items are shown equally often, the centre changes no selection, and so no bound. *)
Definition centre_is_immaterial := forall s, valid s -> forall d c c',
  m = n \/ (d = in_rounds /\ p = 1) ->
  (forall M x answer, x \in samples_in d -> chance_in d M x <> 0 ->
   is_top (centred_total c x) answer -> is_top (centred_total c' x) answer) /\
  (forall tol Delta bound, count_errs_at_most d c' tol Delta bound -> count_errs_at_most d c tol Delta bound).

(** ** Pattern families, over PatternDefinitions.v *)

(** Which laws give a model; its scores; its gap; and the divergence across one swap. The last line says that
    only patterns that can occur have any weight in that sum, so each logarithm that counts is defined. *)
Definition pattern_sums := forall s, valid s -> forall w top, top \in subsets k items ->
  let M := pattern_model w top in
  [/\ is_model M <-> is_law w,
      forall a, a \in items -> tau M a = if a \in top then top_score w else other_score w,
      0 <= pattern_gap w -> is_top (tau M) top /\ gap M = pattern_gap w &
      forall other, other \in subsets k items -> hamming top other = 2%N -> is_law w -> is_positive w ->
      [/\ KL_is_finite M (pattern_model w other), KL M (pattern_model w other) = pattern_KL w &
          swap_sum (fun x y => indicator (~~ (can_occur x && can_occur y))) = 0]].

(** The lower bound from any law. *)
Definition pattern_lower_bound := forall s, valid s -> forall w alpha bound,
  is_law w -> is_positive w -> 0 < pattern_gap w ->
  threshold alpha <= pattern_gap w -> pattern_KL w <= allowance bound ->
  all_err_at_least (F gap alpha) 0 bound.

(** The gap and the divergence of an affine law, and its lower bound in closed form. *)
Definition pattern_alpha := forall s, valid s -> forall c slope, is_slope c slope ->
  (forall theta, 0 <= theta -> c * theta < 1 ->
   let w := affine slope theta in
   [/\ is_law w, is_positive w, pattern_gap w = theta * pattern_gap slope &
       pattern_KL w <= r * p * information slope * theta ^ 2 / (1 - c * theta)]) /\
  defeats c (pattern_gap slope) (information slope).

(** No slopes have [rho G^2 / I] above [best_signal], and the tilted ones attain it. *)
Definition best_pattern := forall s, valid s ->
  [/\ forall c slope, is_slope c slope -> rho * pattern_gap slope ^ 2 <= best_signal * information slope,
      is_slope m tilted_slope, pattern_gap tilted_slope = best_signal & information tilted_slope = rho * best_signal].

(** ** Why the statements say neither less nor more than they seem to *)

(** With the printed gap, Theorem 4 is false at [tol = 0]: no model is in its class. *)
Definition printed_class_is_empty := forall s, valid s -> forall alpha M,
  0 < alpha -> ~ F (printed_gap 0) alpha M.

(** The upper bounds leave out two cases. At [D = 0] all scores tie, so every class is empty. At a
    tolerance of min (k, n - k) or more no answer is wrong; there the corrected gap is not defined, and
    beyond it the printed one is not. *)
Definition nothing_is_left_out := forall s, valid s ->
  (D <= 0 -> forall M a b, is_model M -> a \in items -> b \in items -> tau M a = tau M b) /\
  (forall M est tol top, (minn k (n - k) <= tol)%N -> top \in subsets k items -> error M est tol top = 0).

(** Borda estimators and top sets exist, and an error is a probability. *)
Definition definitions_are_inhabited := forall s, valid s ->
  [/\ exists borda, is_borda borda,
      forall f, exists top, is_top f top,
      forall M, is_model M -> is_distribution samples (chance M) &
      forall M est tol top, is_model M -> is_estimator est -> 0 <= error M est tol top <= 1].

(** Coq gives [x / 0], [ln 0], the root of a negative number and [(1 - 2)%N] a value.
    The constants depend on none of these. In [q] a negative difference loses to 1 either way. *)
Definition constants_are_defined := forall s, valid s ->
  [/\ 0 < rho, 0 < h, 0 < ln n, 0 <= 1 - D / 2 & [/\ 1 <= q, q < m, q <= k & m - q <= n - k]%N].
