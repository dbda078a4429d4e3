(** * Sums over rankings as sums over patterns

    Each pattern has a known number of rankings. Among them the items of one side are alike, so each is at a
    given place of that side equally often. That gives the scores. Applied twice, it gives any sum over a
    ranking's patterns under two top sets that are one swap apart. *)

From Borda Require Export PatternDefinitions.
From Borda.Proofs Require Export HardModel.
Set Implicit Arguments.
Unset Strict Implicit.

(** ** Patterns and places *)

Lemma mem_bit_lists j x : (x \in choices (nseq j [:: true; false])) = (size x == j).
Proof.
elim: j x => [[]|j IH x] //; apply/allpairsPdep/idP => [[b [y [_ + ->]]]|]; first by rewrite IH.
by case: x => // b y y_size; exists b, y; rewrite IH; case: b y_size.
Qed.

Lemma bit_lists_uniq j : uniq (choices (nseq j [:: true; false])).
Proof. by elim: j => // j IH; apply: (@allpairs_uniq _ _ _ cons [:: true; false]) => // -[a x] [b y] _ _ [-> ->]. Qed.

Lemma trues_falses x : (trues x + falses x)%N = size x.
Proof. exact: count_predC. Qed.

Lemma side_points_places side f x : side_points side f x = Sum (places side x) f.
Proof.
rewrite Sum_filter /range subn1 succnK; elim: x f => //= b x IH f.
rewrite IH (iotaDl 1 1) Sum_map; congr (_ + _).
by apply: Sum_eq => -[|t]; rewrite mem_iota // add1n !subn1.
Qed.

Lemma Sum_places_const side x c : \sum_(t <- places side x) c = INR (if side then trues x else falses x) * c.
Proof.
rewrite -side_points_places; elim: x => [|b x IH]; first by case: side => /=; lra.
by rewrite /= IH; case: (side); case: b; rewrite INR_add /=; lra.
Qed.

Lemma size_flip t x : (t - 1 < size x)%N -> size (flip t x) = size x.
Proof. by rewrite size_set_nth => /maxn_idPr. Qed.

Lemma nth_flip t x : nth false (flip t x) (t - 1) = ~~ nth false x (t - 1).
Proof. by rewrite nth_set_nth /= eqxx. Qed.

Lemma flipK t x : (t - 1 < size x)%N -> flip t (flip t x) = x.
Proof. by rewrite /flip; elim: x (t - 1)%N => // b x IH [_|i /IH /= ->] //=; rewrite negbK. Qed.

Lemma count_flip t x : nth false x (t - 1) -> trues x = (trues (flip t x)).+1 /\ falses (flip t x) = (falses x).+1.
Proof.
by rewrite /flip; elim: x (t - 1)%N => [|b x IH] [|i] //= => [->|/IH[-> ->]] //; rewrite !addnS.
Qed.

Lemma places_count side x t : t \in places side x -> (0 < if side then trues x else falses x)%N.
Proof.
rewrite mem_filter mem_range => /andP[/eqP shown t_range].
have : side \in x by rewrite -shown mem_nth //; move: t_range; move: (size x); lia.
by case: (side) => side_in; rewrite -has_count; apply/hasP; [exists true | exists false].
Qed.

Lemma map_flip (P : pred nat) a v : uniq v ->
  [seq P b (+) (b == a) | b <- v] = if a \in v then flip (place a v) (map P v) else map P v.
Proof.
rewrite /flip /place subn1 succnK; elim: v => //= b v IH /andP[/negbTE b_new /IH ->].
rewrite inE (eq_sym a); case: (eqVneq b a) => [<-|_] /=; first by rewrite b_new addbT.
by rewrite addbF; case: ifP.
Qed.

Lemma INR_ffactSr i j : INR (i ^_ j.+1) = INR (i ^_ j) * (INR i - INR j).
Proof.
case: (leqP j i) => [j_le|i_lt]; first by rewrite ffactnSr INR_mul INR_sub.
by rewrite !ffact_small //=; [lra | lia].
Qed.

Lemma INR_ffact_less i j : 0 < INR i -> INR ((i - 1) ^_ j) = INR (i ^_ j) * (INR i - INR j) / INR i.
Proof. by move=> i_gt0; rewrite -INR_ffactSr ffactnS INR_mul subn1; field; lra. Qed.

Section PatternSums.
Context {s : setting}.
Hypothesis s_valid : valid s.

Lemma mem_patterns x : (x \in patterns) = (size x == m).
Proof. exact: mem_bit_lists. Qed.

Lemma Sum_by_pattern top xs f : uniq xs ->
  \sum_(v <- rankings m xs) f (pattern top v) =
  \sum_(x <- patterns)
    INR (count (fun a => a \in top) xs ^_ trues x * count (fun a => a \notin top) xs ^_ falses x) * f x.
Proof.
move=> xs_uniq; transitivity (\sum_(v <- rankings m xs) \sum_(x <- patterns) fits top x v * f x).
- apply: Sum_eq => v /(rankingsP _ _ xs_uniq)[_ v_size _].
  rewrite (Sum_single (x := pattern top v)) ?bit_lists_uniq ?mem_patterns ?size_map ?v_size // /fits.
  + by rewrite eqxx /=; lra.
  + by move=> x _; rewrite eq_sym => /negbTE -> /=; lra.
- rewrite Sum_exchange; apply: Sum_eq => x; rewrite mem_patterns => /eqP <-.
  by rewrite Sum_scale_r count_pattern.
Qed.

(** Flipping place [t] pairs the patterns that show a top item there with those that do not. *)
Lemma Sum_flip f :
  \sum_(x <- patterns) \sum_(t <- places false x) f x t =
  \sum_(x <- patterns) \sum_(t <- places true x) f (flip t x) t.
Proof.
have by_place side g : \sum_(x <- patterns) Sum (places side x) (g x) =
    \sum_(t <- range 1 m) \sum_(x <- patterns) indicator (nth false x (t - 1) == side) * g x t.
  by rewrite Sum_exchange; apply: Sum_eq => x; rewrite mem_patterns Sum_filter => /eqP ->.
rewrite !by_place; apply: Sum_eq => t; rewrite mem_range => t_range.
have within x : x \in patterns -> (t - 1 < size x)%N by rewrite mem_patterns; lia.
have closed x : x \in patterns -> flip t x \in patterns.
  by move=> x_in; rewrite mem_patterns size_flip ?within -?mem_patterns.
have same : perm_eq patterns (map (flip t) patterns).
  apply: uniq_perm; rewrite ?map_inj_in_uniq ?bit_lists_uniq //.
    by apply: (can_in_inj (g := flip t)) => x /within /flipK.
  move=> x; apply/idP/mapP => [x_in|[y /closed + ->] //].
  by exists (flip t x); rewrite ?closed ?flipK ?within.
by rewrite (Sum_perm _ same) Sum_map; apply: Sum_eq => x _; rewrite nth_flip; case: nth.
Qed.

Section OneTopSet.
Variable top : seq nat.
Hypothesis top_in : top \in subsets k items.

Definition ways x := INR (k ^_ trues x) * INR ((n - k) ^_ falses x).

Lemma Sum_patterns f : \sum_(v <- rankings m items) f (pattern top v) = \sum_(x <- patterns) ways x * f x.
Proof.
rewrite Sum_by_pattern // (count_members top_in) (count_nonmembers top_in).
by apply: Sum_eq => x _; rewrite INR_mul.
Qed.

Lemma can_occurP x : reflect (exists2 v, v \in rankings m items & pattern top v = x) (can_occur x).
Proof.
have counted : size x = m -> can_occur x = has (fun v => pattern top v == x) (rankings m items).
  move=> x_size; have := count_pattern top x (@items_uniq s).
  rewrite Sum_count x_size (count_members top_in) (count_nonmembers top_in) has_count => /INR_eq ->.
  by rewrite /can_occur mem_patterns x_size eqxx muln_gt0 !ffact_gt0.
apply: (iffP idP) => [x_ok|[v v_in v_shows]].
- have /and3P[+ _ _] := x_ok; rewrite mem_patterns => /eqP/counted; rewrite x_ok.
  by case/esym/hasP => v v_in /eqP; exists v.
- rewrite counted; first by apply/hasP; exists v; rewrite ?v_shows.
  by rewrite -v_shows size_map; case/rankingsP: v_in.
Qed.

Lemma pattern_occurs v : v \in rankings m items -> can_occur (pattern top v).
Proof. by move=> v_in; apply/can_occurP; exists v. Qed.

(** ** Which laws give a model *)

Lemma Sum_subset_law w A v : A \in subsets m items -> v \in permutations A ->
  Sum (permutations A) (pattern_model w top) =
  class_sum w (trues (pattern top v)) / INR 'C(m, trues (pattern top v)).
Proof.
move=> /(subsetsP items_uniq)[A_uniq A_size _]; rewrite mem_permutations /trues count_map => /permP ->.
rewrite Sum_scale_r -rankings_all A_size (Sum_by_pattern top w A_uniq) /class_sum Sum_filter.
rewrite -[count (preim _ _) A]/(count (fun a => a \in top) A).
have := count_predC (fun a => a \in top) A; rewrite A_size -[count (predC _) A]/(count (fun a => a \notin top) A).
move: (count (fun a => a \in top) A) (count (fun a => a \notin top) A) => i j total.
rewrite /Rdiv -!Sum_scale_r; apply: Sum_eq => x.
rewrite mem_patterns -trues_falses => /eqP x_size; have i_le : (i <= m)%N by lia.
case: (ltngtP (trues x) i) => [fewer|more|same].
- by rewrite (@ffact_small j) ?muln0 /=; [lra | lia].
- by rewrite (@ffact_small i) ?mul0n //=; lra.
- have [-> ->] : falses x = (m - i)%N /\ j = (m - i)%N by lia.
  rewrite same !ffactnn -(bin_fact i_le) !INR_mul [indicator _]/=; field.
  have := INR_fact_gt0 i; have := INR_fact_gt0 (@m s - i); have := @INR_gt0 'C(@m s, i).
  by rewrite bin_gt0 => /(_ i_le); lra.
Qed.

Lemma model_iff_law w : is_model (pattern_model w top) <-> is_law w.
Proof.
have fact_pos := @m_fact_gt0 s.
have bin_pos x : can_occur x -> 0 < INR 'C(m, trues x).
  by case/and3P; rewrite mem_patterns => /eqP <- _ _; apply: INR_gt0; rewrite bin_gt0 count_size.
split=> [M_model x x_ok|w_law A A_in].
- have /can_occurP[_ /allpairsPdep[A [v [A_in v_in ->]]] shows] := x_ok.
  have [/(_ v v_in) M_ge0] := M_model A A_in; rewrite (Sum_subset_law w A_in v_in) shows => total.
  split; last by rewrite -[RHS]Rmult_1_l -total; field; have := bin_pos x x_ok; lra.
  by move: M_ge0; rewrite /pattern_model -/(pattern top v) shows; have := Rinv_0_lt_compat _ fact_pos; nra.
- have shown v : v \in permutations A -> can_occur (pattern top v).
    by move=> v_in; apply/pattern_occurs/allpairsPdep; exists A, v.
  split=> [v /shown /w_law[w_ge0 _]|]; first exact: Rle_mult_inv_pos.
  have self : A \in permutations A by rewrite mem_permutations.
  rewrite (Sum_subset_law w A_in self) (proj2 (w_law _ (shown _ self))).
  by field; have := bin_pos _ (shown _ self); lra.
Qed.

(** ** An item's share of its side *)

Lemma pattern_swap a b v : (b \in top) = (a \in top) -> pattern top (map (swap a b) v) = pattern top v.
Proof.
move=> same_side; rewrite /pattern -map_comp.
by apply: eq_map => x; rewrite /= /swap; case: eqP => [->|_] //; case: eqP => [->|].
Qed.

Lemma share_of_side H a : a \in items ->
  (forall b v t, (b \in top) = (a \in top) -> H (map (swap a b) v) t = H v t) ->
  \sum_(v <- rankings m items) points (H v) a v =
  (\sum_(v <- rankings m items) Sum (places (a \in top) (pattern top v)) (H v)) / side_size top a.
Proof.
move=> a_in alike; set own := LHS.
have side_count : INR (count (fun b => (b \in top) == (a \in top)) items) = side_size top a.
  rewrite /side_size -(count_nonmembers top_in) -(count_members top_in).
  by case: (a \in top); congr INR; apply: eq_count => b; case: (b \in top).
have side_gt0 : 0 < side_size top a by rewrite /side_size; case: ifP => _; [apply: k_gt0 | apply: n_minus_k_gt0].
rewrite (_ : Sum _ _ = side_size top a * own); first by field; lra.
transitivity (\sum_(v <- rankings m items) \sum_(b <- items) indicator ((b \in top) == (a \in top)) * points (H v) b v).
  by apply: Sum_eq => v /rankingsP[//|v_uniq _ v_sub]; rewrite Sum_points_of_side // side_points_places.
rewrite Sum_exchange -side_count -Sum_count -Sum_scale_r; apply: Sum_eq => b b_in.
rewrite Sum_scale; case: eqP => [same_side|_]; last by rewrite !Rmult_0_l.
rewrite (Sum_rankings_swap _ _ items_uniq a_in b_in); congr (_ * _); apply: Sum_eq => v _.
by rewrite points_swap /points alike.
Qed.

Lemma Sum_one_item f a : a \in items ->
  \sum_(v <- rankings m items) points (f (pattern top v)) a v =
  \sum_(x <- patterns) \sum_(t <- places (a \in top) x) ways x / side_size top a * f x t.
Proof.
move=> a_in; rewrite share_of_side // => [|b v t /pattern_swap -> //].
rewrite (Sum_patterns (fun x => Sum (places _ x) (f x))) [LHS]/Rdiv -Sum_scale_r.
by apply: Sum_eq => x _; rewrite Sum_scale; name_sums; lra.
Qed.

Lemma Sum_two_items f a b : a \in items -> b \in items -> a \in top -> b \notin top ->
  \sum_(v <- rankings m items) points (fun t => points (f (pattern top v) t) b v) a v =
  \sum_(x <- patterns) ways x / INR k / INR (n - k) * \sum_(t <- places true x) Sum (places false x) (f x t).
Proof.
move=> a_in b_in a_top /negbTE b_out; rewrite share_of_side // => [|c v t same_side]; last first.
  have swap_inj := can_inj (swapK a c).
  have {1}-> : b = swap a c b.
    by rewrite /swap; do 2?case: eqP => [b_eq|_] //; move: b_out; rewrite b_eq ?same_side a_top.
  by rewrite pattern_swap // /points /place mem_map // index_map.
rewrite (Sum_eq (g := fun v => points (fun u => \sum_(t <- places true (pattern top v)) f (pattern top v) t u) b v)).
- rewrite (Sum_one_item (fun x u => \sum_(t <- places true x) f x t u)) // /side_size a_top b_out.
  rewrite [LHS]/Rdiv -Sum_scale_r; apply: Sum_eq => x _.
  by rewrite Sum_scale Sum_exchange; name_sums; lra.
- by move=> v _; rewrite a_top /points; case: (b \in v) => //; apply: Sum_eq0.
Qed.

Lemma tau_pattern w a : a \in items ->
  tau (pattern_model w top) a = if a \in top then top_score w else other_score w.
Proof.
move=> a_in; have k_pos := k_gt0 s_valid; have rest_pos := n_minus_k_gt0 s_valid.
rewrite tau_by_rankings // (Sum_eq (g := fun v => points (fun t => w (pattern top v) * beta t) a v * / INR m`!));
  last first.
  by move=> v _; rewrite /score /points /pattern_model /pattern; case: ifP => _; lra.
rewrite Sum_scale_r (Sum_one_item (fun x t => w x * beta t)) //.
have -> z : z * / INR m`! / rho = z / (rho * INR m`!) by rewrite /Rdiv Rinv_mult; lra.
rewrite /side_size /ways; case: (a \in top); congr (_ / _); apply: Sum_eq => x _.
all: apply: Sum_eq => t /places_count some.
- by rewrite (INR_ffact_pred k some); field; lra.
- by rewrite (INR_ffact_pred (n - k) some); field; lra.
Qed.

Lemma pattern_top w : 0 <= pattern_gap w ->
  is_top (tau (pattern_model w top)) top /\ gap (pattern_model w top) = pattern_gap w.
Proof.
rewrite /pattern_gap => lead; have ordered : other_score w <= top_score w by lra.
have values := tau_pattern w; have k_bounds := k_range _ s_valid.
split; first exact: (two_values_top top_in values).
rewrite /gap (two_values_high top_in values ordered (i := k)); last lia.
by rewrite (two_values_low top_in values ordered (i := (k + 1)%N)) //; lia.
Qed.

End OneTopSet.

(** ** One swap *)

Lemma swapped_items A B : A \in subsets k items -> B \in subsets k items -> hamming A B = 2%N ->
  exists a, [/\ a \in items, a \in A & {in items, forall c, (c \in A) && (c \notin B) = (c == a)}].
Proof.
move=> A_in B_in; rewrite (hamming_same_size A_in B_in) -size_filter.
case only: (filter _ _) => [|a [|? ?]] //=; last lia.
have := mem_head a [::]; rewrite -only mem_filter => /andP[/andP[a_top _] a_in] _.
by exists a; split=> // c c_in; rewrite -mem_seq1 -only mem_filter c_in andbT.
Qed.

Theorem Sum_one_swap f A B : A \in subsets k items -> B \in subsets k items -> hamming A B = 2%N ->
  (forall x, can_occur x -> f x x = 0) ->
  \sum_(v <- rankings m items) f (pattern A v) (pattern B v) = swap_sum f.
Proof.
move=> A_in B_in apart diagonal; have k_pos := k_gt0 s_valid; have rest_pos := n_minus_k_gt0 s_valid.
have [a [a_in a_top leaves]] := swapped_items A_in B_in apart.
have [b [b_in _ enters]] := swapped_items B_in A_in (etrans (hamming_sym _ _) apart).
have /andP[_ b_out] := etrans (enters b b_in) (eqxx b).
pose one x t := f x (flip t x); pose both x t u := f x (flip u (flip t x)) - one x t - one x u.
rewrite (Sum_eq (g := fun v => points (one (pattern A v)) a v + points (one (pattern A v)) b v +
    points (fun t => points (both (pattern A v) t) b v) a v)) => [|v v_in]; last first.
  have /rankingsP[//|v_uniq _ v_sub] := v_in.
  have -> : pattern B v = [seq (c \in A) (+) (c == a) (+) (c == b) | c <- v].
    by apply/eq_in_map => c /v_sub c_in; rewrite -leaves // -enters //; case: (c \in A); case: (c \in B).
  rewrite (map_flip (fun c => (c \in A) (+) (c == a))) // (map_flip (fun c => c \in A)) // -/(pattern A v).
  have := diagonal _ (pattern_occurs A_in v_in).
  by rewrite /points /both /one; case: (a \in v); case: (b \in v); lra.
rewrite !Sum_add !Sum_one_item // Sum_two_items // /side_size a_top (negbTE b_out).
pose alone x := INR ((@k s - 1) ^_ trues x) * INR ((@n s - @k s - 1) ^_ (falses x - 1)).
transitivity (\sum_(x <- patterns) \sum_(t <- places true x) INR ((k - 1) ^_ (trues x - 1)) *
     (INR ((n - k - 1) ^_ falses x) * one x t +
      INR ((n - k - 1) ^_ (falses x - 1)) * \sum_(u <- places false x) f x (flip u (flip t x))) +
   \sum_(x <- patterns) \sum_(u <- places false x) alone x * one x u); last first.
  rewrite Sum_flip -Sum_add; apply: Sum_eq => x _; rewrite -Sum_add; apply: Sum_eq => t.
  rewrite mem_filter mem_range eqb_id => /andP[/count_flip[fewer more] t_range].
  rewrite /alone /one more fewer flipK ?subSS ?subn0; first by name_sums; lra.
  by clear -t_range; lia.
rewrite -!Sum_add; apply: Sum_eq => x _.
rewrite (Sum_eq (xs := places true x) (f := fun t => Sum _ (both x t))
  (g := fun t => \sum_(u <- places false x) f x (flip u (flip t x))
                 - INR (falses x) * one x t - Sum (places false x) (one x)));
  last by move=> t _; rewrite !Sum_sub Sum_places_const.
rewrite !Sum_sub Sum_places_const !Sum_scale Sum_add !Sum_scale /alone /ways.
rewrite (INR_ffact_less (trues x) k_pos) (INR_ffact_less (falses x) rest_pos).
have none side g : (if side then trues x else falses x) = 0%N -> Sum (places side x) g = 0.
  by move=> no_place; apply: Sum_eq0 => t /places_count; rewrite no_place.
have less i j : 0 < INR i -> (0 < j)%N -> INR ((i - 1) ^_ (j - 1)) = INR (i ^_ j) / INR i.
  by move=> i_gt0 /(INR_ffact_pred i) ->; field; lra.
case: (posnP (trues x)) => [no_top|/(less k _ k_pos) ->].
all: case: (posnP (falses x)) => [no_other|/(less (n - k)%N _ rest_pos) ->].
all: rewrite ?(none true _ no_top) ?(none false _ no_other) ?(Sum_eq0 (fun t _ => none false _ no_other)).
all: by rewrite ?no_top ?no_other ?[INR 0]/=; name_sums; field; lra.
Qed.

End PatternSums.
