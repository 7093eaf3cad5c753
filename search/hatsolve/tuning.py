"""The numbers that steer searches. They decide how fast an answer comes, and never whether it is true."""

# constructions/
SPELLED_OUT_DEALS = 2**21  # A certificate of a win is also stored as tables up to here,
SPELLED_OUT_CHOICES = 2**23  # and up to so many cells times colors.

# portfolio/
CLASSIFIED_PLAYERS = 7  # Classifying eight suits takes far longer than the search.
REPLAY_SECONDS = 1200.0  # Of work on a missing proof before it is split into cubes,
REPLAY_CUBE_SECONDS = 30.0  # and on a cube of an outline before it is split again.
LAST_CHECK_SECONDS = 2.0  # For checking a strategy that comes just as time runs out.

# engines/bounds/
COUNTING_DEALS = 2**22  # With no formula, counting goes through so many deals at most.
POLYNOMIAL_STEPS = 200_000  # A polynomial that costs more is not tried.
POLYNOMIAL_TREE_STEPS = 8  # For each player. Enough for a path or a cycle.
POLYNOMIAL_WAITING = 8  # A step counts once more for every so many neighbors who are not yet placed.
POLYNOMIAL_QUICK_PLAYERS = 16  # Above, the local lemma is tried first.
POLYNOMIAL_CLIQUE_PLAYERS = 300  # On a larger clique, counting says the same.
CLIQUES_TRIED = 20_000  # Maximal cliques, beyond one for each player.
CLIQUES_GREEDY = 100  # Where there are more, so many are also grown from the best connected players.
CLIQUE_QUICK_PLAYERS = 24  # Their cliques are listed in milliseconds.
ACYCLIC_EXACT_PLAYERS = 12  # Up to here every acyclic set is tried.
CHANCE_QUICK_DEALS = 2**16  # Also the size up to which a Hamming rule becomes tables.
TURNS_QUICK_PLAYERS = 200  # Such a queue takes milliseconds.
TURNS_CALLERS = 50  # Players who are tried as the caller of a sum.

# engines/flow/
FLOW_TABLE_DEALS = 2**20  # Beyond, the flow runs on layers where it can.
FLOW_QUICK_DEALS = 2**14  # Such a flow takes milliseconds.
MATCH_RACE_DEALS = 2**21  # A larger flow would hold up its rivals.
MATCH_SECONDS_PER_ARC = 2e-7  # Estimated work.
MATCH_FEWEST_ROUNDS = 300  # Before a restart.
MATCH_MEMORY = 0.7  # How much of a deal's weight lasts a round.
MATCH_WORTH_OF_TIGHT = 2  # The weight of a deal in the Hall set.
MATCH_CHANGES_PER_MISS = 0.2  # Cells changed for each right guess that is missing.

# engines/sat/
LEX_LEADER_DEPTH = 30  # Places compared for each symmetry.
MOST_COLORINGS_FIRST = 36  # Splitting on the won colorings first pays only while they are few.
CUBES_AFTER_SECONDS = 8.0  # Of work on one formula, until cube and conquer joins in,
CUBES_ALONE_AFTER_SECONDS = 600.0  # and from then until it is left alone.
COUNTED_VIEWS = 36  # The largest table whose guesses are counted.
CUBE_DEPTH = 3  # A cube is split on so many variables.
CPSAT_HEAD_START_SECONDS = 1.0  # CP-SAT is slow to load and cannot pause, so it joins a race late,
CPSAT_RACE_DEALS = 2**11  # and only for a small game.

# solvers/
SEEDS_PER_PINNED_PHASES = 6  # One seed in so many pins random phases.
LISTING_CONFLICTS_PER_PAUSE = 2000  # When all models are listed.
CUBE_RANKING_STEPS = 30_000  # The last steps of a proof that choose the variables to split on.

