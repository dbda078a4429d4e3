(** * Leaders and trailers

    An error needs a trailer that draws level with a leader. The place budget limits the scores of each
    side, and so the sum of its weights. *)

From Borda.Proofs Require Export Counts.
From Borda.Proofs Require Import UpperBounds.
Set Implicit Arguments.
Unset Strict Implicit.

Lemma highest_part (f : nat -> R) xs j : uniq xs -> (j <= size xs)%N -> exists ys,
  [/\ uniq ys, size ys = j, {subset ys <= xs} & forall a b, a \in ys -> b \in xs -> b \notin ys -> f b <= f a].
Proof.
move=> xs_uniq j_le; have := sort_by_value f xs; cbv zeta; set sorted := sort _ _; rewrite -{1}(cat_take_drop j sorted) pairwise_cat.
case/and3P => /allrelP above _ _; exists (take j sorted); split; rewrite ?take_uniq ?sort_uniq ?size_takel ?size_sort //.
- by move=> a /mem_take; rewrite mem_sort.
- move=> a b a_in b_in /negbTE b_out; apply/RlebP/above => //.
  by have := mem_cat b (take j sorted) (drop j sorted); rewrite cat_take_drop mem_sort b_in b_out.
Qed.

Section Sides.
Context {s : setting}.
Hypothesis s_valid : valid s.
Variable M : model.
Hypothesis M_model : is_model M.

(** No other item has a lower [value] than one of [own], and each of [others] leads them all by [D]. *)
Definition is_side (value : nat -> R) (D : R) (own others : seq nat) :=
  [/\ uniq (own ++ others), {subset own ++ others <= items},
      forall a b, a \in items -> a \notin own -> b \in own -> value b <= value a &
      forall a b, a \in others -> b \in own -> value b + D <= value a].

Lemma sides_exist d c w est tol top Delta (u := scaled c w) :
  0 < w -> (tol < minn k (n - k))%N -> is_count d c est -> is_top (tau M) top -> Delta <= corrected_gap tol M ->
  exists best worst : seq nat,
  [/\ size best = (k - tol)%N, size worst = (n - (k + tol))%N,
      is_side (mean_value M (fun t => - u t)) (Delta / w) best worst, is_side (mean_value M u) (Delta / w) worst best &
      forall cover, (forall x, 0 <= cover x) ->
      (forall x a b, a \in best -> b \in worst -> draws_level c a b x -> 1 <= cover x) ->
      error_in d M est tol top <= mean (samples_in d) (chance_in d M) cover].
Proof.
move=> /Rinv_0_lt_compat unit_pos tol_small est_ok top_ok wide; have [top_in top_leads] := top_ok.
have [||best [best_uniq best_size best_sub best_high]] := @highest_part (tau M) [seq a <- items | a \in top] (k - tol).
- exact/filter_uniq/items_uniq.
- by rewrite size_filter (count_members top_in); lia.
have [||worst [worst_uniq worst_size worst_sub worst_low]] :=
  @highest_part (fun a => - tau M a) [seq a <- items | a \notin top] (n - (k + tol)).
- exact/filter_uniq/items_uniq.
- by rewrite size_filter (count_nonmembers top_in); lia.
have best_in a : a \in best -> a \in items /\ a \in top by move/best_sub; rewrite mem_filter => /andP[].
have worst_in a : a \in worst -> a \in items /\ a \notin top by move/worst_sub; rewrite mem_filter => /andP[].
have above a b : a \in best -> b \in items -> b \notin best -> tau M b <= tau M a.
  move=> a_best b_in; have [_ a_top] := best_in a a_best; case: (boolP (b \in top)) => [b_top|b_out _]; last exact: top_leads.
  by apply: best_high; rewrite // mem_filter b_top.
have below b a : b \in worst -> a \in items -> a \notin worst -> tau M b <= tau M a.
  move=> b_worst a_in; have [b_in b_out] := worst_in b b_worst; case: (boolP (a \in top)) => [a_top _|a_out a_new]; first exact: top_leads.
  by apply/Ropp_le_cancel/worst_low; rewrite // mem_filter a_out.
have outside (xs ys : seq nat) a : uniq ys -> size ys = size xs -> a \in xs -> a \notin ys -> exists2 b, b \in ys & b \notin xs.
  move=> ys_uniq same a_in a_out; apply/allPn/negP => /allP sub.
  by have [|_ /(_ a)] := uniq_min_size ys_uniq sub; rewrite ?same // a_in (negbTE a_out).
