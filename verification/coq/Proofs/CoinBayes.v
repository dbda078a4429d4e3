(** * No rule beats the largest counts

    Each live candidate has K coins, and the roles are uniform. Given all the coins, the largest counts
    are the best answer. A rule that sees some of the coins, one after another, and adds randomness
    of its own, does no better. *)

From Borda.Proofs Require Export Tosses Selection.
Set Implicit Arguments.
Unset Strict Implicit.

Lemma Prod_rem (T : eqType) (xs : seq T) x f : x \in xs -> Prod xs f = f x * Prod (rem x xs) f.
Proof.
elim: xs => //= y xs IH; rewrite inE eq_sym.
by case: eqP => [->|_ /IH ->] //=; ring.
Qed.

Lemma Prod_eq (T : eqType) (xs : seq T) f g : (forall x, x \in xs -> f x = g x) -> Prod xs f = Prod xs g.
Proof. by elim: xs => //= x xs IH /forall_in_cons[-> /IH ->]. Qed.

Section Bayes.
Context {s : setting} {c : coins}.
Hypothesis c_valid : valid_coins.

Definition members := permutations candidates.

Lemma candidates_uniq : uniq candidates.
Proof. exact: range_uniq. Qed.

Lemma size_candidates : size candidates = (n_in + n_out)%N.
Proof. by rewrite size_range /n_top; case: c_valid; lia. Qed.

Lemma membersP U : U \in members -> [/\ uniq U, U =i candidates & [seq index a U | a <- U] = roles].
Proof.
rewrite mem_permutations => same; have U_uniq : uniq U by rewrite (perm_uniq same) candidates_uniq.
split=> //; first exact: perm_mem.
rewrite /roles -size_candidates -(perm_size same) -[X in map _ X](mkseq_nth 0%N) -map_comp.
by apply: map_id_in => j; rewrite mem_iota => j_lt; apply: index_uniq.
Qed.

Lemma some_member : candidates \in members.
Proof. by rewrite mem_permutations. Qed.

Lemma role_chance_range j : 0 <= role_chance j <= 1.
Proof. by rewrite /role_chance; case: c_valid => _ _; do !case: ifP => _; lra. Qed.

Lemma role_chance_falls i j : (i <= j)%N -> role_chance j <= role_chance i.
Proof. by rewrite /role_chance; case: c_valid => _ _ *; do !case: ifP => ?; try lra; exfalso; lia. Qed.

Lemma coin_chance_range U a : 0 <= coin_chance U a <= 1.
Proof. exact: role_chance_range. Qed.

(** ** Given all the coins *)

Definition own_chance (x : R) ups downs (a : nat) := x ^ count_mem a ups * (1 - x) ^ count_mem a downs.
Definition likelihood ups downs U := \prod_(a <- candidates) own_chance (coin_chance U a) ups downs a.

Lemma own_chance_ge0 x ups downs a : 0 <= x <= 1 -> 0 <= own_chance x ups downs a.
Proof. by move=> x_range; apply: Rmult_le_pos; apply: pow_le; lra. Qed.

Lemma likelihood_ge0 ups downs U : 0 <= likelihood ups downs U.
Proof. by apply: Prod_ge0 => a _; apply/own_chance_ge0/coin_chance_range. Qed.

Lemma likelihood_trade ups downs U a b : a \in candidates -> b \in candidates ->
  (count_mem a ups + count_mem a downs = count_mem b ups + count_mem b downs)%N ->
  (count_mem a ups <= count_mem b ups)%N -> (index b U < index a U)%N ->
  likelihood ups downs (map (swap a b) U) <= likelihood ups downs U.
Proof.
move=> a_in b_in same_total b_ahead b_first; have b_in_rest : b \in rem a candidates.
  by rewrite (mem_rem_uniq _ candidates_uniq); apply/andP; split=> //; apply: contraTneq b_first => ->; rewrite ltnn.
