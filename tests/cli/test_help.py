import subprocess
import sys

from arena.bots.sources.reference import REFERENCE_BOTS
from arena.cli.commands import COMMANDS, load_command


def test_the_help_names_all_five_reference_bots(arena):
    shown = arena("--help").stdout
    assert [bot for bot in REFERENCE_BOTS if bot in shown] == [
        "random",
        "greedy",
        "careful",
        "tactician",
        "searcher",
        "learner",
    ]


def test_every_listed_command_has_its_own_help(arena):
    for name, (_, summary) in COMMANDS.items():
        assert load_command(name).help.startswith(summary)
    assert "--max-boards" in arena("compare", "--help").stdout


def test_a_misspelt_command_is_answered_with_the_nearest(arena):
    assert "'leaderboard'" in arena.error("leaderbord")


def test_an_authors_commands_do_not_import_the_database():
    code = """
import sys
from arena.cli.commands import load_command
for name in ("match", "compare", "tune", "check", "games", "replay", "play"):
    load_command(name)
sys.exit("sqlmodel" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
