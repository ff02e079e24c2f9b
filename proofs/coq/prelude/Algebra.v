(* Logic, whole numbers, powers, exp and ln, sums and products; and the two tactics that close computed steps. *)

From Coq Require Import Lra Lia ClassicalEpsilon.
From Coquelicot Require Import Coquelicot.
From Priorproof Require Import Definitions.

(* Logic. A refutation ends in ~ True. *)

Lemma by_rewriting (P : R -> Prop) {a b : R} : a = b -> P a -> P b.
Proof. now intros ->. Qed.
Lemma by_choice (P : R -> Prop) {Q : Prop} : (exists x, P x) -> (forall x, P x -> Q) -> Q.
Proof. intros [x H] K. exact (K x H). Qed.
Lemma by_contradiction {P : Prop} : (~ P -> ~ True) -> P.
Proof. intros H. apply NNPP. tauto. Qed.
Lemma by_cases {P Q : Prop} : P \/ Q -> (P -> ~ True) -> (Q -> ~ True) -> ~ True.
Proof. tauto. Qed.
Lemma by_clash {P : Prop} : P -> ~ P -> ~ True.
Proof. tauto. Qed.
Lemma open_implies {P Q : Prop} : (P -> Q) -> ~ P \/ Q.
Proof. apply imply_to_or. Qed.
Lemma open_not_implies {P Q : Prop} : ~ (P -> Q) -> P /\ ~ Q.
Proof. apply imply_to_and. Qed.
Lemma open_not_and {P Q : Prop} : ~ (P /\ Q) -> ~ P \/ ~ Q.
Proof. apply not_and_or. Qed.
Lemma open_not_or {P Q : Prop} : ~ (P \/ Q) -> ~ P /\ ~ Q.
Proof. tauto. Qed.
Lemma open_not_not {P : Prop} : ~ ~ P -> P.
Proof. apply NNPP. Qed.
Lemma open_not_eq {a b : R} : a <> b -> a < b \/ b < a.
Proof. lra. Qed.

Lemma branch_then (P : Prop) (a b : R) : P -> (If P then a else b) = a.
Proof. unfold branch. now destruct excluded_middle_informative. Qed.
Lemma branch_else (P : Prop) (a b : R) : ~ P -> (If P then a else b) = b.
Proof. unfold branch. now destruct excluded_middle_informative. Qed.
Ltac branches := unfold branch; repeat destruct excluded_middle_informative.

Lemma the_holds (P : R -> Prop) x : P x -> P (the P).
Proof. intros H. unfold the. apply epsilon_spec. now exists x. Qed.

(* Signs of products, and quotients *)

Lemma product_lt_lt {a b} : 0 < a -> 0 < b -> 0 < a * b.
Proof. apply Rmult_lt_0_compat. Qed.
Lemma product_lt_le {a b} : 0 < a -> 0 <= b -> 0 <= a * b.
Proof. nra. Qed.
Lemma product_le_le {a b} : 0 <= a -> 0 <= b -> 0 <= a * b.
Proof. apply Rmult_le_pos. Qed.
Lemma product_eq {a} b : 0 = a -> 0 = a * b.
Proof. intros <-. ring. Qed.
Lemma factor_nonzero {t f rest} : t = f * rest -> t <> 0 -> f <> 0.
Proof. intros -> H E. apply H. rewrite E. ring. Qed.
Lemma positive_nonzero {a} : 0 < a -> a <> 0.
Proof. lra. Qed.
Lemma quotient_cases a b : b = 0 /\ a / b = 0 \/ b <> 0 /\ a / b * b = a.
Proof.
  destruct (Req_dec b 0) as [-> | H]; [left | right]; split; trivial.
  - unfold Rdiv. rewrite Rinv_0. ring.
  - now field.
Qed.
Lemma without_relation {gap rest c a b} : a = b -> gap = rest + c * (a - b) -> gap = rest.
Proof. intros -> ->. ring. Qed.

Lemma abs_definition x : Rabs x = If x < 0 then - x else x.
Proof. unfold Rabs. destruct Rcase_abs; branches; lra. Qed.
Lemma min_definition a b : Rmin a b = If a < b then a else b.
Proof. unfold Rmin. destruct Rle_dec; branches; lra. Qed.
Lemma max_definition a b : Rmax a b = If a < b then b else a.
Proof. unfold Rmax. destruct Rle_dec; branches; lra. Qed.

(* Whole numbers *)

Lemma integer_number n : integer (IZR n).
Proof. now exists n. Qed.
Lemma integer_add {a b} : integer a -> integer b -> integer (a + b).
Proof. intros [m ->] [n ->]. rewrite <- plus_IZR. apply integer_number. Qed.
Lemma integer_sub {a b} : integer a -> integer b -> integer (a - b).
Proof. intros [m ->] [n ->]. rewrite <- minus_IZR. apply integer_number. Qed.
Lemma integer_mul {a b} : integer a -> integer b -> integer (a * b).
Proof. intros [m ->] [n ->]. rewrite <- mult_IZR. apply integer_number. Qed.
Lemma integer_neg {a} : integer a -> integer (- a).
Proof. intros [m ->]. rewrite <- opp_IZR. apply integer_number. Qed.
Lemma integer_gap n {a} : integer a -> a <= IZR n \/ IZR n + 1 <= a.
Proof.
  intros [m ->]. rewrite <- plus_IZR.
  destruct (Z_le_gt_dec m n); [left | right]; apply IZR_le; lia.
