"""Write solutions/winkler/: a result for n = 1..12, and the certified f(n) up to 1000."""

from pathlib import Path

import hatsolve

FOLDER = Path(__file__).parent / "winkler"
STORED_PLAYERS = 12
TABULATED_PLAYERS = 1000


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    rows = ["players,loss"]
    for players in range(1, TABULATED_PLAYERS + 1):
        result = hatsolve.solve(hatsolve.winkler(players))
        if result.status != "optimal" or not result.certified:
            raise SystemExit(f"f({players}) was not certified")
        if players <= STORED_PLAYERS:
            hatsolve.save(result, FOLDER / f"f{players:02}.json")
        rows.append(f"{players},{result.value}")
    (FOLDER / "f.csv").write_text("\n".join(rows) + "\n")


if __name__ == "__main__":
    main()
