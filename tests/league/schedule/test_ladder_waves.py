"""Choosing a ladder's waves, on paper. A bot's skill is its number, and is known at once."""

from collections import Counter

import pytest

from arena.league.schedule.ladder_waves import (
    GROUP_SIZE,
    boards_by_pair,
    games_in_later_waves,
    later_wave,
    opening_wave,
)
from arena.ratings.skill import Skill


def field_of(count):
    return [f"b{number:03}@1" for number in range(count)]


def climb(field, boards_each, waves=(), secret=b"s", error=0.0):
    waves = list(waves)
    skills = {bot: Skill(int(bot[1:4]) * 30 / len(field) + error * at, 0.3) for at, bot in enumerate(field)}
    while games_in_later_waves(waves, field, boards_each):
        waves.append(
            opening_wave(waves, field, boards_each, secret)
            or later_wave(waves, field, boards_each, secret, skills, boards_by_pair(waves))
        )
    return waves


def boards_by_bot(waves):
    boards = Counter()
    for pair, count in boards_by_pair(waves).items():
        boards.update(dict.fromkeys(pair, count))
    return boards


@pytest.mark.parametrize("count", [2, 6, 10, 11, 13, 24, 64, 150])
@pytest.mark.parametrize("boards_each", [45, 300])
def test_the_average_holds_the_bottom_has_enough_and_no_opponent_has_over_a_fifth(count, boards_each):
    field = field_of(count)
    waves = climb(field, boards_each)
    had = boards_by_bot(waves)
    assert had.total() / count == pytest.approx(boards_each, rel=0.07)
    assert min(had[bot] for bot in field) >= 0.4 * boards_each
    assert count < 24 or had[field[-1]] > 2 * had[field[0]]
    for pair, boards in boards_by_pair(waves).items():
        assert count < 6 or all(5 * boards <= had[bot] for bot in pair)
    for group in (group for wave in waves for group in wave.groups):
        assert len({bot for meeting in group for bot in meeting[:2]}) <= GROUP_SIZE


@pytest.mark.parametrize("count", [2, 11, 12, 21, 40])
@pytest.mark.parametrize("boards_each", [1, 2, 5, 9])
def test_with_very_few_boards_every_bot_still_plays(count, boards_each):
    assert boards_by_bot(climb(field_of(count), boards_each)).keys() == set(field_of(count))


@pytest.mark.parametrize(("count", "number"), [(7, 3), (11, 10), (64, 63), (64, 30), (64, 0)])
def test_a_new_version_starts_near_the_last_and_costs_only_its_own_games(count, number):
    field = field_of(count)
    before = climb(field, 300)
    field[number] = new = f"b{number:03}@2"
    waves = climb(field, 300, before)
    added = waves[len(before) :]
    assert all(new in pair for pair in boards_by_pair(added))
    assert 150 <= boards_by_bot(added)[new] <= 605
    assert all(abs(int(bot[1:4]) - number) < 16 for bot in boards_by_bot(added[:1]))
    had = boards_by_bot(waves)
    assert all(5 * boards <= had[bot] for pair, boards in boards_by_pair(added).items() for bot in pair)


def test_a_wave_depends_on_the_secret_and_not_on_the_last_bits_of_the_fit_or_the_fields_order():
    field = field_of(30)
    waves = climb(field, 100)
    assert climb(field[::-1], 100, error=1e-12) == waves != climb(field, 100, secret=b"another")


def test_a_larger_boards_each_extends_the_ladder_to_that_average():
    field = field_of(30)
    assert boards_by_bot(climb(field, 200, climb(field, 50))).total() / 30 == pytest.approx(200, rel=0.03)
