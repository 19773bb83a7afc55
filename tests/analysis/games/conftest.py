"""One small league and one recorded match, which no test changes."""

import pytest

from tests.support.command import Arena
from tests.support.small_bots import stdio_bot

# It answers from its turn's seed, and prints every turn. Its nils fail, so it is soon offered a blind one.
DICE = """
seen = json.dumps({key: value for key, value in turn.items() if key != "table"})
print(seen, file=sys.stderr)
if os.environ.get("TURN_LOG"):
    with open(os.environ["TURN_LOG"], "a") as log:
        log.write(seen + "\\n")
if "play" in turn:
    return {"card": turn["play"]["legal"][turn["seed"] % len(turn["play"]["legal"])]}
if "bid" in turn:
    return {"bid": turn["seed"] % 3 * 4}
if "blind_nil" in turn:
    return {"blind_nil": turn["seed"] % 2 == 0}
"""
CRASH = """
if "play" in turn and len(view.get("played", [])) > 8:
    sys.exit("out of \\x1b[2J ideas")
"""
WRONG_ANSWER = """
if os.environ.get("TURN_LOG") and len(view.get("played", [])) > 8:
    return {"bid": 1}
"""
TERMS = ("--rules", "low-club", "--max-hands", "4", "--jobs", "1")


@pytest.fixture(scope="session")
def bots(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bots")
    stdio_bot(folder / "dice", before_move=DICE)
    stdio_bot(folder / "plain", bid=2)
    stdio_bot(folder / "crasher", before_move=CRASH)
    return folder


@pytest.fixture(scope="session")
def recorded(bots):
    """The command, beside the bots and games.jsonl. turns.log has every turn that ./dice was sent."""
    logging = Arena(bots, TURN_LOG=str(bots / "turns.log"))
    logging("match", "./dice", "./plain", *TERMS, "--boards", "3", "--seed", "s", "--record", "games.jsonl")
    return Arena(bots)


@pytest.fixture(scope="session")
def league(tmp_path_factory, bots):
    """dice, plain and faulty, which forfeits every game. export.jsonl and turns.log are in its folder."""
    arena = Arena(tmp_path_factory.mktemp("league"))
    arena("init", "--no-reference-bots", "--rules", "low-club")
    for name in ("dice", "plain"):
        arena("submit", bots / name, "--name", name, "--trusted")
    # It has to pass the check, so it turns bad only in the league.
    late = stdio_bot(bots / "late", before_move=WRONG_ANSWER)
    arena("submit", late, "--name", "faulty", "--trusted")
    Arena(arena.folder, TURN_LOG=str(arena.folder / "turns.log"))(
        "run-league", *TERMS, "--boards", "3", "--seed", "league"
    )
    (arena.folder / "export.jsonl").write_text(arena("export").stdout)
    return arena
