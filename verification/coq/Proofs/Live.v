(** * The guarantee of `Study`

    A wrong nominee is certain only if its first wrong pair closes. That pair is known before any bet on
    it, so each nominee needs one use of Ville's inequality, and there is no union bound over pairs. *)

From Borda Require Import Statements.
From Borda.Proofs Require Import LiveLead.
Set Implicit Arguments.
Unset Strict Implicit.

Lemma nominee_share_pos first later j : 0 < first -> 0 < later -> (1 <= j)%N -> 0 < nominee_share first later j.
Proof.
move=> first_pos later_pos j_pos; rewrite /nominee_share; case: eqP => // j_neq.
have /INR_leq /= j_large : (2 <= j)%N by lia.
by apply: Rdiv_lt_0_compat; nra.
Qed.

Lemma nominee_shares first later j : Sum (iota 1 j.+1) (nominee_share first later) = first + later - later / INR j.+1.
Proof.
elim: j => [|j IH]; first by rewrite /= /nominee_share /=; lra.
rewrite -[j.+2 in LHS]addn1 iotaD Sum_cat IH add1n [iota _ 1]/= /Sum /nominee_share [_ == _]/= !S_INR.
by have := pos_INR j => j_ge0; rewrite /=; field; lra.
Qed.

Section Live.
Context {s : setting} {z : live_study}.
Hypotheses (s_valid : valid s) (z_valid : valid_live z).
Variable M : model.
Hypothesis follows : judges_follow M.
Implicit Types (past : history reply) (v : visit reply).

Definition wrong_pairs (N : nominee) :=
  [seq ab <- [seq (a, b) | a <- nominee_set N, b <- items]
     | (ab.2 \notin nominee_set N) && (tau M ab.1 <=? tau M ab.2 - live_margin)].

Lemma wrong_pairsP N a b : (a, b) \in wrong_pairs N <-> across (nominee_set N) a b /\ tau M a <= tau M b - live_margin.
Proof.
rewrite mem_filter /=; split=> [/andP[/andP[b_out /RlebP close] /allpairsP[[x y] /= [x_in y_in [a_eq b_eq]]]]|].
  by do 2!split=> //; rewrite ?a_eq ?b_eq.
by case=> -[a_in b_in ->] /RlebP ->; apply: allpairs_f.
Qed.

Definition suspect_lead j past v :=
  if nominated j past is Some N then if wrong_pairs N is (a, b) :: _ then tested_lead j a b past v else 0 else 0.

Lemma suspect_lead_bounded j past v : -1 <= suspect_lead j past v.
Proof.
rewrite /suspect_lead /tested_lead; case named: (nominated j past) => [N|]; last lra.
case: (wrong_pairs N) => [|[a b] _]; first lra.
have [_ /(_ a b) /(judge_lead_bounded z_valid a b v)] := nominee_range z_valid _ _ _ named.
by case: [&& _, _ & _] => /=; lra.
Qed.

Lemma suspect_has_no_edge j past : next_mean past (suspect_lead j past) <= 0.
Proof.
have idle : next_mean past (fun=> 0) <= 0 by rewrite next_mean_const //; lra.
rewrite /suspect_lead /tested_lead; case named: (nominated j past) => [N|] //.
case listed: (wrong_pairs N) => [|[a b] rest] //.
have /wrong_pairsP[[a_in b_in _] wrong] : (a, b) \in wrong_pairs N by rewrite listed mem_head.
have [/(subsetsP items_uniq)[_ _ inside] _] := nominee_range z_valid _ _ _ named.
rewrite next_mean_scale; case: (boolP [&& _, _ & _]) => [/and3P[_ a_active b_active]|_] /=; last lra.
by rewrite Rmult_1_l; apply: (judge_lead_has_no_edge s_valid z_valid _ follows (inside _ a_in)).
Qed.

Lemma suspect_wealth j N a b rest past ago : wrong_pairs N = (a, b) :: rest -> nominated j past = Some N ->
  live_wealth (tested_lead j a b) (drop ago past) = live_wealth (suspect_lead j) (drop ago past).
Proof.
move=> listed named; apply: Sum_eq => i _; congr (_ * _).
have : forall N', nominated j past = Some N' -> N' = N by rewrite named => _ [<-].
elim: past ago {named} => //= v past IH ago same.
have earlier N' : nominated j past = Some N' -> N' = N by move/(nominee_frozen z_valid _ _ _ v)/same.
case: ago => [|ago] /=; last exact: IH.
have := IH 0%N earlier; rewrite drop0 => ->; congr (_ * (1 + _ * _)).
by rewrite /suspect_lead /tested_lead; case: (nominated j past) earlier => // _ /(_ _ erefl) ->; rewrite listed.
Qed.

Lemma live_error share : (forall j, j \in range 1 judges -> 0 < share j) ->
  live_chance (is_wrongly_certain M share) <= Sum (range 1 judges) share.
Proof.
move=> share_pos; pose lucky j := has_reached (/ share j) (live_wealth (suspect_lead j)).
apply: Rle_trans (live_chance_some s_valid z_valid (js := range 1 judges) (Q := lucky) _) _.
- move=> past [j [N [j_in named closed [a' [b' /wrong_pairsP]]]]].
  case listed: (wrong_pairs N) => [|[a b] rest] // _; exists j => //.
  have /wrong_pairsP[/closed[ago rich] _] : (a, b) \in wrong_pairs N by rewrite listed mem_head.
  by exists ago; rewrite -(suspect_wealth ago listed named).
- apply: Sum_le => j /share_pos pos.
  exact: (live_luck_is_rare s_valid z_valid pos (suspect_lead_bounded j) (suspect_has_no_edge j)).
Qed.

End Live.

Theorem live_theorem_proof : live_theorem.
Proof.
move=> s s_valid z z_valid M _ follows first later first_pos later_pos.
apply: Rle_trans (live_error s_valid z_valid follows _) _ => [j /[!mem_range] /andP[j_pos _]|].
  exact: nominee_share_pos.
rewrite /range subn1 [_.-1]/=; case: judges => [|j]; first by rewrite /=; lra.
by rewrite nominee_shares; have := Rdiv_lt_0_compat _ _ later_pos (@INR_gt0 j.+1 isT); lra.
Qed.
