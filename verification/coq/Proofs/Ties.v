(** * Ties at the k-th place do not matter

    Mix a model with a little of the paper's hard instance around its top set. That set is then the only one,
    and the gap and the chance of each sample fall by as little as we like. *)

From Borda Require Import Statements NecessityDefinitions.
From Borda.Proofs Require Import HardModel Model Order.
Set Implicit Arguments.
Unset Strict Implicit.

Lemma small_enough x y a b : 0 <= x -> 0 <= y -> 0 < a -> 0 < b -> exists e, [/\ 0 < e < 1, e * x < a & e * y < b].
Proof.
move=> x_ge0 y_ge0 a_pos b_pos; have := Rle_mult_inv_pos _ _ x_ge0 a_pos; have := Rle_mult_inv_pos _ _ y_ge0 b_pos.
have : x = x * / a * a /\ y = y * / b * b by split; field; lra.
move: (x * / a) (y * / b) => u v [-> ->] v_ge0 u_ge0; exists (/ (2 + u + v)).
have : / (2 + u + v) * (2 + u + v) = 1 by field; lra.
have : 0 < / (2 + u + v) by apply: Rinv_0_lt_compat; lra.
move: (/ _) => e e_pos whole; have : e * u < 1 /\ e * v < 1 by nra.
by split; nra.
Qed.

Lemma chances_shrink (T : eqType) (lists : seq (seq T)) (P Q : T -> R) e x : 0 < e < 1 ->
  (forall xs v, xs \in lists -> v \in xs -> 0 <= P v /\ (1 - e) * P v <= Q v) -> x \in choices lists ->
  (1 - e * INR (size lists)) * Prod x P <= Prod x Q.
Proof.
move=> e_range each x_in; suff :
  [/\ 0 <= Prod x P, 0 <= Prod x Q & (1 - e * INR (size lists)) * Prod x P <= Prod x Q] by case.
elim: lists x each x_in => [|xs lists IH] x each; first by rewrite inE => /eqP -> /=; split; lra.
case/allpairsPdep => v [rest [v_in rest_in ->]].
have [|P_ge0 Q_ge0 below] := IH rest _ rest_in; first by move=> ys w ys_in; apply: each; rewrite inE ys_in orbT.
have [first_ge0 first_le] := each xs v (mem_head _ _) v_in; rewrite [size _]/= S_INR /=.
have kept : 0 <= (1 - e) * P v by nra.
have := Rmult_le_compat_l _ _ _ kept below; have := Rmult_le_compat_r _ _ _ Q_ge0 first_le.
have : 0 <= e * e * INR (size lists) * (P v * Prod rest P) by apply: Rmult_le_pos; [have := pos_INR (size lists)|]; nra.
by split; nra.
Qed.

Section Ties.
Context {s : setting}.
Hypothesis s_valid : valid s.
Variables (M : model) (top : seq nat).
Hypotheses (M_model : is_model M) (M_top : is_top (tau M) top).

Definition mixed (e : R) : model := fun v => (1 - e) * M v + e * hard 1 top v.

Lemma hard_ok : is_model (hard 1 top).
Proof. by apply: hard_is_model => //; lra. Qed.

Lemma mixed_is_model e : 0 < e < 1 -> is_model (mixed e).
Proof.
move=> e_range A A_in; have [M_ge0 M_sum] := M_model A_in; have [H_ge0 H_sum] := hard_ok A_in.
split=> [v v_in|]; last by rewrite Sum_add !Sum_scale M_sum H_sum; lra.
by have := M_ge0 v v_in; have := H_ge0 v v_in; rewrite /mixed; nra.
Qed.

Lemma mixed_tau e : exists low, forall a, a \in items ->
  tau (mixed e) a = (1 - e) * tau M a + e * if a \in top then low + g / rho else low.
Proof.
have [low values] := hard_two_values s_valid (proj1 M_top) 1; exists low => a /values; rewrite Rmult_1_r => <-.
rewrite !tau_by_rankings /Rdiv -!Rmult_assoc -!Sum_scale -Rmult_plus_distr_r -Sum_add; congr (_ * _).
by apply: Sum_eq => v _; rewrite /mixed; ring.
Qed.

Lemma mixed_is_top e : 0 < e < 1 -> is_top (tau (mixed e)) top.
Proof.
move=> e_range; have [top_in leads] := M_top; have [low values] := mixed_tau e; split=> // a b a_top b_in b_out.
have [_ _ /(_ a a_top) a_in] := subsetsP items_uniq top_in; rewrite !values // a_top (negbTE b_out).
by have := leads a b a_top b_in b_out; have := Rle_mult_inv_pos _ _ (g_ge0 s_valid) (rho_gt0 s_valid); nra.
Qed.

Lemma mixed_gap e tol : 0 < e < 1 -> (tol < minn k (n - k))%N ->
  (1 - e) * corrected_gap tol M + e * (g / rho) <= corrected_gap tol (mixed e).
Proof.
move=> e_range tol_lt; have [low values] := mixed_tau e.
have counted (xs : seq nat) : uniq xs -> {subset xs <= items} -> (size xs <= count (fun a => a \in xs) items)%N.
  by move=> xs_uniq sub; rewrite -size_filter; apply: uniq_leq_size => // a a_in; rewrite mem_filter a_in sub.
