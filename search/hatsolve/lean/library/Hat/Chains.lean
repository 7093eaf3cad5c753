import Hat.Subgames
/-! # Losses by taking players off a graph

Each theorem takes some players off, and leaves a game whose loss implies that of the whole: `leaves` that change
nothing, one side of a `cut` player, or players who are confined to a `box` or a `hallSet`. With one guess each, the
condition on leaves is Kokhas and Latyshev's. -/
namespace Hat

variable {g : Game} {deals : Deals}

namespace Chains

/-! ## Leaves -/

/-- The players whom the hat of `a` concerns: those who see it, and on proper deals also those whom `a` sees. -/
def near (deals : Deals) (g : Game) (a : Nat) : List Nat :=
  g.players.filter fun b => b ≠ a && (g.sees b a || deals = .proper && g.sees a b)

/-- How many of their colors may be of no use against `a`: those that `a` names, and on proper deals the neighbors'. -/
def spoiled (deals : Deals) (g : Game) (a : Nat) : Nat :=
  g.guesses a + if deals = .proper then (near deals g a).length else 0

/-- Player `a` is a leaf with so many colors that it changes nothing. -/
def Idle (deals : Deals) (g : Game) (a : Nat) : Prop :=
  a < g.n ∧ (near deals g a).length ≤ 1 ∧ spoiled deals g a < g.colors a ∧
    ∀ b ∈ near deals g a, spoiled deals g a * (g.guesses b + 1) < g.colors a
  deriving Decidable

theorem mem_near {a b : Nat} :
    b ∈ near deals g a ↔ b < g.n ∧ b ≠ a ∧ (g.sees b a ∨ deals = .proper ∧ g.sees a b) := by
  simp [near]

/-- The number of colors of `a` that make `i` wrong. -/
noncomputable def misses (p : Plan g) (a i : Nat) (h : Hats) : Nat :=
  tally (List.range (g.colors a)) fun d => ¬p.right i (put h a d)

/-- A player can afford to name each color that they name for all but `k` colors of `a`. -/
theorem few_mostly_right (p : Plan g) {a i k : Nat} (player : i < g.n) (other : i ≠ a)
    (many : k * (g.guesses i + 1) < g.colors a) (h : Hats) :
    tally (List.range (g.colors i)) (fun c => misses p a i (put h i c) ≤ k) ≤ g.guesses i := by
  refine Nat.le_of_not_lt fun more => ?_
  have often (c) (rarely : misses p a i (put h i c) ≤ k) :
      g.colors a - k ≤ tally (List.range (g.colors a)) fun d => p.right i (put (put h i c) a d) := by
    have split := tally_add_not (l := List.range (g.colors a)) (p := fun d => p.right i (put (put h i c) a d))
    simp only [misses, List.length_range] at rarely split
    omega
  have count := calc (g.guesses i + 1) * (g.colors a - k)
    _ ≤ _ := Nat.mul_le_mul_right _ more
    _ ≤ _ := tally_mul_le_sum often
    _ ≤ _ := p.sum_right_le player other h
    _ ≤ g.guesses i * g.colors a := Nat.mul_le_mul_right _ (Nat.min_le_left ..)
  rw [Nat.mul_sub, Nat.succ_mul _ (g.colors a), Nat.mul_comm _ k] at count
  omega

/-- If more colors of a leaf make its neighbor wrong than are spoiled, one of them makes both wrong. -/
theorem Idle.exists_color {a : Nat} (idle : Idle deals g a) (p : Plan g) {h : Hats}
    (often : ∀ b ∈ near deals g a, spoiled deals g a < misses p a b h) :
    ∃ c < g.colors a, (∀ b ∈ near deals g a, ¬p.right b (put h a c)) ∧ ¬p.right a (put h a c) ∧
      (deals = .proper → c ∉ (near deals g a).map h) := by
  obtain ⟨player, leaf, spare, _⟩ := idle
  have good : spoiled deals g a <
      tally (List.range (g.colors a)) fun c => ∀ b ∈ near deals g a, ¬p.right b (put h a c) := by
    match near deals g a, leaf, often with
    | [], _, _ => simpa [tally_eq_length.2]
    | [b], _, often => simpa [misses] using often
  have bad : tally (List.range (g.colors a))
      (fun c => p.right a (put h a c) ∨ deals = .proper ∧ c ∈ (near deals g a).map h) ≤ spoiled deals g a := by
    refine Nat.le_trans tally_or_le (Nat.add_le_add (p.few a player h) ?_)
    cases deals
    · simp [tally_eq_zero]
    · simpa using tally_mem_le List.nodup_range ((near .proper g a).map h)
  simpa only [List.mem_range, not_or, not_and] using exists_of_tally_lt (Nat.lt_of_le_of_lt bad good)

