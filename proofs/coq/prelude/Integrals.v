(* An integral has one value; and the rules of integration, for an antiderivative with no exceptional point. *)

From Coq Require Import Lra Classical.
From Coquelicot Require Import Coquelicot.
From Priorproof Require Import Definitions Algebra Calculus.

Definition inside (a b : Rbar) (x : R) : Prop := Rbar_lt a x /\ Rbar_lt x b.

Lemma inside_between {a b x y z} : inside a b x -> inside a b y -> Rmin x y <= z <= Rmax x y -> inside a b z.
Proof. unfold inside, Rmin, Rmax. destruct a, b, Rle_dec; simpl; lra. Qed.
Lemma inside_locally {a b x} : inside a b x -> locally x (inside a b).
Proof. intros [Ha Hb]. now apply (locally_interval _ x a b). Qed.

Definition end_of (side : R -> approach) (a : Rbar) : (R -> Prop) -> Prop :=
  match a with
  | Finite a => towards (side a) | p_infty => towards infinity | m_infty => filtermap Ropp (towards infinity)
  end.
Global Instance edge_proper side a : ProperFilter (end_of side a).
Proof. destruct a; [| | apply filtermap_proper_filter]; apply towards_proper. Qed.
Lemma tends_at_edge f side a (value : R) : tends_at f side a value <-> filterlim f (end_of side a) (locally value).
Proof. now destruct a. Qed.

Lemma edges_inside {a b} : Rbar_lt a b -> end_of above a (inside a b) /\ end_of below b (inside a b).
Proof.
  destruct a as [a | |], b as [b | |]; try easy; simpl Rbar_lt; intros H; split; apply soon_iff;
    [exists b | exists a | exists (a + 1) | exists a | exists (- b) | exists (b - 1) | exists 0 | exists 0];
    unfold inside; simpl; try split; intros; lra.
Qed.
Lemma something_inside {a b} : Rbar_lt a b -> exists x, inside a b x.
Proof. intros H. exact (filter_ex _ (proj1 (edges_inside H))). Qed.

Lemma mean_value_inside {a b F f} x y : (forall x, inside a b x -> has_derivative F x (f x)) ->
  inside a b x -> inside a b y -> exists z, inside a b z /\ F y - F x = f z * (y - x).
Proof.
  intros H Hx Hy. destruct (MVT_gen F x y f) as (z & Hz & E).
  - intros z Hz. apply H, (inside_between Hx Hy). lra.
  - intros z Hz. apply continuity_pt_filterlim. exact (derivative_continuous (H z (inside_between Hx Hy Hz))).
  - exists z. now pose proof (inside_between Hx Hy Hz).
Qed.

(* A continuous function that is flat on both sides of a point is flat there too. *)
Lemma flat_across (F : R -> R) x : continuous F x -> locally' x (fun y => has_derivative F y 0) -> has_derivative F x 0.
Proof.
  intros whole (d & Hd & flat)%locally_iff. apply (derivative_nearby (g := fun _ => F x)), derivative_fixed.
  assert (level : forall u v, x - d < u -> u < v -> v < x + d -> u = x \/ v = x -> F u = F v).
  { intros u v Hu Huv Hv E. destruct (mean_value_closed F (fun _ => 0) u v) as (z & _ & K); try lra; intros z Hz.
    - apply flat; lra.
    - destruct (Req_dec z x) as [-> | N]; trivial. apply (derivative_continuous (d := 0)), flat; lra. }
  apply locally_iff. exists d. split; trivial. intros y Hy.
  destruct (Rtotal_order x y) as [| [-> |]]; [| reflexivity | symmetry]; apply level; lra.
Qed.

