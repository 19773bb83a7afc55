"""Each match's hash. It is kept in the match's row until the match gains a game."""

from sqlmodel import Session, select

from arena.records.hashes import MatchHash, game_number, match_hash
from arena.store.matches import stored_matches
from arena.store.tables import Game, Match


def hash_of(session: Session, match: Match) -> MatchHash:
    if match.hashes is not None:
        return MatchHash(**match.hashes)
    rows = session.exec(select(Game.board, Game.leg, Game.hash).where(Game.match_id == match.id))
    return match_hash({game_number(board, leg): hashed for board, leg, hashed in rows})


def store_hashes(session: Session) -> None:
    for match in stored_matches(session).values():
        if match.hashes is None:
            match.hashes = hash_of(session, match)._asdict()
