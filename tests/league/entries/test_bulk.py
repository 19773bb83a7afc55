"""`submit --each`, and what a league keeps of each submission."""

from pathlib import Path

import pytest

from arena.league.course.file_names import name_of
from arena.league.entries.submission import Submission
from arena.league.entries.submit import submit
from arena.league.folder import Folder
from arena.league.opening import open_league
from arena.store.submissions import all_receipts
from arena.user_messages.errors import InputError
from tests.support.small_bots import stdio_bot

CLASSIC_ONLY = """
    def classic_only(lines):
        for line in lines:
            assert "LOWEST_CLUB" not in line.upper() or "welcome" not in line
            yield line
    sys.stdin = classic_only(sys.stdin)
"""


def receipts(path):
    with open_league(Folder(path)) as league, league.database.reading() as session:
        return all_receipts(session)


def starter(folder, **code):
    manifest = stdio_bot(folder, **code) / "bot.toml"
    manifest.write_text(manifest.read_text().replace(f'"{folder.name}"', '"starter"'))
    return folder


def test_a_class_is_entered_past_its_bad_bots_and_each_refusal_is_kept(arena, tmp_path):
    sent = tmp_path / "class"
    starter(sent / "eve")
    starter(sent / "fay")
    starter(sent / "gus", bid=14)
    starter(sent / "Fay!", bid=2)
    (sent / "empty").mkdir()
    (sent / "link").symlink_to("eve")
    (sent / ".DS_Store").touch()

    results = arena.json("submit", "--each", sent, "--trusted", status=1)["results"]

    by_source = {Path(each["source"]).name: each for each in results}
    assert {source: (each["name"], each["entered"]) for source, each in by_source.items()} == {
        "Fay!": ("Fay", True),
        "empty": ("empty", False),
        "eve": ("eve", True),
        "fay": ("fay", False),
        "gus": ("gus", False),
        "link": ("link", False),
    }
    assert "is also that of Fay!" in by_source["fay"]["reason"]
    assert "bid 14" in by_source["gus"]["reason"]
    assert [(each.name, each.reason) for each in receipts(arena.folder)] == [
        (each["name"], each["reason"]) for each in results
    ]


@pytest.mark.parametrize(
    ("child", "name"),
    [("ada.tar.gz", "ada"), ("José Núñez (2).ZIP", "Jose-Nunez-2"), ("a.lovelace.py", "a-lovelace")],
)
def test_a_child_is_named_after_its_file(child, name):
    assert name_of(child) == name


@pytest.mark.slow
def test_a_bot_that_replaces_one_from_elsewhere_says_so_and_the_advice_brings_it_back(arena, tmp_path):
    eve, fay = starter(tmp_path / "eve"), starter(tmp_path / "fay", bid=2)
    first = submit(Folder(arena.folder), Submission(str(eve), trusted=True)).entry
    said = arena("submit", fay, "--trusted").stdout
    assert f"It replaces starter@1, which came from {eve}." in said
    assert "`arena submit starter@1`" in said
    assert submit(Folder(arena.folder), Submission("starter@1")).entry.digest == first.digest


@pytest.mark.slow
def test_of_two_names_that_differ_in_case_and_arrive_together_one_is_refused(tmp_path):
    league, bot = Folder(tmp_path / "league"), str(stdio_bot(tmp_path / "bot"))

    def meanwhile(stage):
        if stage == "checking":
            submit(league, Submission(bot, "ada", trusted=True))

    with pytest.raises(InputError, match="'Ada' differs from the entry 'ada' only in case"):
        submit(league, Submission(bot, "Ada", trusted=True), meanwhile)
    assert [each.name for each in receipts(league.path)] == ["ada"]


@pytest.mark.slow
def test_a_bot_need_know_only_the_leagues_own_rules(arena, tmp_path):
    bot = stdio_bot(tmp_path / "ada", at_start=CLASSIC_ONLY)
    assert arena.json("check", bot, "--rules", "low-club", status=1)["problem"]["rule_set"] == "low-club"
    assert "under classic rules" in arena("check", bot, "--rules", "classic").stdout
    assert submit(Folder(arena.folder), Submission(str(bot), trusted=True)).entry.label == "ada@1"