Lemma is_integral_unique {f a b u v} : is_integral f a b u -> is_integral f a b v -> u = v.
Proof.
  intros [[E ->] | (Hab & F & s & HF & Fa & Fb)] [[E' ->] | (Hab' & G & t & HG & Ga & Gb)]; trivial;
    try (subst; exfalso; destruct b; simpl in *; lra).
  assert (flat : forall x, inside a b x -> has_derivative (fun y => F y - G y) x 0).
  { intros x [Ha Hb]. destruct (HF x Ha Hb) as [cF dF], (HG x Ha Hb) as [cG dG].
    apply flat_across. now apply (continuous_minus F G).
    generalize (filter_and _ _ dF dG). apply filter_imp. intros y [DF DG].
    apply (derivative_equal (derivative_sub DF DG)). ring. }
  destruct (something_inside Hab) as [c Hc].
  assert (gap : forall side e l m,
    end_of side e (inside a b) -> tends_at F side e l -> tends_at G side e m -> l - m = F c - G c).
  { intros side e l m He Hl Hm. apply (tends_at_unique (f := fun y => F y - G y) (side := side) (a := e)).
    - destruct e; exact (tends_sub_RR Hl Hm).
    - apply tends_at_edge, (filterlim_ext_loc (fun _ => F c - G c)), filterlim_const.
      revert He. apply filter_imp. intros x Hx. destruct (mean_value_inside c x flat Hc Hx) as (z & _ & E). lra. }
  destruct (edges_inside Hab) as [Ea Eb]. generalize (gap _ _ _ _ Ea Fa Ga) (gap _ _ _ _ Eb Fb Gb). lra.
Qed.

(* `rises f a b value`: f has an antiderivative throughout, which rises by `value` from a to b. *)

Definition rises (f : R -> R) (a b : Rbar) (value : R) : Prop :=
  Rbar_lt a b /\ exists F start, (forall x, inside a b x -> has_derivative F x (f x))
    /\ tends_at F above a start /\ tends_at F below b (start + value).

Lemma rises_by F {f a b} s t {value} : Rbar_lt a b -> (forall x, inside a b x -> has_derivative F x (f x)) ->
  tends_at F above a s -> tends_at F below b t -> t = s + value -> rises f a b value.
Proof. intros ? ? ? ? ->. split; trivial. now exists F, s. Qed.

Lemma integral_value {f a b value} : is_integral f a b value -> integrable f a b /\ integral f a b = value.
Proof. intros H. split. now exists value. exact (is_integral_unique (the_holds _ _ H) H). Qed.
Lemma rises_integral {f a b value} : rises f a b value -> integrable f a b /\ integral f a b = value.
Proof.
  intros (Hab & F & s & HF & ends). apply integral_value. right. split; trivial. exists F, s. split; trivial.
  intros x Ha Hb. split. exact (derivative_continuous (HF x (conj Ha Hb))).
  generalize (inside_locally (conj Ha Hb)). apply (filter_imp (F := locally x)). auto.
Qed.
Lemma rises_unique {f a b u v} : rises f a b u -> rises f a b v -> u = v.
Proof. now intros [_ <-]%rises_integral [_ <-]%rises_integral. Qed.

Lemma law_fundamental_theorem f (a b : Rbar) F (at_a at_b : R) :
  let comes_to value := integrable f a b /\ integral f a b = value in
  let theorem (between : R -> Prop) := (forall x, between x -> has_derivative F x (f x)) ->
    tends_at F above a at_a -> tends_at F below b at_b -> comes_to (at_b - at_a) in
  match a, b with
  | Finite a, Finite b => (a < b -> theorem (fun x => a < x /\ x < b)) /\ (a = b -> comes_to 0)
  | Finite a, p_infty => theorem (fun x => a < x)
  | m_infty, Finite b => theorem (fun x => x < b)
  | m_infty, p_infty => theorem (fun x => True)
  | _, _ => True
  end.
Proof.
  intros comes_to theorem.
  assert (H : forall between : R -> Prop, Rbar_lt a b -> (forall x, inside a b x -> between x) -> theorem between).
  { intros between Hab K HF Ha Hb. apply rises_integral, (rises_by F at_a at_b); auto. ring. }
  destruct a, b; trivial; [split; intros E | ..]; try (apply H; unfold inside; simpl; tauto).
  apply integral_value. left. now rewrite E.
Qed.

Lemma rises_same {f g a b u v} : rises f a b u -> (forall x, inside a b x -> f x = g x) -> u = v -> rises g a b v.
Proof.
  intros (Hab & F & s & HF & Ha & Hb) E <-. apply (rises_by F s (s + u)); trivial. intros x Hx. rewrite <- E; auto.