Qed.

Lemma floor_bounds x : integer (floor x) /\ floor x <= x /\ x < floor x + 1.
Proof. split. apply integer_number. unfold floor. destruct (base_Int_part x). lra. Qed.
Lemma Int_part_IZR n : Int_part (IZR n) = n.
Proof.
  destruct (floor_bounds (IZR n)) as (_ & low & high). unfold floor in *.
  rewrite <- plus_IZR in high. apply le_IZR in low. apply lt_IZR in high. lia.
Qed.
Lemma integer_INR n : integer (INR n).
Proof. rewrite INR_IZR_INZ. apply integer_number. Qed.
Lemma steps_between {a b} : integer a -> integer b -> a <= b -> exists n, b = a + INR n.
Proof.
  intros [m ->] [n ->] H%le_IZR. exists (Z.to_nat (n - m)).
  rewrite INR_IZR_INZ, <- plus_IZR. f_equal. lia.
Qed.

Lemma law_induction (P : R -> Prop) start :
  integer start -> P start -> (forall n, integer n /\ start <= n -> P n -> P (n + 1)) ->
  forall n, integer n /\ start <= n -> P n.
Proof.
  intros whole base step n [Hn later]. destruct (steps_between whole Hn later) as [k ->]. clear Hn later.
  induction k.
  - simpl. now rewrite Rplus_0_r.
  - rewrite S_INR, <- Rplus_assoc. apply step; trivial.
    split. apply (integer_add whole), integer_INR. pose proof (pos_INR k). lra.
Qed.

(* Powers *)

Lemma law_exp_positive x : 0 < exp x.
Proof. apply exp_pos. Qed.
Lemma law_power_definition x a : 0 < x -> x ** a = exp (a * ln x).
Proof. apply branch_then. Qed.

Lemma power_whole x n : x ** IZR n = powerRZ x n.
Proof.
  unfold power. rewrite Int_part_IZR, (branch_then (integer _)) by apply integer_number.
  branches; trivial. now rewrite powerRZ_Rpower.
Qed.
Lemma power_negative x n : x ** IZR (Zneg n) = 1 / x ** IZR (Zpos n).
Proof. rewrite !power_whole. symmetry. apply Rmult_1_l. Qed.
Lemma power_natural x n : x ** INR n = x ^ n.
Proof. now rewrite INR_IZR_INZ, power_whole, pow_powerRZ. Qed.

Lemma law_zero_power a : 0 < a -> 0 ** a = 0.
Proof.
  intros H. unfold power. branches; try lra. destruct i as [[| p | p] ->]; rewrite Int_part_IZR; simpl.
  - lra.
  - apply pow_i. lia.
  - apply lt_IZR in H. lia.
Qed.
Lemma law_power_successor x n : integer n -> 0 <= n -> x ** (n + 1) = x ** n * x.
Proof.
  intros whole H. destruct (steps_between (integer_number 0) whole H) as [k ->].
  rewrite Rplus_0_l, <- S_INR, !power_natural. simpl. ring.
Qed.

Lemma sqrt_definition x : sqrt x = x ** (1 / 2).
Proof.
  unfold power. branches.
  - rewrite <- Rpower_sqrt by trivial. unfold Rpower. f_equal. lra.
  - destruct (integer_gap 0 i); lra.
  - apply sqrt_neg_0. lra.
Qed.

Lemma positive_mul {a b} : 0 < a -> 0 < b -> 0 < a * b.
Proof. apply Rmult_lt_0_compat. Qed.
Lemma positive_div {a b} : 0 < a -> 0 < b -> 0 < a / b.
Proof. apply Rdiv_lt_0_compat. Qed.
Lemma positive_pow {a} b : 0 < a -> 0 < a ** b.
Proof. intros H. rewrite law_power_definition by trivial. apply exp_pos. Qed.
Lemma log_mul {a b} : 0 < a -> 0 < b -> ln (a * b) = ln a + ln b.
Proof. apply ln_mult. Qed.
Lemma log_div {a b} : 0 < a -> 0 < b -> ln (a / b) = ln a - ln b.
Proof. apply ln_div. Qed.
Lemma log_pow {a} b : 0 < a -> ln (a ** b) = b * ln a.
Proof. intros H. now rewrite law_power_definition, ln_exp. Qed.
Lemma exp_of_log {g a} : g = ln a -> 0 < a -> exp g = a.
Proof. intros ->. apply exp_ln. Qed.
Lemma exp_of_sum n {x y u v} : exp x = u -> exp y = v -> exp (x + IZR n * y) = u * v ** IZR n.
Proof. intros <- <-. now rewrite law_power_definition, ln_exp, exp_plus by apply exp_pos. Qed.