# engines/compose/
SUBGRAPH_PLAYERS = 9  # The longest cycle, and the largest union of two.
SUBGRAPH_DEALS = 2**16  # The largest subgame that is searched.
SUBGRAPH_CYCLES = 300  # Cycles listed.
SUBGRAPH_SETS = 3000  # Sets of players looked at.
SUBGRAPH_SEARCHES = 8  # Subgames that race.
PRODUCT_PLAYERS = 60  # The largest game that is cut.
PRODUCT_SEARCHES = 6  # Factorings that race.
GLUE_ARCS = 500_000  # The largest graph.
GLUE_QUICK_ARCS = 5000  # Such a graph takes milliseconds.
GLUE_ROOT_ARCS = 500  # A smaller graph is searched for cycles from several roots.
CYCLE_STEPS = 200_000  # The total length of the cycles that are listed.
PRODUCT_CLIQUES = 200  # Cliques that are tried for a join.
PRODUCT_FACTOR = 64  # The colors of a stand-in stay below this.
PRODUCT_DIRECT_DEALS = 2**16  # Up to here, only the sides of a cut player are searched.
PRODUCT_SECONDS_PER_PLAYER = 5e-4  # Estimated work of the bounds on a part.
SPLIT_PLAYERS = 9  # All partitions are listed.
SPLIT_PART_PLAYERS = 5  # The largest part,
SPLIT_PART_DEALS = 4096  # and its deals.
LINES_PLAYERS = 8  # Every part is listed.
LINES_PART_DEALS = 1024  # The largest part,
LINES_COLORS = 6  # and its longest lines.
LINES_HEAD_START_SECONDS = 0.5  # Small games are done before a linear program has loaded.
LINES_HIGHEST_PRICE = 64  # Prices are whole numbers up to this.
LINES_NEAR_MISS = 0.01  # Of a full line's price. Only after so near a miss is a steady player tried.
LINES_SECONDS_PER_ROUND = 0.05  # Estimated work of choosing prices and building their formula.

# engines/losing/
LEMMAS_DEPTH = 10  # Lemmas within lemmas. Each takes up to four of a file's levels of nesting.
LEMMAS_SIZE_OF_ANY_GAME = 20  # A game's size is this, its players and its lines of sight.
LEMMAS_EFFORT = 60  # The smaller games that are tried add up to so many times the first one's size.
LEMMAS_CONFINING = 500  # Those that confinement leaves add up to this size,
LEMMAS_CONFINING_PER_SIZE = 2  # and so many times the first one's.
LEMMAS_POLYNOMIAL_STEPS = 3  # On a smaller game, for each unit of its size.
LEMMAS_SECONDS_PER_SIZE = 5e-6  # Estimated work.
LEMMAS_PAUSE_SECONDS = 0.05  # Of work between two pauses.
LEMMAS_QUICK_SIZE = 400  # Such a game takes milliseconds.
CONFINED_DEGREES = 3  # The hubs are the players of the highest degree, or of up to so many highest.
CONFINED_SPARE_CYCLES = 10  # With few cycles, any players are worth confining.
CONFINED_BOXES = 12  # Sizes of box that are tried.
CONFINED_HATS = 100_000  # The largest Hall set that is written out.
PAIR_MOST_CYCLES = 4  # Each fixed pair opens only one cycle.
PAIR_ROWS = 3  # Kinds of rows that are tried, from the fewest colors and from the most.
PAIR_COLORS = 6  # For each guess. A row with more is first cut down to so many.
PAIR_GUESSES = 2  # The most in a row.
BLOCKS_DEALS = 2**16  # The largest block that is searched.
BLOCKS_FIRST_SECONDS = 0.5  # For each block, in the first round.
BLOCKS_GROWTH = 4  # Each round is so many times longer.
SLICES_PLAYERS = 8  # Every choice of leaves is listed,
SLICES_LEAVES = 2  # with up to so many.
SLICES_STATES = 700  # The most states,
SLICES_PACKINGS = 30_000  # sets of boxes,
SLICES_ROWS = 12_000  # and rows of a program, which cannot pause.
SLICES_PROFILES = 1000  # With more left, no further round is tried.
SLICES_HEAD_START_SECONDS = 1.0  # Small games are done before a linear program has loaded.
SLICES_PROGRAM_SECONDS = 5.0  # For one program.
SLICES_SECONDS_PER_ROW = 1e-4  # Estimated work,
SLICES_SECONDS_PER_PROFILE = 4e-3  # and that of listing the lines for a later round.
SLICES_DENOMINATOR = 10**5  # The largest that a price is rounded to.

