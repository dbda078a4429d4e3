(** * One family's closed forms

    For a given m, the sums of an affine law are grouped by the number of top items in a pattern. Each group
    has a rational coefficient, which is computed, and a product of falling factorials in n and k. What is
    left is an identity of two rational functions. *)

From Borda.Proofs Require Export PatternBounds Evaluation.

Fixpoint falling (x : R) (j : nat) := if j is i.+1 then falling x i * (x - INR i) else 1.

Lemma INR_falling i j : INR (i ^_ j) = falling (INR i) j.
Proof. by elim: j => // j IH; rewrite INR_ffactSr IH. Qed.

Definition combination (coefficients : seq Q) (f : nat -> R) :=
  \sum_(j <- iota 0 (size coefficients)) Q2R (nth 0%Q coefficients j) * f j.

Definition gap_form (m : nat) (tops others : seq Q) (n k : R) :=
  (combination tops (fun j => falling (k - 1) (j - 1) * falling (n - k) (m - j))
   - combination others (fun j => falling k j * falling (n - k - 1) (m - j - 1)))
  / (INR m * falling (n - 1) (m - 1)).

Definition information_form (m : nat) (singles doubles : seq Q) (n k : R) :=
  (combination singles (fun j => falling (k - 1) (j - 1) * falling (n - k - 1) (m - j))
   + combination doubles (fun j => falling (k - 1) (j - 1) * falling (n - k - 1) (m - j - 1)))
  / falling (INR m) m.

Section Tables.
Variables (worth values : seq Q) (least : Q).
Let all_patterns := choices (nseq (size worth) [:: true; false]).

Definition grouped (term : seq bool -> Q) :=
  [seq Qsum [seq x <- all_patterns | trues x == j] term | j <- iota 0 (size worth).+1].

Definition slope_at (listing : seq (seq bool)) x := nth 0%Q values (index x listing).

Definition tables (slope := slope_at all_patterns) :=
  let gathers side x := Qsum (places side x) (fun t => slope x * nth 0 worth (t - 1))%Q in
  let apart x y := ((slope x - slope y) * (slope x - slope y))%Q in
  (grouped (gathers true), grouped (gathers false),
   grouped (fun x => Qsum (places true x) (fun t => apart x (flip t x))),
   grouped (fun x => Qsum (places true x) (fun t =>
     Qsum (places false x) (fun u => apart x (flip u (flip t x)) / 2)%Q))).

Definition slopes_fit (slope := slope_at all_patterns) :=
  [&& Qle_bool 0 least, all (fun x => Qle_bool (- least) (slope x)) all_patterns
    & all (Qeq_bool^~ 0%Q) (grouped slope)].

Lemma Sum_grouped {s : setting} term (f : nat -> nat -> R) g : m = size worth ->
  (forall x, size x = m -> g x = Q2R (term x) * f (trues x) (falses x)) ->
  Sum patterns g = combination (grouped term) (fun j => f j (m - j)%N).
Proof.
move=> m_eq terms; rewrite /combination size_map size_iota.
transitivity (\sum_(j <- iota 0 (size worth).+1) \sum_(x <- patterns) indicator (trues x == j) * g x).
- rewrite Sum_exchange; apply: Sum_eq => x; rewrite mem_patterns m_eq => /eqP <-.
  by rewrite Sum_scale_r Sum_count (eq_count (eq_sym _)) count_uniq_mem ?iota_uniq // mem_iota ltnS count_size /=; lra.
- apply: Sum_eq => j; rewrite mem_iota => j_lt; rewrite (nth_map 0%N) ?size_iota // nth_iota // add0n.
  rewrite -(eval_Sum _ _ _ _ (fun x => eval_Q2R (term x))) Sum_filter -Sum_scale_r /all_patterns -m_eq.
  apply: Sum_eq => x; rewrite mem_patterns => /eqP x_size; rewrite terms //.
  by case: eqP => [<-|_] /=; rewrite -?x_size -?trues_falses ?addKn; lra.
Qed.

Theorem family_is_sound points slopes c G I tops others singles doubles :
  points = map Q2R worth -> slopes = map Q2R values -> evaluates c least ->
  tables = (tops, others, singles, doubles) -> slopes_fit ->
  (forall n k, INR (size worth) <= n ->
     gap_form (size worth) tops others n k = G n k /\ information_form (size worth) singles doubles n k = I n k) ->
  family_theorem points slopes c G I.
