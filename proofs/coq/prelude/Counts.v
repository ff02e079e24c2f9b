(* The kernel defines the binomial and Poisson tails by the Beta and Gamma CDFs. Here they are sums of masses.
   A partial sum is 1 at 0, and its derivative is minus a density, so the two agree. *)

From Coq Require Import Lra Lia ClassicalEpsilon.
From Coquelicot Require Import Coquelicot.
From Priorproof Require Import Definitions Algebra Calculus Integrals Gamma Beta Distributions.

Lemma gamma_natural n : Gamma (INR n + 1) = INR (fact n).
Proof.
  induction n as [| n IH]. simpl. now rewrite Rplus_0_l, gamma_one.
  pose proof (pos_INR n). rewrite fact_simpl, mult_INR, S_INR, gamma_recurrence, IH; lra.
Qed.

Lemma sum_natural f n : sum f 0 (INR n) = sum_f_R0 (fun j => f (INR j)) n.
Proof.
  unfold sum. rewrite (count_steps (S n)) by (rewrite S_INR; ring). induction n as [| n IH].
  - simpl. now rewrite !Rplus_0_l.
  - rewrite tech5, <- IH. cbn [fold]. now rewrite !Rplus_0_l.
Qed.

Lemma floor_natural k : k < 0 /\ floor k < 0 \/ exists n, floor k = INR n /\ INR n <= k < INR n + 1.
Proof.
  destruct (floor_bounds k) as (whole & low & high). destruct (Rlt_le_dec k 0); [left; lra | right].
  destruct (integer_gap (-1) whole) as [H | H]; [lra |].
  destruct (steps_between (integer_number 0) whole ltac:(lra)) as [n E]. exists n. lra.
Qed.

Lemma integral_of_fall (F f : R -> R) (t : R) (slope : R -> R) :
  0 < t -> (forall u, has_derivative F u (- slope u)) -> (forall u, 0 < u < t -> f u = slope u) ->
  integral f 0 t = F 0 - F t.
Proof.
  intros Ht smooth same.
  assert (rise : forall u, has_derivative (fun u => - F u) u (slope u)).
  { intros u. apply (derivative_equal (derivative_neg (smooth u))). ring. }
  assert (whole : forall u, continuous_at (fun u => - F u) u).
  { intros u. apply continuous_at_iff. exact (derivative_continuous (rise u)). }
  apply rises_integral, (rises_by (fun u => - F u) (- F 0) (- F t)); try apply whole; trivial; try ring.
  intros u Hu. now rewrite same.
Qed.

(* Poisson *)

Definition poisson_mass (m : R) (j : nat) : R := m ^ j / INR (fact j) * exp (- m).

Lemma poisson_pmf_natural m j : 0 < m -> poisson_pmf (INR j) m = poisson_mass m j.
Proof.
  intros. unfold poisson_pmf, factorial. pose proof (pos_INR j). now rewrite branch_then, power_natural, gamma_natural.
Qed.

Lemma poisson_sum_slope n m : has_derivative (fun m => sum_f_R0 (poisson_mass m) n) m (- poisson_mass m n).
Proof.
  induction n as [| n IH].
  - unfold has_derivative, poisson_mass. simpl. auto_derive; trivial. field.
  - assert (last : has_derivative (fun m => poisson_mass m (S n)) m (poisson_mass m n - poisson_mass m (S n))).
    { unfold has_derivative, poisson_mass. rewrite fact_simpl, mult_INR.
      pose proof (INR_fact_neq_0 n). pose proof (not_0_INR (S n) ltac:(easy)).
      set (next := INR (S n)) in *. auto_derive; trivial. change (match n with O => 1 | _ => _ end) with next. simpl. now field. }
    apply (derivative_equal (derivative_add IH last)). ring.
Qed.

Lemma sum_first_alone (f : nat -> R) n : (forall j, f (S j) = 0) -> sum_f_R0 f n = f O.
Proof. intros H. induction n as [| n IH]; trivial. rewrite tech5, IH, H. ring. Qed.

