"""Each kit with its real toolchain. They are built once, so these tests share a worker and go in order."""

import json
import os
import tempfile
import types
from pathlib import Path

import pytest

from arena.bots.running.launcher import Launcher
from arena.bots.sandbox.limits import Sandbox
from arena.bots.sources.kits import KITS
from arena.bots.sources.manifest import build, local_program
from arena.protocol.turns import TurnWriter
from arena.referee.clock import Clock
from arena.referee.conversation import Conversation
from arena.rules.deals import Board
from arena.rules.game import Game
from arena.rules.hand import Question
from arena.rules.ruleset import LOW_CLUB
from tests.support.command import Arena
from tests.support.small_bots import stdio_bot

pytestmark = [pytest.mark.toolchains, pytest.mark.xdist_group("kits")]

PATIENT = ("--reserve-ms", "60000")
COMPILED = [language for language in KITS if language != "python"]

# The start of `bid`, and a statement for it that prints, and then fails for a dealer in seat 1.
BIDS = {
    "python": (
        'unless house rules allow fewer."""',
        '\n        print("chatter")\n        if view.dealer == 1: raise ValueError("no idea")',
    ),
    "typescript": (
        "function bid({ view, legalBids }: Position): number {",
        'console.log("chatter"); if (view.dealer === 1) throw new Error("no idea");',
    ),
    "go": (
        "func bid(p Position) int {",
        'println("chatter"); if p.View.GetDealer() == 1 { panic("no idea") }',
    ),
    "rust": (
        "fn bid(position: &Position) -> usize {",
        'println!("chatter"); assert!(position.view.dealer() != 1, "no idea");',
    ),
    "java": (
        "int bid(Position position) {",
        'System.out.println("chatter");'
        'if (position.view().getDealer() == 1) throw new RuntimeException("no idea");',
    ),
    "cpp": (
        "int bid(const Position& position) {",
        '__builtin_puts("chatter");'
        'if (position.view.dealer == 1) throw std::runtime_error("\\"no idea\\"\\n");',
    ),
}


@pytest.fixture(scope="module")
def author(cargo_build_folder):
    """The command, in a folder that holds a new bot for each language."""
    # On the same disk as its build folder, or Cargo copies the program at every build in place of a link.
    beside = Path(cargo_build_folder).parent
    with pytest.MonkeyPatch.context() as patch, tempfile.TemporaryDirectory(dir=beside) as folder:
        # A trusted entry is built again in the league's own copy, which need not compile every crate again.
        patch.setenv("CARGO_BUILD_BUILD_DIR", cargo_build_folder)
        # No game here repays a full compiler. The kits that the sandbox builds are compiled as usual.
        patch.setenv("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0")
        patch.setenv("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1")
        arena = Arena(folder)
        for language in KITS:
            arena("new-bot", language, "--lang", language)
        stdio_bot(arena.folder / "opponent", revision=2)
        yield arena


@pytest.fixture
def edit(author):
    """Puts a statement at the start of a kit's `bid`, for one test."""
    originals = {}

    def put(language, statement):
        file = author.folder / language / KITS[language].strategy
        text = originals.setdefault(file, file.read_text())
        start = BIDS[language][0]
        assert start in text
        includes = "#include <stdexcept>\n" if language == "cpp" else ""
        file.write_text(includes + text.replace(start, start + statement))

    yield put
    for file, text in originals.items():
        file.write_text(text)


@pytest.mark.parametrize("language", KITS)
def test_a_new_bot_builds_and_passes_the_check(author, language):
    report = author("check", f"./{language}", *PATIENT, timeout=1200).stdout
    assert "under both rule sets" in report
    assert "batched" in report


@pytest.mark.parametrize("language", COMPILED)
def test_building_an_unchanged_bot_writes_nothing(author, language):
    folder = author.folder / language

    def written():
        return {path: path.stat().st_mtime_ns for path in folder.rglob("*") if path.is_file()}

    build(folder, language)
    before = written()
    build(folder, language)
    changed = {path.name for path, _ in written().items() - before.items()}
    assert changed <= {"bot.d"}  # Cargo's list of sources, for other build tools.


@pytest.mark.parametrize("language", KITS)
def test_a_kit_reads_its_option(author, tmp_path, language):
    terms = ("--max-hands", 1, "--boards", 2, "--seed", "alike", "--jobs", 1, *PATIENT)
    record = tmp_path / "games.jsonl"
    author("match", f"./{language}", "./opponent", "--option-a", "low_spades=0", *terms, "--record", record)
    for game in map(json.loads, record.read_text().splitlines()):
        (hand,), seat = game["hands"], game["leg"]
        assert hand["bids"][seat] == sum((card[0] in "AK") + (card[1] == "S") for card in hand["deal"][seat])


# A kit sees house rules only as its legal bids. Under mirror and suicide, a bid is free or is not asked.
MIXTURES = [
    "preset=classic",
    "preset=low-club",
    "preset=low-club bidding=whiz spades_broken_by=nothing blind_nil_deficit=0 losing_score=-300",
    "nil=false minimum_contract=8 ten_for_two_hundred=true bag_limit=3 bag_penalty=20",
]