rewrite /likelihood !(Prod_rem _ a_in) !(Prod_rem _ b_in_rest) -!Rmult_assoc.
rewrite (@Prod_eq _ _ _ (fun x => own_chance (coin_chance U x) ups downs x)) => [|x]; last first.
  rewrite (mem_rem_uniq _ (rem_uniq _ candidates_uniq)) /coin_chance index_swap /swap => /andP[/negbTE ->].
  by rewrite /= (mem_rem_uniq _ candidates_uniq) => /andP[/negbTE ->].
apply: Rmult_le_compat_r; first by apply: Prod_ge0 => x _; apply/own_chance_ge0/coin_chance_range.
rewrite /coin_chance !index_swap swap_left swap_right /own_chance.
move: (role_chance_falls (ltnW b_first)) (role_chance_range (index a U)) (role_chance_range (index b U)).
move: (role_chance (index a U)) (role_chance (index b U)) same_total b_ahead => x y.
move: (count_mem a ups) (count_mem b ups) (count_mem a downs) (count_mem b downs) => i j i' j' total i_le *.
have [d [-> ->]] : exists d, j = (i + d)%N /\ i' = (j' + d)%N by exists (j - i)%N; lia.
have : (x * (1 - y)) ^ d <= (y * (1 - x)) ^ d by apply: pow_incr; nra.
have : 0 <= y ^ i * (1 - y) ^ j' * (x ^ i * (1 - x) ^ j') by do 2!apply: Rmult_le_pos; apply: pow_le; lra.
by move=> /Rmult_le_compat_l /[apply]; rewrite !pow_add !Rpow_mult_distr; lra.
Qed.

Variables K parts : nat.
Definition key (ties ups : seq nat) (a : nat) := (count_mem a ups * parts + nth 0 ties a)%N.
Definition is_crossed live ties ups := crosses n_in n_free (K.+1 * parts) live (key ties ups).
Definition coin_overlaps ties U ups := overlaps n_in n_free (K.+1 * parts) (key ties ups) U.

(** ** Given some of the coins *)

Section Pool.
Variables (live : pred nat) (ties pool : seq nat).
Hypothesis ties_small : forall a, (nth 0 ties a < parts)%N.
Hypothesis pool_sub : {subset pool <= candidates}.
Hypothesis pool_even : forall a, a \in candidates -> live a -> count_mem a pool = K.

(** Whatever the other coins have shown, the errors [X] are on average those of the largest counts or more. *)
Definition is_no_better (unseen : seq nat) (X : seq nat -> R) :=
  forall ups downs, perm_eq (ups ++ downs ++ unseen) pool ->
  \sum_(U <- members) likelihood ups downs U *
    toss (coin_chance U) unseen (fun more => indicator (is_crossed live ties (ups ++ more) U))
  <= \sum_(U <- members) likelihood ups downs U * X U.

Lemma no_better_le unseen X Y :
  is_no_better unseen X -> (forall U, U \in members -> X U <= Y U) -> is_no_better unseen Y.
Proof.
move=> X_ok X_le ups downs /X_ok /Rle_trans; apply; apply: Sum_le => U /X_le.
exact/Rmult_le_compat_l/likelihood_ge0.
Qed.

Lemma no_better_mean (T : eqType) (xs : seq T) P unseen (X : seq nat -> T -> R) : is_distribution xs P ->
  (forall x, x \in xs -> is_no_better unseen (X^~ x)) -> is_no_better unseen (fun U => mean xs P (X U)).
Proof.
move=> dist each ups downs whole; under [X in _ <= X]Sum_eq => U _ do rewrite -mean_scale.
by rewrite -mean_Sum; apply: mean_ge_const => // x /each; apply.
Qed.

Lemma no_better_toss seen unseen (X : seq nat -> seq nat -> R) :
  (forall ups, is_no_better unseen (X^~ ups)) ->
  is_no_better (seen ++ unseen) (fun U => toss (coin_chance U) seen (X U)).
Proof.
elim: seen X => [|a seen IH] X each; first exact: each.
move=> ups downs whole; have a_in : a \in candidates.
  by apply: pool_sub; rewrite -(perm_mem whole) !mem_cat mem_head !orbT.
