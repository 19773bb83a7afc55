"""docs/protocol.md is run, and compared with the wire."""

import json
import re
import sys

import pytest

from arena.protocol.wire import pb
from tests.support.command import REPOSITORY

PAGE = (REPOSITORY / "docs" / "protocol.md").read_text(encoding="utf-8")


def block(language):
    return re.search(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)[1]


@pytest.fixture
def tiny(arena):
    folder = arena.folder / "tiny"
    folder.mkdir()
    (folder / "bot.py").write_text(block("python"))
    (folder / "bot.toml").write_text(block("toml"))
    return folder


def test_the_complete_bot_is_twenty_lines_at_most_and_passes_the_check(arena, tiny):
    assert len(block("python").splitlines()) <= 20
    assert "arena" not in block("python")
    assert "under both rule sets" in arena("check", "./tiny").stdout


def comparable(lines):
    """Without the table's random id, and the time left, which a loaded machine can change."""
    return [json.loads(re.sub(r'"(table|time_left_ms)": ?\d+', r'"\1": 0', line)) for line in lines]


@pytest.mark.slow
def test_the_transcript_is_what_a_process_of_that_bot_sends_and_receives(arena, tiny):
    tapped = ["sh", "-c", 'tee $$.received | "$0" bot.py | tee $$.sent', sys.executable]
    (tiny / "bot.toml").write_text(f'command = {json.dumps(tapped)}\ntransport = "stdio"\n')
    arena(*re.search(r"`arena (match \./tiny .*?)`", PAGE)[1].split())

    shown = re.findall(r"^([→←]) (.*(?:\n  .*)*)", block("text"), re.MULTILINE)
    sent, received = (comparable(text for arrow, text in shown if arrow == way) for way in "→←")
    assert (len(sent), len(received)) == (3, 3)
    conversations = [
        [comparable(tap.with_suffix(way).read_text().splitlines()[:3]) for way in (".sent", ".received")]
        for tap in tiny.glob("*.sent")
    ]
    assert [sent, received] in conversations


def test_the_page_names_every_field_and_every_value_of_a_rule():
    file = pb.DESCRIPTOR
    names = {field.name for message in file.message_types_by_name.values() for field in message.fields}
    for enum in ("BiddingOrder", "FirstTrick", "SpadesBrokenBy"):
        names |= {value.name for value in file.enum_types_by_name[enum].values[1:]}
    assert len(names) > 50
    assert {name for name in names if f"`{name}`" not in PAGE} == set()
