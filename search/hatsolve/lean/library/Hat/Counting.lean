import Hat.Parts
/-! # Losses by counting

If the players' chances add up to less than 1, some deal is lost. The same count bounds what a part wins, and with
smaller chances it holds for proper deals. -/
namespace Hat

variable {g : Game} {q : Nat → Nat} {l boundary : List Nat} {h x : Hats} {v most : Nat} {f f' : Hats → Rat}

/-- One of the two players sees the other, or they are the same. -/
def Game.near (g : Game) (u v : Nat) : Bool := u == v || g.sees u v || g.sees v u

theorem Game.near_comm (g : Game) (u v : Nat) : g.near u v = g.near v u := by
  simp only [near, Bool.or_right_comm, BEq.comm (a := u)]

/-- A part wins a whole number of colorings, so a strict bound can be rounded down. -/
theorem WinsAtMost.of_lt (colors : g.HasColors) (players : ∀ v ∈ boundary, v < g.n)
    (less : ∀ p : Plan g, g.mean (fun h => 𝟙 ¬p.Loses boundary h) < (most + 1 : Nat) / g.size boundary) :
    WinsAtMost g boundary most := by
  intro p
  have size := Game.size_pos colors players
  have less := less p
  rw [Game.mean_of_depends colors players (fun h h' same => by simp only [Plan.Loses, List.map_congr_left same])
    fun _ => 0, mean_eq_sum, ← cast_tally, ← Game.size] at less ⊢
  rw [Rat.div_lt_iff size, Rat.div_mul_cancel (Rat.ne_of_gt size), Rat.natCast_lt_natCast] at less
  rw [div_le_iff size, Rat.div_mul_cancel (Rat.ne_of_gt size), Rat.natCast_le_natCast]
  omega

/-- On a deal whose boundary is won, someone is right. -/
theorem Plan.right_of_not_loses {p : Plan g} (deal : g.IsDeal h) (won : ¬p.Loses boundary h) :
    ∃ i < g.n, p.right i h :=
  Classical.byContradiction fun none => won ⟨h, deal, rfl, by simpa using none⟩

/-! ## All deals -/

/-- If someone is right whenever an event occurs, the players share its chance between them. -/
theorem Plan.mean_le_sum (p : Plan g) {event : Hats → Prop} {share : Nat → Rat}
    (covered : ∀ h, g.IsDeal h → event h → ∃ i < g.n, p.right i h)
    (each : ∀ i < g.n, g.mean (fun h => 𝟙 (event h ∧ p.right i h)) ≤ share i) :
    g.mean (fun h => 𝟙 (event h)) ≤ ∑ i < g.n, share i :=
  calc g.mean (fun h => 𝟙 (event h))
    _ ≤ g.mean fun h => ∑ i < g.n, 𝟙 (event h ∧ p.right i h) :=
      Game.mean_mono fun h deal => le_sum_indicator (by simpa using covered h deal)
    _ ≤ ∑ i < g.n, share i := Game.mean_sum ▸ sum_le_sum (by simpa using each)

/-- The players' chances add up to less than 1. -/
theorem counting (ok : g.HasColors ∧ ∑ i < g.n, g.chance i < 1) : ¬Won .all g := by
  intro ⟨p, wins⟩
  have enough := p.mean_le_sum (event := fun _ => True) (fun h deal _ => wins h (Game.occurs_all.2 deal))
    fun i player => by simpa using p.mean_right_le ok.1 player
  rw [Game.mean_const ok.1, indicator_of trivial] at enough
  exact Rat.not_lt.2 enough ok.2

theorem Plan.mean_tally_le (p : Plan g) (colors : g.HasColors) :
    g.mean (fun h => tally g.players (p.right · h)) ≤ ∑ i < g.n, g.chance i := by
  simp only [cast_tally]
  exact Game.mean_sum ▸ sum_le_sum fun i player => p.mean_right_le colors (Game.mem_players.1 player)

theorem Strategy.count_right (s : Strategy g) :
    count g.n (fun i => h i ∈ s.say i h) = tally g.players (s.plan.right · h) :=
  (tally_eq_countP (by simp [plan])).symm

/-- The chances add up to less than is demanded, whatever the constraints are. -/
theorem countingDemand {demand : Nat} {constraints : List Constraint}
    (ok : g.HasColors ∧ ∑ i < g.n, g.chance i < demand) : ¬Feasible g demand constraints := fun ⟨s, _, plays, _⟩ =>
  Rat.not_le.2 ok.2 <| Rat.le_trans
    (Game.le_mean ok.1 fun h deal => Rat.natCast_le_natCast.2 (s.count_right ▸ (plays h deal).1))
    (s.plan.mean_tally_le ok.1)

/-- If the chances add up to no more than is demanded on every deal, no deal has a right guess to spare. -/
theorem Plan.right_le_demand (p : Plan g) {demand : Nat} (colors : g.HasColors) (tight : ∑ i < g.n, g.chance i ≤ demand)
    (meets : ∀ h, g.IsDeal h → demand ≤ tally g.players (p.right · h)) (mem : h ∈ g.deals) :
    tally g.players (p.right · h) ≤ demand := by
  have average := p.mean_tally_le colors
  have spare := Game.eq_zero_of_mean (f := fun h => tally g.players (p.right · h) + -demand) colors
    (fun h deal => by have := Rat.natCast_le_natCast.2 (meets h deal); clear meets colors; grind)
    (by rw [Game.mean_add, Game.mean_const colors]; clear meets colors; grind) mem
  exact Rat.natCast_le_natCast.1 (by clear meets colors; grind)

/-- The sum of the chances, where those of the interior players count only with this share. -/
def Game.supply (g : Game) (boundary : List Nat) (share : Rat) : Rat :=
  ∑ i < g.n, g.chance i * if i ∈ boundary then 1 else share

/-- Whether a deal is to be won does not depend on an interior hat, so its wearer cannot aim at those deals. -/
theorem countingPart (ok : g.HasColors ∧ (∀ v ∈ boundary, v < g.n) ∧
    g.supply boundary ((most + 1 : Nat) / g.size boundary) < (most + 1 : Nat) / g.size boundary) :
    WinsAtMost g boundary most := by
  obtain ⟨colors, players, short⟩ := ok
  refine .of_lt colors players fun p => ?_
  have enough : g.mean (fun h => 𝟙 ¬p.Loses boundary h) ≤
      g.supply boundary (g.mean fun h => 𝟙 ¬p.Loses boundary h) := by
    refine p.mean_le_sum (fun _ => p.right_of_not_loses) fun i player => ?_
    split
    next =>
      rw [Rat.mul_one]
      exact Rat.le_trans (Game.mean_mono fun _ _ => indicator_mono And.right) (p.mean_right_le colors player)
    next interior =>
      simp only [indicator_and]
      refine p.mean_right_mul_le colors player (fun _ => indicator_nonneg _) fun h c => ?_
      have same : boundary.map (put h i c) = boundary.map h :=
        List.map_congr_left fun j mem => put_other fun same => interior (same ▸ mem)
      simp only [Plan.Loses, same]
  have needed : (0 : Rat) ≤ (most + 1 : Nat) / g.size boundary := div_nonneg Rat.natCast_nonneg Rat.natCast_nonneg
  generalize g.mean _ = won, ((most + 1 : Nat) : Rat) / g.size boundary = share at enough short needed
  -- The supply for each unit of the share only falls as the share grows.
  refine Rat.not_le.1 fun more => ?_
  have falls : share * g.supply boundary won ≤ won * g.supply boundary share := by
    simp only [Game.supply, ← sum_mul_left]
    refine sum_le_sum fun i _ => ?_
    have := Rat.mul_le_mul_of_nonneg_right more (g.chance_nonneg i)
    clear colors players
    split <;> grind
  have positive : 0 ≤ g.supply boundary share :=
    sum_nonneg fun i _ => Rat.mul_nonneg (g.chance_nonneg i) (by split <;> trivial)
  have low := Rat.mul_le_mul_of_nonneg_left enough needed
  have high := Rat.mul_lt_mul_of_pos_left short (c := won) (by clear colors players; grind)
  clear colors players
  grind

/-! ## Proper deals -/

/-- The other players whom `v` sees or is seen by. -/
def Game.neighbors (g : Game) (v : Nat) : List Nat := g.players.filter fun u => u ≠ v && g.near v u

/-- The colors that are left for `v`, whatever the neighbors wear. -/
def Game.colorsLeft (g : Game) (v : Nat) : Nat := g.colors v - (g.neighbors v).length

/-- Each player in turn takes the first color that no earlier neighbor wears. -/
def Game.greedy (g : Game) : List Nat :=
  g.players.foldl (init := []) fun hats v =>
    let taken := (g.neighbors v).filterMap (hats[·]?)
    hats ++ [(List.range (taken.length + 1)).findIdx (· ∉ taken)]

/-- If one deal on a line is proper, so are all on which the hat differs from the neighbors'. -/
theorem Game.colorsLeft_le {c : Nat} (proper : g.IsProper (put h v c)) :
    g.colorsLeft v ≤ tally (List.range (g.colors v)) fun d => g.IsProper (put h v d) := by
  have taken := tally_mem_le (List.nodup_range (n := g.colors v)) ((g.neighbors v).map h)
  have both := tally_add_not (l := List.range (g.colors v)) (p := (· ∈ (g.neighbors v).map h))
  have free : tally (List.range (g.colors v)) (· ∉ (g.neighbors v).map h) ≤
      tally (List.range (g.colors v)) fun d => g.IsProper (put h v d) := by
    refine tally_mono fun d _ unworn i lt j lt' ne sees => ?_
    have differs (u) (player : u < g.n) (other : u ≠ v) (close : g.near v u) : h u ≠ d :=
      fun same => unworn (List.mem_map.2 ⟨u, by simp [neighbors, player, other, close], same⟩)
    have before := proper i lt j lt' ne sees
    have first := differs i lt
    have second := differs j lt'
    clear differs unworn taken both
    grind [put, near]
  simp only [List.length_map, List.length_range, colorsLeft] at taken both ⊢
  omega

/-- On proper deals a player is right at most as often as if they had only the colors that are left. -/
theorem Plan.mean_proper_right_le (p : Plan g) (colors : g.HasColors) (player : v < g.n) (left : 0 < g.colorsLeft v) :
    g.mean (fun h => 𝟙 (g.IsProper h ∧ p.right v h)) ≤
      g.guesses v / g.colorsLeft v * g.mean fun h => 𝟙 (g.IsProper h) := by
  rw [← Game.mean_mul_left]
  refine Game.mean_le_by_lines colors player fun h _ => ?_
  have nonneg : (0 : Rat) ≤ g.guesses v / g.colorsLeft v := div_nonneg Rat.natCast_nonneg Rat.natCast_nonneg
  rw [sum_mul_left, ← cast_tally, ← cast_tally]
  by_cases some : ∃ c, g.IsProper (put h v c)
  · obtain ⟨c, proper⟩ := some
    refine Rat.le_trans ?_ (Rat.mul_le_mul_of_nonneg_left (Rat.natCast_le_natCast.2 (g.colorsLeft_le proper)) nonneg)
    rw [Rat.div_mul_cancel (Rat.ne_of_gt (Rat.natCast_pos.2 left)), Rat.natCast_le_natCast]
    exact Nat.le_trans (tally_mono fun _ _ => And.right) (p.few v player h)
  · rw [tally_eq_zero.2 fun c _ both => some ⟨c, both.1⟩]
    exact Rat.mul_nonneg nonneg Rat.natCast_nonneg

/-- With the colors that are left, the players' chances add up to less than 1. The greedy deal shows that there is
a proper deal at all. -/
theorem countingProper (ok : (∀ i < g.n, 0 < g.colorsLeft i) ∧ ∑ i < g.n, g.guesses i / g.colorsLeft i < 1 ∧
    let hats := g.greedy; g.Occurs .proper (hats.getD · 0)) : ¬Won .proper g := by
  intro ⟨p, wins⟩
  obtain ⟨left, short, occurs⟩ := ok
  have colors : g.HasColors := fun i player => Nat.zero_lt_of_lt (occurs.1 i player)
  have enough := p.mean_le_sum (fun h deal proper => wins h ⟨deal, fun _ => proper⟩)
    fun i player => p.mean_proper_right_le colors player (left i player)
  have positive : 0 < g.mean fun h => 𝟙 (g.IsProper h) := Rat.not_le.1 fun low => by
    obtain ⟨h, mem, same⟩ := Game.exists_mem_deals occurs.1
    have zero := Game.eq_zero_of_mean colors (fun _ _ => indicator_nonneg _) low mem
    exact absurd zero (indicator_of ((occurs.congr same).2 rfl) ▸ by decide)
  simp only [Rat.mul_comm _ (g.mean _), sum_mul_left] at enough
  exact Rat.not_lt.2 enough (by simpa using Rat.mul_lt_mul_of_pos_left short positive)

end Hat