have apart a b : a \in best -> b \in worst -> tau M b + Delta <= tau M a.
  move=> a_best b_worst; have [xs [xs_uniq xs_size xs_in]] := best_members top_ok (leq_subr tol k).
  have [ys [ys_uniq ys_size ys_in]] := worst_nonmembers top_ok (leq_addr tol k).
  have [] : highest (tau M) (k - tol) <= tau M a /\ tau M b <= highest (tau M) (k + tol).+1; last first.
    by move: wide; rewrite /corrected_gap addn1; lra.
  split; [case: (boolP (a \in xs)) => [/xs_in[] //|] | case: (boolP (b \in ys)) => [/ys_in[] //|]].
  - by move/(outside best xs a xs_uniq (etrans xs_size (esym best_size)) a_best) => -[x] /xs_in[x_in _ x_high] /(above a x a_best x_in); lra.
  - by move/(outside worst ys b ys_uniq (etrans ys_size (esym worst_size)) b_worst) => -[x] /ys_in[x_in _ x_low] /(below b x b_worst x_in); lra.
have all_uniq : uniq (best ++ worst).
  by rewrite cat_uniq best_uniq worst_uniq andbT; apply/hasPn => b /worst_in[_]; apply: contra => /best_in[].
exists best, worst; split=> //.
- split=> // [a|a b a_in a_out b_best|a b a_worst b_best]; first by rewrite mem_cat => /orP[/best_in[]|/worst_in[]].
  + by have [b_in _] := best_in b b_best; rewrite !mean_value_opp !mean_value_scaled //; have := above b a b_best a_in a_out; nra.
  + have [[b_in _] [a_in _]] := (best_in b b_best, worst_in a a_worst).
    by rewrite !mean_value_opp !mean_value_scaled //; have := apart b a b_best a_worst; nra.
- split=> [|a|a b a_in a_out b_worst|a b a_best b_worst]; first by rewrite uniq_catC.
  + by rewrite mem_cat => /orP[/worst_in[]|/best_in[]].
  + by have [b_in _] := worst_in b b_worst; rewrite !mean_value_scaled //; have := below b a b_worst a_in a_out; nra.
  + have [[a_in _] [b_in _]] := (best_in a a_best, worst_in b b_worst).
    by rewrite !mean_value_scaled //; have := apart a b a_best b_worst; nra.
move=> cover cover_ge0 covers; rewrite error_in_as_mean.
apply: (mean_le (design_distribution s_valid M_model d)) => x /est_ok[est_dist est_top].
rewrite -[X in _ <= X](mean_const est_dist); apply: Sum_le => answer answer_in.
case: (Req_dec (est x answer) 0) => [->|/(est_top _ answer_in)[_ answer_leads]]; first lra.
apply: Rmult_le_compat_l; first exact: (proj1 est_dist).
case: ltnP => [far|_]; last exact: cover_ge0.
have [a a_best dropped] := far_answer_drops top_in answer_in far best_uniq best_size best_in.
have [b b_worst admitted] := far_answer_admits top_in answer_in far worst_uniq worst_size worst_in.
by apply: (covers x a b) => //; apply/RlebP/answer_leads => //; case: (best_in a a_best).
Qed.

Section OneSide.
Variables (u : nat -> R) (D : R) (own others : seq nat).
Hypothesis side : is_side (mean_value M u) D own others.
Let limit := score_limit u D (size own) (size others).

Lemma crowd_limit ys x (i := (n - size own + size ys)%N) :
  uniq ys -> {subset ys <= own} -> (0 < size ys)%N -> (forall b, b \in ys -> x <= mean_value M u b) ->
  x <= (Sum (range 1 i) (budget u) - INR (size others) * D) / INR i.
Proof.
move=> ys_uniq ys_own some above; have [] := side; rewrite cat_uniq => /and3P[own_uniq /hasPn disjoint others_uniq] all_in low lead.
have own_in a : a \in own -> a \in items by move=> a_in; apply: all_in; rewrite mem_cat a_in.
have [b b_in] : exists b, b \in ys by exists (nth 0%N ys 0); apply: mem_nth.
have x_le := above _ b_in; have b_own := ys_own _ b_in.
have counted (xs zs : seq nat) : uniq xs -> uniq zs -> {subset zs <= xs} -> count (fun a => a \in zs) xs = size zs.
  move=> xs_uniq zs_uniq sub; rewrite -size_filter; apply/perm_size/uniq_perm; rewrite ?filter_uniq // => a.
  by rewrite mem_filter andb_idr // => /sub.
pose rest := [seq a <- @items s | a \notin own].
have i_eq : i = size (rest ++ ys).
  rewrite size_cat size_filter /i; congr (_ + _)%N; have := count_predC (fun a => a \in own) (@items s).
  by rewrite counted ?items_uniq // size_items => <-; rewrite addKn.
have i_pos : 0 < INR i by apply: INR_gt0; rewrite /i addn_gt0 some orbT.
suff : INR i * x + INR (size others) * D <= Sum (range 1 i) (@budget s u).
  move: (Sum _ _) (INR (size others)) (INR i) i_pos => total count all all_pos within.
  by apply: (Rmult_le_reg_r all) => //; rewrite (_ : _ / all * all = total - count * D); [lra | field; lra].
rewrite i_eq; apply: Rle_trans (place_budget s_valid M_model _ _ _).
- rewrite Sum_cat size_cat INR_add -(counted rest others) ?filter_uniq ?items_uniq //; last first.
    by move=> a a_in; rewrite mem_filter disjoint // all_in // mem_cat a_in orbT.
  suff : \sum_(a <- rest) (x + indicator (a \in others) * D) <= Sum rest (@mean_value s M u).
    by rewrite Sum_add Sum_const Sum_scale_r Sum_count; have := Sum_le above; rewrite Sum_const /=; name_sums; lra.
  apply: Sum_le => a; rewrite mem_filter => /andP[a_out a_in]; have := low a _ a_in a_out b_own.
  by case: (boolP (a \in others)) => [/(lead a b)/(_ b_own)|_] /=; lra.
- rewrite cat_uniq ys_uniq filter_uniq ?items_uniq // andbT; apply/hasPn => a /ys_own a_own.
  by rewrite /= /rest mem_filter a_own.
- by move=> a; rewrite mem_cat mem_filter => /orP[/andP[]|/ys_own/own_in].
Qed.

Lemma within_limit ys x : uniq ys -> {subset ys <= own} -> (0 < size ys)%N ->
  (forall b, b \in ys -> x <= mean_value M u b) -> x <= limit (size ys).
Proof.
move=> ys_uniq ys_own some above; rewrite /limit /score_limit.
have each i : i \in range 1 (size ys) ->
    x <= (Sum (range 1 (n - size own + i)) (budget u) - INR (size others) * D) / INR (n - size own + i).
  rewrite mem_range => /andP[i_pos i_le]; have := @crowd_limit (take i ys) x; rewrite /= size_takel //.
  by apply=> // [|a /mem_take/ys_own|a /mem_take/above] //; apply: take_uniq.
have first := each 1%N; rewrite mem_range in first.
by elim: (range 1 (size ys)) each => [_|i rest IH /forall_in_cons[head /IH tail]]; [apply: first | apply: Rmin_glb].
Qed.

Lemma value_le_limit b : b \in own -> mean_value M u b <= limit 1.
Proof. by move=> b_own; apply: (@within_limit [:: b]) => // a; rewrite inE => /eqP -> //; apply: Rle_refl. Qed.

Lemma values_le_limits ys : uniq ys -> {subset ys <= own} -> Sum ys (mean_value M u) <= Sum (range 1 (size ys)) limit.
Proof.
have := sort_by_value (fun a => - @mean_value s M u a) ys; cbv zeta; set zs := sort _ _; have same : perm_eq zs ys by rewrite perm_sort.
rewrite -(Sum_perm _ same) -(perm_size same) -(perm_uniq same) => + + ys_own.
have : {subset zs <= own} by move=> a; rewrite (perm_mem same) => /ys_own.
elim: (zs) => [_ _ _|a rest IH all_own /andP[/allP least sorted] all_uniq]; first exact: Rle_refl.
rewrite [size _]/= Sum_range_last Rplus_comm; apply: Rplus_le_compat.
- by apply: (within_limit all_uniq) => // b /predU1P[->|/least/RlebP]; lra.
- by case/forall_in_cons: all_own => _ rest_own; apply: IH => //; case/andP: all_uniq.
Qed.

Lemma side_weights E values mu : 0 <= E -> 0 <= mu ->
  \sum_(a <- own) exp (E * (mean_value M values a + mu * (mean_value M u a - limit 1))) <= weights E values mu limit (size own).
Proof.
move=> E_ge0 mu_ge0; have [] := side; rewrite cat_uniq => /andP[own_uniq _] all_in _ _.
apply: exp_majorised => // ys ys_uniq ys_own; rewrite !Sum_scale; apply: Rmult_le_compat_l => //.
rewrite !(Sum_add _ (mean_value M values), Sum_add _ (budget values)) !Sum_scale !Sum_sub !Sum_const size_range subn1.
apply: Rplus_le_compat; last exact/Rmult_le_compat_l/Rplus_le_compat_r/values_le_limits.
by apply: place_budget => // a /ys_own a_in; apply: all_in; rewrite mem_cat a_in.
Qed.

End OneSide.

Lemma all_weights E values xs : 0 <= E -> uniq xs -> {subset xs <= items} ->
  \sum_(a <- xs) exp (E * mean_value M values a) <= weights E values 0 (fun=> 0) (size xs).
Proof.
move=> E_ge0 xs_uniq xs_in; apply: exp_majorised => // ys ys_uniq ys_in; rewrite !Sum_scale; apply: Rmult_le_compat_l => //.
apply: Rle_trans (place_budget s_valid M_model values ys_uniq _) _; first by move=> a /ys_in/xs_in.
by apply: Sum_le => i _; lra.
Qed.

End Sides.
