(* What the kernel assumes of the two CDFs, their quantiles and erf. *)

From Coq Require Import Lra ClassicalEpsilon.
From Coquelicot Require Import Coquelicot.
From Priorproof Require Import Definitions Algebra Calculus Integrals Gamma Beta.

Lemma law_beta_ppf_definition q a b t : 0 < a -> 0 < b -> beta_cdf t a b = q -> beta_cdf (beta_ppf q a b) a b = q.
Proof. intros _ _. apply (the_holds (fun t => beta_cdf t a b = q)). Qed.
Lemma law_gamma_ppf_definition q a rate t :
  0 < a -> 0 < rate -> gamma_cdf t a rate = q -> gamma_cdf (gamma_ppf q a rate) a rate = q.
Proof. intros _ _. apply (the_holds (fun t => gamma_cdf t a rate = q)). Qed.

Lemma law_beta_start t a b : 0 < a -> 0 < b -> t <= 0 -> beta_cdf t a b = 0.
Proof. intros. apply branch_else. lra. Qed.
Lemma law_gamma_start t a rate : 0 < a -> 0 < rate -> t <= 0 -> gamma_cdf t a rate = 0.
Proof. intros. apply branch_else. lra. Qed.
Lemma law_beta_end t a b : 0 < a -> 0 < b -> 1 <= t -> beta_cdf t a b = 1.
Proof. intros. unfold beta_cdf. rewrite branch_then, Rmin_right by lra. now apply rises_integral, Beta_total. Qed.

Lemma beta_cdf_inside a b t : 0 < a -> 0 < b -> 0 < t < 1 -> integral (fun u => beta_density u a b) 0 t = beta_cdf t a b.
Proof. intros. unfold beta_cdf. now rewrite branch_then, Rmin_left by lra. Qed.
Lemma gamma_cdf_inside a rate t :
  0 < a -> 0 < rate -> 0 < t -> integral (fun u => gamma_density u a rate) 0 t = gamma_cdf t a rate.
Proof. intros. unfold gamma_cdf. now rewrite branch_then by lra. Qed.

Lemma law_beta_density t a b :
  0 < a -> 0 < b -> 0 < t -> t < 1 -> has_derivative (fun x => beta_cdf x a b) t (beta_density t a b).
Proof.
  intros Ha Hb H0 H1. assert (Ht : inside 0 1 t) by easy. generalize (proj1 (running_integral (Beta_total a b Ha Hb)) t Ht).
  apply derivative_nearby. generalize (inside_locally Ht). apply filter_imp. intros x. now apply beta_cdf_inside.
Qed.
Lemma law_gamma_density t a rate :
  0 < a -> 0 < rate -> 0 < t -> has_derivative (fun x => gamma_cdf x a rate) t (gamma_density t a rate).
Proof.
  intros Ha Hr Ht. generalize (proj1 (running_integral (Euler_scaled a rate Ha Hr)) t (conj Ht I)).
  apply derivative_nearby. generalize (locally_above _ _ Ht). apply filter_imp. intros x. now apply gamma_cdf_inside.
Qed.

Lemma law_gamma_end a rate : 0 < a -> 0 < rate -> tends (fun t => gamma_cdf t a rate) infinity 1.
Proof.
  intros Ha Hr. destruct (running_integral (Euler_scaled a rate Ha Hr)) as (_ & _ & H).
  apply (tends_soon _ H). exists 0. intros x. now apply gamma_cdf_inside.
Qed.

Lemma continuous_up_to_zero (F : R -> R) t :
  (forall x, x <= 0 -> F x = 0) -> tends F (above 0) 0 -> t <= 0 -> continuous_at F t.
Proof.
  intros zero start Ht. unfold continuous_at. rewrite (zero t Ht). split.
  - destruct Ht as [Ht | ->]; trivial. apply (tends_soon _ (tends_fixed 0 _)). exists 0. split; trivial.
    intros. symmetry. apply zero. lra.
  - apply (tends_soon _ (tends_fixed 0 _)). exists (t - 1). split. lra. intros. symmetry. apply zero. lra.
Qed.

Lemma law_gamma_continuous t a rate : 0 < a -> 0 < rate -> continuous_at (fun x => gamma_cdf x a rate) t.
Proof.
  intros Ha Hr. destruct (running_integral (Euler_scaled a rate Ha Hr)) as (_ & start & _).
  destruct (Rlt_le_dec 0 t) as [Ht | Ht].
  - apply continuous_at_iff. exact (derivative_continuous (law_gamma_density t a rate Ha Hr Ht)).
  - apply continuous_up_to_zero; auto using law_gamma_start.
    apply (tends_soon _ start). exists 1. split. lra. intros. now apply gamma_cdf_inside.
Qed.

Lemma law_beta_continuous t a b : 0 < a -> 0 < b -> continuous_at (fun x => beta_cdf x a b) t.
Proof.
  intros Ha Hb. destruct (running_integral (Beta_total a b Ha Hb)) as (_ & start & finish).
  destruct (Rle_lt_dec t 0) as [H0 | H0]; [| destruct (Rlt_le_dec t 1) as [H1 | H1]].
  - apply continuous_up_to_zero; auto using law_beta_start.
    apply (tends_soon _ start). exists 1. split. lra. intros. now apply beta_cdf_inside.
  - apply continuous_at_iff. exact (derivative_continuous (law_beta_density t a b Ha Hb H0 H1)).
  - unfold continuous_at. rewrite law_beta_end by trivial. split; [| destruct H1 as [H1 | <-]].
    + apply (tends_soon _ (tends_fixed 1 _)). exists (t + 1). split. lra. intros. symmetry. apply law_beta_end; lra.
    + apply (tends_soon _ (tends_fixed 1 _)). exists 1. split. lra. intros. symmetry. apply law_beta_end; lra.
    + apply (tends_soon _ finish). exists 0. split. lra. intros. now apply beta_cdf_inside.
