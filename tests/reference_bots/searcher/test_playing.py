"""The real program, built on first use, in real matches."""

import hashlib
import json
import subprocess

import pytest
from arena.reference_bots import VERSIONS

from tests.support.command import Arena

pytestmark = [pytest.mark.toolchains, pytest.mark.xdist_group("searcher")]

# Add a line for a new version. Never change an old one: leagues hold games played under that label.
GOLDEN = {"searcher@1": "fb1ad786195981d8"}
UNHURRIED = ("--jobs", "1", "--move-ms", "5000")


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(scope="module")
def first_uses(cache, tmp_path_factory, cargo_build_folder):
    """What two commands printed, which both found the cache empty."""
    arena = Arena(
        tmp_path_factory.mktemp("first"), XDG_CACHE_HOME=str(cache), CARGO_BUILD_BUILD_DIR=cargo_build_folder
    )
    match = ("match", "searcher", "greedy", "--boards", "1", "--max-hands", "1", *UNHURRIED)
    commands = [arena.start(*match) for _ in range(2)]
    return [(command.communicate(timeout=1200)[1], command.returncode) for command in commands]


@pytest.fixture
def arena(cache, first_uses, tmp_path):
    """With no `cargo` on its PATH, since the build is done."""
    return Arena(tmp_path / "league", XDG_CACHE_HOME=str(cache), PATH=str(tmp_path))


@pytest.fixture
def program(cache, first_uses):
    [built] = cache.glob("spades-arena/searcher-*/bin/searcher")
    return built


def hands_of(arena, *match):
    record = arena.folder / "games.jsonl"
    record.unlink(missing_ok=True)
    assert arena.json("match", *match, "--record", record, *UNHURRIED)["forfeits"] == []
    return [hand for line in record.read_text().splitlines() for hand in json.loads(line)["hands"]]


def searching(arena, program, simulations):
    (folder := arena.folder / str(simulations)).mkdir()
    command = json.dumps([str(program), "--simulations", str(simulations)])
    (folder / "bot.toml").write_text(f"command = {command}")
    return f"./{simulations}"


def test_two_first_uses_at_once_build_it_once_and_keep_only_the_program(first_uses, cache):
    assert [status for _, status in first_uses] == [0, 0], first_uses
    assert sum("Building searcher" in said for said, _ in first_uses) == 1
    assert list(cache.rglob("Cargo.*")) == []


def test_it_passes_its_check_and_enters_a_league(arena):
    arena("submit", "searcher")
    assert f"searcher@{VERSIONS['searcher']}" in arena("bots").stdout


def test_its_play_does_not_change_without_its_version(arena):
    match = ("searcher", "greedy", "--seed", "golden")
    hands = hands_of(arena, *match, "--boards", "1", "--max-hands", "6")
    hands += hands_of(
        arena, "searcher", "searcher", "--seed", "golden", "--boards", "8", "--rules", "low-club"
    )
    assert any(hand["passed"] for hand in hands)
    moves = [[hand[part] for part in ("passed", "returned", "bids", "plays")] for hand in hands]
    assert hashlib.sha256(repr(moves).encode()).hexdigest()[:16] == GOLDEN.get(
        f"searcher@{VERSIONS['searcher']}"
    ), "searcher plays differently: raise its number in VERSIONS, and add the new hash to GOLDEN"


@pytest.mark.parametrize("partner", [(), ("--partner", "tactician")], ids=["twin", "tactician"])
def test_it_beats_tactician_with_either_partner(arena, partner):
    match = arena.json(
        "match", "searcher", "tactician", *partner, "--boards", "10", "--seed", "top", *UNHURRIED
    )
    assert match["forfeits"] == []
    assert match["win_rate"] >= 0.65


@pytest.mark.parametrize(
    "rules",
    [
        "bidding=mirror bag_limit=0",
        "bidding=whiz preset=low-club blind_nil_deficit=0",
        "bidding=suicide spades_broken_by=nothing losing_score=-200",
        "nil=false minimum_contract=7 ten_for_two_hundred=true bag_limit=3 bag_penalty=50 max_hands=10",
    ],
)
def test_a_tenth_of_its_search_beats_tactician_under_house_rules(arena, program, rules):
    terms = [f"--rule={rule}" for rule in rules.split()]
    match = arena.json(
        "match",
        searching(arena, program, 100),
        "tactician",
        *terms,
        "--boards",
        "8",
        "--seed",
        "top",
        *UNHURRIED,
    )
    assert match["forfeits"] == []
    assert match["win_rate"] >= 0.6


def test_more_simulations_make_it_stronger(arena, program):
    more, fewer = (searching(arena, program, simulations) for simulations in (300, 10))
    match = arena.json("match", more, fewer, "--boards", "8", "--seed", "effort", *UNHURRIED)
    assert match["forfeits"] == []
    assert match["win_rate"] >= 0.75


@pytest.mark.parametrize("arguments", ["--simulations 0", "--simulations many", "--simulations", "--fast"])
def test_a_wrong_setting_stops_it_at_once_with_the_right_one(program, arguments):
    done = subprocess.run([program, *arguments.split()], capture_output=True, text=True, check=False)
    assert done.returncode == 1
    assert "--simulations N, from 1 to" in done.stderr
