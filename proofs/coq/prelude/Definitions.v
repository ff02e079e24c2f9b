(* What the words in a statement mean. This file and the statement are all that a reader must believe.

   Every function is total. Outside its usual domain it has a filler value, as Coq's own x / 0 and ln 0 are 0. *)

From Coq Require Export Reals.
From Coq Require Import ClassicalEpsilon.
From Coquelicot Require Import Coquelicot.
From Coquelicot Require Export Rbar.
Open Scope R_scope.

Definition branch (P : Prop) (a b : R) : R := if excluded_middle_informative P then a else b.
Notation "'If' P 'then' a 'else' b" := (branch P a b) (at level 200, right associativity).

(* A number with the property, if there is one. *)
Definition the (P : R -> Prop) : R := epsilon (inhabits 0) P.

(* Whole numbers, powers, sums and products *)

Definition integer (x : R) : Prop := exists n : Z, x = IZR n.
Definition floor (x : R) : R := IZR (Int_part x).

Definition power (x a : R) : R :=
  If 0 < x then exp (a * ln x) else If integer a then powerRZ x (Int_part a) else 0.
Infix "**" := power (at level 30, right associativity).

Fixpoint fold (join : R -> R -> R) (empty : R) (f : R -> R) (first : R) (count : nat) : R :=
  match count with O => empty | S n => join (fold join empty f first n) (f (first + INR n)) end.
Definition count (first last : R) : nat := Z.to_nat (Int_part (last - first + 1)).
Definition sum (f : R -> R) (first last : R) : R := fold Rplus 0 f first (count first last).
Definition product (f : R -> R) (first last : R) : R := fold Rmult 1 f first (count first last).

Definition summable (f : R -> R) (first : R) : Prop := ex_series (fun n => f (first + INR n)).
Definition series (f : R -> R) (first : R) : R := Series (fun n => f (first + INR n)).

(* Limits and derivatives, which are Coquelicot's *)

Inductive approach := above (a : R) | below (a : R) | infinity.
Definition towards (A : approach) : (R -> Prop) -> Prop :=
  match A with above a => at_right a | below a => at_left a | infinity => Rbar_locally p_infty end.
Definition tends (f : R -> R) (A : approach) (value : Rbar) : Prop := filterlim f (towards A) (Rbar_locally value).

Definition tends_at (f : R -> R) (side : R -> approach) (a : Rbar) (value : R) : Prop :=
  match a with
  | Finite a => tends f (side a) value
  | p_infty => tends f infinity value
  | m_infty => tends (fun x => f (- x)) infinity value
  end.
Definition limit (f : R -> R) (a : Rbar) : R := the (tends_at f above a).

Definition has_derivative (f : R -> R) (x slope : R) : Prop := is_derive f x slope.
Definition diff (f : R -> R) (x : R) : R := Derive f x.

(* Integrals: the rise of a continuous F whose derivative is f, except perhaps at isolated points *)

Definition is_integral (f : R -> R) (a b : Rbar) (value : R) : Prop :=
  a = b /\ value = 0 \/
  Rbar_lt a b /\ exists (F : R -> R) (start : R),
    (forall x : R, Rbar_lt a x -> Rbar_lt x b -> continuous F x /\ locally' x (fun y => has_derivative F y (f y)))
    /\ tends_at F above a start /\ tends_at F below b (start + value).
Definition integrable (f : R -> R) (a b : Rbar) : Prop := exists value, is_integral f a b value.
Definition integral (f : R -> R) (a b : Rbar) : R := the (is_integral f a b).

(* Gamma is Euler's integral, carried below 0 by Gamma (a + 1) = a * Gamma a. At a pole that gives 0. *)

Definition Euler (a : R) : R := integral (fun t => t ** (a - 1) * exp (- t)) 0 p_infty.
Definition Gamma (a : R) : R :=
  If 0 < a then Euler a else Euler (a + floor (- a) + 1) / product (fun k => a + k) 0 (floor (- a)).
Definition digamma (a : R) : R := diff Gamma a / Gamma a.
Definition polygamma (m a : R) : R := Derive_n digamma (count 1 m) a.

Definition lambertw (x : R) : R := the (fun w => -1 <= w /\ w * exp w = x).

(* The Beta and Gamma distributions *)

Definition beta_density (t a b : R) : R := Gamma (a + b) / (Gamma a * Gamma b) * t ** (a - 1) * (1 - t) ** (b - 1).
Definition beta_cdf (t a b : R) : R :=
  If 0 < a /\ 0 < b /\ 0 < t then integral (fun u => beta_density u a b) 0 (Rmin t 1) else 0.
Definition beta_ppf (q a b : R) : R := the (fun t => beta_cdf t a b = q).

Definition gamma_density (t a rate : R) : R := rate ** a / Gamma a * t ** (a - 1) * exp (- (rate * t)).
Definition gamma_cdf (t a rate : R) : R :=
  If 0 < a /\ 0 < rate /\ 0 < t then integral (fun u => gamma_density u a rate) 0 t else 0.
Definition gamma_ppf (q a rate : R) : R := the (fun t => gamma_cdf t a rate = q).

(* Abbreviations *)

Definition sinh (x : R) : R := (exp x - exp (- x)) / 2.
Definition cosh (x : R) : R := (exp x + exp (- x)) / 2.
Definition tanh (x : R) : R := 1 - 2 / (exp (2 * x) + 1).
Definition log2 (x : R) : R := ln x / ln 2.
Definition xlogy (x y : R) : R := If x = 0 then 0 else x * ln y.
Definition kl (q p : R) : R := xlogy q (q / p) + xlogy (1 - q) ((1 - q) / (1 - p)).
Definition entropy (p : R) : R := - xlogy p p - xlogy (1 - p) (1 - p).

Definition ceil (x : R) : R := - floor (- x).
Definition indicator (P : Prop) : R := If P then 1 else 0.
Definition factorial (n : R) : R := Gamma (n + 1).
Definition binomial (n k : R) : R := Gamma (n + 1) / (Gamma (k + 1) * Gamma (n - k + 1)).

Definition erf (x : R) : R := 2 / sqrt PI * RInt (fun t => exp (- t ** 2)) 0 x.
Definition erfc (x : R) : R := 1 - erf x.
Definition norm_pdf (x : R) : R := exp (- x ** 2 / 2) / (sqrt 2 * sqrt PI).
Definition norm_cdf (x : R) : R := (1 + erf (x / sqrt 2)) / 2.
Definition norm_ppf (q : R) : R :=
  If q < 1 / 2 then - sqrt (2 * gamma_ppf (1 - 2 * q) (1 / 2) 1)
  else If 1 / 2 < q then sqrt (2 * gamma_ppf (2 * q - 1) (1 / 2) 1) else 0.
Definition chi2_cdf (x df : R) : R := gamma_cdf x (df / 2) (1 / 2).
Definition chi2_ppf (q df : R) : R := gamma_ppf q (df / 2) (1 / 2).
Definition t_cdf (x df : R) : R :=
  let tail := beta_cdf (df / (df + x ** 2)) (df / 2) (1 / 2) / 2 in If x < 0 then tail else 1 - tail.
Definition f_cdf (x d1 d2 : R) : R := If 0 < x then beta_cdf (d1 * x / (d1 * x + d2)) (d1 / 2) (d2 / 2) else 0.

Definition beta_pdf (t a b : R) : R :=
  If 0 < t /\ t < 1 then beta_density t a b else If t = 0 /\ a = 1 then b else If t = 1 /\ b = 1 then a else 0.
Definition gamma_pdf (t a rate : R) : R := If 0 < t then gamma_density t a rate else If t = 0 /\ a = 1 then rate else 0.
Definition chi2_pdf (x df : R) : R := gamma_pdf x (df / 2) (1 / 2).
Definition t_pdf (x df : R) : R :=
  Gamma ((df + 1) / 2) / (sqrt df * Gamma (1 / 2) * Gamma (df / 2)) * (1 + x ** 2 / df) ** (- (df + 1) / 2).
Definition f_pdf (x d1 d2 : R) : R :=
  If x < 0 then 0 else beta_pdf (d1 * x / (d1 * x + d2)) (d1 / 2) (d2 / 2) * d1 * d2 / (d1 * x + d2) ** 2.

Definition t_ppf (q df : R) : R :=
  let distance tail := let share := beta_ppf (2 * tail) (df / 2) (1 / 2) in sqrt (df * (1 - share) / share) in
  If q < 1 / 2 then - distance q else If 1 / 2 < q then distance (1 - q) else 0.
Definition f_ppf (q d1 d2 : R) : R := d2 / d1 * (1 / (1 - beta_ppf q (d1 / 2) (d2 / 2)) - 1).

Definition beta_sf (t a b : R) : R := 1 - beta_cdf t a b.
Definition gamma_sf (t a rate : R) : R := 1 - gamma_cdf t a rate.
Definition norm_sf (x : R) : R := 1 - norm_cdf x.
Definition chi2_sf (x df : R) : R := 1 - chi2_cdf x df.
Definition t_sf (x df : R) : R := 1 - t_cdf x df.
Definition f_sf (x d1 d2 : R) : R := 1 - f_cdf x d1 d2.

Definition binom_pmf (k n p : R) : R :=
  If 0 < p /\ p < 1 then binomial n k * p ** k * (1 - p) ** (n - k) else If k = n * p then 1 else 0.
Definition binom_cdf (k n p : R) : R :=
  If integer n /\ 0 <= n /\ 0 <= p <= 1 then sum (fun j => binom_pmf j n p) 0 (floor k)
  else (* the filler *) 1 - (If k < 0 then 1 else If k < n then beta_cdf p (floor k + 1) (n - floor k) else 0).
Definition binom_sf (k n p : R) : R := 1 - binom_cdf k n p.
Definition poisson_pmf (k mean : R) : R :=
  If 0 < mean /\ 0 <= k then mean ** k / factorial k * exp (- mean) else If k = 0 then 1 else 0.
Definition poisson_cdf (k mean : R) : R := sum (fun j => poisson_pmf j mean) 0 (floor k).
Definition poisson_sf (k mean : R) : R := 1 - poisson_cdf k mean.
Definition hypergeom_pmf (k M n N : R) : R := binomial n k * binomial (M - n) (N - k) / binomial M N.
Definition hypergeom_cdf (k M n N : R) : R := sum (fun j => hypergeom_pmf j M n N) 0 (floor k).
Definition hypergeom_sf (k M n N : R) : R := 1 - hypergeom_cdf k M n N.
Definition nbinom_pmf (k n p : R) : R :=
  If k < 0 then 0 else If k < 1 then p ** n else binomial (k + n - 1) k * p ** n * (1 - p) ** k.
Definition nbinom_cdf (k n p : R) : R := If k < 0 then 0 else beta_cdf p n (floor k + 1).
Definition nbinom_sf (k n p : R) : R := 1 - nbinom_cdf k n p.

(* The quantile of a count is the least point at which the CDF reaches the level: the number of counts short of that. *)

Definition least (P : R -> Prop) : R := the (fun k => P k /\ forall t, P t -> k <= t).
Definition binom_ppf (q n p : R) : R := least (fun k => q <= binom_cdf k n p).
Definition poisson_ppf (q mean : R) : R := least (fun k => q <= poisson_cdf k mean).
Definition hypergeom_ppf (q M n N : R) : R := sum (fun j => indicator (hypergeom_cdf j M n N < q)) 0 N.
Definition nbinom_ppf (q n p : R) : R := series (fun j => indicator (nbinom_cdf j n p < q)) 0.