Qed.
Lemma rises_scaled c {f a b u} : rises f a b u -> rises (fun x => c * f x) a b (c * u).
Proof.
  intros (Hab & F & s & HF & Ha & Hb). apply (rises_by (fun x => c * F x) (c * s) (c * (s + u))); trivial.
  - auto using derivative_fixed_mul.
  - destruct a; exact (tends_mul_RR (tends_fixed c _) Ha).
  - destruct b; exact (tends_mul_RR (tends_fixed c _) Hb).
  - ring.
Qed.
Lemma rises_added {f g a b u v} : rises f a b u -> rises g a b v -> rises (fun x => f x + g x) a b (u + v).
Proof.
  intros (Hab & F & s & HF & Fa & Fb) (_ & G & t & HG & Ga & Gb).
  apply (rises_by (fun x => F x + G x) (s + t) (s + u + (t + v))); trivial.
  - auto using derivative_add.
  - destruct a; exact (tends_add_RR Fa Ga).
  - destruct b; exact (tends_add_RR Fb Gb).
  - ring.
Qed.

Lemma increasing {a b F f x y} : (forall x, inside a b x -> has_derivative F x (f x)) ->
  (forall x, inside a b x -> 0 <= f x) -> inside a b x -> inside a b y -> x <= y -> F x <= F y.
Proof. intros HF Hf Hx Hy H. destruct (mean_value_inside x y HF Hx Hy) as (z & Hz%Hf & E). nra. Qed.

Lemma rises_at_least {f a b u} : rises f a b u -> (forall x, inside a b x -> 0 <= f x) ->
  exists z c, inside a b z /\ 0 < c /\ f z * c <= u.
Proof.
  intros (Hab & F & s & HF & Ha%tends_at_edge & Hb%tends_at_edge) Hf.
  destruct (something_inside Hab) as [x Hx]. destruct (something_inside (a := x) (proj2 Hx)) as (y & Hxy & Hyb).
  assert (Hy : inside a b y) by (split; trivial; now apply (Rbar_lt_trans a x y); [apply Hx |]).
  assert (s <= F x).
  { refine (filterlim_le (FF := Proper_StrongProper _ _) F (fun _ => F x) s (F x) _ Ha (filterlim_const _)).
    generalize (proj1 (edges_inside (b := x) (proj1 Hx))). apply filter_imp. intros z [Haz Hzx].
    apply (increasing HF Hf); trivial; [| now left]. split; trivial. apply (Rbar_lt_trans z x b Hzx), Hx. }
  assert (F y <= s + u).
  { refine (filterlim_le (FF := Proper_StrongProper _ _) (fun _ => F y) F (F y) (s + u) _ (filterlim_const _) Hb).
    generalize (proj2 (edges_inside (a := y) Hyb)). apply filter_imp. intros z [Hyz Hzb].
    apply (increasing HF Hf); trivial; [| now left]. split; trivial. apply (Rbar_lt_trans a y z); [apply Hy | trivial]. }
  destruct (mean_value_inside x y HF Hx Hy) as (z & Hz & E). exists z, (y - x). simpl in Hxy. split; trivial. lra.
Qed.
Lemma rises_positive {f a b u} : rises f a b u -> (forall x, inside a b x -> 0 < f x) -> 0 < u.
Proof. intros H Hf. destruct (rises_at_least H) as (z & c & Hz%Hf & K). intros. now left; auto. nra. Qed.
Lemma rises_ordered {f g a b u v} : rises f a b u -> rises g a b v -> (forall x, inside a b x -> f x <= g x) -> u <= v.
Proof.
  intros Hf Hg H. destruct (rises_at_least (rises_added Hg (rises_scaled (-1) Hf))) as (z & c & Hz%H & K).
  intros x Hx%H. lra. nra.
Qed.

Lemma derivative_of_RInt {a b} {f : R -> R} {c x} :
  (forall x, inside a b x -> continuous f x) -> inside a b c -> inside a b x -> has_derivative (RInt f c) x (f x).
Proof.
  intros Hf Hc Hx. apply (is_derive_RInt f _ c); auto. generalize (inside_locally Hx). apply filter_imp. intros y Hy.
  apply (RInt_correct f), (ex_RInt_continuous f). intros z Hz. apply Hf, (inside_between Hc Hy Hz).
Qed.

(* An antiderivative with exceptional points, as `is_integral` has it. *)

Definition primitive (F f : R -> R) (x : R) : Prop := continuous F x /\ locally' x (fun y => has_derivative F y (f y)).