have [best [/counted many best_size best_in]] := best_members M_top (leq_subr tol k).
have [worst [/counted enough worst_size worst_in]] := worst_nonmembers M_top (leq_addr tol k).
have : (1 - e) * highest (tau M) (k - tol) + e * (low + g / rho) <= highest (tau (mixed e)) (k - tol).
  apply: (highest_ge (P := fun a => a \in best)) => [|a /values -> /best_in[_ -> ?]]; last nra.
  by rewrite -{2}best_size many ?andbT => [|a /best_in[]] //; lia.
have : highest (tau (mixed e)) (k + tol).+1 <= (1 - e) * highest (tau M) (k + tol).+1 + e * low.
  apply: (highest_le (P := fun a => a \in worst)) => [|a /values -> /worst_in[_ /negbTE -> ?]]; last nra.
  have /enough : {subset worst <= @items s} by move=> a /worst_in[].
  by rewrite worst_size; move: (count _ _) => others; lia.
by rewrite /corrected_gap addn1; lra.
Qed.

Lemma mixed_error d est tol : is_estimator_in d est -> exists2 slope, 0 <= slope &
  forall e, 0 < e < 1 -> error_in d M est tol top - e * slope <= error_in d (mixed e) est tol top.
Proof.
move=> est_ok; pose (miss x := \sum_(answer <- subsets k items) est x answer * indicator (2 * tol < hamming answer top)%N).
have kept e A v : 0 < e < 1 -> A \in subsets m items -> v \in permutations A -> 0 <= M v /\ (1 - e) * M v <= mixed e v.
  by move=> e_range A_in v_in; have := proj1 (M_model A_in) v v_in; have := proj1 (hard_ok A_in) v v_in; rewrite /mixed; nra.
suff [lists [entry [same errs each]]] : exists lists (entry : model -> ranking -> R),
  [/\ @samples_in s d = choices lists,
    forall M', @error_in s d M' est tol top = \sum_(x <- choices lists) Prod x (entry M') * miss x &
    forall e, 0 < e < 1 -> forall xs v, xs \in lists -> v \in xs ->
      0 <= entry M v /\ (1 - e) * entry M v <= entry (mixed e) v].
  exists (INR (size lists) * Rabs (error_in d M est tol top)) => [|e e_range]; first exact: Rmult_le_pos (pos_INR _) (Rabs_pos _).
  apply: (@Rle_trans _ ((1 - e * INR (size lists)) * error_in d M est tol top)).
    have := Rmult_le_pos _ _ (Rlt_le _ _ (proj1 e_range)) (pos_INR (size lists)).
    by move: (error_in _ _ _ _ _) (INR _) => x L; have := Rle_abs x; nra.
  rewrite !errs -Sum_scale; apply: Sum_le => x x_in; rewrite -Rmult_assoc.
  apply: Rmult_le_compat_r (chances_shrink e_range (each e e_range) x_in).
  by apply: mean_ge_const => [|answer _]; [apply: est_ok; rewrite same | apply: indicator_ge0].
case: d {est_ok} => [|N].
- exists (map outcomes slots), entry_chance; split=> // e e_range _ v /mapP[A /mem_slots A_in ->].
  by have := p_range _ s_valid; case: v => [|a v] ?; [rewrite /=; nra | move/(kept e A _ e_range A_in) => /=; nra].
- exists (nseq N all_rankings), (fun M' v => M' v / INR 'C(n, m)); split=> // e e_range _ v /nseqP[-> _].
  have : 0 < / INR 'C(n, m) by apply/Rinv_0_lt_compat/INR_gt0; rewrite bin_gt0; have := m_range _ s_valid; lia.
  by move=> ? /flatten_mapP[A A_in /(kept e A _ e_range A_in)]; rewrite /Rdiv; nra.
Qed.

End Ties.

Theorem ties_are_immaterial_proof : ties_are_immaterial.
Proof.
move=> s s_valid unequal d tol Delta less bound tol_lt less_lt errs est est_ok.
have [M [top [M_model wide M_top large]]] := errs est est_ok.
have [slope slope_ge0 near] := mixed_error s_valid top M_model tol est_ok.
have [||e [e_range narrow close]] := @small_enough (Rabs (corrected_gap tol M)) slope (Delta - less)
  (error_in d M est tol top - bound) (Rabs_pos _) slope_ge0; try lra.
have lead := Rdiv_lt_0_compat _ _ (g_gt0 s_valid unequal) (rho_gt0 s_valid).
exists (mixed M top e), top; split; [exact: mixed_is_model | | | exact: mixed_is_top | by have := near e e_range; lra].
- by have := mixed_gap s_valid M_top e_range tol_lt; have := Rle_abs (@corrected_gap s tol M); nra.
- have : highest (tau M) (k + 1) <= highest (tau M) k by apply: highest_falls; lia.
  have := mixed_gap s_valid M_top e_range (leq_ltn_trans (leq0n _) tol_lt).
  by rewrite !corrected_gap0 {1}/gap; nra.
Qed.