/-- Without the leaf, everyone names what they named for nearly all of its colors. -/
theorem Idle.lost {a : Nat} (idle : Idle deals g a) (lost : ¬Won deals (g.without [a])) : ¬Won deals g := by
  intro ⟨p, wins⟩
  have ⟨_, _, spare, many⟩ := idle
  have far {i} (player : i < g.n) (other : i ≠ a) (away : i ∉ near deals g a) (h c) :
      p.right i (put h a c) ↔ p.right i h :=
    p.right_put player other.symm fun sees => away (mem_near.2 ⟨player, other, .inl sees⟩)
  let q := planWithout [a] (g.without [a]).guesses (fun i h => misses p a i h ≤ spoiled deals g a)
    (few := fun i player stays h => by
      have other : i ≠ a := by simpa using stays
      rw [show (g.without [a]).guesses i = g.guesses i from if_neg stays]
      by_cases close : i ∈ near deals g a
      · exact few_mostly_right p player other (many i close) h
      refine Nat.le_trans (tally_mono fun c _ rarely => Classical.byContradiction fun wrong => ?_) (p.few i player h)
      simp [misses, far player other close, wrong, tally_eq_length.2, Nat.not_le_of_lt spare] at rarely)
    (fair := fun i player _ h h' own same => Nat.le_trans <| tally_mono fun d _ => mt fun right =>
      right_of_same right player (by simp [put, own]) fun j seen => by
        by_cases leaf : j = a <;> simp [put, leaf, same j seen])
  obtain ⟨h, ⟨deal, proper⟩, wrong⟩ := exists_wrong lost q
  have often {i} (player : i < g.n) (other : i ≠ a) : spoiled deals g a < misses p a i h :=
    Nat.lt_of_not_le fun rarely => wrong i player ⟨by simpa, rarely⟩
  obtain ⟨c, color, nearWrong, leafWrong, new⟩ :=
    idle.exists_color p fun b close => often (mem_near.1 close).1 (mem_near.1 close).2.1
  have occurs : g.Occurs deals (put h a c) := by
    simp only [Game.Occurs, Game.IsDeal, Game.IsProper, Game.without, List.mem_map, mem_near] at deal proper new ⊢
    clear wrong q far often many nearWrong
    exact ⟨by clear proper new; grind [put], by clear deal; grind [put]⟩
  obtain ⟨i, player, right⟩ := wins _ occurs
  have other : i ≠ a := fun same => leafWrong (same ▸ right)
  have away : i ∉ near deals g a := fun close => nearWrong i close right
  rw [far player other away] at right
  simpa [misses, far player other away, right, tally_eq_zero.2] using often player other

/-- Each of the players is idle once those before them are gone. -/
def allIdle (deals : Deals) (g : Game) : List Nat → Bool
  | [] => true
  | a :: rest => Idle deals g a && allIdle deals (g.without [a]) rest

end Chains
open Chains

/-- Leaves with many colors change nothing. They are taken off in the order of the list. -/
theorem leaves (gone : List Nat) (lost : ¬Won deals (g.without gone)) (ok : allIdle deals g gone = true) :
    ¬Won deals g := by
  induction gone generalizing g with
  | nil => rwa [without_nil] at lost
  | cons a rest ih =>
    simp only [allIdle, Bool.and_eq_true, decide_eq_true_eq] at ok
    exact ok.1.lost (ih (by rwa [without_without]) ok.2)

/-! ## A cut player -/

namespace Chains
variable {side : List Nat} {v s : Nat}

/-- The players of `side` meet the others only at `v`. -/
def Separates (g : Game) (side : List Nat) (v : Nat) : Prop :=
  v < g.n ∧ v ∉ side ∧ ∀ i ∈ side, i < g.n ∧ ∀ j < g.n, j ∉ side → j ≠ v → ¬g.sees i j ∧ ¬g.sees j i

instance : Decidable (Separates g side v) := by unfold Separates; infer_instance