# engines/cases/
LP_WORTH_OF_WON = 1000.0  # A bonus for a won deal keeps the LP feasible, unlike a lower bound.
LP_SCALES = (2**6, 2**12, 2**24, 2**48)  # Denominators that a dual is rounded to.
SLICE_SECONDS = 0.05  # Of work between two pauses.
BRANCH_SECONDS_PER_STABILIZER = 1e-3  # Estimated work.
BRANCH_PROOF_BYTES = 2**28  # A search that has written this much has no end in sight.
ENTROPY_DENOMINATOR = 1000  # The largest that the duals are rounded to.
PRICES_LEAST_CHANCE = 1e-9  # A rarer tally gets no price.
PRICES_HIGHEST = 4.0  # In wins. The dual of a rare tally is mostly noise.

# engines/local/
TALLIES_FROM_DEALS = 2**7  # Smaller games are left to tables.
TALLIES_PATIENCE_SECONDS = 0.4  # The least work without gain before the search by tallies ends.
CELLS_HOTTEST = (0.2, 3.0)  # Each run starts at a temperature between these,
CELLS_COLDEST = 0.08  # and cools to this one.
COVERING_HEAD_START_SECONDS = 1.0  # Small games are done before numba has loaded.
COVERING_ORBITS = 3000  # A group with more is passed over.
COVERING_FIRST_MOVES = 10  # For each orbit, in the first try of a group.
COVERING_RIVALS = 5  # Of so many groups, the best goes on
COVERING_GROWTH = 4  # to a round that is so many times longer,
COVERING_ROUNDS = 5  # so often at most.
COVERING_SECONDS_PER_VISIT = 4e-9  # Estimated work.
IMPOSED_FIRST_SECONDS = 0.003  # The first try of a group.
IMPOSED_RIVALS = 6  # Of so many groups, the best goes on
IMPOSED_GROWTH = 4  # to a round that is so many times longer,
IMPOSED_ROUNDS = 6  # so often at most.
IMPOSED_SECONDS_PER_HAT = 5e-8  # Estimated work of folding.
RESPOND_ENTRIES = 2**24  # The largest cost of an elimination.
RESPOND_HOTTEST = 0.2  # The temperature at the start of a run,
RESPOND_SWEEPS = 300  # which falls to 0 in so many sweeps.
RESPOND_SECONDS_PER_PRODUCT = 6e-9  # Estimated work,
RESPOND_SWEEP_SECONDS = 3e-5  # and that of starting a sweep.
TABU_SECONDS_PER_VISIT = 1e-8  # Estimated work.
INDEPENDENT_PAIRS = 2**24  # The size of the table of clashes.
INDEPENDENT_MOVES_PER_PAUSE = 1000  # About one slice of work.
ANNEAL_HOTTEST = 0.22  # The temperature at the start of a run,
ANNEAL_COLDEST = 0.09  # and at its end.
ANNEAL_COMPILE_AFTER_SECONDS = 0.5  # Small games are done before numba has loaded.
ANNEAL_LISTED = 2**18  # Lists are faster than arrays in plain Python, but larger.
ANNEAL_SECONDS_PER_STEP = {False: 1.2e-7, True: 4e-9}  # Estimated work, by whether it is compiled.
ANNEAL_FEWEST_SWEEPS = 20  # The shortest run.

# engines/suits/
CYCLES_PATIENCE = 100  # Swaps without gain, where the aim may be out of reach.
CYCLES_MIXING_MOVES = 20_000  # Small games are mixed first.
LATIN_QUICK_PLAYERS = 6  # Such an array is built in milliseconds.
CYCLES_MOVES_PER_PAUSE = 30_000  # About one slice of work.
CYCLES_SECONDS_PER_MOVE = 3e-6  # Estimated work.
CYCLES_MOVES_PER_DEAL = 100  # A walk that has not closed by then is dropped.
COMPLETION_SECONDS_PER_LITERAL = 2e-6  # Estimated work.
COMPLETION_CHAINS = 24  # Orders of the axes that are tried.
COMPLETION_CHAIN_LITERALS = 4_000_000  # The largest formula for a chain.