Lemma primitive_inside {a b F f x} : (forall x, inside a b x -> has_derivative F x (f x)) -> inside a b x -> primitive F f x.
Proof.
  intros HF Hx. split. exact (derivative_continuous (HF x Hx)).
  generalize (inside_locally Hx). apply (filter_imp (F := locally x)). auto.
Qed.
Lemma primitive_linear c d {F f G g x} :
  primitive F f x -> primitive G g x -> primitive (fun y => c * F y + d * G y) (fun y => c * f y + d * g y) x.
Proof.
  intros [cF dF] [cG dG]. split.
  - exact (continuous_plus _ _ x (continuous_scal_r c F x cF) (continuous_scal_r d G x cG)).
  - generalize (filter_and _ _ dF dG). apply filter_imp. intros y [DF DG]. auto using derivative_add, derivative_fixed_mul.
Qed.

(* Tilted upwards, F rises just beyond each point, so it is greatest at the far end. *)
Lemma primitive_increasing {a b F f x y} : (forall x, inside a b x -> primitive F f x) ->
  (forall x, inside a b x -> 0 <= f x) -> inside a b x -> inside a b y -> x <= y -> F x <= F y.
Proof.
  intros HF Hf Hx Hy Hxy. apply Rnot_lt_le. intros falls. assert (x < y) by (destruct Hxy; subst; lra).
  assert (within : forall z, x <= z <= y -> inside a b z).
  { intros z Hz. apply (inside_between Hx Hy). now rewrite Rmin_left, Rmax_right. }
  pose (tilt := (F x - F y) / (2 * (y - x))).
  assert (0 < tilt) by (apply Rdiv_lt_0_compat; lra). assert (tilt * (y - x) = (F x - F y) / 2) by (unfold tilt; field; lra).
  destruct (continuity_ab_maj (fun z => F z + tilt * z) x y Hxy) as (top & greatest & Htop).
  { intros z Hz%within%HF. apply continuity_pt_filterlim.
    exact (continuous_plus _ _ z (proj1 Hz) (continuous_scal_r tilt _ z (continuous_id z))). }
  assert (top < y) by (destruct Htop as [_ [| ->]]; trivial; specialize (greatest x); lra).
  destruct (HF top (within _ Htop)) as [_ (d & Hd & slope)%locally_iff].
  assert (exists next, top < next /\ next <= y /\ next < top + d) as (next & ? & ? & ?).
  { exists (Rmin y (top + d / 2)). unfold Rmin. destruct Rle_dec; lra. }
  destruct (mean_value_closed F f top next) as (z & Hz & E); trivial.
  - intros z Hz. apply slope; lra.
  - intros z Hz. apply HF, within. lra.
  - assert (0 <= f z) by (apply Hf, within; lra). specialize (greatest next). nra.
Qed.

Lemma integral_by F {f a b} s t {value} : Rbar_lt a b -> (forall x, inside a b x -> primitive F f x) ->
  tends_at F above a s -> tends_at F below b t -> t = s + value -> is_integral f a b value.
Proof. intros Hab HF ? ? ->. right. split; trivial. exists F, s. split; auto. intros. now apply HF. Qed.
Lemma integral_cases {f a b value} : is_integral f a b value -> a = b /\ value = 0 \/ Rbar_lt a b /\
  exists F s, (forall x, inside a b x -> primitive F f x) /\ tends_at F above a s /\ tends_at F below b (s + value).
Proof.
  intros [| (Hab & F & s & HF & ends)]; auto. right. split; trivial. exists F, s. split; trivial. intros x []. now apply HF.
Qed.
Lemma not_below_itself a : ~ Rbar_lt a a.
Proof. destruct a; simpl; lra. Qed.

Lemma integral_combined c d {f g h a b u v} : is_integral f a b u -> is_integral g a b v ->
  (forall x, inside a b x -> h x = c * f x + d * g x) -> is_integral h a b (c * u + d * v).
