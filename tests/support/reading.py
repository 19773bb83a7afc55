"""Reading a league in this process, which is much quicker than running the command."""

import json

from arena.league.export import export_lines
from arena.league.folder import Folder
from arena.league.opening import open_league
from arena.league.rounds import table_of
from arena.league.verify.verification import verify_export, verify_league
from tests.support.random_league import no_progress


def opened(path):
    return open_league(Folder(path))


def table(path, round_name=None):
    with opened(path) as league:
        return table_of(league, round_name)


def export(path, bot=None, round_name=None):
    with opened(path) as league, league.database.reading() as session:
        return "".join(export_lines(session, bot, round_name))


def exported_games(path, bot=None, round_name=None):
    return [json.loads(line) for line in export(path, bot, round_name).splitlines()]


def published(path, round_name=None):
    with opened(path) as league:
        folder = league.published_round(round_name) if round_name else league.published
    return json.loads((folder / "leaderboard.json").read_text(encoding="utf-8"))


def verified(path, round_name=None):
    return verify_league(Folder(path), None, None, no_progress, round_name)


def verified_by_a_stranger(path, round_name=None, standings=None):
    """The verdict on `games.jsonl` in a folder that has no database."""
    return verify_export(Folder(path), path / "games.jsonl", None, standings, no_progress, round_name)