/-- Some hats of the side, which look to `v` like those of `h`, make the whole side wrong if `v` wears `c`. -/
def IsOpen (p : Plan g) (side : List Nat) (v : Nat) (h : Hats) (c : Nat) : Prop :=
  ∃ x : Hats, x v = c ∧ ∀ i ∈ side, x i < g.colors i ∧ (g.sees v i → x i = h i) ∧ ¬p.right i x

theorem Separates.seen (separates : Separates g side v) {i j : Nat} (inside : i ∈ side) (seen : j ∈ g.seen i) :
    j = v ∨ j ∈ side := by
  have := (separates.2.2 i inside).2 j
  grind [Game.mem_seen]

/-- Some view has more than `s` open colors, or else `v` could name them and the side would win. -/
theorem Separates.exists_open (separates : Separates g side v) (p : Plan g)
    (lost : ¬Won .all ((g.only (v :: side)).withGuesses v s)) :
    ∃ h, s < tally (List.range (g.colors v)) (IsOpen p side v h) := Classical.byContradiction fun none => by
  have ⟨cutPlayer, outside, across⟩ := separates
  have ne {i} (inside : i ∈ side) : i ≠ v := fun same => outside (same ▸ inside)
  have stays {i} (player : i < g.n) : i ∉ g.players.filter (· ∉ v :: side) ↔ i = v ∨ i ∈ side := by
    simp [player, Decidable.or_iff_not_imp_left]
  let q := planWithout (g.players.filter (· ∉ v :: side)) ((g.only (v :: side)).withGuesses v s).guesses
    (fun i h => if i = v then IsOpen p side v h (h v) else p.right i h)
    (few := fun i player there h => by
      rcases (stays player).1 there with rfl | inside
      · refine Nat.le_trans (tally_mono fun c _ isOpen => ?_)
          (by simpa [Game.withGuesses] using not_exists.1 none h)
        simp +contextual only [if_true, IsOpen, put_same, put_other (ne _)] at isOpen
        exact isOpen
      · simpa [Game.withGuesses, Game.only, Game.without, put_other, ne inside, inside] using p.few i player h)
    (fair := fun i player there h h' own same => by
      rcases (stays player).1 there with rfl | inside
      · have view (j) (inside : j ∈ side) (sees : g.sees i j) : h j = h' j :=
          same j (Game.mem_seen.2 ⟨(across j inside).1, ne inside, sees⟩) (by simp [inside])
        simp +contextual only [if_true, IsOpen, own, view, implies_true]
      · simp only [if_neg (ne inside)]
        exact fun right => right_of_same right player own fun j seen =>
          same j seen ((stays (Game.mem_seen.1 seen).1).2 (separates.seen inside seen)))
  obtain ⟨h, ⟨deal, _⟩, wrong⟩ := exists_wrong lost q
  refine wrong v cutPlayer ⟨by simp, (if_pos rfl).mpr ⟨h, rfl, fun i inside => ?_⟩⟩
  have player := (across i inside).1
  exact ⟨by simpa [Game.withGuesses, Game.only, Game.without, inside] using deal i player, fun _ => rfl,
    fun right => wrong i player ⟨by simp [inside], (if_neg (ne inside)).mpr right⟩⟩

end Chains

