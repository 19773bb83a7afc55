"""Changing any one field of the published standings is noticed, and the field is named."""

import copy
import json
import shutil

import pytest

from arena.league.seasons import reveal
from arena.publishing.site import publish
from arena.user_messages.errors import InputError
from tests.support.filled_league import fill_league
from tests.support.reading import export, opened, verified, verified_by_a_stranger

pytestmark = pytest.mark.xdist_group("every-field")

# No game decides these. A digest is checked only for an entry with a row or a game, and ada@1 has neither.
UNDECIDED = {"league", "title", "clock", "entries.kind", "entries.digest", "entries.deal_digest"}


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """A revealed league with a replaced version and a forfeit, with its export beside its standings."""
    path = tmp_path_factory.mktemp("fields")
    fill_league(path, ["ada", "faulty", "ada"], 1, {"rules.max_hands": 2}, published=False)
    with opened(path) as league:
        reveal(league)
        publish(league)
    (path / "leaderboards/local/games.jsonl").write_text(export(path))
    return path


@pytest.fixture
def site(original, tmp_path):
    return shutil.copytree(original, tmp_path / "league") / "leaderboards/local"


def leaves(value, path=()):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from leaves(value[key], (*path, key))
    else:
        yield path, value


def another(value):
    if isinstance(value, bool):
        return not value
    if isinstance(value, str):
        return value[:-1] + ("8" if value.endswith("9") else "9")
    return "x" if value is None else value + 1


def changed(document, path, value):
    document = inner = copy.deepcopy(document)
    for key in path[:-1]:
        inner = inner[key]
    inner[path[-1]] = value
    return document


def complaints(site, document=None):
    if document:
        (site / "leaderboard.json").write_text(json.dumps(document))
    try:
        return " | ".join(problem.message for problem in verified_by_a_stranger(site).problems)
    except InputError as error:
        return str(error)


def test_every_field_that_the_games_decide_is_checked(site):
    honest = json.loads((site / "leaderboard.json").read_text())
    assert complaints(site, honest) == ""
    missed = set()
    for path, value in leaves(honest):
        field = ".".join(key for key in path if isinstance(key, str))
        said = complaints(site, changed(honest, path, another(value)))
        if not said:
            missed.add("clock" if path[0] == "clock" else field)
        elif path[0] in ("standings", "crosstable") and path[2] not in ("bot", "opponent"):
            assert path[2] in said
    # What a history says of times long past can be checked only against the database, or an earlier copy.
    assert {field for field in missed if not field.startswith("history.")} == UNDECIDED


@pytest.mark.parametrize(
    ("alter", "words"),
    [
        (lambda table: table.pop("crosstable"), "gives no crosstable"),
        (lambda table: table["crosstable"].pop(), "no cell in the crosstable for"),
        (lambda table: table["crosstable"].append(table["crosstable"][0]), "a cell too many"),
        (lambda table: table["standings"].append(table["standings"][0]), "more than one row"),
        (lambda table: table["standings"].pop(), "differently in its entries"),
        (lambda table: table["entries"].pop(0), "ada@1 in its history, and not in its entries"),
        (lambda table: table["matches"].append(table["matches"][0]), "more than once in its matches"),
        (lambda table: table["history"].pop(0), "ada@1 in its entries more often"),
    ],
)
def test_a_line_that_is_left_out_or_doubled_is_named(site, alter, words):
    document = json.loads((site / "leaderboard.json").read_text())
    alter(document)
    assert words in complaints(site, document)


def test_two_swapped_names_are_both_named(site):
    document = json.loads((site / "leaderboard.json").read_text())
    first, second = document["standings"]
    first["name"], second["name"] = second["name"], first["name"]
    said = complaints(site, document)
    assert 'ada@2 the name "faulty"' in said
    assert 'faulty@1 the name "ada"' in said


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        ("leaderboard.csv", ",ada,2,", ",ada,1,", "leaderboard.csv gives ada@2 the version 1"),
        (
            "crosstable.csv",
            "ada@2,faulty@1,2,",
            "ada@2,faulty@1,3,",
            "crosstable.csv gives ada@2 against faulty@1 games 3",
        ),
        ("leaderboard.csv", "wins", "won", "leaderboard.csv gives 'wins' in a form"),
    ],
)
def test_the_csv_files_are_checked_too(site, file, old, new, words):
    (site / file).write_text((site / file).read_text().replace(old, new))
    assert words in complaints(site)


@pytest.mark.parametrize(
    ("path", "words"),
    [
        (("clock", "move_ms"), "another clock"),
        (("entries", 0, "kind"), "ada@1 another kind"),
        (("entries", 0, "digest"), "ada@1 another digest"),
        (("history", 3, "subject"), "another history"),
        (("secret",), "a secret whose hash is not"),
    ],
)
def test_the_organiser_checks_the_rest_against_the_database(site, path, words):
    honest = json.loads((site / "leaderboard.json").read_text())
    (site / "leaderboard.json").write_text(
        json.dumps(changed(honest, path, another(dict(leaves(honest))[path])))
    )
    [problem] = verified(site.parents[1]).problems
    assert words in problem.message


def test_standings_as_the_first_release_wrote_them_still_verify(tmp_path):
    """It ranked cy, who is in no team, and gave bob and wild cells against ada, who is on both sides."""
    teams = {"rules.max_hands": 1, "partnerships": "teams", "teams": [["ada", "bob"], ["ada", "wild"]]}
    site = fill_league(tmp_path, ["ada", "bob", "cy", "wild"], 1, teams)
    document = json.loads((site / "leaderboard.json").read_text())
    for place, row in enumerate(document["standings"], 1):
        row |= {"rank": place, "too_close_to_next": place < 4}
    document["crosstable"] += [cell | {"opponent": "ada@1"} for cell in document["crosstable"]]
    for file in site.glob("*.csv"):
        file.unlink()

    def problems():
        (site / "leaderboard.json").write_text(json.dumps(document))
        return len(verified(tmp_path).problems)

    assert problems() == 5
    del document["uneven"]
    assert problems() == 0
