"""The commands of the manual's page "Run a class", run in order on a class of twelve."""

import csv
import json
import re
import shlex
import shutil
import zipfile

import pytest

from tests.support.command import REPOSITORY, Arena
from tests.support.small_bots import stdio_bot

PAGE = (REPOSITORY / "docs/run-a-class.md").read_text(encoding="utf-8")
BLOCKS = re.findall(r"```(\w+)\n(.*?)```", PAGE, re.DOTALL)

# These follow the page's own two rows.
MORE_ENTRANTS = {
    "s1043": "Zoë O'Neil",
    "s1044": "Иван Петров",
    "s1045": "Grace Hopper",
    "s1046": "Alan Turing",
    "s1047": "Emmy Noether",
    "s1048": "=Edsger Dijkstra",
    "s1049": "Mallory Copy",
    "s1050": "Tardy Tom",
    "s1051": "Later Lena",
    "s1052": "Absent Abe",
}
# Each has a status, whether it is late, and whether it has a rank in each round and now.
GRADES = {
    "007": ("playing", "false", "yyy"),
    "s1042": ("playing", "false", "yyy"),
    "s1043": ("playing", "false", "yyy"),
    "s1044": ("playing", "false", "yyy"),
    "s1045": ("playing", "false", "yyy"),
    "s1046": ("playing", "false", "-yy"),
    "s1047": ("refused", "false", "---"),
    "s1048": ("playing", "false", "yyy"),
    "s1049": ("disqualified", "false", "y--"),
    "s1050": ("playing", "true", "yyy"),
    "s1051": ("refused", "true", "---"),
    "s1052": ("missing", "false", "---"),
}


def hand_in_the_work(folder, scratch):
    def bot(name, **code):
        return stdio_bot(scratch / name / "mybot", **code)

    def zipped(path, source, inside=""):
        path.parent.mkdir(parents=True, exist_ok=True)
        with zipfile.ZipFile(path, "w") as archive:
            for file in source.iterdir():
                archive.write(file, inside + file.name)
            archive.writestr("__MACOSX/._bot.py", "litter")

    week1, week2 = folder / "week1", folder / "week2"
    zipped(week1 / "lovelaceada_5531_1_my bot.zip", bot("ada"), "homework/final/")
    (week1 / "lovelaceada_5531_2_report.pdf").write_text("%PDF")
    zipped(week1 / "李雷_71_assignsubmission_file/bot.zip", bot("lei", bid=2))
    for number, file in enumerate(bot("zoe", pick=0).iterdir()):
        shutil.copy(file, week1 / f"oneilzoë_5533_{number}_{file.stem}-1{file.suffix}")
    shutil.make_archive(week1 / "s1044_final", "gztar", bot("ivan", bid=4).parent)
    shutil.copytree(bot("grace", bid=2, pick=0).parent, week1 / "Grace Hopper")
    shutil.copytree(bot("alan", at_start="import nothing_like_this"), week1 / "s1046")
    (week1 / "s1047.zip").write_bytes((week1 / "lovelaceada_5531_1_my bot.zip").read_bytes()[:200])
    zipped(week1 / "s1048.zip", bot("edsger", bid=1))
    zipped(week1 / "s1049.zip", bot("ada"))
    zipped(week1 / "tomtardy_LATE_5540_9_bot.zip", bot("tom", bid=4, pick=0))

    zipped(week2 / "007.zip", bot("ada2", bid=5))
    zipped(week2 / "s1046.zip", bot("alan2", bid=1, pick=0))
    zipped(week2 / "lenalater_LATE_5541_9_bot.zip", bot("lena", bid=6))


def edit_settings(folder, line):
    key = line.partition(" =")[0]
    settings = folder / "league.toml"
    text, count = re.subn(rf"(?m)^(# )?{key} = .*$", line.strip(), settings.read_text("utf-8"))
    assert count == 1
    settings.write_text(text, "utf-8")