have [pool_up pool_down] : perm_eq ((ups ++ [:: a]) ++ downs ++ seen ++ unseen) pool /\
                           perm_eq (ups ++ (a :: downs) ++ seen ++ unseen) pool.
  by split; apply: perm_trans whole; apply/permP => Q; rewrite !count_cat /=; lia.
have up U : likelihood (ups ++ [:: a]) downs U = coin_chance U a * likelihood ups downs U.
  apply: (Prod_scale_one candidates_uniq a_in) => [|b /negbTE b_neq]; rewrite /own_chance count_cat /=.
  - by rewrite eqxx addn1 /=; ring.
  - by rewrite eq_sym b_neq !addn0.
have down U : likelihood ups (a :: downs) U = (1 - coin_chance U a) * likelihood ups downs U.
  apply: (Prod_scale_one candidates_uniq a_in) => [|b /negbTE b_neq]; rewrite /own_chance /=.
  - by rewrite eqxx add1n /=; ring.
  - by rewrite eq_sym b_neq.
have := Rplus_le_compat _ _ _ _ (IH _ (fun more => each (a :: more)) _ _ pool_up) (IH _ each _ _ pool_down).
rewrite -!Sum_add; congr (_ <= _); apply: Sum_eq => U _; rewrite up down /=; last ring.
rewrite (@toss_eq _ _ _ (fun more => indicator (is_crossed live ties (ups ++ a :: more) U))) => [|more _];
  last by rewrite -catA.
by do 2!move: (toss _ _ _) => ?; ring.
Qed.

Lemma no_better_answer unseen A : is_no_better unseen (loss n_in n_free A).
Proof.
rewrite -[unseen]cats0; apply: no_better_le (@no_better_toss unseen [::] (fun U _ => loss n_in n_free A U) _) _;
  last first.
  by move=> U _; rewrite toss_const; lra.
move=> _ ups downs; rewrite /= !cats0 => /permP whole.
apply: (largest_keys_are_best _ _ candidates_uniq (likelihood_ge0 ups downs)) =>
  U a b a_in b_in a_live b_live ahead sides.
apply: likelihood_trade => //; first by rewrite -!count_cat !whole !pool_even.
- by move: ahead (ties_small b); rewrite /key; do 2!move: (count_mem _ _) (nth _ _ _) => ? ?; nia.
- by case/andP: sides; apply: leq_trans.
Qed.

Lemma no_better_on_average unseen X : perm_eq unseen pool -> is_no_better unseen X ->
  \sum_(U <- members) toss (coin_chance U) pool (fun ups => indicator (is_crossed live ties ups U)) <= Sum members X.
Proof.
have at_first U : likelihood [::] [::] U = 1 by apply: Prod_eq1 => a _; rewrite /own_chance /=; lra.
move=> same /(_ [::] [::] same); congr (_ <= _); apply: Sum_eq => U U_in; rewrite at_first Rmult_1_l //.
apply: toss_perm same => x y /permP counts; congr indicator.
by apply: crosses_eq => a _; rewrite /key counts.
Qed.

End Pool.

(** ** The error of the largest counts *)

Hypothesis parts_gt0 : (0 < parts)%N.
Definition all_ties := draws (iota 0 parts) (k + n_out).+1.
Definition tie_chance (ties : seq nat) := \prod_(j <- ties) / INR parts.

Lemma parts_distribution : is_distribution (iota 0 parts) (fun=> / INR parts).
Proof.
have some := INR_gt0 parts_gt0; split=> [_ _|]; first exact/Rlt_le/Rinv_0_lt_compat.
by rewrite Sum_const size_iota; field; lra.
Qed.