Proof.
move=> -> -> -> tables_eq /and3P[c_ge0 /allP above /(all_nthP 0%Q) balanced] forms s s_valid rule slope.
have m_eq : m = size worth by rewrite -(size_map Q2R) -rule size_map size_range subn1.
have slope_eq x : slope x = Q2R (slope_at all_patterns x) by rewrite /slope /listed_law eval_nth /patterns m_eq.
have Q2R_sum T (xs : seq T) f : Q2R (Qsum xs f) = \sum_(x <- xs) Q2R (f x) by apply/esym/eval_Sum.
have slope_ok : is_slope (Q2R least) slope.
  split=> [|x /and3P[x_in _ _]]; first by rewrite -RMicromega.Q2R_0; apply/RlebP; rewrite Rleb_Q2R.
  split; first by rewrite slope_eq -Q2R_opp; apply/RlebP; rewrite Rleb_Q2R above // /all_patterns -m_eq.
  have j_lt : (trues x < (size worth).+1)%N by move: x_in; rewrite mem_patterns m_eq => /eqP <-; apply: count_size.
  have := balanced (trues x); rewrite size_map size_iota (nth_map 0%N) ?size_iota // nth_iota // => /(_ j_lt).
  move/Qeq_bool_eq/Qeq_eqR; rewrite RMicromega.Q2R_0 Q2R_sum /class_sum /patterns m_eq => <-.
  exact: Sum_eq.
have [/andP[m_ge2 m_le] /andP[k_ge1 k_lt]] := (m_range _ s_valid, k_range _ s_valid).
have [k_less rest rest_less] :
    [/\ INR (k - 1) = INR k - 1, INR (n - k) = INR n - INR k & INR (n - k - 1) = INR n - INR k - 1].
  by rewrite !INR_sub ?subn_gt0 // ltnW.
have beta_eq side x t : size x = m -> t \in places side x -> beta t = Q2R (nth 0%Q worth (t - 1)).
  move=> x_size; rewrite mem_filter mem_range x_size -eval_nth -rule => /andP[_ t_range].
  by rewrite (nth_map 0%N) ?size_range ?nth_iota ?subnKC //; clear -t_range; lia.
have [|<- <-] := forms (INR (@n s)) (INR (@k s)); first by rewrite -m_eq; apply: INR_leq.
rewrite -m_eq; enough (pattern_gap slope = gap_form m tops others (INR n) (INR k) /\
    information slope = information_form m singles doubles (INR n) (INR k)) as [<- <-].
  by split=> //; apply: affine_defeats.
move: tables_eq; rewrite /tables; move: (slope_at _) slope_eq => value slope_eq.
move=> /pair_equal_spec[/pair_equal_spec[/pair_equal_spec[<- <-] <-] <-]; split.
- rewrite /pattern_gap /top_score /other_score /gap_form -Rdiv_minus_distr; congr ((_ - _) / _).
  + apply: (Sum_grouped _ (fun i j => falling (INR k - 1) (i - 1) * falling (INR n - INR k) j)) => // x x_size.
    rewrite Q2R_sum -Sum_scale_r; apply: Sum_eq => t /(beta_eq _ _ _ x_size) ->.
    by rewrite Q2R_mult slope_eq !INR_falling k_less rest.
  + apply: (Sum_grouped _ (fun i j => falling (INR k) i * falling (INR n - INR k - 1) (j - 1))) => // x x_size.
    rewrite Q2R_sum -Sum_scale_r; apply: Sum_eq => t /(beta_eq _ _ _ x_size) ->.
    by rewrite Q2R_mult slope_eq !INR_falling rest_less.
  + rewrite -[1]/(INR 1) -INR_sub -?INR_falling -?INR_mul -?bin_ffact; last exact: leq_trans k_lt.
    by case: (m) m_ge2 => // j _; rewrite factS mulnCA !subn1.
- rewrite /information /information_form -INR_falling ffactnn; congr (_ / _).
  rewrite -(Sum_grouped _ (fun i j => falling (INR k - 1) (i - 1) * falling (INR n - INR k - 1) j)
    _ m_eq (fun _ _ => erefl)).
  rewrite -(Sum_grouped _ (fun i j => falling (INR k - 1) (i - 1) * falling (INR n - INR k - 1) (j - 1))
    _ m_eq (fun _ _ => erefl)).
  rewrite -Sum_add; apply: Sum_eq => x _; rewrite !Q2R_sum -!Sum_scale_r -Sum_add; apply: Sum_eq => t _.
  rewrite Q2R_sum (Sum_eq (f := fun u => Q2R _)
    (g := fun u => (slope x - slope (flip u (flip t x))) ^ 2 / 2)) => [|u _].
  + by rewrite Q2R_mult Q2R_minus -!slope_eq !INR_falling k_less rest_less; name_sums; lra.
  + by rewrite Q2R_div // Q2R_mult Q2R_minus -!slope_eq /Q2R /=; lra.
Qed.

End Tables.

Lemma eval_cons x u xs us : evaluates x u -> xs = map Q2R us -> x :: xs = map Q2R (u :: us).
Proof. by move=> -> ->. Qed.

Ltac translate_list := repeat (eapply eval_cons; [translate |]); exact (erefl (map Q2R [::])).

(** Proves a [family_theorem] whose numbers are fractions, or fails. *)
Ltac prove_family :=
  eapply family_is_sound;
  [ translate_list | translate_list | translate | vm_compute; reflexivity
  | first [by vm_compute | fail 1 "the slopes are below -c, or do not sum to 0"]
  | intros ? ?; cbv -[Rplus Rminus Rmult Rdiv Rinv Ropp IZR Rle]; intros ?;
    first [split; field; repeat split; lra | fail 1 "the closed forms are not the sums"] ].
