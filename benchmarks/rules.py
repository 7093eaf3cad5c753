"""Rules and restrictions. The ratio is to the start-up of `hatsolve solve K2`, measured in the same run."""

import json

from timing import hatsolve, print_table

CAP_SECONDS = 60
GAMES = [
    *(f"{graph} --colors 3 --linear" for graph in ("C4", "K2,3", "K4-e", "C5", "C6")),
    "K7 --colors 7 --linear",
    "K3,3 --colors 4 --linear",
    "ebert --players 7 --using counts",
    "winkler --players 100 --using counts --anonymous",
    "winkler --players 100 --using counts",
    *(f"{graph} --goal everyone" for graph in ("K18", "K100", "K100 --colors 100", "C20", "C100")),
    *(f"{graph} --best demand" for graph in ("C5", "petersen", "P20", "C31", "K3,50", "grid31,31")),
    "C4 --colors 3 --simple",
]


def rows():
    start_up = hatsolve("solve", "K2").seconds
    for game in GAMES:
        run = hatsolve("solve", *game.split(), "--json", "--time-limit", CAP_SECONDS, cap=2 * CAP_SECONDS)
        fields = json.loads(run.output)
        assert fields["certified"] and fields["status"] != "unknown", game
        answer = fields.get("form") or fields.get("value") or fields["status"]
        yield f"`{game}`", answer, run.seconds, run.seconds / start_up


if __name__ == "__main__":
    print_table(["game", "answer", "seconds", "ratio"], rows())
