"""Numbers that steer searches in more than one file. They decide how fast an answer comes, never its truth.

A number that only one method uses stands at the top of that method's file.
"""

# constructions/
SPELLED_OUT_DEALS = 2**21  # A certificate of a win is also stored as tables up to here,
SPELLED_OUT_CHOICES = 2**23  # and up to so many cells times colors.

# portfolio/
LAST_CHECK_SECONDS = 2.0  # For checking a strategy that comes just as time runs out.

# engines/
SLICE_SECONDS = 0.05  # Of work between two pauses.
POLYNOMIAL_QUICK_PLAYERS = 16  # Above, the local lemma is tried first.
FLOW_TABLE_DEALS = 2**20  # Beyond, the flow runs on layers where it can.
FLOW_QUICK_DEALS = 2**14  # Such a flow takes milliseconds.
SPLIT_PART_PLAYERS = 5  # The most players in a part that SAT bounds.
LP_SCALES = (2**6, 2**12, 2**24, 2**48)  # Denominators that a dual is rounded to.
TALLIES_FROM_DEALS = 2**7  # Smaller games are left to tables.
ANNEAL_FEWEST_SWEEPS = 20  # The shortest run.
CUBES_AFTER_SECONDS = 8.0  # Of work on one formula, until cube and conquer joins in,
CUBES_ALONE_AFTER_SECONDS = 600.0  # and from then until it is left alone.

# analysis/
INSTANT_BITS = 44  # Strategies this short are counted and listed in about a second.

# analysis/counting/
TALLY_SECONDS_PER_TURN = 1.0  # The two ways of counting take turns.
TALLY_MOST_BY_SAT = 200_000  # Blocking clauses slow a solver down.

# survey/
CENSUS_TABULATED_DEALS = 2**17  # Up to here a file also holds plain tables.
CENSUS_TABLE_SHARE = 0.05  # Of the time, for rewriting census.csv.

# explaining/
RENAMING_GUESSES = 300  # A renaming that is missed only leaves a longer description.
AFFINE_TRIALS = 2**20  # Where some views never occur, all formulas are tried up to so many entries.
OCCURRING_DEALS = 2**20  # Beyond, a description must also fit the views that never occur.
SPELLED_ENTRIES = 2**22  # A certificate is spelled out, to be described by its tables, up to this work.
