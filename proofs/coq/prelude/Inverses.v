(* What the kernel assumes of Lambert's W, and of the binomial and Poisson quantiles. *)

From Coq Require Import Lra Lia Classical Wf_nat.
From Coquelicot Require Import Coquelicot.
From Priorproof Require Import Definitions Algebra Calculus Integrals Gamma Beta Distributions Counts.

Lemma product_slope w : has_derivative (fun w => w * exp w) w ((1 + w) * exp w).
Proof. unfold has_derivative. auto_derive; trivial. ring. Qed.

Lemma product_chord u v : u < v -> exists c, u < c < v /\ v * exp v - u * exp u = (1 + c) * exp c * (v - u).
Proof.
  intros H. apply (mean_value_closed (fun w => w * exp w) (fun w => (1 + w) * exp w) u v H); intros.
  apply product_slope. exact (derivative_continuous (product_slope _)).
Qed.

Lemma product_rises u v : -1 <= u < v -> u * exp u < v * exp v.
Proof.
  intros [Hu H]. destruct (product_chord u v H) as (c & Hc & E).
  assert (0 < (1 + c) * exp c * (v - u)) by (repeat apply positive_mul; try apply exp_pos; lra). lra.
Qed.

Lemma branch_point : - (1 / exp 1) = -1 * exp (-1).
Proof. change (exp (-1)) with (exp (Ropp 1)). rewrite exp_Ropp. lra. Qed.

Lemma law_lambertw_definition x : - (1 / exp 1) <= x -> -1 <= lambertw x /\ lambertw x * exp (lambertw x) = x.
Proof.
  rewrite branch_point. intros [H | H]; [| apply (the_holds (fun w => -1 <= w /\ w * exp w = x) (-1)); lra].
  pose proof (Rabs_pos x). pose proof (Rle_abs x). pose proof (exp_ineq1_le (Rabs x + 1)).
  destruct (law_intermediate_value (fun w => w * exp w) (-1) (Rabs x + 1) x) as (w & Hw); try nra.
  - intros. apply continuous_at_iff. exact (derivative_continuous (product_slope _)).
  - apply (the_holds (fun w => -1 <= w /\ w * exp w = x) w). lra.
Qed.

Lemma lambertw_between u v y : -1 <= u <= v -> u * exp u < y < v * exp v -> u < lambertw y < v /\ lambertw y * exp (lambertw y) = y.
Proof.
  intros Huv Hy. destruct (law_lambertw_definition y) as [H E].
  { rewrite branch_point. destruct (proj1 Huv) as [Hu | <-]; [generalize (product_rises (-1) u) |]; lra. }
  generalize (product_rises (lambertw y) u) (product_rises v (lambertw y)). set (w := lambertw y) in *. intros.
  destruct (Req_dec w u); [subst u | destruct (Req_dec w v); [subst v |]]; lra.
Qed.

(* A difference quotient of W is the reciprocal of the slope of w * exp w somewhere near. *)
Lemma law_lambertw_slope a : - (1 / exp 1) < a -> has_derivative (fun x => lambertw x) a (exp (- lambertw a) / (1 + lambertw a)).
Proof.
  intros Ha. destruct (law_lambertw_definition a ltac:(lra)) as [[Hw | Hw] E]; [| rewrite branch_point in Ha; rewrite <- Hw in E; lra].
  set (w := lambertw a) in *. apply is_derive_Reals. intros e He.
  assert (smooth : continuous (fun c => exp (- c) / (1 + c)) w).
  { apply (ex_derive_continuous (fun c => exp (- c) / (1 + c))). auto_derive. lra. }
  destruct (proj1 (locally_iff _ _) (proj1 (filterlim_close _ _ (Finite _)) smooth e He)) as (d & Hd & near).
  set (r := Rmin d (1 + w)). assert (Hr : 0 < r <= d /\ r <= 1 + w) by (unfold r, Rmin; destruct Rle_dec; lra). clearbody r.
  pose proof (product_rises (w - r) w ltac:(lra)). pose proof (product_rises w (w + r) ltac:(lra)).
  assert (gap : 0 < Rmin (a - (w - r) * exp (w - r)) ((w + r) * exp (w + r) - a)) by (apply Rmin_pos; lra).
  exists (mkposreal _ gap). simpl. intros h Hh [low%Rabs_def2 high%Rabs_def2]%Rmin_Rgt_l.
  destruct (lambertw_between (w - r) (w + r) (a + h)) as [Hv Ev]; try lra. fold w. set (v := lambertw (a + h)) in *.
  assert (exists c, w - r < c < w + r /\ h = (1 + c) * exp c * (v - w)) as (c & Hc & Eh).
  { destruct (Rtotal_order v w) as [L | [L | L]]; [| rewrite L in Ev; lra |];
      destruct (product_chord _ _ L) as (c & Hc & Ec); exists c; lra. }
  replace ((v - w) / h) with (exp (- c) / (1 + c)). specialize (near c ltac:(lra)). simpl in near. split_Rabs; lra.
  pose proof (exp_pos c). clearbody v w. rewrite exp_Ropp, Eh. field. repeat split; try lra. intros Z. rewrite Z in Eh. lra.
Qed.

Lemma derivative_lambertw {u x du} : has_derivative u x du -> - (1 / exp 1) < u x ->
  has_derivative (fun y => lambertw (u y)) x (exp (- lambertw (u x)) / (1 + lambertw (u x)) * du).
Proof. intros H Hu. now apply (derivative_through H), law_lambertw_slope. Qed.
Lemma tends_lambertw_R {u A} {l : R} : tends u A l -> - (1 / exp 1) < l -> tends (fun x => lambertw (u x)) A (lambertw l).
Proof. intros H Hl. exact (tends_through H (derivative_continuous (law_lambertw_slope l Hl))). Qed.

(* If partial sums reach a positive level at all, there is a first that does. *)
Lemma least_count (F mass : R -> R) q t :
  (forall k, F k = sum mass 0 (floor k)) -> 0 < q -> (exists n, q <= sum mass 0 (INR n)) ->
  let quantile := least (fun k => q <= F k) in (integer quantile /\ q <= F quantile) /\ (q <= F t -> quantile <= t).
Proof.
  intros HF Hq some. destruct (dec_inh_nat_subset_has_unique_least_element _ (fun n => classic _) some) as (n & [Hn first] & _).
  assert (is_least : q <= F (INR n) /\ forall s, q <= F s -> INR n <= s).
  { split. rewrite HF. unfold floor. now rewrite Int_part_INR, <- INR_IZR_INZ.
    intros s. rewrite HF. destruct (floor_natural s) as [[] | (j & -> & Hj)]. rewrite law_sum_empty; lra.
    intros H%first%le_INR. lra. }
  destruct (the_holds (fun k => q <= F k /\ forall s, q <= F s -> k <= s) _ is_least) as [reached below].
  intros quantile. repeat split; trivial; [| apply below]. replace quantile with (INR n). apply integer_INR.
  apply Rle_antisym; [now apply is_least | now apply below].
Qed.

Lemma law_binom_ppf_definition q n p t : integer n -> 0 <= n -> 0 <= p -> p <= 1 -> 0 < q -> q < 1 ->
  (integer (binom_ppf q n p) /\ q <= binom_cdf (binom_ppf q n p) n p) /\ (q <= binom_cdf t n p -> binom_ppf q n p <= t).
Proof.
  intros whole Hn **. apply (least_count (fun k => binom_cdf k n p) (fun j => binom_pmf j n p)); trivial.
  - intros. now apply branch_then.
  - destruct (steps_between (integer_number 0) whole Hn) as [N ->]. exists N.
    rewrite Rplus_0_l, sum_natural, binom_sum_whole; trivial; lra.
Qed.

Lemma law_poisson_ppf_definition q mean t : 0 <= mean -> 0 < q -> q < 1 ->
  (integer (poisson_ppf q mean) /\ q <= poisson_cdf (poisson_ppf q mean) mean)
  /\ (q <= poisson_cdf t mean -> poisson_ppf q mean <= t).
Proof.
  intros Hm Hq H1. apply (least_count (fun k => poisson_cdf k mean) (fun j => poisson_pmf j mean)); trivial.
  destruct Hm as [Hm | <-]; [| exists O; rewrite sum_natural; unfold poisson_pmf; simpl; branches; lra].
  pose proof (exp_pos mean). destruct (proj2_sig (exist_exp mean) ((1 - q) * exp mean) ltac:(nra)) as [N HN]. exists N.
  rewrite sum_natural, (sum_eq _ (fun j => / INR (fact j) * mean ^ j * / exp mean)), <- scal_sum, Rmult_comm.
  - apply Rle_div_r; trivial. specialize (HN N (le_n N)). apply Rabs_def2 in HN. fold (exp mean) in HN. lra.
  - intros. rewrite poisson_pmf_natural by trivial. unfold poisson_mass, Rdiv. rewrite exp_Ropp. ring.
Qed.
