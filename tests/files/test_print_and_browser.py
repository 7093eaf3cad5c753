"""These run Chromium, pdflatex and pdftotext, which .ci/system-packages installs."""

import html
import itertools
import json
import os
import re
import subprocess

import pytest

import hatsolve
from hatsolve.report.exporting import export

pytestmark = pytest.mark.outside_tools

# Clicks through every deal, by the buttons and by the picture in turn, and notes what the page shows.
CLICK_THROUGH = """<script>
const all = (selector) => [...document.querySelectorAll(selector)];
const texts = (selector) => all(selector).map((node) => node.textContent);
const seen = [];
function visit(player) {
  if (player === game.colors.length) return seen.push([texts(".hat"), texts(".guess"), texts("#outcome")[0]]);
  for (let turn = 0; turn < game.colors[player]; turn++) {
    visit(player + 1);
    all(turn % 2 ? ".hat" : "svg g")[player].dispatchEvent(new MouseEvent("click"));
  }
}
visit(0);
const report = { seen, names: texts(".card h3"), markup: all("#bold").length };
document.body.textContent = JSON.stringify(report);
</script></body>"""


def run(*command, folder):
    done = subprocess.run(
        command, cwd=folder, capture_output=True, encoding="utf-8", errors="replace", timeout=300
    )
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return done.stdout


def chromium(page, *options):
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    flags += " --disable-component-update --disable-sync"
    flags += " --no-sandbox" * (hasattr(os, "geteuid") and os.geteuid() == 0)
    offline, profile = "--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={page.parent / 'profile'}"
    return run("chromium", *flags.split(), offline, profile, *options, page.as_uri(), folder=page.parent)


def test_the_page_shows_the_right_guesses_on_every_deal(result, tmp_path):
    game, page = result.game, tmp_path / "page.html"
    export(result, page)
    text = page.read_text("utf-8")
    assert not re.search(r"https?:|\b(src|href)=", text)
    page.write_text(text.replace("</body>", CLICK_THROUGH), "utf-8")
    report = json.loads(html.unescape(re.search("<body>(.*)</body>", chromium(page, "--dump-dom"), re.S)[1]))
    words = game.color_names or (["blue", "red"] if max(game.colors) == 2 else list("0123"))
    deals = [tuple(map(words.index, hats)) for hats, _, _ in report["seen"]]
    assert sorted(deals) == list(itertools.product(*map(range, game.colors)))
    for deal, (_, guesses, _) in zip(deals, report["seen"], strict=True):
        for player, shown in enumerate(guesses):
            guess = result.strategy.guess(player, [deal[other] for other in game.sees[player]])
            colors = () if guess is None else guess if isinstance(guess, tuple) else (guess,)
            assert shown == (" or ".join(words[color] for color in colors) or "pass")
    score, outcomes = hatsolve.verify(result).score, [outcome[:3] for *_, outcome in report["seen"]]
    assert (outcomes.count("Won"), outcomes.count("Los")) == (
        score.deals - score.deals_lost,
        score.deals_lost,
    )
    assert report["names"] == list(game.player_names or (f"Player {p}" for p in range(game.players)))
    assert report["markup"] == 0


def test_the_page_prints_cards_and_no_controls(named, tmp_path):
    export(named, tmp_path / "page.html")
    chromium(tmp_path / "page.html", "--print-to-pdf=page.pdf")
    printed = run("pdftotext", "page.pdf", "-", folder=tmp_path)
    assert len(re.findall(r"you\s+say", printed)) == 3
    assert "Random hats" not in printed


def typeset(result, folder):
    export(result, folder / "t.tex")
    log = run(
        "pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "t.tex", folder=folder
    )
    return log, run("pdftotext", "t.pdf", "-", folder=folder)


def test_latex_compiles_with_a_table_for_each_player(result, tmp_path):
    _, text = typeset(result, tmp_path)
    assert all(f"Player {player}" in text for player in range(result.game.players))


def test_latex_prints_names_as_they_are(named, tmp_path):
    _, text = typeset(named, tmp_path)
    assert "\\input{x}100%$a_b^c$&#~\\n[[U+5317]]" in "".join(text.split())


def test_latex_for_twelve_players_fits_the_page(large, tmp_path):
    log, text = typeset(large, tmp_path)
    assert "Player 11" in text
    assert "Overfull" not in log