Lemma poisson_sf_definition k mean : poisson_sf k mean = If k < 0 then 1 else gamma_cdf mean (floor k + 1) 1.
Proof.
  unfold poisson_sf, poisson_cdf. destruct (floor_natural k) as [[] | (n & -> & Hk)].
  { rewrite law_sum_empty, branch_then by trivial. ring. }
  pose proof (pos_INR n). rewrite sum_natural, branch_else by lra. destruct (Rlt_le_dec 0 mean) as [Hm | Hm].
  - rewrite (sum_eq _ (poisson_mass mean)) by auto using poisson_pmf_natural. rewrite <- gamma_cdf_inside by lra.
    rewrite (integral_of_fall _ _ _ _ Hm (poisson_sum_slope n)).
    + f_equal. rewrite sum_first_alone; intros; unfold poisson_mass; simpl; rewrite Ropp_0, exp_0; lra.
    + intros u Hu. unfold gamma_density, poisson_mass. rewrite power_raise, gamma_natural, power_natural by lra.
      rewrite (law_power_definition 1), ln_1, Rmult_0_r, exp_0, Rmult_1_l by lra. field. apply INR_fact_neq_0.
  - rewrite law_gamma_start, sum_first_alone; try lra; intros; unfold poisson_pmf.
    + simpl. branches; lra.
    + pose proof (not_0_INR (S j) ltac:(easy)). branches; lra.
Qed.

Lemma poisson_cdf_definition k mean : poisson_cdf k mean = 1 - poisson_sf k mean.
Proof. unfold poisson_sf. ring. Qed.

(* Binomial *)

Definition binom_mass (n : nat) (p : R) (j : nat) : R := Binomial.C n j * p ^ j * (1 - p) ^ (n - j).
Definition binom_fall (k m : nat) (p : R) : R := INR (fact (k + S m)) / (INR (fact k) * INR (fact m)) * p ^ k * (1 - p) ^ m.

Lemma choose_none n : Binomial.C n 0 = 1.
Proof. unfold Binomial.C. rewrite Nat.sub_0_r. simpl. field. apply INR_fact_neq_0. Qed.

Lemma binom_pmf_natural n p j : 0 <= p <= 1 -> (j <= n)%nat -> binom_pmf (INR j) (INR n) p = binom_mass n p j.
Proof.
  intros Hp Hj. unfold binom_pmf, binom_mass. destruct (Req_dec p 0) as [-> | ]; [| destruct (Req_dec p 1) as [-> | ]].
  - rewrite branch_else, Rmult_0_r by lra. destruct j as [| j].
    + rewrite branch_then, choose_none, Rminus_0_r, pow1 by trivial. ring.
    + rewrite branch_else by now apply not_0_INR. simpl. ring.
  - rewrite branch_else, Rmult_1_r, pow1 by lra. destruct (Nat.eq_dec j n) as [-> | apart].
    + rewrite branch_then, pascal_step1, Nat.sub_diag, choose_none by trivial. ring.
    + rewrite branch_else, Rminus_eq_0, pow_i by (lia || now apply not_INR). ring.
  - rewrite branch_then by lra. unfold binomial. now rewrite <- minus_INR, !gamma_natural, !power_natural.
Qed.

Lemma binom_pmf_beyond n p j : 0 <= p <= 1 -> (n < j)%nat -> binom_pmf (INR j) (INR n) p = 0.
Proof.
  intros Hp Hj%lt_INR. pose proof (pos_INR n). unfold binom_pmf.
  rewrite law_binomial_outside by (lra || auto using integer_sub, integer_INR). branches; nra.
Qed.

Lemma binom_sum_whole n p k : 0 <= p <= 1 -> (n <= k)%nat -> sum_f_R0 (fun j => binom_pmf (INR j) (INR n) p) k = 1.
Proof.
  intros Hp. induction 1 as [| k Hk IH].
  - rewrite (sum_eq _ (binom_mass n p)) by auto using binom_pmf_natural. unfold binom_mass.
    rewrite <- Binomial.binomial, Rplus_minus. apply pow1.
  - rewrite tech5, IH, binom_pmf_beyond by (trivial; lia). ring.
