(** * Tossing coins

    [toss] is a mean, and does not depend on the order of the coins. With equal coins it is a binomial
    mean, and so is any count of independent events with one chance. *)

From Borda Require Export CoinDefinitions.
From Borda.Proofs Require Export Subsets Probability.
Set Implicit Arguments.
Unset Strict Implicit.

(** ** Binomial means *)

Lemma Sum_range_first N f : Sum (range 0 N.+1) f = f 0%N + \sum_(i <- range 0 N) f i.+1.
Proof. by rewrite /range !subn0 -(Sum_map succn) -(iotaDl 1 0). Qed.

Lemma Sum_range_last N f : Sum (range 0 N.+1) f = Sum (range 0 N) f + f N.+1.
Proof. by rewrite /range !subn0 -[N.+2]addn1 iotaD Sum_cat add0n [Sum [:: _] _]/= Rplus_0_r. Qed.

Lemma Sum_pascal N j f : \sum_(i <- range 0 j.+1) INR 'C(N.+1, i) * f i =
  \sum_(i <- range 0 j) INR 'C(N, i) * f i.+1 + \sum_(i <- range 0 j.+1) INR 'C(N, i) * f i.
Proof.
rewrite !Sum_range_first !bin0; under Sum_eq => i _ do rewrite binS INR_add Rmult_plus_distr_r.
by rewrite Sum_add; name_sums; lra.
Qed.

Lemma bin_mean_eq N x f g : (forall i, (i <= N)%N -> f i = g i) -> bin_mean N x f = bin_mean N x g.
Proof. by move=> same; apply: Sum_eq => i; rewrite mem_range => /same ->. Qed.

Lemma bin_mean0 x f : bin_mean 0 x f = f 0%N.
Proof. by rewrite /bin_mean /=; lra. Qed.

Lemma bin_meanS N x f :
  bin_mean N.+1 x f = x * bin_mean N x (fun i => f i.+1) + (1 - x) * bin_mean N x f.
Proof.
rewrite {1}/bin_mean; under Sum_eq => i _ do rewrite !Rmult_assoc.
rewrite Sum_pascal Sum_range_last (@bin_small N N.+1) // Rmult_0_l Rplus_0_r -!Sum_scale.
congr (_ + _); apply: Sum_eq => i; rewrite mem_range => i_le.
- by rewrite subSS -tech_pow_Rmult; ring.
- by rewrite subSn // -tech_pow_Rmult; ring.
Qed.

Lemma bin_mean_if N x (event : pred nat) a b :
  bin_mean N x (fun i => if event i then a else b) =
  bin_mean N x (fun i => indicator (event i)) * a + (1 - bin_mean N x (fun i => indicator (event i))) * b.
Proof.
elim: N event => [|N IH] event; first by rewrite !bin_mean0; case: (event _) => /=; lra.
by rewrite !bin_meanS (IH (fun i => event i.+1)) (IH event); ring.
Qed.

(** ** Any coins *)

Section Toss.
Variable P : nat -> R.
Implicit Types (xs ys : seq nat) (f g : seq nat -> R).

Lemma toss_eq xs f g : (forall ups, subseq ups xs -> f ups = g ups) -> toss P xs f = toss P xs g.
Proof.
elim: xs f g => [|a xs IH] f g same; first exact: same.
congr (_ * _ + _ * _); apply: IH => ups ups_sub; apply: same; first by rewrite /= eqxx.
exact: subseq_trans ups_sub (subseq_cons _ _).
Qed.

Lemma toss_const xs x : toss P xs (fun=> x) = x.
Proof. by elim: xs => //= a xs ->; lra. Qed.

Lemma toss_add xs f g : toss P xs (fun ups => f ups + g ups) = toss P xs f + toss P xs g.
Proof. by elim: xs f g => //= a xs IH f g; rewrite !IH; ring. Qed.

Lemma toss_sub xs f g : toss P xs (fun ups => f ups - g ups) = toss P xs f - toss P xs g.
Proof. by elim: xs f g => //= a xs IH f g; rewrite !IH; ring. Qed.

