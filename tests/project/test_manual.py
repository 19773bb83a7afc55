"""The README and the manual agree with the product."""

import re
import runpy

import pytest

from arena.bots.sandbox.limits import Runtime
from arena.bots.sources.manifest import Manifest
from arena.cli.commands import COMMANDS, load_command
from arena.files.config_file import Section
from arena.league.settings import Settings
from arena.sdk import LOW_CLUB, Bot, SelfPlay, View
from tests.support.command import REPOSITORY

PAGES = [
    REPOSITORY / "README.md",
    REPOSITORY / "CONTRIBUTING.md",
    REPOSITORY / "CHANGELOG.md",
    REPOSITORY / "benchmarks" / "README.md",
    *sorted((REPOSITORY / "docs").glob("*.md")),
]
SETTINGS = (REPOSITORY / "docs" / "settings.md").read_text()
WRITING_A_BOT = (REPOSITORY / "docs" / "writing-a-bot.md").read_text()

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(REPOSITORY)))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@each_page
def test_every_link_leads_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


@each_page
def test_every_command_shown_has_the_options_shown(page):
    commands = {name: load_command(name) for name in COMMANDS}
    for name, rest in re.findall(
        r"(?:^|`|\$ )arena (?:-C \S+ )?([a-z][a-z-]*)([^`#|&\n]*)", page.read_text(), re.MULTILINE
    ):
        options = {
            flag for option in commands[name].params for flag in (*option.opts, *option.secondary_opts)
        }
        assert set(re.findall(r"--[a-z-]+", rest)) <= options, f"arena {name}{rest}"


@each_page
def test_every_path_named_in_the_repository_exists(page):
    folders = r"(?:arena|tests|benchmarks|docker|docs|examples|proto|reference_bots|\.ci)"
    named = re.findall(rf"(?<![\w./-]){folders}/[\w./-]*\w", page.read_text())
    assert [path for path in named if not (REPOSITORY / path).exists()] == []


def test_the_readme_links_to_every_page():
    readme = PAGES[0].read_text()
    assert [page for page in PAGES[1:] if f"({page.relative_to(REPOSITORY).as_posix()})" not in readme] == []


def test_every_file_named_on_the_architecture_page_exists():
    named = re.findall(r"`((?!tests/)\w+/[\w/]+\.py)`", (REPOSITORY / "docs/architecture.md").read_text())
    assert named
    assert [path for path in named if not (REPOSITORY / "arena" / path).exists()] == []


def test_the_command_reference_is_what_the_commands_say():
    generated = runpy.run_path(str(REPOSITORY / "docs/generate_commands.py"))["command_reference"]()
    assert (REPOSITORY / "docs/commands.md").read_text(encoding="utf-8") == generated, "run `make manual`"


def test_every_key_of_the_settings_files_is_described_under_its_own_heading():
    tables = {name: type(value) for name, value in Settings() if isinstance(value, Section)}
    keys_by_heading = {
        "league.toml": Settings.model_fields.keys() - {*tables, "runtimes"},
        **{f"`[{name}]`": table.model_fields for name, table in tables.items()},
        "`[runtimes.NAME]`": Runtime.model_fields,
        "bot.toml": Manifest.model_fields,
    }
    for heading, keys in keys_by_heading.items():
        section = SETTINGS.partition(f"# {heading}\n")[2].partition("\n#")[0]
        assert set(re.findall(r"^(?:\| )?`(\w+)`", section, re.MULTILINE)) == set(keys), heading


def test_every_field_of_the_view_is_described():
    fields = {name for name in (*vars(View), *vars(SelfPlay(1).view())) if not name.startswith("_")}
    assert [field for field in fields if f"`{field}" not in WRITING_A_BOT] == []


def test_the_example_bot_plays_a_game(tmp_path):
    (file := tmp_path / "example.py").write_text(
        re.search(r"```python\n(.*?)```", WRITING_A_BOT, re.DOTALL)[1]
    )
    bot: type[Bot] = runpy.run_path(str(file))["Thrifty"]
    game = SelfPlay("manual", rules=LOW_CLUB)
    game.play_out([bot() for _ in range(4)])
    assert max(game.scores) >= LOW_CLUB.target