Proof.
  intros [[E ->] | (Hab & F & s & HF & Fa & Fb)]%integral_cases [[E' ->] | (Hab' & G & t & HG & Ga & Gb)]%integral_cases H;
    try (subst; now destruct (not_below_itself b)).
  left. split; trivial. ring.
  apply (integral_by (fun x => c * F x + d * G x) (c * s + d * t) (c * (s + u) + d * (t + v))); trivial; try ring.
  - intros x Hx. destruct (primitive_linear c d (HF x Hx) (HG x Hx)) as [whole slope]. split; trivial.
    generalize (filter_and (F := locally x) _ _ slope (inside_locally Hx)).
    apply (filter_imp (F := locally x)). intros y [D Hy] N. rewrite H; auto.
  - destruct a; exact (tends_add_RR (tends_mul_RR (tends_fixed c _) Fa) (tends_mul_RR (tends_fixed d _) Ga)).
  - destruct b; exact (tends_add_RR (tends_mul_RR (tends_fixed c _) Fb) (tends_mul_RR (tends_fixed d _) Gb)).
Qed.

Lemma integral_nonnegative {f a b u} : is_integral f a b u -> (forall x, inside a b x -> 0 <= f x) -> 0 <= u.
Proof.
  intros [[_ ->] | (Hab & F & s & HF & Ha%tends_at_edge & Hb%tends_at_edge)]%integral_cases Hf. lra.
  destruct (something_inside Hab) as [x Hx]. assert (s <= F x).
  { refine (filterlim_le (FF := Proper_StrongProper _ _) F (fun _ => F x) s (F x) _ Ha (filterlim_const _)).
    generalize (proj1 (edges_inside (b := x) (proj1 Hx))). apply filter_imp. intros z [Haz Hzx].
    apply (primitive_increasing HF Hf); trivial; [| now left]. split; trivial. apply (Rbar_lt_trans z x b Hzx), Hx. }
  enough (F x <= s + u) by lra.
  refine (filterlim_le (FF := Proper_StrongProper _ _) (fun _ => F x) F (F x) (s + u) _ (filterlim_const _) Hb).
  generalize (proj2 (edges_inside (a := x) (proj2 Hx))). apply filter_imp. intros z [Hxz Hzb].
  apply (primitive_increasing HF Hf); trivial; [| now left]. split; trivial. apply (Rbar_lt_trans a x z); [apply Hx | trivial].
Qed.

(* What holds near an end holds on a stretch that reaches it. *)
Definition stretch (a b : Rbar) (side : R -> approach) (e : Rbar) (P : R -> Prop) : Prop :=
  exists u v, end_of side e (inside u v) /\ forall x, inside u v x -> inside a b x /\ P x.
Lemma stretches {a b} {P : R -> Prop} : Rbar_lt a b ->
  (end_of above a P -> stretch a b above a P) /\ (end_of below b P -> stretch a b below b P).
Proof.
  intros Hab. destruct (edges_inside Hab) as [Ea Eb]. split; intros H.
  - pose proof (filter_and _ _ Ea H) as K. destruct a as [a | |]; try easy; [apply (soon_iff (above a)) in K |].
    + destruct K as (c & Hc & K). exists a, c. split. now apply edges_inside. intros x Hx. now apply K.
    + destruct K as (c & K). exists m_infty, (- c). split. now apply edges_inside.
      intros x [_ Hx]. rewrite <- (Ropp_involutive x). apply K. simpl in Hx. lra.
  - pose proof (filter_and _ _ Eb H) as K. destruct b as [b | |]; try (now destruct a); [apply (soon_iff (below b)) in K |].
    + destruct K as (c & Hc & K). exists c, b. split. now apply edges_inside. intros x Hx. now apply K.
    + destruct K as (c & K). exists c, p_infty. split. now apply edges_inside. intros x [Hx _]. now apply K.
Qed.