Lemma toss_scale xs x f : toss P xs (fun ups => x * f ups) = x * toss P xs f.
Proof. by elim: xs f => //= a xs IH f; rewrite !IH; ring. Qed.

Lemma toss_scale_r xs x f : toss P xs (fun ups => f ups * x) = toss P xs f * x.
Proof. by elim: xs f => //= a xs IH f; rewrite !IH; ring. Qed.

Lemma toss_Sum T (js : seq T) xs (f : T -> seq nat -> R) :
  toss P xs (fun ups => \sum_(j <- js) f j ups) = \sum_(j <- js) toss P xs (f j).
Proof. by elim: js => /= [|j js <-]; rewrite ?toss_const ?toss_add. Qed.

Lemma toss_cat xs ys f : toss P (xs ++ ys) f = toss P xs (fun x => toss P ys (fun y => f (x ++ y))).
Proof. by elim: xs f => //= a xs IH f; rewrite !IH. Qed.

Lemma toss_le xs f g : (forall a, 0 <= P a <= 1) -> (forall ups, subseq ups xs -> f ups <= g ups) ->
  toss P xs f <= toss P xs g.
Proof.
move=> P_range; elim: xs f g => [|a xs IH] f g f_le; first exact: f_le.
have := P_range a => ?; apply: Rplus_le_compat; apply: Rmult_le_compat_l; try lra.
all: apply: IH => ups ups_sub; apply: f_le; by [rewrite /= eqxx | apply: subseq_trans ups_sub (subseq_cons _ _)].
Qed.

Lemma ignores_order_cons a f : ignores_order f -> ignores_order (fun ups => f (a :: ups)).
Proof. by move=> unordered A B same; apply: unordered; rewrite perm_cons. Qed.

Lemma toss_rem a xs f : ignores_order f -> a \in xs -> toss P xs f = toss P (a :: rem a xs) f.
Proof.
elim: xs f => // b xs IH f unordered; rewrite inE eq_sym [rem _ _]/=; case: eqP => [->|_ a_in] //.
rewrite /= (IH _ unordered a_in) (IH _ (ignores_order_cons b unordered) a_in) /=.
rewrite (@toss_eq _ (fun ups => f [:: b, a & ups]) (fun ups => f [:: a, b & ups])) => [|ups _].
  by do 4!move: (toss _ _ _) => ?; ring.
by apply/unordered/permP => Q /=; lia.
Qed.

Lemma toss_perm xs ys f : ignores_order f -> perm_eq xs ys -> toss P xs f = toss P ys f.
Proof.
elim: xs ys f => [|a xs IH] ys f unordered; first by rewrite perm_sym => /perm_nilP ->.
move=> same; have a_in : a \in ys by rewrite -(perm_mem same) mem_head.
have rest : perm_eq xs (rem a ys) by rewrite -(perm_cons a) (perm_trans same) ?perm_to_rem.
by rewrite (toss_rem unordered a_in) /= !(IH _ _ _ rest) //; apply: ignores_order_cons.
Qed.

Lemma toss_filter (Q : pred nat) xs f : toss P (filter Q xs) f = toss P xs (fun ups => f (filter Q ups)).
Proof. by elim: xs f => //= a xs IH f; case: (Q a); rewrite /= !IH //; ring. Qed.

(** ** The number of ups *)

Lemma ups_mean_cons a xs (f : nat -> R) :
  ups_mean P (a :: xs) f = P a * ups_mean P xs (fun i => f i.+1) + (1 - P a) * ups_mean P xs f.
Proof. by []. Qed.

Lemma ups_mean_perm xs ys (f : nat -> R) : perm_eq xs ys -> ups_mean P xs f = ups_mean P ys f.
Proof. by apply: toss_perm => x y /perm_size ->. Qed.

Lemma ups_mean_map Q (role : nat -> nat) xs (f : nat -> R) :
  (forall a, P a = Q (role a)) -> ups_mean P xs f = ups_mean Q (map role xs) f.