(* Sums and products *)

Lemma count_empty first last : last < first -> count first last = O.
Proof.
  intros H. destruct (floor_bounds (last - first + 1)) as (_ & low & _). unfold count, floor in *.
  assert (Int_part (last - first + 1) < 1)%Z by (apply lt_IZR; lra). lia.
Qed.
Lemma count_steps n first last : last = first + INR n - 1 -> count first last = n.
Proof.
  intros ->. unfold count. replace (_ + 1) with (INR n) by ring. rewrite INR_IZR_INZ, Int_part_IZR. lia.
Qed.
Lemma fold_step join empty f first last : integer first -> integer last -> first <= last ->
  fold join empty f first (count first last) = join (fold join empty f first (count first (last - 1))) (f last).
Proof.
  intros Hf Hl H. destruct (steps_between Hf Hl H) as [n ->].
  rewrite (count_steps (S n)), (count_steps n); trivial. rewrite S_INR. ring.
Qed.

Lemma law_sum_empty f first last : last < first -> sum f first last = 0.
Proof. intros H. unfold sum. now rewrite count_empty. Qed.
Lemma law_sum_step f first last : integer first -> integer last -> first <= last ->
  sum f first last = sum f first (last - 1) + f last.
Proof. apply fold_step. Qed.
Lemma law_product_definition f first last : integer first -> integer last ->
  (last < first -> product f first last = 1) /\
  (first <= last -> product f first last = product f first (last - 1) * f last).
Proof. split. intros. unfold product. now rewrite count_empty. now apply fold_step. Qed.

Lemma law_series f first partial (total : R) :
  integer first -> (forall m, integer m /\ first <= m -> sum f first m = partial m) -> tends partial infinity total ->
  summable f first /\ series f first = total.
Proof.
  intros whole agrees converges.
  assert (H : is_series (fun n => f (first + INR n)) total).
  { apply (filterlim_ext (fun n => partial (first + INR n))).
    - intros n. rewrite <- agrees.
      + unfold sum. rewrite (count_steps (S n)) by (rewrite S_INR; ring).
        induction n. rewrite sum_O. apply Rplus_0_l. now rewrite sum_Sn, <- IHn.
      + split. apply (integer_add whole), integer_INR. pose proof (pos_INR n). lra.
    - eapply filterlim_comp; [| exact converges].
      now apply (is_lim_seq_plus _ _ first p_infty p_infty (is_lim_seq_const _) is_lim_seq_INR). }
  split. now exists total. now apply is_series_unique.
Qed.

Lemma law_series_comparison f g first : integer first -> summable g first ->
  (exists edge, forall k, edge < k -> integer k -> - g k <= f k /\ f k <= g k) ->
  tends (fun k => sum f first (floor k)) infinity (series f first).
Proof.
  intros whole larger [edge smaller]. destruct (is_lim_seq_INR (fun x => edge - first < x)) as [start late]. now exists (edge - first).
  specialize (late start (le_n _)).
  assert (converges : summable f first).
  { apply (ex_series_incr_n _ start). apply (ex_series_incr_n _ start) in larger. revert larger.
    apply (ex_series_le (V := R_CompleteNormedModule)). intros n. apply Rabs_le, smaller.
    rewrite plus_INR. pose proof (pos_INR n). lra. apply (integer_add whole), integer_INR. }
  intros P near. destruct (Series_correct _ converges P near) as [N close]. exists (first + INR N + 1). intros k far.
  destruct (floor_bounds k) as (Hk & _ & high). pose proof (pos_INR N).
  destruct (steps_between whole Hk) as [n E]. lra.
  replace (sum f first (floor k)) with (sum_n (fun n => f (first + INR n)) n). apply close, INR_le. lra.
  unfold sum. rewrite (count_steps (S n)) by (rewrite S_INR; lra). clear E.
  induction n. rewrite sum_O. symmetry. apply Rplus_0_l. now rewrite sum_Sn, IHn.
Qed.

(* The tactics. Their goals hold only variables, numerals, + - * / and whole powers. *)

Ltac whole_powers :=
  rewrite ?power_whole; cbv beta iota delta [powerRZ];
  repeat match goal with
  | |- context [Pos.to_nat ?p] => let n := eval compute in (Pos.to_nat p) in change (Pos.to_nat p) with n
  end.

Ltac linear := whole_powers; lra.

Lemma same_nonzero {a b : R} : a <> 0 -> b = a -> b <> 0.
Proof. now intros H ->. Qed.
Ltac nonzero := first [assumption | match goal with H : _ <> 0 |- _ => apply (same_nonzero H); ring end | lra].
Ltac identity := whole_powers; intros; subst; field; repeat apply conj; nonzero.