# symmetry/
SPARSE_ARCS = 4000  # The bounds run with no worker on a graph of so many arcs,
SPARSE_DEGREE = 8  # and so many for each player.
AUTOMORPHISMS_LISTED = 720  # A larger group is cut short.
AUTOMORPHISMS_BROKEN = 60  # Those that get lex-leader clauses.
GROUP_ELEMENTS = 10  # Random ones. If they miss part of the group, a proof is only longer.
EMBEDDING_STEPS = 5000  # A subgraph that is missed only costs a search.

# analysis/
FRONTIER_FIRST_SECONDS = 10.0  # For each game in the first round. A stopped worker is slow to replace.
FRONTIER_GROWTH = 4  # Each round is so many times longer.
LISTED_LATIN_PLAYERS = 4  # Up to here all classes of Latin strategies are listed.
SOLUTION_REPEATS = 50  # Seeds in a row that may bring nothing new.
SOLUTION_PATIENCE_SECONDS = 30  # The least time for one more solution.
INSTANT_BITS = 44  # Strategies this short are counted and listed in about a second.
SECONDS_TO_REFUTE = 10  # Before a long count, the engines get so long to show that it is 0.

# analysis/counting/
TALLY_SECONDS_PER_TURN = 1.0  # The two ways of counting take turns.
TALLY_MOST_BY_SAT = 200_000  # Blocking clauses slow a solver down.

# survey/
CENSUS_WARM_UP_SECONDS = 120  # For a worker to load and compile.
CENSUS_LATE_SECONDS = 1.0  # For the step that is running when a graph's time is up.
CENSUS_FIRST_SECONDS = 0.4  # The first search on a graph.
CENSUS_GROWTH = 4  # Each round is so many times longer.
CENSUS_CHEAP_SECONDS = (1.0, 10.0)  # The time limit, kept within these, bounds the cheap methods.
CENSUS_POLL_SECONDS = 0.2  # Between two looks at the jobs.
CENSUS_SMALL_BYTES = 100_000  # A subgraph often has a far shorter proof, so it takes a longer one
CENSUS_BYTES_PER_SECOND = 200_000  # only after searching about as long as that takes to write.
CENSUS_TABULATED_DEALS = 2**17  # Up to here a file also holds plain tables.
CENSUS_TABLE_SHARE = 0.05  # Of the time, for rewriting census.csv.

# engines/rules/ and engines/linear/
TEXTBOOK_QUICK_ARCS = 20_000  # So many lines of sight are split into teams in milliseconds.
TEAM_STEPS_PER_PLAYER = 200  # Of the search for a clique or a square that holds one player.
UNRESTRICTED_QUICK_DEALS = 2**12  # Every bound is quick for so few.
CHAIN_QUICK_PLAYERS = 8  # Their chain of counts takes milliseconds.
LINEAR_PART_DEALS = 2**14  # The largest part that is searched.
LINEAR_PART_CENTERS = 200  # Players around whom a part is grown.
LINEAR_PART_SEARCHES = 8  # Parts that race.

# explaining/ and portfolio/simplest.py
RENAMING_GUESSES = 300  # A renaming that is missed only leaves a longer description.
AFFINE_TRIALS = 2**20  # Where some views never occur, all formulas are tried up to so many entries.
OCCURRING_DEALS = 2**20  # Beyond, a description must also fit the views that never occur.
SPELLED_ENTRIES = 2**22  # A certificate is spelled out, to be described by its tables, up to this work.
SIMPLE_FIRST_SHARE = 0.75  # Of the time limit, for finding how well any strategy does.
SIMPLE_SEARCH_SECONDS = 5.0  # For each search, where there is no time limit.
SIMPLE_EXPLAIN_SECONDS = 3.0  # For describing one strategy.
SIMPLE_SEEDS = 3  # Of the search under a random symmetry.