Proof. by move=> same; elim: xs f => // a xs IH f; rewrite map_cons ups_mean_cons !IH same. Qed.

Lemma toss_size x xs (f : nat -> R) : (forall a, a \in xs -> P a = x) ->
  toss P xs (fun ups => f (size ups)) = bin_mean (size xs) x f.
Proof.
elim: xs f => [|a xs IH] f; first by rewrite bin_mean0.
by case/forall_in_cons => at_a rest; rewrite /= bin_meanS at_a -!IH.
Qed.

(** [K] coins for each entry. *)
Definition purses (K : nat) xs := flatten [seq nseq K a | a <- xs].

Lemma count_purses K xs a : count_mem a (purses K xs) = (count_mem a xs * K)%N.
Proof. by elim: xs => //= b xs IH; rewrite count_cat count_nseq mulnDl -IH. Qed.

Lemma not_in_purses K xs a ups : subseq ups (purses K xs) -> a \notin xs -> count_mem a ups = 0%N.
Proof.
move=> /mem_subseq ups_sub /count_memPn none; apply/count_memPn/negP => /ups_sub.
by apply/negP/count_memPn; rewrite count_purses none.
Qed.

Lemma toss_purses K (event : nat -> pred nat) xs (f : nat -> R) : uniq xs ->
  toss P (purses K xs) (fun ups => f (count (fun a => event a (count_mem a ups)) xs)) =
  ups_mean (fun a => bin_mean K (P a) (fun i => indicator (event a i))) xs f.
