(* The derivatives of digamma are multiples of the series hurwitz m x, the sum over k of 1 / (x + k) ^ (m + 1).
   Each term is convex, so each series lies above the tangents that the next one gives. That makes those its slopes. *)

From Coq Require Import Lra Lia.
From Coquelicot Require Import Coquelicot.
From Priorproof Require Import Definitions Algebra Calculus Integrals Gamma Beta Distributions Counts.

Lemma inverse_power_positive m {x} : 0 < x -> 0 < / x ^ m.
Proof. intros. now apply Rinv_0_lt_compat, pow_lt. Qed.

Lemma inverse_power_tangent m u v : 0 < u -> 0 < v -> / u ^ m - INR m * / u ^ S m * (v - u) <= / v ^ m.
Proof.
  intros Hu Hv. induction m as [| m IH]. simpl. lra.
  rewrite S_INR. simpl in *. rewrite !Rinv_mult in *.
  apply Rle_trans with (/ v * (/ u ^ m - INR m * (/ u * / u ^ m) * (v - u))).
  - pose proof (inverse_power_positive m Hu) as Hw. set (w := / u ^ m) in *. pose proof (pos_INR m).
    apply Rminus_le_0. replace (_ - _) with ((INR m + 1) * (w / (u * u * v)) * Rsqr (v - u)) by (unfold Rsqr; field; lra).
    apply Rmult_le_pos; [left | apply Rle_0_sqr]. repeat apply positive_mul || apply positive_div || lra.
    apply Rinv_0_lt_compat. repeat apply positive_mul; lra.
  - apply Rmult_le_compat_l; trivial. left. now apply Rinv_0_lt_compat.
Qed.

Fixpoint partial (m : nat) (x : R) (n : nat) : R := match n with O => 0 | S n => / x ^ S m + partial m (x + 1) n end.
Definition hurwitz (m : nat) (x : R) : R := Lim_seq (partial m x).

Lemma partial_rises m n : forall x, 0 < x -> 0 <= partial m x n <= partial m x (S n).
Proof.
  induction n as [| n IH]; intros x Hx; pose proof (inverse_power_positive (S m) Hx); [| specialize (IH (x + 1) ltac:(lra))];
    cbn [partial] in *; lra.
Qed.

Lemma partial_bounded m n : forall x, 0 < x -> partial (S m) (x + 1) n <= / x ^ S m.
Proof.
  induction n as [| n IH]; intros x Hx; cbn [partial]. left. now apply inverse_power_positive.
  assert (H : 0 < x + 1) by lra. specialize (IH _ H). pose proof (pos_INR m).
  generalize (inverse_power_tangent (S m) _ _ H Hx) (inverse_power_positive (S (S m)) H). rewrite S_INR. nra.
Qed.

Lemma hurwitz_converges m x : 0 < x -> is_lim_seq (partial (S m) x) (hurwitz (S m) x).
Proof.
  intros Hx. apply Lim_seq_correct', (ex_finite_lim_seq_incr _ (/ x ^ S (S m) + / x ^ S m)); intros n.
  now apply partial_rises. generalize (partial_rises (S m) n x Hx) (partial_bounded m n x Hx). cbn [partial]. lra.
Qed.

