"""Source as it is sent: packed, wrapped, littered, or in a repository."""

import contextlib
import random
import tarfile

import pytest

from arena.bots.sandbox.limits import Sandbox
from arena.bots.sources import archives
from arena.bots.sources.finding_the_bot import open_source, without_login
from arena.bots.sources.manifest import read_manifest
from arena.bots.sources.naming import default_name, split_ref
from arena.bots.sources.snapshot import snapshot
from arena.user_messages.errors import InputError
from tests.support.packed import contents, git, link, tar, written, zipped

BOT = {"bot.py": b"import cards", "cards/deck.py": b"52", "données.txt": b"1"}
LITTER = {"__MACOSX/mybot/._bot.py": b"x", "mybot/._bot.py": b"x", "mybot/Thumbs.db": b"", ".DS_Store": b""}
SMALL = Sandbox(image_mb=1)


def under(prefix, separator="/"):
    return {(prefix + name).replace("/", separator): content for name, content in BOT.items()}


@pytest.fixture
def take(tmp_path_factory):
    """Opens a source, and returns what unpacked_bot and the arena's copy of it."""

    def opened(source):
        scratch = tmp_path_factory.mktemp("scratch")
        if isinstance(source, bytes):
            source = written(scratch, {"sent": source}) / "sent"
        unpacked_bot = open_source(str(source), scratch, SMALL, "sent", may_fetch=True)
        snapshot(unpacked_bot.bot, scratch / "copy", 1)
        return unpacked_bot, scratch / "copy"

    return opened


@pytest.mark.parametrize(
    "sent",
    [
        pytest.param(zipped(BOT), id="zip"),
        pytest.param(zipped(under("mybot/") | LITTER), id="macOS"),
        pytest.param(zipped({"mybot\\": b""} | under("mybot/", "\\")), id="Windows"),
        pytest.param(zipped(under("hw3/final/") | {"hw3/report.pdf": b"", "notes/a.txt": b""}), id="wrapped"),
        pytest.param(zipped({"Ada_123_file_/bot.tgz": tar(BOT, "w:gz")}), id="nested"),
        *(pytest.param(tar(under("./"), f"w:{kind}"), id=f"tar {kind}") for kind in ("", "gz", "bz2", "xz")),
        pytest.param(
            tar(BOT | {"env/pyvenv.cfg": b"", "env/bin/python": link("/usr/bin/python3"), "env/bot.py": b""}),
            id="venv",
        ),
    ],
)
def test_however_it_is_packed_the_same_files_arrive(take, sent):
    assert contents(take(sent)[1]) == BOT


def test_a_link_in_a_tar_to_the_bots_own_file_becomes_a_copy(take):
    links = {"cards/soft": link("deck.py"), "cards/hard": link("cards/deck.py", tarfile.LNKTYPE)}
    assert contents(take(tar(BOT | links))[1]) == BOT | dict.fromkeys(links, b"52")


def test_a_script_from_a_windows_zip_may_be_run(take):
    _, copy = take(zipped({"bot.toml": 'command = ["./run.sh"]', "run.sh": "#!/bin/sh", "other.sh": ""}))
    assert [path.name for path in copy.iterdir() if path.stat().st_mode & 0o100] == ["run.sh"]


@pytest.mark.parametrize(
    ("files", "main"),
    [
        (["bot.py", "cards.py"], "bot.py"),
        (["in/main.py", "in/cards.py"], "main.py"),
        (["ada.py"], "ada.py"),
        (["Bot.PY", "cards.py"], "Bot.PY"),
        (["bot.toml", "bot.py"], "bot.py"),
    ],
)
def test_a_python_bot_needs_no_bot_toml(take, tmp_path, files, main):
    _, copy = take(written(tmp_path, dict.fromkeys(files, "")))
    assert read_manifest(copy).command == ["python", main]


