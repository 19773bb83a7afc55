"""Bots in the shapes that projects, course sites and repositories give them."""

import subprocess

import pytest

from arena.bots.program import runnable, with_options
from arena.bots.sandbox.limits import Sandbox
from arena.bots.sources.finding_the_bot import open_source
from arena.bots.sources.manifest import read_manifest
from arena.bots.sources.naming import kind_of
from arena.bots.sources.resolver import program_from_code
from arena.bots.sources.snapshot import snapshot
from arena.league.course.senders import gathered
from arena.league.entries.submission import Submission
from arena.server.uploads import plain_file_name
from arena.user_messages.errors import InputError
from tests.support.packed import contents, git, written, zipped

POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 314572800\n"


def printed(source):
    program = program_from_code(str(source), None)
    command = runnable(program.command, program.folder)
    done = subprocess.run(command, cwd=program.folder, env=program.env, capture_output=True, check=True)
    return done.stdout.decode().strip()


def taken(tmp_path, files):
    sent = written(tmp_path, {"sent.zip": zipped(files)}) / "sent.zip"
    (scratch := tmp_path / "scratch").mkdir()
    found = open_source(str(sent), scratch, Sandbox(), "sent.zip")
    return snapshot(found.bot, tmp_path / "copy", 1), sorted(contents(tmp_path / "copy")), found.notes


@pytest.mark.parametrize(
    "reading",
    [
        "open('models/w').read()",
        "open('../models/w').read() + open('empty').read()",
        "(pathlib.Path(__file__).parent.parent / 'models' / 'w').read_text()",
        "__import__('shared').WEIGHTS",
    ],
)
def test_a_bot_in_src_finds_what_lies_at_the_top(tmp_path, reading):
    files = {"src/bot.py": f"import cards, pathlib; print({reading})", "src/cards.py": "", "src/empty": ""}
    files |= {"models/w": "7", "shared.py": "WEIGHTS = 7"}
    written(tmp_path, {"sent.zip": zipped({f"ada-main/{name}": text for name, text in files.items()})})
    assert printed(tmp_path / "sent.zip") == "7"


def test_requirements_at_the_top_are_the_bots(tmp_path):
    _, files, notes = taken(tmp_path, {"src/bot.py": "", "requirements.txt": "six", "README.md": ""})
    assert (files, notes) == (["README.md", "requirements.txt", "src/bot.py"], [])


def test_what_a_bot_does_not_use_is_named_and_leaves_its_digest_as_the_releases_gave_it(tmp_path):
    digest, _, notes = taken(tmp_path, {"ada/bot.py": "pass", "report.pdf": "", "tests/test_it.py": ""})
    assert digest == "sha256:82be997271b38a2e9b7414dd4bd111a156b3084228a5e84c898d80d325b21fe0"
    assert notes == ["Only ada is taken. Left out: report.pdf, tests."]


def test_each_of_canvass_loose_files_gets_the_name_that_the_bot_opens(tmp_path):
    names = {
        "bot-2.py": "bot.py",
        "weights-1.h5": "weights.h5",
        "table-1.json.gz": "table.json.gz",
        "book-0b9f6c1e-3c1d-4a57-9d0e-5a4f3b2c1d0e.bin": "book.bin",
        **{own: own for own in ("model-500.json", "net-3.pt", "layer-1.npy", "layer-2.npy")},
    }
    code = "load('net-3.pt'); load(f'layer-{number}.npy')"
    sent = {f"lovelaceada_42_{88 + place}_{name}": code * (not place) for place, name in enumerate(names)}
    first, *others = (str(written(tmp_path, sent) / name) for name in sent)
    with gathered(Submission(first, other_files=others)) as folder:
        assert sorted(contents(tmp_path / folder)) == sorted(names.values())


def test_a_pointer_of_git_lfs_is_named(tmp_path):
    bot, notes = written(tmp_path / "ada", {"bot.py": "", "models/w.pkl": POINTER}), []
    snapshot(bot, tmp_path / "copy", 1, notes.append)
    for told in notes[0], program_from_code(str(bot), None).advice:
        assert "Git LFS has left a pointer in place of the real models/w.pkl; run `git lfs pull`" in told


def test_a_name_in_capitals_or_in_another_script_is_kept(tmp_path):
    assert printed(written(tmp_path, {"Bot.PY": "print(1)"}) / "Bot.PY") == "1"
    for name in "我的机器人.py", "मेरा बॉट (1).py", "Bot.PY":
        assert plain_file_name(f"C:\\fakepath\\{name}") == name


def test_a_match_takes_a_commit_an_archive_or_an_images_tag(tmp_path):
    git(bot := written(tmp_path / "ada", {"bot.py": "print('old')"}), "init")
    for arguments in ["add", "."], ["commit", "-m", "first"], ["tag", "v1"]:
        git(bot, *arguments)
    git(written(bot, {"bot.py": "print('new')"}), "commit", "-am", "second")
    assert (printed(f"git+{bot.as_uri()}@v1"), printed(bot)) == ("old", "new")
    assert list(map(kind_of, ["ada.zip", "git@host:ada", "ada:v2", "ada@2"])) == [
        *("code", "code", "image", "entry")
    ]


def test_options_need_no_command_beside_a_lone_file_or_in_a_folder(tmp_path):
    bot = written(tmp_path / "ada", {"bot.py": ""})
    with pytest.raises(InputError, match=r"under \[options\] in its bot.toml"):
        with_options("ada", program_from_code(str(bot / "bot.py"), None), ["depth=3"])
    written(bot, {"bot.toml": "[options]\ndepth = 2"})
    snapshot(bot / "bot.py", tmp_path / "copy", 1)
    assert read_manifest(tmp_path / "copy").options == {"depth": 2}
    for source in bot, bot / "bot.py":
        assert program_from_code(str(source), None).options == {"depth": 2}


@pytest.mark.parametrize(
    ("name", "content", "advice"),
    [
        (
            "essay.pdf",
            b"%PDF-1.7",
            "send one Python file, whose name ends in .py, or a zip of the bot's folder",
        ),
        ("essay.docx", zipped({"word/document.xml": ""}), "send one Python file"),
        ("bot.ipynb", b"{}", "copy the notebook's code into a plain file"),
        ("bot.py.txt", b"import os", "rename it so that its name ends in .py"),
    ],
    ids=["pdf", "docx", "notebook", "txt"],
)
def test_a_file_that_is_no_bot_is_told_only_what_a_site_takes(tmp_path, name, content, advice):
    with pytest.raises(InputError, match=f"^{name} is not a bot: {advice}") as raised:
        open_source(str(written(tmp_path, {name: content}) / name), tmp_path, Sandbox(), name)
    assert "image" not in str(raised.value)