Lemma hurwitz_step m x : 0 < x -> hurwitz (S m) x = / x ^ S (S m) + hurwitz (S m) (x + 1).
Proof.
  intros Hx. unfold hurwitz at 1. rewrite <- Lim_seq_incr_1. cbn [partial].
  now rewrite (is_lim_seq_unique _ _ (is_lim_seq_plus' _ _ _ _ (is_lim_seq_const _) (hurwitz_converges m (x + 1) ltac:(lra)))).
Qed.

Lemma hurwitz_positive m x : 0 < x -> 0 <= hurwitz (S m) x.
Proof. intros Hx. exact (is_lim_seq_le _ _ _ _ (fun n => proj1 (partial_rises _ n x Hx)) (is_lim_seq_const 0) (hurwitz_converges m x Hx)). Qed.

Lemma hurwitz_bounded m x : 0 < x -> hurwitz (S m) (x + 1) <= / x ^ S m.
Proof.
  intros Hx. exact (is_lim_seq_le _ _ _ _ (fun n => partial_bounded m n x Hx) (hurwitz_converges m (x + 1) ltac:(lra)) (is_lim_seq_const _)).
Qed.

Lemma partial_tangent m h n : forall x, 0 < x -> 0 < x + h ->
  partial m x n - INR (S m) * h * partial (S m) x n <= partial m (x + h) n.
Proof.
  induction n as [| n IH]; intros x Hx Hy; cbn [partial]. lra.
  replace (x + h + 1) with (x + 1 + h) by ring.
  generalize (IH (x + 1) ltac:(lra) ltac:(lra)) (inverse_power_tangent (S m) _ _ Hx Hy). lra.
Qed.

(* f lies above the lines that meet it with the slope - c * g. *)
Definition tangents (f : R -> R) (c : R) (g : R -> R) : Prop :=
  forall x h, 0 < x -> 0 < x + h -> f x - c * h * g x <= f (x + h).

Lemma hurwitz_tangents m : tangents (hurwitz (S m)) (INR (S (S m))) (hurwitz (S (S m))).
Proof.
  intros x h Hx Hy. exact (is_lim_seq_le _ _ _ _ (fun n => partial_tangent (S m) h n x Hx Hy)
    (is_lim_seq_minus' _ _ _ _ (hurwitz_converges m x Hx) (is_lim_seq_mult' _ _ _ _ (is_lim_seq_const _) (hurwitz_converges (S m) x Hx)))
    (hurwitz_converges m _ Hy)).
Qed.

Lemma derivative_above_zero {f g : R -> R} {x d} :
  0 < x -> (forall y, 0 < y -> f y = g y) -> has_derivative g x d -> has_derivative f x d.
Proof. intros Hx same. apply derivative_nearby. generalize (locally_above _ _ Hx). apply filter_imp. intros. symmetry. auto. Qed.

Lemma digamma_step x : 0 < x -> digamma (x + 1) = digamma x + / x.
Proof.
  intros Hx. pose proof (law_gamma_positive x Hx) as H.
  pose proof (derivative_gamma (derivative_add (derivative_variable x) (derivative_fixed 1 x)) ltac:(simpl; lra)) as D.
  pose proof (derivative_above_zero Hx gamma_recurrence (derivative_mul (derivative_variable x) (gamma_derivative x Hx))) as D'.
  apply law_derivative_value in D, D'. rewrite D, gamma_recurrence in D' by trivial.
  apply (Rmult_eq_reg_l (x * Gamma x)); [| nra]. field_simplify; lra.
Qed.

Lemma digamma_steps n : forall x, 0 < x -> digamma (x + INR n) = digamma x + partial 0 x n.
Proof.
  induction n as [| n IH]; intros x Hx. simpl. now rewrite !Rplus_0_r.
  replace (x + INR (S n)) with (x + 1 + INR n) by (rewrite S_INR; ring). rewrite IH, digamma_step by lra. simpl. field. lra.
Qed.

Lemma digamma_bracket x : 0 < x -> ln x - / x <= digamma x <= ln x.
Proof.
  intros Hx. generalize (law_gamma_log_convex x (x + 1) Hx ltac:(lra)) (law_gamma_log_convex (x + 1) x ltac:(lra) Hx).
  rewrite digamma_step, gamma_recurrence, ln_mult by auto using law_gamma_positive. lra.
Qed.

(* Far out, digamma is all but flat. *)
Lemma digamma_tangents : tangents (fun x => - digamma x) 1 (hurwitz 1).
Proof.
  intros x h Hx Hy. assert (far : is_lim_seq (fun n => / (x + INR n)) 0).
  { apply (is_lim_seq_inv _ p_infty); [| easy]. now apply (is_lim_seq_plus _ _ x p_infty _ (is_lim_seq_const x) is_lim_seq_INR). }
  enough (digamma (x + h) - digamma x <= (h + 1) * 0 + h * hurwitz 1 x) by lra.
  refine (is_lim_seq_le _ _ _ _ _ (is_lim_seq_const _) (is_lim_seq_plus' _ _ _ _
    (is_lim_seq_mult' _ _ _ _ (is_lim_seq_const _) far) (is_lim_seq_mult' _ _ _ _ (is_lim_seq_const _) (hurwitz_converges 0 x Hx)))).
  intros n. pose proof (pos_INR n). generalize (partial_tangent 0 h n x Hx Hy) (digamma_steps n x Hx) (digamma_steps n _ Hy).
  generalize (digamma_bracket (x + INR n) ltac:(lra)) (digamma_bracket (x + h + INR n) ltac:(lra)).
  generalize (log_tangent (x + h + INR n) (x + INR n) ltac:(lra) ltac:(lra)).
  replace (_ / _ - 1) with (h * / (x + INR n)) by (field; lra). simpl (INR 1). lra.
Qed.

Lemma tangents_slope {f c m} x : 0 < c -> tangents f c (hurwitz (S m)) -> 0 < x -> has_derivative f x (- c * hurwitz (S m) x).
Proof.
  intros Hc T Hx. set (g := hurwitz (S m)) in *. set (b := INR (S (S m))). assert (Hb : 0 < b) by (apply lt_0_INR; lia).
  set (K := b * hurwitz (S (S m)) (x / 2)). assert (HK : 0 <= K) by (generalize (hurwitz_positive (S m) (x / 2) ltac:(lra)); unfold K; nra).
  assert (steep : forall y d, x / 2 <= y -> 0 <= d -> g y - g (y + d) <= K * d).
  { intros y d Hy Hd. generalize (hurwitz_tangents m y d ltac:(lra) ltac:(lra)). fold g b.
    enough (hurwitz (S (S m)) y <= hurwitz (S (S m)) (x / 2)) by (assert (0 <= b * d) by nra; unfold K; nra).
    generalize (hurwitz_tangents (S m) y (x / 2 - y) ltac:(lra) ltac:(lra)). rewrite Rplus_minus.
    generalize (Rmult_le_pos _ _ (pos_INR (S (S (S m)))) (hurwitz_positive (S (S m)) y ltac:(lra))). nra. }
  apply is_derive_Reals. intros e He. assert (Hd : 0 < Rmin (x / 2) (e / (c * K + 1))) by (apply Rmin_pos; apply positive_div; nra).
  exists (mkposreal _ Hd). simpl. intros h Hh [near small]%Rmin_Rgt_l. apply Rlt_div_r in small; [| nra].
  apply Rabs_def2 in near. generalize (T x h Hx ltac:(lra)) (T (x + h) (- h) ltac:(lra) ltac:(lra)).
  generalize (steep x h) (steep (x + h) (- h)). replace (x + h + - h) with x by ring.
  set (q := _ / h - _). replace (f (x + h)) with (f x - c * h * g x + q * h) by (unfold q; now field).
  clearbody q K g. clear - Hh Hc Hx near small. intros right left lower upper. destruct (Rdichotomy _ _ Hh).
  - specialize (left ltac:(lra) ltac:(lra)). assert (c * (g x - g (x + h)) <= q <= 0) by nra. split_Rabs; nra.
  - specialize (right ltac:(lra) ltac:(lra)). assert (0 <= q <= c * (g x - g (x + h))) by nra. split_Rabs; nra.
Qed.

Definition signed (m : nat) (x : R) : R := (-1) ^ m * INR (fact (S m)) * hurwitz (S m) x.

Lemma digamma_slope x : 0 < x -> has_derivative digamma x (signed 0 x).
Proof.
  intros Hx. apply (derivative_same (g := fun y => - - digamma y)). intros. ring.
  apply (derivative_equal (derivative_neg (tangents_slope x Rlt_0_1 digamma_tangents Hx))). unfold signed. simpl. ring.
Qed.
Lemma signed_slope m x : 0 < x -> has_derivative (signed m) x (signed (S m) x).
Proof.
  intros Hx. apply (derivative_equal (derivative_fixed_mul _ (tangents_slope x (lt_0_INR _ (Nat.lt_0_succ _)) (hurwitz_tangents m) Hx))).
  unfold signed. rewrite (fact_simpl (S m)), mult_INR. simpl pow. ring.
Qed.

Lemma polygamma_signed m : forall x, 0 < x -> polygamma (INR (S m)) x = signed m x.
Proof.
  unfold polygamma. rewrite (count_steps (S m)) by ring. induction m as [| m IH]; intros x Hx; apply is_derive_unique.
  now apply digamma_slope. exact (derivative_above_zero Hx IH (signed_slope m x Hx)).
Qed.

Lemma order_natural {m} : integer m -> 1 <= m -> exists n, m = INR (S n).
Proof. intros whole H. destruct (steps_between (integer_number 1) whole H) as [n ->]. exists n. rewrite S_INR. ring. Qed.

Lemma law_polygamma_definition m a : integer m -> 1 <= m -> 0 < a ->
  has_derivative (fun x => digamma x) a (polygamma 1 a) /\ has_derivative (fun x => polygamma m x) a (polygamma (m + 1) a).
Proof.
  intros whole H Ha. destruct (order_natural whole H) as [n ->]. rewrite <- S_INR. change 1 with (INR 1).
  rewrite !polygamma_signed by trivial. split. now apply digamma_slope.
  exact (derivative_above_zero Ha (polygamma_signed n) (signed_slope n a Ha)).
Qed.

Lemma law_polygamma_series m a : integer m -> 1 <= m -> 0 < a ->
  polygamma m (a + 1) = polygamma m a + (-1) ** m * Gamma (m + 1) / a ** (m + 1) /\ tends (fun x => polygamma m x) infinity 0.
Proof.
  intros whole H Ha. destruct (order_natural whole H) as [n ->]. split.
  - rewrite !polygamma_signed, gamma_natural, <- S_INR, !power_natural by lra. unfold signed.
    rewrite (hurwitz_step n a Ha). simpl ((-1) ^ S n). unfold Rdiv. ring.
  - apply (tends_soon (signed n)); [| exists 0; intros; now rewrite polygamma_signed].
    eapply tends_equal. apply (tends_mul_RR (tends_fixed _ _) (m := 0)). 2: ring.
    apply (law_squeeze (fun _ => 0) _ (fun x => 1 / (x - 1))); [| apply tends_fixed |].
    + exists 2. intros x Hx. split. apply hurwitz_positive; lra.
      generalize (hurwitz_bounded n (x - 1) ltac:(lra)). replace (x - 1 + 1) with x by ring. intros B.
      apply (Rle_trans _ _ _ B). unfold Rdiv. rewrite Rmult_1_l. apply Rinv_le_contravar. lra.
      generalize (pow_R1_Rle (x - 1) n ltac:(lra)). simpl. nra.
    + exact (tends_div_RI (tends_fixed 1 _) (tends_sub_IR (tends_variable infinity) (tends_fixed 1 _))).
Qed.

(* Their cases of the rules `derivative` and `limit` *)

Lemma polygamma_slope p x : 0 < x -> has_derivative (polygamma (IZR (Zpos p))) x (polygamma (IZR (Zpos p + 1)) x).
Proof. intros Hx. rewrite plus_IZR. apply law_polygamma_definition; auto using integer_number. apply IZR_le. lia. Qed.

Lemma derivative_digamma {u x du} : has_derivative u x du -> 0 < u x ->
  has_derivative (fun y => digamma (u y)) x (polygamma 1 (u x) * du).
Proof. intros H Hu. apply (derivative_through H), (law_polygamma_definition 1); auto using integer_number, Rle_refl. Qed.
Lemma derivative_polygamma p {u x du} : has_derivative u x du -> 0 < u x ->
  has_derivative (fun y => polygamma (IZR (Zpos p)) (u y)) x (polygamma (IZR (Zpos p + 1)) (u x) * du).
Proof. intros H Hu. now apply (derivative_through H), polygamma_slope. Qed.
Lemma tends_polygamma_R p {u A} {l : R} :
  tends u A l -> 0 < l -> tends (fun x => polygamma (IZR (Zpos p)) (u x)) A (polygamma (IZR (Zpos p)) l).
Proof. intros H Hl. exact (tends_through H (derivative_continuous (polygamma_slope p l Hl))). Qed.