def follow_the_page(arena, submit_options):
    """What each command printed. Only the number and length of the games differ from the page."""
    printed = {}
    for kind, text in BLOCKS:
        if kind == "toml":
            edit_settings(arena.folder, text)
        for line in text.splitlines() if kind == "sh" else ():
            command, _, output = line.partition(" > ")
            program, *arguments = shlex.split(command)
            assert program == "arena"
            is_bulk = "--each" in arguments
            printed[line] = done = arena(*arguments, *submit_options * is_bulk, status=int(is_bulk))
            if output:
                (arena.folder / output).write_text(done.stdout, "utf-8")
            if arguments[0] == "init":
                edit_settings(arena.folder, "boards = 2")
                edit_settings(arena.folder, "max_hands = 2")
    return printed


def rows(path):
    return {row["id"]: row for row in csv.DictReader(path.read_text("utf-8").splitlines())}


@pytest.mark.parametrize(
    "submit_options",
    [
        pytest.param([], marks=pytest.mark.containers, id="in the sandbox"),
        pytest.param(["--trusted"], marks=pytest.mark.slow, id="trusted"),
    ],
)
def test_twelve_entrants_go_from_a_roster_to_grades_and_feedback(tmp_path, submit_options):
    arena = Arena(folder := tmp_path / "cs101")
    roster = dict(BLOCKS)["csv"] + "".join(f"{id_},{name},,\n" for id_, name in MORE_ENTRANTS.items())
    (folder / "roster.csv").write_text(roster, "utf-8-sig", newline="\r\n")
    hand_in_the_work(folder, tmp_path)

    printed = follow_the_page(arena, submit_options)

    grades = rows(folder / "grades.csv")
    ranks = "week1_rank", "week2_rank", "rank"
    assert {
        id_: (row["status"], row["late"], "".join("y" if row[key] else "-" for key in ranks))
        for id_, row in grades.items()
    } == GRADES
    assert (grades["s1042"]["name"], grades["s1042"]["bot"]) == ("李雷", "dragon")
    assert grades["s1048"]["name"] == "'=Edsger Dijkstra"
    assert grades["007"]["submitted_at"] == "2027-03-08T23:59:00-05:00"
    twins = ", ".join(sorted(grades[id_]["bot"] for id_ in ("007", "s1049")))
    assert (
        f"Identical: {twins}." in printed["arena submit --each week1 --submitted-at 2027-03-01T23:59"].stdout
    )
    assert "rounds/week2/leaderboard.json" in printed["arena verify games.jsonl"].stdout

    finalists = {id_ for id_, row in rows(folder / "final.csv").items() if row["rank"]}
    assert len(finalists) == 4
    left_out = [row for id_, row in grades.items() if row["rank"] and id_ not in finalists]
    assert max(int(grades[id_]["rank"]) for id_ in finalists) <= min(int(row["rank"]) for row in left_out)

    assert sorted(each.name for each in (folder / "feedback/end").iterdir()) == list(GRADES)
    assert "nothing_like_this" in (folder / "feedback/week1/s1046/check.txt").read_text("utf-8")
    student = Arena(folder / "feedback/end/007")
    advice = re.search(r"  arena (replay .*)", (student.folder / "summary.txt").read_text("utf-8"))[1]
    assert f"{grades['007']['bot']}@2" in student(*advice.split()).stdout

    public = [
        folder / "games.jsonl",
        *folder.glob("**/leaderboards/**/*.*"),
        # The runtime's layer is a whole Debian, whose files have such names in them.
        *(path for path in folder.glob(".arena/bots/**/*") if path.stat().st_size < 2**20),
    ]
    text = "".join(
        path.name + (path.read_text("latin-1") if path.is_file() else "") for path in public
    ).lower()
    private = "lovelace", "hopper", "oneil", "tardy", "s104", "example.edu", json.dumps("李雷")[1:-1]
    assert [word for word in private if word in text] == []