@pytest.mark.parametrize("rules", MIXTURES)
def test_all_six_give_identical_games_on_one_seed(author, tmp_path, rules):
    def games(language):
        record = tmp_path / f"{language}.jsonl"
        terms = ("--max-hands", 6, "--boards", 8, "--seed", "alike", "--jobs", 1, *PATIENT)
        terms += tuple(f"--rule={rule}" for rule in rules.split())
        assert (
            author.json("match", f"./{language}", "./opponent", *terms, "--record", record)["forfeits"] == []
        )
        return [json.loads(line)["hands"] for line in record.read_text().splitlines()]

    expected = games("python")
    assert len(expected) == 16
    assert [language for language in COMPILED if games(language) != expected] == []


def exchange_turns():
    """Both halves of a blind nil's exchange on eight deals, by table."""
    turns = {}
    for number in range(8):
        board = Board(b"exchange", number)
        game = Game(LOW_CLUB, board.deal, board.first_dealer, (-200, 0))
        while game.hand.question is not Question.PASS_CARDS:
            game.make(True if game.hand.question is Question.BLIND_NIL else 3)
        for table in (2 * number + 1, 2 * number + 2):
            turns[table] = TurnWriter(game, board.turn_seeds, [table] * 4).turn()
            game.make(game.hand.held[game.hand.seat][:2])
    return turns


def test_all_six_make_the_same_exchange_where_there_are_no_unix_sockets(author, monkeypatch):
    monkeypatch.setattr("arena.bots.running.launcher.socket", types.SimpleNamespace())
    turns, clock = exchange_turns(), Clock(reserve_ms=60_000)

    def answers(language):
        build(author.folder / language, language)
        with Launcher(LOW_CLUB, clock, Sandbox()) as launcher:
            bot = launcher.launch(language, local_program(author.folder / language))
            assert language == "cpp" or bot.link.address.startswith("127.0.0.1:")
            given, _ = Conversation(bot, clock).ask(list(turns), list(turns.values()), 60)
        return [list(answer.cards.cards) for answer in given]

    expected = answers("python")
    assert [len(cards) for cards in expected] == [2] * 16
    assert [language for language in COMPILED if answers(language) != expected] == []


@pytest.mark.containers
def test_a_league_of_all_six_with_three_in_containers_has_no_fault(author, tmp_path):
    """The base images come from .ci/toolchains."""
    league = Arena(tmp_path, ARENA_ENGINE="docker")
    league("init", "--no-reference-bots")
    java, node = os.environ["ARENA_BASE_IMAGE_JAVA"], os.environ["ARENA_BASE_IMAGE_TYPESCRIPT"]
    contained = {
        "python": [],
        "typescript": ["--dockerfile", f"--build-arg=BASE_IMAGE={node}"],
        "java": ["--dockerfile", f"--build-arg=BUILD_IMAGE={java}", f"--build-arg=BASE_IMAGE={java}"],
    }
    for language in KITS:
        league("submit", author.folder / language, *contained.get(language, ["--trusted"]), timeout=1200)
    league("run-league", "--boards", 2, "--max-hands", 2, "--jobs", 1, *PATIENT, timeout=1200)

    entries = league.json("bots")["entries"]
    assert {entry["name"] for entry in entries if entry["kind"] == "image"} == set(contained)
    standings = league.json("leaderboard")["standings"]
    # Equal bots tie every board.
    assert {
        row["name"]: (row["games"], row["faults"], row["win_rate"]) for row in standings
    } == dict.fromkeys(KITS, (20, 0, 0.5))


@pytest.mark.parametrize("language", KITS)
def test_a_changed_bot_is_rebuilt_and_its_exception_loses_only_that_game(author, edit, tmp_path, language):
    edit(language, BIDS[language][1])
    record = tmp_path / "games.jsonl"
    terms = ("--max-hands", 1, "--boards", 8, "--seed", "alike", "--jobs", 1, *PATIENT)
    done = author("match", f"./{language}", "./opponent", *terms, "--record", record)
    games = [json.loads(line) for line in record.read_text().splitlines()]
    outcomes = {(game["hands"][0]["dealer"] == 1, game["fault"] and game["fault"]["kind"]) for game in games}
    assert outcomes == {(True, "crash"), (False, None)}
    assert "failed when asked `bid`" in done.stderr
    assert "no idea" in done.stderr


@pytest.mark.parametrize("language", COMPILED)
def test_a_build_error_shows_the_compilers_own_output(author, edit, language):
    edit(language, "misspelt_name();")
    complaint = author("match", f"./{language}", "greedy", status=2).stderr
    assert "misspelt_name" in complaint
    assert KITS[language].strategy.rpartition("/")[2] in complaint
    assert complaint.splitlines()[-1].startswith(f"error: cannot build ./{language}: ")
