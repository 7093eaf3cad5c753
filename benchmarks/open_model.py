"""Questions for the open model, as whole processes, and what a model costs beside its game alone."""

import json
import sys

from timing import hatsolve, print_table, timed

PREAMBLE = """
import itertools
from hatsolve import AtLeast, Game, Model, Parts, Probability, Supply, queue, solve, strategies, suits
def in_view(model):
    return [sum(model.says(p, v, c) for c in set(v)) for p in range(3) for v in model.views(p)]
def balanced(n, q):
    model = Model(Game(colors=[q] * n, sees="everyone", goal=AtLeast(0)))
    for deal in model.deals():
        for color in set(deal):
            right = [model.right(p, deal) for p in range(n) if deal[p] == color]
            model.add(sum(right) >= len(right) // q)
    return model
def line(players, hats, goal):
    return queue(players, colors=hats).replace(deals=Supply([1] * hats), goal=goal)
def tournament(players):
    from hatsolve import graph_game
    from networkx.algorithms.tournament import random_tournament
    return graph_game(random_tournament(players, seed=0), colors=2, goal=Probability("ebert"))
def show(subject, **options):
    result = solve(subject, **options)
    print(result.value or result.status, "" if result.certified else "(not certified)")
"""

QUESTIONS = {
    "3 suits, and everyone names a suit in view": """
model = Model(suits(3))
for count in in_view(model): model.add(count == 1)
show(model)""",
    "3 suits: the most cells that do": """
model = Model(suits(3))
model.maximize(sum(in_view(model)))
show(model)""",
    "all strategies for 3 suits": "print(sum(1 for _ in strategies(suits(3))))",
    "their classes": "print(sum(1 for _ in strategies(suits(3), up_to='all')))",
    "each color gets its share: 6 players, 2 colors": "show(balanced(6, 2))",
    "the same: 5 players, 3 colors": "show(balanced(5, 3))",
    "a line of 3 with 4 hats, and no guess repeated": """
model = Model(line(3, 4, Parts(best="demand")))
for deal, color in itertools.product(model.deals(), range(4)):
    model.add_at_most_one(model.says_on(p, deal, color) for p in range(3))
show(model)""",
    "a line of 4 with 6 hats, started from PGL(2,5)": """
maps = (m for m in itertools.product(range(5), repeat=4) if (m[0] * m[3] - m[1] * m[2]) % 5)
def image(a, b, c, d, x): return (a * x + b) * pow(c * x + d, -1, 5) % 5 if (c * x + d) % 5 else 5
won = {tuple(image(*m, x) for x in range(4)) for m in maps}
bets = {(p, deal[p + 1 :] + deal[:p]): deal[p] for deal in won for p in range(4)}
show(line(4, 6, Probability("everyone")), start=lambda *cell: bets.get(cell, 0))""",
    "Ebert's game on a random tournament of 7": "show(tournament(7))",
    "the same with 200": "show(tournament(200))",
    "building `Model(suits(6))` in full, as plain CP-SAT reads it": """
model = Model(suits(6))
print(len(model.deals()), "deals" if len(model.proto.constraints) else "")""",
}
COMMANDS = [
    "queue --players 4 --best expected",
    "K3 --chances 3,1 --best expected",
    "queue --players 100 --colors 10 --best expected",
    "queue --players 4 --chances 3,1 --best expected",
    "ebert --players 3 --chances 4:1,2:1,1:1",
    "ebert --players 3 --chances 1:1,2:1,3:1",
    "levine --players 2 --stack 2 --chances 2,1",
]
GAMES = ["suits(3)", "suits(6)", "winkler(12)", "ebert(6)", "graph_game(nx.octahedral_graph(), colors=5)"]


def run(code, preamble=PREAMBLE):
    runs = [timed([sys.executable, "-c", preamble + code], cap=60) for _ in range(2)]
    if any(ran.code for ran in runs):
        sys.exit(f"This failed or ran out of time:\n{code}")
    return min(runs, key=lambda ran: ran.seconds)


def main():
    start = run("from hatsolve import solve, suits; solve(suits(2))", "").seconds
    runs = ((name, run(code)) for name, code in QUESTIONS.items())
    rows = ((name, r.output.strip(), r.seconds, round(r.megabytes), r.seconds / start) for name, r in runs)
    print_table(["question", "answer", "s", "MB", "times `solve(suits(2))`"], rows)

    def commanded(words):
        ran = hatsolve("solve", *words.split(), "--json", cap=60)
        answer = json.loads(ran.output)["value"] if ran.code == 0 else "not certified"
        return f"`solve {words}`", answer, ran.seconds, round(ran.megabytes), ran.seconds / start

    print_table(["command", "answer", "s", "MB", "times `solve(suits(2))`"], map(commanded, COMMANDS))

    def compared(game):
        names = "from hatsolve import ebert, graph_game, solve, suits, winkler\n"
        names += "import networkx as nx\n" if "nx" in game else ""
        plain, loaded = (run(f"solve({game})", names + more) for more in ("", "from hatsolve import Model\n"))
        model = run(f"solve(Model({game}))", names + "from hatsolve import Model\n")
        return (
            f"`{game}`",
            plain.seconds,
            model.seconds,
            model.seconds / plain.seconds,
            model.seconds / loaded.seconds,
        )

    header = ["game", "`solve(game)`, s", "`solve(Model(game))`, s", "ratio", "ratio if both load OR-Tools"]
    print_table(header, map(compared, GAMES))


if __name__ == "__main__":
    main()
