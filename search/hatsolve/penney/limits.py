"""How much work each question about Penney's game may ask for."""

from hatsolve.model.limits import Limit

ALPHABET = Limit("PENNEY_ALPHABET", 100, "different letters")
LETTERS = Limit("PENNEY_LETTERS", 20_000, "letters")
WORDS = Limit("PENNEY_WORDS", 256, "words")
DIGITS = Limit("PENNEY_DIGITS", 50_000, "digits of exact arithmetic")
ANSWER = Limit("PENNEY_ANSWER", 2_000_000, "digits for all its chances")
MATCHUPS = Limit("PENNEY_MATCHUPS", 2**24, "matchups")
REPLIES = Limit("PENNEY_REPLIES", 2**17, "trials of a reply")
LOOKUP = Limit("PENNEY_LOOKUP", 2**16, "rows")
FIRST = Limit("PENNEY_FIRST", 2**20, "words")
MIX = Limit("PENNEY_MIX", 2**10, "words")
CYCLES = Limit("PENNEY_CYCLES", 2**10, "words")
LISTED = Limit("PENNEY_LISTED", 100_000, "listed cycles")
FLIPS = Limit("PENNEY_FLIPS", 10**10, "flips")
CARDS = Limit("PENNEY_CARDS", 2 * 10**8, "steps")
STATES = Limit("PENNEY_STATES", 2**10, "states")
STEPS = Limit("PENNEY_STEPS", 10**10, "steps")