Qed.

Lemma powers_slope c a b p :
  has_derivative (fun p => c * p ^ a * (1 - p) ^ b) p (c * (INR a * p ^ pred a * (1 - p) ^ b - INR b * p ^ a * (1 - p) ^ pred b)).
Proof. unfold has_derivative. auto_derive; trivial. unfold Rminus. ring. Qed.

Lemma binom_sum_slope k p : forall m, has_derivative (fun p => sum_f_R0 (binom_mass (k + S m) p) k) p (- binom_fall k m p).
Proof.
  induction k as [| k IH]; intros m; pose proof (INR_fact_neq_0 m); pose proof (not_0_INR (S m) ltac:(easy)).
  - apply (derivative_equal (powers_slope _ _ _ p)). unfold binom_fall. rewrite choose_none.
    cbn [Nat.add Nat.sub pred]. rewrite (fact_simpl m), mult_INR. simpl (INR 0). simpl (INR (fact 0)). now field.
  - specialize (IH (S m)). unfold binom_fall in *. rewrite <- Nat.add_succ_comm in IH.
    apply (derivative_equal (derivative_add IH (powers_slope _ _ _ p))). unfold Binomial.C.
    replace (S k + S m - S k)%nat with (S m) by lia. cbn [pred]. rewrite (fact_simpl k), (fact_simpl m), !mult_INR.
    field. auto using INR_fact_neq_0, not_0_INR.
Qed.

Lemma binom_sum_start n k : sum_f_R0 (binom_mass n 0) k = 1.
Proof. rewrite sum_first_alone; intros; unfold binom_mass; rewrite ?choose_none, Rminus_0_r, pow1; simpl; ring. Qed.

Lemma binom_sum_part k m p : 0 <= p <= 1 ->
  beta_cdf p (INR k + 1) (INR m + 1) = 1 - sum_f_R0 (binom_mass (k + S m) p) k.
Proof.
  intros [[Hp | <-] Hp1]; pose proof (pos_INR k); pose proof (pos_INR m).
  - unfold beta_cdf. rewrite branch_then, Rmin_left by lra.
    rewrite (integral_of_fall _ _ _ _ Hp (fun u => binom_sum_slope k u m)). now rewrite binom_sum_start.
    intros u Hu. unfold beta_density, binom_fall.
    replace (INR k + 1 + (INR m + 1)) with (INR (k + S m) + 1) by (rewrite plus_INR, S_INR; ring).
    now rewrite !power_raise, !gamma_natural, !power_natural by lra.
  - rewrite law_beta_start, binom_sum_start; lra.
Qed.

Lemma binom_sf_definition k n p :
  binom_sf k n p = If k < 0 then 1 else If k < n then beta_cdf p (floor k + 1) (n - floor k) else 0.
Proof.
  unfold binom_sf, binom_cdf, branch at 1. destruct excluded_middle_informative as [(whole & Hn & Hp) | ]; [| ring].
  destruct (floor_natural k) as [[] | (j & -> & Hk)]. { rewrite law_sum_empty, branch_then by trivial. ring. }
  destruct (steps_between (integer_number 0) whole Hn) as [N ->]. pose proof (pos_INR j).
  rewrite Rplus_0_l, sum_natural, branch_else by lra. destruct (le_lt_dec N j) as [order | order].
  - rewrite binom_sum_whole by trivial. apply le_INR in order. rewrite branch_else; lra.
  - assert (exists m, N = (j + S m)%nat) as [m ->] by (exists (N - S j)%nat; lia). pose proof (pos_INR m).
    rewrite (sum_eq _ (binom_mass (j + S m) p)) by (intros; apply binom_pmf_natural; trivial; lia).
    rewrite <- binom_sum_part, plus_INR, S_INR, branch_then by lra. f_equal. ring.
Qed.

Lemma binom_cdf_definition k n p : binom_cdf k n p = 1 - binom_sf k n p.
Proof. unfold binom_sf. ring. Qed.