Qed.

(* Their cases of the rules `derivative` and `limit` *)

Lemma derivative_beta_cdf a b {u x du} : has_derivative u x du -> 0 < a -> 0 < b -> 0 < u x -> u x < 1 ->
  has_derivative (fun y => beta_cdf (u y) a b) x (beta_density (u x) a b * du).
Proof. intros H **. now apply (derivative_through (g := fun t => beta_cdf t a b) H), law_beta_density. Qed.
Lemma derivative_gamma_cdf a rate {u x du} : has_derivative u x du -> 0 < a -> 0 < rate -> 0 < u x ->
  has_derivative (fun y => gamma_cdf (u y) a rate) x (gamma_density (u x) a rate * du).
Proof. intros H **. now apply (derivative_through (g := fun t => gamma_cdf t a rate) H), law_gamma_density. Qed.

Lemma tends_beta_cdf_R a b {u A} {l : R} :
  tends u A l -> 0 < a -> 0 < b -> tends (fun x => beta_cdf (u x) a b) A (beta_cdf l a b).
Proof. intros H **. now apply (tends_through (g := fun t => beta_cdf t a b) H), continuous_at_iff, law_beta_continuous. Qed.
Lemma tends_gamma_cdf_R a rate {u A} {l : R} :
  tends u A l -> 0 < a -> 0 < rate -> tends (fun x => gamma_cdf (u x) a rate) A (gamma_cdf l a rate).
Proof.
  intros H **. now apply (tends_through (g := fun t => gamma_cdf t a rate) H), continuous_at_iff, law_gamma_continuous.
Qed.
Lemma tends_gamma_cdf_I a rate {u A} : tends u A p_infty -> 0 < a -> 0 < rate -> tends (fun x => gamma_cdf (u x) a rate) A 1.
Proof. intros H Ha Hr. exact (filterlim_comp _ _ _ _ _ _ _ _ H (law_gamma_end a rate Ha Hr)). Qed.

(* The kernel defines erf by the Gamma CDF. The two have one derivative on each side of 0, and meet there. *)

Lemma norm_pdf_definition x : norm_pdf x = exp (- x ** 2 / 2) / (sqrt 2 * Gamma (1 / 2)).
Proof. now rewrite gamma_half. Qed.

Lemma erf_slope x : has_derivative erf x (2 * exp (- x ** 2) / Gamma (1 / 2)).
Proof.
  eapply derivative_equal. eapply derivative_fixed_mul, (derivative_of_RInt (a := m_infty) (b := p_infty)); try easy.
  intros. continuity. rewrite gamma_half. simpl. lra.
Qed.
Lemma derivative_erf {u x du} :
  has_derivative u x du -> has_derivative (fun y => erf (u y)) x (2 * exp (- u x ** 2) / Gamma (1 / 2) * du).
Proof. intros H. apply (derivative_through H), erf_slope. Qed.

Lemma tends_erf_R {u A} {l : R} : tends u A l -> tends (fun x => erf (u x)) A (erf l).
Proof. intros H. exact (tends_through H (derivative_continuous (erf_slope l))). Qed.

Lemma erf_definition x : erf x = If x < 0 then - gamma_cdf (x ** 2) (1 / 2) 1 else gamma_cdf (x ** 2) (1 / 2) 1.
Proof.
  pose (G y := gamma_cdf (y ** 2) (1 / 2) 1). assert (half : 0 < 1 / 2) by lra.
  assert (whole : forall y, continuous G y).
  { intros y. apply (continuous_comp (fun y => y ** 2) (fun t => gamma_cdf t (1 / 2) 1)). continuity.
    apply continuous_at_iff, law_gamma_continuous; lra. }
  assert (slope : forall s y, s * s = 1 -> 0 < s * y -> has_derivative (fun y => erf y - s * G y) y 0).
  { intros s y Hs Hy. assert (square : y ** 2 = s * y * (s * y)) by (whole_powers; nra).
    eapply derivative_equal.
    - refine (derivative_sub (erf_slope y) (derivative_fixed_mul s (derivative_gamma_cdf _ _
        (derivative_pow_positive 2 (derivative_variable y)) half Rlt_0_1 _))). rewrite square. nra.
    - unfold gamma_density. rewrite power_lower, <- !sqrt_definition, sqrt_1, Rmult_1_l, square, sqrt_square by nra.
      change (2 - 1)%Z with 1%Z. whole_powers. field. pose proof (law_gamma_positive _ half). repeat split; nra. }
  assert (level : forall s a b, s * s = 1 -> a < b -> (forall y, a < y < b -> 0 < s * y) -> erf b - s * G b = erf a - s * G a).
  { intros s a b Hs Hab side. destruct (mean_value_closed (fun y => erf y - s * G y) (fun _ => 0) a b Hab) as (z & _ & E).
    - auto.
    - intros y _. exact (continuous_minus erf _ y (derivative_continuous (erf_slope y)) (continuous_scal_r s G y (whole y))).
    - lra. }
  assert (erf 0 = 0) by (unfold erf; rewrite RInt_point; apply Rmult_0_r).
  assert (G 0 = 0) by (apply law_gamma_start; linear).
  fold (G x). destruct (Rtotal_order x 0) as [Hx | [-> | Hx]];
    [pose proof (level (-1) x 0 ltac:(lra) Hx ltac:(intros; lra)) | | pose proof (level 1 0 x ltac:(lra) Hx ltac:(intros; lra))];
    branches; lra.
Qed.
