"""Numbers that steer searches in more than one file. They decide how fast an answer comes, never its truth.

A number that only one file uses stands at the top of that file.
"""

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