Proof.
elim: xs f => // a xs IH f /andP[a_new xs_uniq].
rewrite [RHS]/ups_mean [RHS]/= -bin_mean_if.
rewrite -[K in bin_mean K _ (fun i => if _ then _ else _)](size_nseq K a).
rewrite -toss_size => [|b /nseqP[->] //]; rewrite [purses _ _]/(_ ++ _) -/(nseq K a ++ purses K xs) toss_cat.
apply: toss_eq => own /mem_subseq own_sub; have only_a b : b \in own -> b = a by move/own_sub/nseqP => [].
have own_count : count_mem a own = size own.
  by rewrite -count_predT; apply: eq_in_count => b /only_a ->; apply: eqxx.
transitivity (toss P (purses K xs) (fun ups => f (event a (size own) + count (fun b => event b (count_mem b ups)) xs)%N)).
- apply: toss_eq => ups ups_sub; rewrite /= count_cat (not_in_purses ups_sub a_new) addn0 own_count.
  congr (f (_ + _)%N); apply: eq_in_count => b b_in; rewrite count_cat (count_memPn (_ : b \notin own)) //.
  by apply: contra a_new => /only_a <-.
- by rewrite (IH (fun i => f (_ + i)%N)) //; case: (event _ _).
Qed.

End Toss.

(** ** Independent trials *)

Lemma mean_choices_cons T (xs : seq T) lists P f :
  mean (choices (xs :: lists)) (Prod^~ P) f =
  mean xs P (fun x => mean (choices lists) (Prod^~ P) (fun rest => f (x :: rest))).
Proof.
rewrite /mean /= Sum_allpairs; elim: xs => //= x xs ->; congr (_ + _).
by elim: (choices lists) => /= [|y ys ->]; ring.
Qed.

Lemma count_is_binomial (T I : eqType) (out : I -> seq T) P (event : pred T) (possible : pred I) x trials f :
  (forall i, i \in trials ->
     is_distribution (out i) P /\ probability (out i) P event = if possible i then x else 0) ->
  mean (choices (map out trials)) (Prod^~ P) (fun run => f (count event run)) =
  bin_mean (count possible trials) x f.
Proof.
elim: trials f => [|i trials IH] f; first by rewrite bin_mean0 /mean /=; lra.
case/forall_in_cons => -[dist chance_eq] rest; rewrite map_cons mean_choices_cons.
set miss := bin_mean (count possible trials) x f; set hit := bin_mean (count possible trials) x (fun j => f j.+1).
rewrite (@mean_eq _ _ _ _ (fun o => miss + (hit - miss) * indicator (event o))) => [|o _].
- rewrite mean_affine // -/(probability _ _ _) chance_eq /=.
  by case: (possible i); rewrite ?add0n ?add1n ?bin_meanS -/miss -/hit; ring.
- rewrite /= (IH (fun j => f (event o + j)%N)) //.
  by case: (event o); [rewrite -[LHS]/hit | rewrite -[LHS]/miss]; rewrite /=; ring.
Qed.

(** ** Coins whose chances are drawn

    A list of [L] independent draws gives the entry [a] the chance [g a] of the draw in place [a]. *)

Section Draws.
Variables (values : seq nat) (P : nat -> R).
Hypothesis dist : is_distribution values P.
Definition draws L := choices (nseq L values).

Lemma draws_distribution L : is_distribution (draws L) (Prod^~ P).
Proof. by rewrite /draws -(map_nseq _ (fun=> values) tt); apply: product_distribution. Qed.

Lemma one_draw_apart L a g H : (a < L)%N -> (forall x j, H (set_nth 0%N x a j) = H x) ->
  mean (draws L) (Prod^~ P) (fun x => g (nth 0%N x a) * H x) = mean values P g * mean (draws L) (Prod^~ P) H.
Proof.
elim: L a H => // L IH [|a] H a_lt ignores; rewrite /draws [nseq _ _]/= !mean_choices_cons -/(draws L).
- have same j : mean (draws L) (Prod^~ P) (fun x => H (j :: x)) = mean (draws L) (Prod^~ P) (fun x => H (0%N :: x)).
    by apply: mean_eq => x _; apply: (ignores (0%N :: x)).
  under [X in _ * X]mean_eq => j _ do rewrite same.
  by rewrite (mean_const dist) Rmult_comm -mean_scale; apply: mean_eq => j _; rewrite /= mean_scale same Rmult_comm.
- rewrite -mean_scale; apply: mean_eq => j _.
  by apply: (IH a (fun x => H (j :: x))) => // x; apply: (ignores (j :: x)).
Qed.

Lemma drawn_chances_ignore (g : nat -> nat -> R) xs a x j (f : nat -> R) : a \notin xs ->
  ups_mean (fun b => g b (nth 0%N (set_nth 0%N x a j) b)) xs f = ups_mean (fun b => g b (nth 0%N x b)) xs f.
Proof.
elim: xs f => // b xs IH f; rewrite inE negb_or eq_sym => /andP[/negbTE differ a_out].
by rewrite !ups_mean_cons !IH // nth_set_nth /= differ.
Qed.

Lemma drawn_chances L (g : nat -> nat -> R) xs (f : nat -> R) H : uniq xs ->
  (forall a, a \in xs -> (a < L)%N /\ forall x j, H (set_nth 0%N x a j) = H x) ->
  mean (draws L) (Prod^~ P) (fun x => ups_mean (fun a => g a (nth 0%N x a)) xs f * H x) =
  ups_mean (fun a => mean values P (g a)) xs f * mean (draws L) (Prod^~ P) H.
Proof.
elim: xs f => [f _ _|a xs IH f /andP[a_new xs_uniq] /forall_in_cons[[a_lt ignores] others]]; first exact: mean_scale.
pose rest f' x := ups_mean (fun b => g b (nth 0%N x b)) xs f' * H x.
transitivity (mean (draws L) (Prod^~ P) (fun x => rest f x - g a (nth 0%N x a) * (rest f x - rest (fun i => f i.+1) x))).
  by apply: mean_eq => x _; rewrite ups_mean_cons /rest; ring.
rewrite mean_sub one_draw_apart // => [|x j]; last by rewrite /rest ignores !drawn_chances_ignore.
by rewrite mean_sub !IH // ups_mean_cons; ring.
Qed.

End Draws.