Lemma ties_are_small ties a : ties \in all_ties -> (nth 0 ties a < parts)%N.
Proof.
move=> ties_in; case: (ltnP a (size ties)) => [/(mem_nth 0%N)|/(nth_default 0%N) -> //].
by case/(mem_choices ties_in) => _ /nseqP[-> _]; rewrite mem_iota.
Qed.

Lemma mean_both_sides U (low high : pred nat) : U \in members ->
  let many ties ups (event : pred nat) xs := indicator (n_free < count (fun a => event (key ties ups a)) xs)%N in
  mean all_ties tie_chance (fun ties => toss (coin_chance U) (purses K candidates)
    (fun ups => many ties ups low (take n_in U) * many ties ups high (drop n_in U))) =
  many_keys K parts (iota 0 n_in) low * many_keys K parts (iota n_in n_out) high.
Proof.
move=> U_in many; have [+ U_mem U_roles] := membersP U_in.
rewrite -{1}(cat_take_drop n_in U) cat_uniq => /and3P[in_uniq /hasPn apart out_uniq].
have apart' a : a \in take n_in U -> a \notin drop n_in U by apply: contraTN => /apart.
pose (own (event : pred nat) a j := bin_mean K (coin_chance U a) (fun i => indicator (event (i * parts + j)%N))).
pose (side event xs ties := ups_mean (fun a => own event a (nth 0%N ties a)) xs (fun i => indicator (n_free < i)%N)).
have side_eq event xs ties :
    uniq xs -> toss (coin_chance U) (purses K xs) (fun ups => many ties ups event xs) = side event xs ties.
  exact: (toss_purses _ _ (fun a i => event (i * parts + nth 0 ties a)%N) (fun i => indicator (n_free < i)%N)).
have sides : perm_eq (purses K candidates) (purses K (take n_in U) ++ purses K (drop n_in U)).
  by rewrite -flatten_cat -map_cat cat_take_drop; apply/perm_flatten/perm_map; rewrite perm_sym -mem_permutations.
rewrite (@mean_eq _ _ _ _ (fun ties => side low (take n_in U) ties * (side high (drop n_in U) ties * 1))) =>
  [|ties _]; last first.
  rewrite (toss_perm _ _ sides) => [|x y /permP same]; last first.
    by congr (indicator (_ < _)%N * indicator (_ < _)%N); apply: eq_count => a; rewrite /key same.
  rewrite Rmult_1_r -!side_eq // -toss_scale_r toss_cat; apply: toss_eq => x x_sub.
  rewrite -toss_scale; apply: toss_eq => y y_sub.
  congr (indicator (_ < _)%N * indicator (_ < _)%N); apply: eq_in_count => a a_in; rewrite /key count_cat.
  - by rewrite (not_in_purses y_sub) ?addn0 ?apart'.
  - by rewrite (not_in_purses x_sub) ?apart.
have listed a : a \in U -> (a < (k + n_out).+1)%N by rewrite U_mem mem_range; lia.
rewrite (drawn_chances parts_distribution) // => [|a a_in]; last first.
  by split=> [|x j]; [apply/listed/mem_take/a_in | rewrite /side drawn_chances_ignore ?apart'].
rewrite (drawn_chances parts_distribution) // => [|a /mem_drop/listed //].
rewrite (mean_const (draws_distribution parts_distribution _)) Rmult_1_r.
have [<- <-] : map (index^~ U) (take n_in U) = iota 0 n_in /\ map (index^~ U) (drop n_in U) = iota n_in n_out.
  by rewrite map_take map_drop U_roles /roles iotaD take_size_cat ?drop_size_cat ?size_iota.
by congr (_ * _); apply: ups_mean_map.
Qed.

Lemma mean_overlaps U : U \in members ->
  mean all_ties tie_chance (fun ties => toss (coin_chance U) (purses K candidates) (coin_overlaps ties U)) =
    overlap K parts.
Proof.
move=> U_in; under mean_eq => ties _ do rewrite toss_Sum.
rewrite mean_Sum; apply: Sum_eq => t _; rewrite Rmult_minus_distr_r -!(mean_both_sides _ _ U_in) -mean_sub.
by apply: mean_eq => ties _; rewrite -toss_sub; apply: toss_eq => ups _; apply: Rmult_minus_distr_r.
Qed.

End Bayes.
