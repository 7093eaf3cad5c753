import Hat.Bitmasks
import Hat.Plans
/-! # Harder and easier games

A lemma that takes players off keeps their numbers, and leaves them one color and no guess. Renumbering
is then done in one place, by `lift` and `descent`. -/
namespace Hat

variable {deals : Deals} {g harder easier : Game}

/-- Player `i` of the harder game takes the seat `seats[i]` in the easier one. A seat past the last means none,
which does for a player who has no guess and whom nobody sees. -/
def Embeds (harder easier : Game) (seats : List Nat) : Prop :=
  let seat i := seats.getD i easier.n
  ∀ i < harder.n,
    (if seat i < easier.n then
      seats.idxOf (seat i) = i ∧ easier.colors (seat i) ≤ harder.colors i ∧
        min (harder.guesses i) (easier.colors (seat i)) ≤ easier.guesses (seat i)
    else harder.guesses i = 0 ∧ 0 < harder.colors i) ∧
    ∀ j ∈ harder.seen i, seat i < easier.n ∧ seat j < easier.n ∧ easier.sees (seat i) (seat j)

instance {seats : List Nat} : Decidable (Embeds harder easier seats) := by unfold Embeds; infer_instance

/-- A win carries over to an easier game. -/
theorem lift (seats : List Nat) (won : Won deals harder) (embeds : Embeds harder easier seats) : Won deals easier := by
  obtain ⟨p, wins⟩ := won
  obtain ⟨seat, defined⟩ : ∃ seat : Nat → Nat, ∀ i, seats.getD i easier.n = seat i := ⟨_, fun _ => rfl⟩
  simp only [Embeds, defined, Game.mem_seen] at embeds
  have seated {i} (player : i < harder.n) (has : seat i < easier.n) := if_pos has ▸ (embeds i player).1
  have unseated {i} (player : i < harder.n) (lacks : ¬seat i < easier.n) := if_neg lacks ▸ (embeds i player).1
  have sight {i j} (player : i < harder.n) (sees : j < harder.n ∧ j ≠ i ∧ harder.sees i j) :
      seat i < easier.n ∧ seat j < easier.n ∧ seat j ≠ seat i ∧ easier.sees (seat i) (seat j) := by
    have ⟨own, other, still⟩ := (embeds i player).2 j sees
    exact ⟨own, other, fun same => sees.2.1 (by rw [← (seated sees.1 other).1, same, (seated player own).1]), still⟩
  let hats (h : Hats) : Hats := fun i => if seat i < easier.n then h (seat i) else 0
  let right (v : Nat) (h : Hats) := seats.idxOf v < harder.n ∧ seat (seats.idxOf v) = v ∧
    p.right (seats.idxOf v) (hats h)
  have view {i h h'} (player : i < harder.n) (same : easier.SameView (seat i) h h') :
      harder.SameView i (hats h) (hats h') := fun j lt ne sees => by
    have ⟨_, other, differs, still⟩ := sight player ⟨lt, ne, sees⟩
    simpa [hats, other] using same _ other differs still
  refine ⟨⟨right, fun v has h => ?few, fun v has h h' own same => ?fair⟩, fun h occurs => ?wins⟩
  case few =>
    by_cases taken : seats.idxOf v < harder.n ∧ seat (seats.idxOf v) = v
    case neg => exact Nat.le_trans (Nat.le_of_eq (tally_eq_zero.2 fun _ _ r => taken ⟨r.1, r.2.1⟩)) (Nat.zero_le _)
    simp only [right]
    generalize seats.idxOf v = i at taken
    obtain ⟨player, rfl⟩ := taken
    obtain ⟨_, colors, guesses⟩ := seated player has
    refine Nat.le_trans (Nat.le_min.2 ⟨Nat.le_trans ?_ (p.few i player (hats h)), ?_⟩) guesses
    · refine Nat.le_trans (tally_mono fun c _ r => ?_) (List.range_sublist.2 colors).countP_le
      refine (p.fair i player _ _ (by simp [hats, has]) fun j lt ne sees => ?_).1 r.2.2
      rw [put_other ne]
      exact view player Game.sameView_put j lt ne sees
    · simpa using tally_le_length (l := List.range (easier.colors (seat i)))
  case fair =>
    refine and_congr_right fun player => and_congr_right fun sits => ?_
    exact p.fair _ player _ _ (by simp [hats, sits, own]) (view player (sits.symm ▸ same))
  case wins =>
    have deal : harder.IsDeal (hats h) := fun i player => by
      by_cases has : seat i < easier.n
      · simpa [hats, has] using Nat.lt_of_lt_of_le (occurs.1 _ has) (seated player has).2.1
      · simpa [hats, has] using (unseated player has).2
    obtain ⟨i, player, isRight⟩ := wins (hats h) ⟨deal, fun proper i player j lt ne sees => by
      have ⟨own, other, differs, still⟩ := sight player ⟨lt, ne, sees⟩
      simpa [hats, own, other] using occurs.2 proper _ own _ other differs still⟩
    by_cases has : seat i < easier.n
    · exact ⟨seat i, has, by simpa only [right, (seated player has).1] using ⟨player, trivial, isRight⟩⟩
    · have none := Nat.le_zero.1 ((unseated player has).1 ▸ p.few i player (hats h))
      exact absurd (by simpa) (tally_eq_zero.1 none (hats h i) (List.mem_range.2 (deal i player)))

/-- A loss carries over to a harder game. -/
theorem descent (seats : List Nat) (lost : ¬Won deals easier) (embeds : Embeds harder easier seats) :
    ¬Won deals harder :=
  fun won => lost (lift seats won embeds)

/-- More sight does no harm. -/
theorem Won.of_sight {sees : Nat → Nat → Bool} (more : ∀ i < g.n, ∀ j < g.n, g.sees i j → sees i j)
    (won : Won deals g) :
    Won deals { g with sees } :=
  have ⟨p, wins⟩ := won
  ⟨⟨p.right, p.few, fun i player h h' own same =>
      p.fair i player h h' own fun j lt ne seen => same j lt ne (more i player j lt seen)⟩,
    fun h occurs => wins h ⟨occurs.1, fun proper i player j lt ne seen =>
      occurs.2 proper i player j lt ne (more i player j lt seen)⟩⟩

/-- The listed players are taken off: each has one color, no guess, and no neighbor. -/
def Game.without (g : Game) (gone : List Nat) : Game where
  n := g.n
  colors i := if i ∈ gone then 1 else g.colors i
  guesses i := if i ∈ gone then 0 else g.guesses i
  sees i j := i ∉ gone && j ∉ gone && g.sees i j

theorem without_nil : g.without [] = g := by simp [Game.without]

theorem without_without {first second : List Nat} : (g.without first).without second = g.without (first ++ second) := by
  simp only [Game.without, Game.mk.injEq, funext_iff]
  grind

/-- A plan for the game without some players needs to be given for the others only. -/
def planWithout (gone : List Nat) (guesses : Nat → Nat) (right : Nat → Hats → Prop)
    (few : ∀ i < g.n, i ∉ gone → ∀ h, tally (List.range (g.colors i)) (fun c => right i (put h i c)) ≤ guesses i)
    (fair : ∀ i < g.n, i ∉ gone → ∀ h h', h i = h' i → (∀ j ∈ g.seen i, j ∉ gone → h j = h' j) →
      right i h → right i h') : Plan { g.without gone with guesses } where
  right i h := i ∉ gone ∧ right i h
  few i player h := by
    by_cases out : i ∈ gone
    · simp [tally_eq_zero.2, out]
    · simpa [Game.without, out] using few i player out h
  fair i player h h' own same := and_congr_right fun stays => by
    have view (j) (seen : j ∈ g.seen i) (there : j ∉ gone) : h j = h' j := by
      have ⟨lt, ne, sees⟩ := Game.mem_seen.1 seen
      exact same j lt ne (by simp [Game.without, stays, there, sees])
    exact ⟨fair i player stays h h' own view,
      fair i player stays h' h own.symm fun j seen there => (view j seen there).symm⟩

/-- Only the listed players stay. -/
def Game.only (g : Game) (kept : List Nat) : Game := g.without (g.players.filter (· ∉ kept))

def Game.withColors (g : Game) (v colors : Nat) : Game := { g with colors := put g.colors v colors }

def Game.withGuesses (g : Game) (v guesses : Nat) : Game := { g with guesses := put g.guesses v guesses }

/-- Let `small` be a lost game on the same players. Keep each player to a set of colors as large as they have there.
Then some deal within those sets beats all the `active` players, if they have it no easier than in `small`. -/
theorem Plan.beat_within (p : Plan g) {small : Game} (lost : ¬Won .all small) (players : small.n = g.n)
    (allowed : Nat → Nat → Prop) (active : Nat → Prop)
    (room : ∀ i < g.n, small.colors i ≤ tally (List.range (g.colors i)) (allowed i))
    (guesses : ∀ i < g.n, active i → g.guesses i ≤ small.guesses i)
    (sight : ∀ i < g.n, active i → ∀ j ∈ g.seen i, small.sees i j ∨ small.colors j = 1) :
    ∃ h, g.IsDeal h ∧ (∀ i < g.n, allowed i (h i)) ∧ ∀ i < g.n, active i → ¬p.right i h := by
  classical
  -- Color `c` of the small game stands for the allowed color number `c`.
  let options (i : Nat) := (List.range (g.colors i)).filter (allowed i ·)
  let hats (h : Hats) : Hats := fun i => (options i).getD (h i % small.colors i) 0
  have inRange {i c} (player : i < g.n) (color : c < small.colors i) : c < (options i).length :=
    Nat.lt_of_lt_of_le color (List.countP_eq_length_filter ▸ room i player)
  have valid {i c} (player : i < g.n) (color : c < small.colors i) : (options i).getD c 0 ∈ options i := by
    simp [inRange player color]
  let q : Plan small := {
    right i h := active i ∧ p.right i (hats h)
    few i player h := by
      rw [players] at player
      by_cases acts : active i
      case neg => simp [tally_eq_zero.2, acts]
      refine Nat.le_trans ?_ (Nat.le_trans (p.few i player (hats h)) (guesses i player acts))
      refine Nat.le_trans (tally_mono fun c color right => ?_) (tally_comp_le ((options i).getD · 0) List.nodup_range
        (fun c color => (List.mem_filter.1 (valid player (List.mem_range.1 color))).1) fun c hc d hd same => ?_)
      · refine (p.congr player fun j _ => ?_).1 right.2
        by_cases own : j = i <;> simp [hats, put, own, Nat.mod_eq_of_lt (List.mem_range.1 color)]
      · exact (List.getD_inj (inRange player (List.mem_range.1 hc)) (inRange player (List.mem_range.1 hd))
          (List.nodup_range.filter _)).1 same
    fair i player h h' own same := by
      rw [players] at player
      refine and_congr_right fun acts => p.fair i player _ _ (by simp [hats, own]) fun j lt ne sees => ?_
      rcases sight i player acts j (Game.mem_seen.2 ⟨lt, ne, sees⟩) with sees | single
      · simp [hats, same j (players ▸ lt) ne sees]
      · simp [hats, single, Nat.mod_one] }
  have ⟨h, deal, wrong⟩ : ∃ h, small.IsDeal h ∧ ∀ i < small.n, ¬q.right i h := by
    simpa [Plan.Wins] using fun wins : q.Wins .all => lost ⟨q, wins⟩
  have mem {i} (player : i < g.n) : hats h i < g.colors i ∧ allowed i (hats h i) := by
    have color := deal i (players ▸ player)
    simpa [hats, options, Nat.mod_eq_of_lt color] using valid player color
  exact ⟨hats h, fun _ player => (mem player).1, fun _ player => (mem player).2,
    fun i player acts right => wrong i (players ▸ player) ⟨acts, right⟩⟩

/-! ## Graphs -/

/-- The same as `onGraph`, but with the edges as bits of a number, where they are quick to look up. -/
def graph (n : Nat) (edges : List (Nat × Nat)) (q : Nat) : Game :=
  let arcs := Bitmasks.union ((edges.filter (·.2 < n)).map fun e => 2 ^ (e.2 + n * e.1))
  { n, colors := fun _ => q, guesses := fun _ => 1,
    sees := fun i j => arcs.testBit (j + n * i) || arcs.testBit (i + n * j) }

theorem won_onGraph {n q : Nat} {edges : List (Nat × Nat)} :
    Won deals (onGraph n edges q) ↔ Won deals (graph n edges q) := by
  have arc {i j} (lt : j < n) :
      (Bitmasks.union ((edges.filter (·.2 < n)).map fun e => 2 ^ (e.2 + n * e.1))).testBit (j + n * i) ↔
        (i, j) ∈ edges := by
    simp only [Bitmasks.testBit_union_map, Nat.testBit_two_pow, decide_eq_true_eq, List.mem_filter]
    refine ⟨fun ⟨(a, b), ⟨mem, small⟩, same⟩ => ?_, fun mem => ⟨_, ⟨mem, lt⟩, rfl⟩⟩
    obtain rfl : b = j := by simpa [Nat.mod_eq_of_lt, small, lt] using congrArg (· % n) same
    exact Nat.eq_of_mul_eq_mul_left (Nat.zero_lt_of_lt lt) (Nat.add_left_cancel same) ▸ mem
  have sight (i) (first : i < n) (j) (second : j < n) : (graph n edges q).sees i j ↔ (onGraph n edges q).sees i j := by
    simp only [graph, onGraph, Bool.or_eq_true, arc first, arc second, decide_eq_true_eq]
  exact ⟨Won.of_sight (g := onGraph n edges q) fun i first j second => (sight i first j second).2,
    Won.of_sight (g := graph n edges q) fun i first j second => (sight i first j second).1⟩

theorem won_iff_le {n q : Nat} {edges : List (Nat × Nat)} (won : Won deals (onGraph n edges q))
    (lost : ¬Won deals (onGraph n edges (q + 1))) (k : Nat) : Won deals (onGraph n edges k) ↔ k ≤ q := by
  have fewer {a b : Nat} (le : a ≤ b) : Won deals (onGraph n edges b) → Won deals (onGraph n edges a) :=
    fun ⟨p, wins⟩ => ⟨⟨p.right, fun i player h =>
      Nat.le_trans (List.range_sublist.2 le).countP_le (p.few i player h), p.fair⟩,
      fun h occurs => wins h ⟨fun i player => Nat.lt_of_lt_of_le (occurs.1 i player) le, occurs.2⟩⟩
  exact ⟨fun wonToo => Nat.le_of_not_lt fun more => lost (fewer more wonToo), fun le => fewer le won⟩

theorem hatGuessingNumber {n q : Nat} {edges : List (Nat × Nat)} (won : Won .all (onGraph n edges q))
    (lost : ¬Won .all (onGraph n edges (q + 1))) : HatGuessingNumber n edges q :=
  fun k => winnable_iff.trans (won_iff_le won lost k)

theorem properHatGuessingNumber {n q : Nat} {edges : List (Nat × Nat)} (won : Won .proper (onGraph n edges q))
    (lost : ¬Won .proper (onGraph n edges (q + 1))) : ProperHatGuessingNumber n edges q :=
  fun k => properlyWinnable_iff.trans (won_iff_le won lost k)

end Hat