/-- A game is lost if one side of the cut player `v` loses when `v` has `s` guesses, and the other side when `v` has
`s + 1` colors. -/
theorem cut (side : List Nat) (v s : Nat) (first : ¬Won .all ((g.only (v :: side)).withGuesses v s))
    (second : ¬Won .all ((g.without side).withColors v (s + 1))) (ok : Separates g side v) : ¬Won .all g := by
  intro ⟨p, wins⟩
  have ⟨cutPlayer, outside, across⟩ := ok
  obtain ⟨view, many⟩ := ok.exists_open p first
  obtain ⟨_, _, shown, _, isShown⟩ := tally_pos.1 (Nat.zero_lt_of_lt many)
  -- Show `v` that view, keep `v` to its open colors, and beat the second side.
  obtain ⟨y, deal, allowed, beaten⟩ := p.beat_within second rfl
    (fun i c => (i = v → IsOpen p side v view c) ∧ (i ∈ side → c = shown i)) (· ∉ side)
    (room := fun i _ => by
      by_cases own : i = v
      · simpa [Game.withColors, own, outside] using Nat.succ_le_of_lt many
      by_cases inside : i ∈ side <;> simp [Game.withColors, Game.without, put_other, own, inside, tally_eq_length.2]
      exact tally_pos.2 ⟨_, List.mem_range.2 (isShown i inside).1, rfl⟩)
    (guesses := fun i _ active => by simp [Game.withColors, Game.without, active])
    (sight := fun i _ active j seen => by
      have := (Game.mem_seen.1 seen).2.2
      simp only [Game.withColors, Game.without, put]
      clear across isShown
      grind)
  -- Then color the first side as the color of `v` allows.
  obtain ⟨x, agree, isOpen⟩ := (allowed v cutPlayer).1 rfl
  obtain ⟨i, player, right⟩ := wins (fun j => if j ∈ side then x j else y j) <| Game.occurs_all.2 fun j lt => by
    by_cases inside : j ∈ side <;> simp [inside, isOpen, deal j lt]
  by_cases inside : i ∈ side
  · refine (isOpen i inside).2.2 (right_of_same right player (if_pos inside) fun j seen => ?_)
    rcases ok.seen inside seen with same | also <;> simp [*]
  · refine beaten i player inside (right_of_same right player (if_neg inside) fun j seen => ?_)
    have ⟨lt, _, sees⟩ := Game.mem_seen.1 seen
    refine ite_eq_right_iff.2 fun there => ?_
    obtain rfl : i = v := Decidable.byContradiction fun other => ((across j there).2 i player inside other).2 sees
    rw [(allowed j lt).2 there, (isOpen j there).2.1 sees, (isShown j there).2.1 sees]

/-! ## Confinement -/

namespace Chains
variable {players : List Nat}

/-- Those of the players whom `i` sees. -/
def inSight (g : Game) (players : List Nat) (i : Nat) : List Nat := players.filter fun j => j ≠ i && g.sees i j

/-- The game without the players, in which everyone else has so many `times` their guesses. -/
def outsiders (g : Game) (players : List Nat) (times : Nat → Nat) : Game :=
  { g.without players with guesses := fun i => if i ∈ players then 0 else times i * g.guesses i }

theorem same_seen {i : Nat} {x y : Hats} (inside : (inSight g players i).map x = (inSight g players i).map y)
    (outside : ∀ j ∈ g.seen i, j ≠ i → j ∉ players → x j = y j) : ∀ j ∈ g.seen i, x j = y j := fun j seen => by
  have ⟨_, ne, sees⟩ := Game.mem_seen.1 seen
  by_cases mem : j ∈ players
  · exact List.map_inj_left.1 inside j (by simp [inSight, mem, ne, sees])
  · exact outside j seen ne mem

