"""A beginner's mistakes: each refusal says what to change, and that change gets the bot in."""

import pytest

from arena.league.entries.submission import Submission
from arena.league.entries.submit import submit_or_refuse
from arena.league.folder import Folder
from tests.support.packed import publish_wheel, written, zipped

BOT = """\
from arena.sdk import Bot, run

class Mine(Bot):
    def bid(self, view):
        return 3

    def play(self, view):
        return view.legal[0]

run(Mine)
"""
NEEDS_FILES = f"import tally, helper\nopen('Weights.txt')\n{BOT}"
FILES = {"requirements.txt": "tally", "helper.py": "", "Weights.txt": ""}

# What the mended bot has, what the beginner wrote in its place, and what they are told.
IN_THE_CODE = [
    ("run(Mine)\n", "", "ended without playing; a Python bot must end with the line `run(MyBot)`"),
    ("Bot, run", "Bot", "(line 10 of bot.py); add the line `from arena.sdk import run` at the top"),
    (
        "Mine(Bot):",
        "Mine(Bot)",
        "(line 3 of bot.py); Python cannot read that line, so look there for a missing",
    ),
    ("def play", "def play_card", "the class needs both `def bid(self, view):` and `def play(self, view):`"),
    ("view.legal[0]", "view.hand[-1]", "choose from view.legal"),
    ("view.legal[0]", "view.legal_cards[0]", "(line 8 of bot.py); your cards are in view.hand, and those"),
    ("return 3", "return int(input())", "(line 5 of bot.py); nobody can type to a bot, so remove input()"),
]
LEFT_OUT = {
    "requirements.txt": "put the line `tally` in a file called requirements.txt",
    "helper.py": "If it is your own, you need helper.py. Put that file beside your bot.py, and send a zip",
    "Weights.txt": "'Weights.txt' (line 2 of bot.py); put that file beside the bot",
}


@pytest.mark.slow
def test_each_of_ten_mistakes_is_told_what_to_change(index, tmp_path):
    publish_wheel(index, "tally", "1.0")
    league = Folder(written(tmp_path / "league", {"league.toml": "[clock]\nreserve_ms = 60000"}))

    def reason(files):
        sent = written(tmp_path, {"bot.zip": zipped(files)}) / "bot.zip"
        return submit_or_refuse(league, Submission(str(sent), "ada", trusted=True, route="upload")).reason

    for right, wrong, advice in IN_THE_CODE:
        assert advice in reason({"bot.py": BOT.replace(right, wrong)})
    for missing, advice in LEFT_OUT.items():
        assert advice in reason(
            {"bot.py": NEEDS_FILES} | {name: FILES[name] for name in FILES.keys() - {missing}}
        )
    assert reason({"bot.py": NEEDS_FILES} | FILES) is None
