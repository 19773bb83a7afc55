"""`arena new-bot`, with no toolchain but Python's."""

import shlex

import pytest

from arena.bots.sources.kits import KITS, write_kit
from arena.bots.sources.manifest import read_manifest
from arena.user_messages.errors import InputError
from tests.support.command import QUICK, REPOSITORY


@pytest.mark.parametrize("language", KITS)
def test_a_kit_has_a_short_strategy_and_all_that_a_bot_needs(tmp_path, language):
    folder = tmp_path / "ada"
    assert len(write_kit(folder, language).read_text().splitlines()) <= 60
    assert len((folder / "README.md").read_text().splitlines()) <= 12
    assert "\nCMD " in (folder / "Dockerfile").read_text()
    assert (folder / KITS[language].proto).read_text() == (
        REPOSITORY / "proto/spades/v1/spades.proto"
    ).read_text()
    manifest = read_manifest(folder)
    assert (manifest.name, manifest.transport) == ("ada", "stdio" if language == "cpp" else "grpc")
    for name in (".gitignore", ".dockerignore"):
        assert (folder / name).read_text().split() == [".arena", *manifest.ignore]


@pytest.mark.parametrize(("folder", "name"), [('my "bot"', "my-bot"), ("бот", "mybot"), ("x" * 50, "x" * 40)])
def test_the_bot_is_named_after_its_folder_as_nearly_as_a_league_allows(tmp_path, folder, name):
    write_kit(tmp_path / folder, "python")
    assert read_manifest(tmp_path / folder).name == name


def test_nothing_is_written_over(tmp_path):
    (tmp_path / "bot.py").write_text("mine")
    for target in (tmp_path, tmp_path / "bot.py"):
        with pytest.raises(InputError, match="already exists"):
            write_kit(target, "python")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_new_repository_counts_as_empty(tmp_path):
    (tmp_path / ".git").mkdir()
    assert write_kit(tmp_path, "C++") == tmp_path / "strategy.cpp"


def test_an_unknown_language_is_refused_with_the_nearest(arena):
    assert "did you mean 'rust'?" in arena.error("new-bot", "ada", "--lang", "rusty")
    assert list(arena.folder.iterdir()) == []


def test_a_template_is_laid_over_the_python_kit(arena):
    arena("new-bot", "ada", "--template", "search")
    assert "sample_hands" in (arena.folder / "ada" / "bot.py").read_text()
    assert (arena.folder / "ada" / "Dockerfile").is_file()
    manifest = read_manifest(arena.folder / "ada")
    assert (manifest.name, "deals" in manifest.options) == ("ada", True)


def test_an_unknown_template_or_one_in_another_language_is_refused(tmp_path):
    with pytest.raises(InputError, match="did you mean 'learning'"):
        write_kit(tmp_path, "python", "learnin")
    with pytest.raises(InputError, match="use --lang python"):
        write_kit(tmp_path, "go", "search")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.slow
def test_three_commands_lead_from_nothing_to_the_leaderboard(arena):
    printed = arena("new-bot", "my bot", "--lang", "python").stdout.partition("Enter it:")[2]
    submit, run_league = (shlex.split(command)[1:] for command in printed.split("&&"))
    arena(*submit)
    standings = arena.json(*run_league, "--boards", 1, *QUICK)["standings"]
    assert ("my-bot@1", 8, 0) in [(row["bot"], row["games"], row["faults"]) for row in standings]