(* The comparison test, by Cauchy's criterion at each end. *)
Lemma integral_dominated (f : R -> R) {g a b v} : Rbar_lt a b -> is_integral g a b v ->
  (forall x, inside a b x -> continuous f x) ->
  end_of above a (fun x => Rabs (f x) <= g x) -> end_of below b (fun x => Rabs (f x) <= g x) -> exists u, rises f a b u.
Proof.
  intros Hab [[-> _] | (_ & G & t & HG & Ga & Gb)]%integral_cases H. now destruct (not_below_itself b).
  intros Da%(stretches Hab) Db%(stretches Hab). destruct (something_inside Hab) as [c Hc]. pose (F := RInt f c : R -> R).
  assert (HF : forall x, inside a b x -> has_derivative F x (f x)) by (intros x; now apply derivative_of_RInt).
  assert (ends : forall side e m,
    stretch a b side e (fun x => Rabs (f x) <= g x) -> tends_at G side e m -> exists l, tends_at F side e l).
  { intros side e m (low & high & He & D) Hm%tends_at_edge.
    assert (slower : forall x y, inside low high x -> inside low high y -> x <= y -> Rabs (F y - F x) <= G y - G x).
    { intros x y Hx Hy Hxy. apply Rabs_le.
      pose proof (fun d => primitive_increasing (x := x) (y := y)
        (fun z Hz => primitive_linear 1 d (HG z (proj1 (D z Hz))) (primitive_inside HF (proj1 (D z Hz))))) as K.
      generalize (K 1 ltac:(intros z [_ L]%D; split_Rabs; lra) Hx Hy Hxy).
      generalize (K (-1) ltac:(intros z [_ L]%D; split_Rabs; lra) Hx Hy Hxy). lra. }
    destruct (proj1 (filterlim_locally_cauchy (F := end_of side e) F)) as [l Hl]; [| exists l; now apply tends_at_edge].
    intros eps. destruct (proj2 (filterlim_locally_cauchy G) (ex_intro _ m Hm) eps) as (P & HP & K).
    exists (fun x => P x /\ inside low high x). split. now apply filter_and. intros x y [Px Hx] [Py Hy].
    generalize (K x y Px Py) (slower x y Hx Hy) (slower y x Hy Hx).
    change (ball (G x) eps (G y)) with (Rabs (G y - G x) < eps). change (ball (F x) eps (F y)) with (Rabs (F y - F x) < eps).
    split_Rabs; lra. }
  destruct (ends _ _ _ Da Ga) as [s Hs], (ends _ _ _ Db Gb) as [l Hl]. exists (l - s). apply (rises_by F s l); trivial. ring.
Qed.
Lemma rises_dominated (f : R -> R) {g a b v} : rises g a b v ->
  (forall x, inside a b x -> continuous f x /\ Rabs (f x) <= g x) -> exists u, rises f a b u.
Proof.
  intros Hg H. destruct (proj1 (rises_integral Hg)) as [w K], (edges_inside (proj1 Hg)) as [Ea Eb].
  apply (integral_dominated f (proj1 Hg) K); [| revert Ea; apply filter_imp | revert Eb; apply filter_imp]; apply H.
Qed.

(* `inside`, as the kernel writes it. *)
Definition between (a b : Rbar) (x : R) : Prop :=
  match a, b with
  | Finite a, Finite b => a < x /\ x < b | Finite a, _ => a < x | _, Finite b => x < b | _, _ => True
  end.
Lemma inside_is_between {a b x} : inside a b x -> between a b x.
Proof. destruct a, b; unfold inside; simpl; tauto. Qed.

Lemma law_integral_linear f g h c d a b : integrable f a b -> integrable g a b ->
  (forall x, between a b x -> h x = c * f x + d * g x) ->
  integrable h a b /\ integral h a b = c * integral f a b + d * integral g a b.
Proof.
  intros [u Hf%the_holds] [v Hg%the_holds] H. apply integral_value, (integral_combined c d Hf Hg).
  auto using inside_is_between.
Qed.

Lemma law_integral_positive f a b : integrable f a b -> (forall x, between a b x -> 0 <= f x) -> 0 <= integral f a b.
Proof. intros [u Hf%the_holds] H. apply (integral_nonnegative Hf). auto using inside_is_between. Qed.

Definition soon_at (side : R -> approach) (a : Rbar) (P : R -> Prop) : Prop :=
  match a with
  | Finite a => soon (side a) P | p_infty => soon infinity P | m_infty => soon infinity (fun x => P (- x))
  end.
Lemma law_integral_comparison f slope g a b : let smaller x := - g x <= f x /\ f x <= g x in
  integrable g a b -> (forall x, between a b x -> has_derivative f x (slope x)) ->
  soon_at above a smaller -> soon_at below b smaller -> integrable f a b.
Proof.
  intros smaller [v Hg] smooth Ha Hb. destruct (integral_cases Hg) as [[E _] | [Hab _]]. exists 0. now left.
  assert (near : forall side e, soon_at side e smaller -> end_of side e (fun x => Rabs (f x) <= g x)).
  { intros side e H. apply (filter_imp smaller). intros x. apply Rabs_le. destruct e; [now apply soon_iff in H | exact H ..]. }
  destruct (integral_dominated f Hab Hg) as [u H%rises_integral]; auto; try tauto.
  intros x Hx%inside_is_between. exact (derivative_continuous (smooth x Hx)).
Qed.

(* Where f is continuous, its antiderivative has no exceptional point. *)
Lemma primitive_exact {F f : R -> R} {low high x : R} :
  primitive F f x -> (forall y, inside low high y -> continuous f y) -> inside low high x -> has_derivative F x (f x).
Proof.
  intros HF Hf Hx. pose proof (fun y => derivative_of_RInt (x := y) Hf Hx) as HG.
  destruct (primitive_linear 1 (-1) HF (primitive_inside HG Hx)) as [whole slope].
  apply (derivative_same (g := fun y => 1 * F y + -1 * RInt f x y + RInt f x y)). intros; ring.
  apply (derivative_equal (d := 0 + f x)); [apply derivative_add; auto | ring].
  apply flat_across; trivial. revert slope. apply filter_imp. intros y D. apply (derivative_equal D). ring.
Qed.
Lemma primitive_nearby {F G f : R -> R} {x} : locally x (fun y => G y = F y) -> primitive G f x -> primitive F f x.
Proof.
  intros E [whole slope]. split. exact (continuous_ext_loc _ _ _ E whole).
  generalize (filter_and (F := locally x) _ _ slope (locally_locally _ _ E)).
  apply (filter_imp (F := locally x)). intros y [D Ey] N. exact (derivative_nearby Ey (D N)).
Qed.

Lemma law_integral_additive f slope a (c : R) b low high : low < c -> c < high ->
  (forall x, (low < x /\ x < high) /\ x <> c -> has_derivative f x (slope x)) -> integrable f a c -> integrable f c b ->
  integrable f a b /\ integral f a b = integral f a c + integral f c b.
Proof.
  intros Hl Hh smooth [u' Hu%the_holds] [v' Hv%the_holds]. apply integral_value.
  fold (integral f a c) in Hu. fold (integral f c b) in Hv. set (u := integral f a c) in *. set (v := integral f c b) in *.
  clearbody u v.
  destruct (integral_cases Hu) as [[-> ->] | (Hac & F & s & HF & Fa & Fc)]. now rewrite Rplus_0_l.
  destruct (integral_cases Hv) as [[<- ->] | (Hcb & G & t & HG & Gc & Gb)]. now rewrite Rplus_0_r.
  pose (H x := If x < c then F x else If c < x then G x + (s + u - t) else s + u).
  assert (before : forall x, x < c -> F x = H x) by (intros; unfold H; branches; lra).
  assert (after : forall x, c < x -> G x + (s + u - t) = H x) by (intros; unfold H; branches; lra).
  assert (left : forall x, inside a c x -> primitive H f x).
  { intros x Hx. exact (primitive_nearby (filter_imp _ _ before (locally_below c x (proj2 Hx))) (HF x Hx)). }
  assert (right : forall x, inside c b x -> primitive H f x).
  { intros x Hx. apply (primitive_nearby (filter_imp _ _ after (locally_above c x (proj1 Hx)))).
    destruct (HG x Hx) as [whole D]. split. exact (continuous_plus _ _ x whole (continuous_const _ x)).
    revert D. apply filter_imp. intros y D. apply (derivative_equal (derivative_add D (derivative_fixed _ y))). ring. }
  assert (starts : forall side e l, end_of side e (inside a c) -> tends_at F side e l -> tends_at H side e l).
  { intros side e l He Hl'%tends_at_edge. apply tends_at_edge. revert Hl'. apply filterlim_ext_loc.
    revert He. apply filter_imp. intros x []. now apply before. }
  assert (ends : forall side e l, end_of side e (inside c b) -> tends_at G side e l -> tends_at H side e (l + (s + u - t))).
  { intros side e l He Hl'. apply tends_at_edge, (filterlim_ext_loc (fun x => G x + (s + u - t))).
    revert He. apply filter_imp. intros x []. now apply after.
    apply tends_at_edge. destruct e; exact (tends_add_RR Hl' (tends_fixed _ _)). }
  destruct (edges_inside Hac) as [Ea Ec], (edges_inside Hcb) as [Ec' Eb].
  apply (integral_by H s (t + v + (s + u - t)) (Rbar_lt_trans _ _ _ Hac Hcb)); auto; try ring.
  intros x [Ha Hb]. destruct (Rtotal_order x c) as [| [-> |]]; [now apply left | | now apply right]. split.
  - apply continuous_at_iff. unfold continuous_at. replace (H c) with (s + u) by (unfold H; branches; lra). split.
    apply (tends_equal (ends above c _ Ec' Gc)). ring. exact (starts below c _ Ec Fc).
  - assert (near : locally c (fun y => inside a b y /\ inside low high y)) by (apply filter_and; now apply inside_locally).
    revert near. apply (filter_imp (F := locally c)). intros y [[Hay Hyb] [Hly Hyh]] N. simpl in Hly, Hyh.
    destruct (Rtotal_order y c) as [| [|]]; try easy.
    + apply (primitive_exact (low := low) (high := c)); [now apply left | | easy].
      intros z [Hz Hz']. simpl in Hz, Hz'. apply (derivative_continuous (d := slope z)), smooth. lra.
    + apply (primitive_exact (low := c) (high := high)); [now apply right | | easy].
      intros z [Hz Hz']. simpl in Hz, Hz'. apply (derivative_continuous (d := slope z)), smooth. lra.
Qed.

(* The integral from 0 up to a point, as a function of that point. *)
Lemma running_integral {f b value} : rises f 0 b value ->
  let G := fun t : R => integral f 0 t in
  (forall t, inside 0 b t -> has_derivative G t (f t)) /\ tends G (above 0) 0 /\ tends_at G below b value.
Proof.
  intros (Hb & F & s & HF & F0 & Fb) G.
  assert (E : forall t, inside 0 b t -> F t - s = G t).
  { intros t Ht. symmetry. apply rises_integral, (rises_by F s (F t)); trivial; try apply Ht; try ring.
    - intros x [H0 Hx]. apply HF. split; trivial. apply (Rbar_lt_trans x t b Hx), Ht.
    - apply continuous_at_iff, (derivative_continuous (HF t Ht)). }
  destruct (edges_inside Hb) as [E0 Eb]. repeat apply conj.
  - intros t Ht. apply (derivative_nearby (filter_imp _ _ E (inside_locally Ht))).
    apply (derivative_equal (derivative_sub (HF t Ht) (derivative_fixed s t))). ring.
  - apply (filterlim_ext_loc _ _ (filter_imp _ _ E E0)). replace 0 with (s - s) at 2 by ring.
    exact (tends_sub_RR F0 (tends_fixed s _)).
  - apply tends_at_edge, (filterlim_ext_loc _ _ (filter_imp _ _ E Eb)), tends_at_edge.
    replace value with (s + value - s) by ring. destruct b; exact (tends_sub_RR Fb (tends_fixed s _)).
Qed.

(* For a continuous function this is Coquelicot's improper Riemann integral. *)
Lemma rises_Riemann (f : R -> R) a b value : (forall x, inside a b x -> continuous f x) ->
  rises f a b value -> is_RInt_gen f (end_of above a) (end_of below b) value.
Proof.
  intros Hf (Hab & F & s & HF & Ha%tends_at_edge & Hb%tends_at_edge). destruct (edges_inside Hab) as [Ea Eb].
  apply (filterlimi_lim_ext_loc (fun ends => F (snd ends) + - F (fst ends))).
  - apply (Filter_prod _ _ _ _ _ Ea Eb). intros x y Hx Hy.
    apply (is_RInt_derive F f); intros z Hz; [apply HF | apply Hf]; exact (inside_between Hx Hy Hz).
  - replace value with (s + value + - s) by ring.
    refine (filterlim_comp_2 _ _ Rplus _ _ (filterlim_Rbar_plus (s + value) (- s) _ eq_refl)).
    + exact (filterlim_comp _ _ _ _ _ _ _ _ filterlim_snd Hb).
    + exact (filterlim_comp _ _ _ _ _ _ _ _ (filterlim_comp _ _ _ _ _ _ _ _ filterlim_fst Ha) (filterlim_Rbar_opp s)).
Qed.