/-- Let each outsider `i` name all that they might say on seeing one of `shown i` on the confined players. Hats that
beat this make the outsiders wrong on every deal that shows them no other view. -/
theorem confine (p : Plan g) (shown : Nat → List (List Nat))
    (lost : ¬Won .all (outsiders g players fun i => (shown i).length)) :
    ∃ z : Hats, (∀ i < g.n, i ∉ players → z i < g.colors i) ∧ ∀ x, (∀ j < g.n, j ∉ players → x j = z j) →
      ∀ i < g.n, i ∉ players → (inSight g players i).map x ∈ shown i → ¬p.right i x := by
  let mightSay (i : Nat) (view : List Nat) (h : Hats) : Prop :=
    ∃ x, (inSight g players i).map x = view ∧ x i = h i ∧ (∀ j ∈ g.seen i, j ∉ players → x j = h j) ∧ p.right i x
  have few {i} (player : i < g.n) (view h) :
      tally (List.range (g.colors i)) (fun c => mightSay i view (put h i c)) ≤ g.guesses i := by
    refine Nat.le_of_not_lt fun more => Nat.not_le_of_lt more ?_
    obtain ⟨_, _, y, rfl, _, rest, _⟩ := tally_pos.1 (Nat.zero_lt_of_lt more)
    refine Nat.le_trans (tally_mono fun c _ ⟨x, alike, own, others, right⟩ => ?_) (p.few i player y)
    refine right_of_same right player (by simpa using own) fun j seen => ?_
    rw [put_other (Game.mem_seen.1 seen).2.1]
    exact same_seen alike (fun j seen ne out => by simp [others j seen out, rest j seen out, put_other ne]) j seen
  let q := planWithout players (outsiders g players fun i => (shown i).length).guesses
    (fun i h => ∃ view ∈ shown i, mightSay i view h)
    (few := fun i player out h => by
      simpa only [outsiders, if_neg out] using tally_exists_le (cases := shown i) fun view _ => few player view h)
    (fair := fun i _ _ h h' own same => by simp +contextual only [mightSay, own, same, not_false_eq_true, implies_true])
  obtain ⟨z, ⟨deal, _⟩, wrong⟩ := exists_wrong lost q
  refine ⟨z, fun i player out => by simpa [outsiders, Game.without, out] using deal i player, ?_⟩
  exact fun x same i player out mem right => wrong i player
    ⟨out, _, mem, x, rfl, same i player out, fun j seen => same j (Game.mem_seen.1 seen).1, right⟩

/-- The entry of each listed player, and 1 for the others. -/
def spread (players entries : List Nat) (i : Nat) : Nat := if i ∈ players then entries.getD (players.idxOf i) 0 else 1

end Chains

/-- Confine the players to their first so many `colors`. A game is lost if they lose there alone, and the others lose
with their guesses multiplied by the number of views that they have of the box. -/
theorem box (players colors : List Nat) (inside : ¬Won .all { g.only players with colors := spread players colors })
    (outside : ¬Won .all (outsiders g players fun i => ((inSight g players i).map (spread players colors)).prod))
    (ok : ∀ i ∈ players, i < g.n ∧ spread players colors i ≤ g.colors i) : ¬Won .all g := by
  intro ⟨p, wins⟩
  obtain ⟨z, valid, beats⟩ := confine (players := players) p
    (fun i => views (spread players colors) (inSight g players i)) (by simpa only [length_views])
  obtain ⟨x, deal, allowed, beaten⟩ := p.beat_within inside rfl
    (fun i c => if i ∈ players then c < spread players colors i else c = z i) (· ∈ players)
    (room := fun i player => by
      by_cases mem : i ∈ players
      · refine Nat.le_trans ?_ (List.range_sublist.2 (ok i mem).2).countP_le
        rw [List.countP_eq_length.2 (by simp [mem]), List.length_range]
        exact Nat.le_refl _
      · simp only [spread, if_neg mem]
        exact tally_pos.2 ⟨_, List.mem_range.2 (valid i player mem), rfl⟩)
    (guesses := fun i _ mem => by simp [Game.only, Game.without, mem])
    (sight := fun i _ mem j seen => by
      by_cases also : j ∈ players <;> simp [Game.only, Game.without, spread, mem, also, Game.mem_seen.1 seen])
  obtain ⟨i, player, right⟩ := wins x (Game.occurs_all.2 deal)
  refine beats x (fun j lt out => (if_neg out).mp (allowed j lt)) i player (fun mem => beaten i player mem right)
    (map_mem_views.2 fun j seen => ?_) right
  have mem := (List.mem_filter.1 seen).1
  exact (if_pos mem).mp (allowed j (ok j mem).1)

namespace Chains

/-- The sum of the `k` largest counts. It is found as `k` times a level, and what the counts have above that level:
any level gives an upper bound. -/
def topSum (k : Nat) (counts : List Nat) : Nat :=
  let level := ((List.range (counts.sum + 1)).find? fun level => counts.countP (level < ·) ≤ k).getD 0
  k * level + (counts.map (· - level)).sum

/-- Naming `k` colors covers no more hats than the `k` commonest colors do. -/
theorem tally_le_topSum {hats : List Nat} {q k : Nat} {named : Nat → Prop} (colors : ∀ c ∈ hats, c < q)
    (few : tally (List.range q) named ≤ k) : tally hats named ≤ topSum k ((List.range q).map hats.count) := by
  classical
  have byLevel (level : Nat) (l : List Nat) : (l.map fun c => if named c then hats.count c else 0).sum ≤
      tally l named * level + ((l.map hats.count).map (· - level)).sum := by
    induction l with
    | nil => simp
    | cons c l ih =>
      by_cases holds : named c <;> simp [tally_cons_of, tally_cons_of_not, holds, Nat.succ_mul] at ih ⊢ <;> omega
  refine Nat.le_trans (Nat.le_trans ?_ (byLevel _ _)) (Nat.add_le_add_right (Nat.mul_le_mul_right _ few) _)
  refine tally_le_sum (fun c x => named c ∧ x = c) (fun c mem holds => ⟨c, by simp [colors c mem, holds]⟩) fun c _ => ?_
  split
  · exact Nat.le_of_eq (tally_eq_countP (by simp [*]))
  · simp [tally_eq_zero, *]

/-- What player `i` sees of the confined players on each of their deals. -/
def viewOf (g : Game) (players : List Nat) (i : Nat) (deal : List Nat) : List Nat :=
  (inSight g players i).map (spread players deal)

def viewsOf (g : Game) (players : List Nat) (deals : List (List Nat)) (i : Nat) : List (List Nat) :=
  (deals.map (viewOf g players i)).eraseDups

/-- The most of the deals that the confined player `i` can be right on. -/
def supply (g : Game) (players : List Nat) (deals : List (List Nat)) (i : Nat) : Nat :=
  let cases := deals.map fun deal => (viewOf g players i deal, spread players deal i)
  List.sum <| (viewsOf g players deals i).map fun view =>
    topSum (g.guesses i) ((List.range (g.colors i)).map ((cases.filter (·.1 == view)).map (·.2)).count)

/-- The players wear the hats of the deal, and the outsiders those of `z`. -/
def dress (players deal : List Nat) (z : Hats) : Hats := fun j => if j ∈ players then spread players deal j else z j

theorem map_dress {players deal : List Nat} {z : Hats} {i : Nat} :
    (inSight g players i).map (dress players deal z) = viewOf g players i deal :=
  List.map_congr_left fun _ seen => if_pos (List.mem_filter.1 seen).1

theorem tally_le_supply (p : Plan g) {players : List Nat} {deals : List (List Nat)} {i : Nat} (player : i < g.n)
    (mem : i ∈ players) (colors : ∀ deal ∈ deals, spread players deal i < g.colors i) (z : Hats) :
    tally deals (fun deal => p.right i (dress players deal z)) ≤ supply g players deals i := by
  refine tally_le_sum (fun view deal => viewOf g players i deal = view ∧ p.right i (dress players deal z))
    (fun deal listed right => ⟨_, List.mem_eraseDups.2 (List.mem_map_of_mem listed), rfl, right⟩) fun view shown => ?_
  obtain ⟨sample, _, rfl⟩ := List.mem_map.1 (List.mem_eraseDups.1 shown)
  simp only [List.filter_map, List.map_map]
  refine Nat.le_trans ?_ (tally_le_topSum (List.forall_mem_map.2 fun deal listed =>
    colors deal (List.mem_filter.1 listed).1) (p.few i player (dress players sample z)))
  rw [tally_map, tally, tally, List.countP_filter]
  refine List.countP_mono_left fun deal _ => ?_
  simp only [Function.comp, decide_eq_true_eq, Bool.and_eq_true, beq_iff_eq]
  refine fun ⟨alike, right⟩ => ⟨right_of_same right player (by simp [dress, mem]) fun j seen => ?_, alike⟩
  rw [put_other (Game.mem_seen.1 seen).2.1]
  exact same_seen (players := players) (by simpa only [map_dress]) (fun j _ _ out => by simp [dress, out]) j seen

end Chains

/-- Confine the players to `deals`, which are more than they can be right on. A game is lost if the others lose with
their guesses multiplied by the number of views that they have of those deals. -/
theorem hallSet (players : List Nat) (deals : List (List Nat))
    (outside : ¬Won .all (outsiders g players fun i => (viewsOf g players deals i).length))
    (ok : (∀ i ∈ players, i < g.n ∧ ∀ deal ∈ deals, spread players deal i < g.colors i) ∧
      (players.map (supply g players deals)).sum < deals.length) : ¬Won .all g := by
  intro ⟨p, wins⟩
  obtain ⟨valid, short⟩ := ok
  obtain ⟨z, validOutside, beats⟩ := confine p _ outside
  refine Nat.not_le_of_lt short ?_
  rw [← tally_eq_length (p := fun _ => True).2 fun _ _ => trivial]
  refine tally_le_sum (fun i deal => p.right i (dress players deal z)) (fun deal listed _ => ?_)
    fun i mem => tally_le_supply p (valid i mem).1 mem (valid i mem).2 z
  obtain ⟨i, player, right⟩ := wins (dress players deal z) <| Game.occurs_all.2 fun j lt => by
    by_cases mem : j ∈ players
    · simpa [dress, mem] using (valid j mem).2 deal listed
    · simpa [dress, mem] using validOutside j lt mem
  refine ⟨i, Decidable.byContradiction fun out => beats _ (fun _ _ => (if_neg ·)) i player out ?_ right, right⟩
  exact map_dress ▸ List.mem_eraseDups.2 (List.mem_map_of_mem listed)

end Hat
