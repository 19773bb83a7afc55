"""The commands of the manual's page "Run a class", run in order on a class of twelve."""

import csv
import json
import re
import shlex
import shutil
import zipfile

import pytest

from tests.support import course_sites as sites
from tests.support.command import REPOSITORY, Arena
from tests.support.small_bots import stdio_bot

PAGE = (REPOSITORY / "docs/run-a-class.md").read_text(encoding="utf-8")
*BLOCKS, WITH_A_SITE = re.findall(r"```(\w+)\n(.*?)```", PAGE, re.DOTALL)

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


def follow_the_page(arena, blocks, options, failing):
    """What each command printed. The games are fewer and shorter than the page's.

    A command with a key of `options` in it gets those too, and one with `failing` in it exits with 1.
    """
    printed = {}
    for kind, text in blocks:
        if kind == "toml":
            edit_settings(arena.folder, text)
        for line in text.splitlines() if kind == "sh" else ():
            command, _, output = line.partition(" > ")
            program, *arguments = shlex.split(command)
            assert program == "arena"
            more = [each for start, added in options.items() if start in command for each in added]
            printed[line] = done = arena(*arguments, *more, status=int(failing in command))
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

    printed = follow_the_page(arena, BLOCKS, {"--each": submit_options}, failing="--each")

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


NAMES = (
    "Ada Lovelace,Zoë O'Neil,雷 李,Иван Петров,Grace Hopper,Alan Turing,Emmy Noether,Kurt Gödel,"
    "Abe Absent,Dora Dropout,Tom Tardy,Lena Later"
)
# The first three are a team. Lena, who is 5541, gets the page's extension.
STUDENTS = [
    sites.Student(*name.split(), 5530 + at, "Team 1" * (at < 3)) for at, name in enumerate(NAMES.split(","))
]


def download(site, folder, student, bid):
    name = student.team or f"{student.first} {student.last}"
    if site == "canvas":
        name = re.sub(r"\W", "", student.team or student.last + student.first).lower()
        late = "LATE_" * (folder.name == "stragglers")
        path = folder / f"{name}_{late}{student.number}_88{student.number}_bot"
    else:
        path = folder / f"{name}_7{student.number}_assignsubmission_file" / "bot"
    shutil.make_archive(path, "zip", stdio_bot(folder.parent.parent / f"bot{bid}", bid=bid))


@pytest.mark.slow
@pytest.mark.parametrize("site", ["canvas", "moodle"])
def test_twelve_students_go_from_a_sites_export_to_a_file_that_it_imports(tmp_path, site):
    arena, (*senders, abe, dora, tom, lena) = Arena(folder := tmp_path / "cs101"), STUDENTS
    for at, student in enumerate([*senders[2:], dora, tom, lena]):
        download(
            site, folder / ("stragglers" if student in (tom, lena) else "submissions"), student, 1 + at % 4
        )
    groups = sites.canvas_groups if site == "canvas" else sites.moodle_participants
    options = {"--each": ["--trusted"], "arena roster": ["--teams", "Groups"] * (site == "moodle")}
    init, commands = BLOCKS[0][1].splitlines()[0], WITH_A_SITE[1].splitlines()

    (folder / "class.csv").write_text(sites.as_csv(groups(STUDENTS)), "utf-8-sig")
    follow_the_page(arena, [("sh", "\n".join([init, *commands[:3]]))], options, failing="stragglers")
    staying = [each for each in STUDENTS if each != dora]
    (folder / "class.csv").write_text(sites.as_csv(groups(staying)), "utf-8-sig")
    gradebook = (
        sites.canvas_gradebook(staying) if site == "canvas" else sites.moodle_gradebook(STUDENTS, [dora])
    )
    (folder / "gradebook.csv").write_text(sites.as_csv(gradebook), "utf-8")
    printed = follow_the_page(arena, [("sh", "\n".join([commands[0], *commands[3:]]))], options, "stragglers")

    text, title = (folder / "import.csv").read_text("utf-8"), "cs101 week1 win rate"
    if site == "canvas":
        by_number = sites.imported_by_canvas(text, title)[1]
        marks = {each: by_number[each.number] for each in staying}
    else:
        by_address = sites.imported_by_moodle(text, title)
        assert by_address[dora.email] == "-"
        marks = {each: by_address[each.email].strip("-") for each in staying}
    grades = {each["email"]: each for each in arena.json("grades")["grades"]}
    rates = {each["name"]: each["win_rate"] for each in arena.json("leaderboard")["standings"]}
    assert list(grades) == [each.email for each in staying]
    assert len({grades[each.email]["bot"] for each in senders[:3]}) == 1
    assert marks == {abe: "", tom: ""} | {
        each: f"{100 * rates[grades[each.email]['bot']]:.2f}" for each in (*senders, lena)
    }
    states = [(grades[each.email]["state"], grades[each.email]["late"]) for each in (abe, tom, lena)]
    assert states == [("missing", False), ("late", True), ("playing", False)]
    assert re.search(r"Absent.*\(missing\); .*Tardy.*\(late\)", printed[commands[-1]].stderr)