@pytest.mark.parametrize(
    ("files", "words"),
    [
        (
            ["bot.py", "main.py"],
            r'any of bot.py, main.py could be the bot; add a bot.toml .* \["python", "bot.py"\]',
        ),
        (["a.py", "b.py"], "any of a.py, b.py could be"),
        (["v1/bot.py", "v2/bot.py"], r"holds 2 bots \(v1, v2\); send only one"),
        (["main.go"], "has no bot.toml and no Python file; add a bot.toml"),
        (["main.go", "bot.toml.txt"], "rename bot.toml.txt to bot.toml"),
    ],
)
def test_where_it_is_ambiguous_the_error_says_why_and_what_to_add(take, tmp_path, files, words):
    with pytest.raises(InputError, match=words):
        read_manifest(take(written(tmp_path, dict.fromkeys(files, "")))[1])


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda out: zipped({"../../outside/x": b""}), "outside its own folder"),
        (lambda out: zipped({"..\\x": b""}), "outside its own folder"),
        (lambda out: zipped({"C:\\x": b""}), "outside its own folder"),
        (lambda out: tar({f"{out}/x": b""}), "outside its own folder"),
        (lambda out: tar({"a": link(out), "a/x": b""}), "two files with one name"),
        (lambda out: tar({"a": link(out), "a/x": link("y")}), "two files with one name"),
        (lambda out: tar(BOT | {"a": link(out / "private")}), "is a link"),
        (lambda out: tar(BOT | {"a": link(out / "private", tarfile.LNKTYPE)}), "is a link"),
        (lambda out: tar({"wrapper": link(out)}), "has no bot.toml"),
        (lambda out: tar({"bot.zip": link(out / "private")}), "has no bot.toml"),
        (lambda out: zipped({"zeros": bytes(2**21)}), "over the limit of 1 MB"),
        (lambda out: tar({"zeros": bytes(2**21)}, "w:xz"), "over the limit of 1 MB"),
        (lambda out: zipped({"d/" * 65 + "x": b""}), "nested over 64 deep"),
        (lambda out: zipped({str(n): b"" for n in range(101)}), "holds over 100 files"),
        (lambda out: zipped({f"{n}/{'d/' * 50}x": b"" for n in range(3)}), "holds over 100 files"),
        (lambda out: zipped({"a.zip": zipped({"b.zip": zipped({"c.zip": zipped(BOT)})})}), "nested over 3"),
        (lambda out: zipped(BOT)[:-30], "damaged or cut short"),
        (lambda out: b"Rar!\x1a\x07", "is not a bot: send one Python file"),
    ],
)
def test_a_bad_archive_is_refused_and_touches_nothing_outside(take, tmp_path, monkeypatch, make, words):
    monkeypatch.setattr(archives, "MAX_FILES", 100)
    outside = written(tmp_path, {"private": "secret", "bot.py": ""})
    with pytest.raises(InputError, match=words):
        take(make(outside))
    assert contents(outside) == {"private": b"secret", "bot.py": b""}


@pytest.mark.parametrize("kind", ["zip", "", "gz", "bz2", "xz"])
def test_an_archive_with_a_changed_byte_is_opened_or_refused_and_never_a_bug(tmp_path, kind):
    whole, chance = zipped(BOT) if kind == "zip" else tar(BOT, f"w:{kind}"), random.Random(kind)
    opened = 0
    for number in range(60):
        damaged = bytearray(whole)
        damaged[chance.randrange(min(len(whole), 3000))] = chance.randrange(256)
        scratch = written(tmp_path / str(number), {"sent": bytes(damaged)})
        with contextlib.suppress(InputError):
            open_source(str(scratch / "sent"), scratch, SMALL, "sent")
            opened += 1
    assert opened < 60


def test_a_repository_arrives_at_the_commit_that_is_named(take, tmp_path):
    work = written(tmp_path / "work", {"bot.py": "first"})
    git(work, "init", "--initial-branch=main")
    commits = {}
    for text in "first", "second":
        git(written(work, {"bot.py": text}), "add", ".")
        git(work, "commit", "-m", text)
        git(work, "tag", "-a", "-m", text, f"v/{text}")
        commits[text] = git(work, "rev-parse", "HEAD")
    git(tmp_path, "clone", "--bare", "work", "bot.git")
    url = (tmp_path / "bot.git").as_uri()

    refs = {url: "second", f"git+{url}@v/first": "first", f"git+{url}@{commits['first'][:8]}": "first"}
    for source, text in refs.items():
        unpacked_bot, copy = take(source)
        assert (unpacked_bot.commit, contents(copy)) == (commits[text], {"bot.py": text.encode()})
    with pytest.raises(InputError, match="check the address, the branch, tag or commit"):
        take(f"git+{url}@nothing")

    git(written(work, {"noise": random.Random(1).randbytes(2**21)}), "add", ".")
    git(work, "commit", "-m", "large")
    with pytest.raises(InputError, match="over the limit of 1 MB"):
        take(f"git+{work.as_uri()}")


@pytest.mark.parametrize(
    ("source", "url", "ref"),
    [
        ("git+https://me:word@example.invalid/a/bot.git@v1", "https://example.invalid/a/bot.git", "v1"),
        ("git@example.invalid:a/bot.git", "git@example.invalid:a/bot.git", "HEAD"),
        ("git+ssh://git@example.invalid/a/bot/@fix/nil", "ssh://example.invalid/a/bot/", "fix/nil"),
    ],
)
def test_an_address_gives_its_name_and_its_ref_and_is_kept_without_its_password(source, url, ref):
    assert (without_login(split_ref(source)[0]), split_ref(source)[1], default_name(source)) == (
        url,
        ref,
        "bot",
    )
