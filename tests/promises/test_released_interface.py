"""Every command line and every Python call that worked with the release is still accepted."""

import re
from pathlib import Path

import arena.reference_bots
import pytest
from arena.reference_bots import tactician

import arena.learn
import arena.sdk
from arena.sdk import SelfPlay
from tests.promises import interface
from tests.promises.release import recorded, sha256
from tests.support.command import REPOSITORY

# How each of these may change and break no caller. Anything else must stay as it was.
STILL_ACCEPTS = {
    "choices": lambda released, today: set(released) <= set(today),
    "bases": lambda released, today: set(released) <= set(today),
    "abstract_methods": lambda released, today: set(today) <= set(released),
    "required": lambda released, today: released or not today,
    "min": lambda released, today: today <= released,
    "max": lambda released, today: today >= released,
}


def breaks(released, today, path=""):
    """Each difference between two descriptions from `interface` that could break a caller."""
    for key, value in released.items():
        if key not in today:
            yield f"{path}/{key} is gone"
        elif isinstance(value, dict):
            yield from breaks(value, today[key], f"{path}/{key}")
        elif value != today[key] and not (key in STILL_ACCEPTS and STILL_ACCEPTS[key](value, today[key])):
            yield f"{path}/{key} was {value!r}, and is {today[key]!r}"
    for key, value in today.items():
        if key not in released and isinstance(value, dict) and value.get("required"):
            yield f"{path}/{key} is new, and required"


def is_public(name):
    page = (REPOSITORY / "docs" / "writing-a-bot.md").read_text(encoding="utf-8")
    section = page.split("## Public imports\n")[1].split("\n## ")[0]
    listed = {
        *re.findall(r"`(arena\.[\w.]+)`", section),
        *(f"{package.__name__}.{each}" for package in (arena.sdk, arena.learn) for each in package.__all__),
    }
    on_the_way_to_one = any(f"{each}.".startswith(f"{name}.") for each in listed)
    owner, _, attribute = name.rpartition(".")
    in_a_listed_class = (
        owner in listed and owner.split(".")[-1][0].isupper() and not attribute.startswith("_")
    )
    return on_the_way_to_one or in_a_listed_class


def test_the_baseline_of_buf_breaking_is_the_released_protocol():
    """The hash is that of `git show 3849c32:proto/spades/v1/spades.proto`."""
    baseline = (REPOSITORY / ".ci/protocol-baseline/spades/v1/spades.proto").read_text(encoding="utf-8")
    assert sha256(baseline) == "969e9dbdbfe92f2ce0810d2b266c3e408b2ede21c5e5bf69a558c9ac754e7f9c"


def test_every_released_command_takes_its_released_arguments_and_flags():
    assert list(breaks(recorded("commands"), interface.commands())) == []


def test_every_released_name_of_the_sdk_has_its_attributes_and_parameters():
    assert list(breaks(recorded("sdk"), interface.sdk())) == []


def test_every_import_that_the_release_showed_works_and_is_called_public():
    released = recorded("imports")
    assert list(breaks(released, interface.imports(released))) == []
    assert [name for name in released if not is_public(name)] == []


def test_every_import_shown_today_works_and_is_called_public():
    shown = interface.names_shown(REPOSITORY)
    assert "arena.sdk.run" in shown
    assert list(interface.imports(shown)) == shown
    assert [name for name in shown if not is_public(name)] == []


@pytest.mark.parametrize("name", ["arena.rules.cards.Card", "arena.sdk.view", "arena.sdk.View._turn"])
def test_an_internal_name_is_not_called_public(name):
    assert not is_public(name)


def test_replacing_nil_chance_keeps_tactician_from_bidding_nil(monkeypatch):
    views = [SelfPlay("nil", board=board).view() for board in range(100)]
    assert 0 in map(tactician.Tactician().bid, views)
    monkeypatch.setattr(tactician.bidding, "nil_chance", lambda hand: -1)
    assert 0 not in map(tactician.Tactician().bid, views)


def test_searcher_is_a_bot_folder_inside_the_reference_bots():
    folder = Path(arena.reference_bots.__path__[0], "searcher")
    assert {"bot.toml", "Cargo.toml", "Dockerfile"} <= {file.name for file in folder.iterdir()}


@pytest.mark.parametrize(
    ("today", "expected"),
    [
        ({"--n": {"choices": ["a", "b", "c"], "max": 10, "default": "a"}, "--new": {"required": False}}, []),
        ({}, ["/--n is gone"]),
        (
            {"--n": {"choices": ["a"], "max": 9, "default": "a"}},
            ["/--n/choices was ['a', 'b'], and is ['a']"],
        ),
        ({"--n": {"choices": ["a", "b"], "max": 8, "default": "a"}}, ["/--n/max was 9, and is 8"]),
        ({"--n": {"choices": ["a", "b"], "max": 9, "default": "b"}}, ["/--n/default was 'a', and is 'b'"]),
        (
            {"--n": {"choices": ["a", "b"], "max": 9, "default": "a"}, "--new": {"required": True}},
            ["/--new is new, and required"],
        ),
    ],
)
def test_an_interface_may_accept_more_but_never_less(today, expected):
    assert list(breaks({"--n": {"choices": ["a", "b"], "max": 9, "default": "a"}}, today)) == expected
