"""People who play in the browser's way, and the check that they were sent no hidden card."""

import json
import random
import re
import signal
from contextlib import contextmanager
from dataclasses import replace

from arena.rules.cards import names
from arena.rules.hand import Question
from arena.server.play.saved_games import SavedGames

CARD = re.compile(r"\b[2-9TJQKA][CDHS]\b")
# A bid of 13 leaves the person behind, so the second and last hand offers a blind nil.
TWO_HANDS = {"rules": "low-club", "target": "500", "house_rules": "max_hands=2, blind_nil_deficit=0"}
WITH_GREEDY = {"partner": "greedy", "opponent": "greedy", **TWO_HANDS}


def reckless_move(seen):
    asked, cards = seen["asked"], seen["positions"][-1]["cards"]
    match asked and asked["question"]:
        case None:
            return ""
        case "blind_nil":
            return "yes"
        case "bid":
            return str(asked["bids"][-1])
        case "play":
            return asked["cards"][0]
    return " ".join(cards[:2])


class Person:
    """One game, played through a `Visitor`. `replies` has every answer about it."""

    def __init__(self, visitor, **fields):
        self.visitor, self._guard = visitor, visitor.hidden_fields("/play", "/play")["guard"]
        started = visitor.post("/play", data={"guard": self._guard, **fields})
        assert started.status_code == 303, started.text
        self.address = started.headers["location"]
        self.id = self.address.rpartition("/")[2]
        self.replies = [self.get("position").json()]

    @property
    def seen(self):
        return self.replies[-1]

    def get(self, path):
        return self.visitor.get(f"{self.address}/{path}", headers={"Accept": "application/json"})

    def post(self, path, **fields):
        data = {"guard": self._guard, **fields}
        return self.visitor.post(f"{self.address}/{path}", data=data, headers={"Accept": "application/json"})

    def move(self, move=None):
        answer = self.post("moves", at=self.seen["at"], move=move or reckless_move(self.seen))
        assert answer.status_code == 200, answer.text
        self.replies.append(answer.json())

    def play(self, until=lambda seen: False):
        while not self.seen["result"] and not until(self.seen):
            self.move()
        return self.seen


def is_asked(question):
    return lambda seen: seen["asked"] and seen["asked"]["question"] == question


def with_random_moves(saved):
    """The whole game. The second seat that is offered a blind nil takes it, and exchanges cards."""
    game, rng, moves = saved.dealt().game, random.Random(1), []
    while not game.ending:
        hand = game.hand
        if hand.question is Question.BLIND_NIL:
            moves.append(hand.blind_nil_declines > 0)
        elif choices := hand.legal or hand.legal_bids:
            moves.append(rng.choice(choices))
        else:
            moves.append(tuple(rng.sample(hand.held[hand.seat], 2)))
        game.make(moves[-1])
    return replace(saved, moves=tuple(moves))


def known_cards(saved):
    """After each number of moves: the hand in play, and the cards of it that the person has seen."""
    game, known = saved.dealt().game, []
    for move in (*saved.moves, None):
        hand = game.hand
        held = b"" if hand.question is Question.BLIND_NIL else hand.held[saved.seat]
        known.append((len(game.history) - bool(game.ending), set(names(held + hand.plays))))
        if move is not None:
            game.make(move)
    return known


def assert_nothing_hidden(replies, folder, game_id):
    """Each reply names only cards that the person's seat had seen when it was sent, and never the seed."""
    saved = SavedGames(folder).find(game_id)
    known = known_cards(saved)
    for reply in replies:
        assert saved.seed not in json.dumps(reply)
        number, allowed = known[reply["at"]]
        # Every card of an earlier hand has been played.
        this_hand = [each for each in reply["positions"] if each["number"] >= number]
        earlier = set().union(*(cards for hand, cards in known[: reply["at"]] if hand == number))
        assert set(CARD.findall(json.dumps(reply | {"positions": this_hand}))) <= allowed | earlier


@contextmanager
def own_table(arena, *arguments):
    """Run `arena play --web`, and give its process and its address."""
    with arena.start("play", "--web", *arguments, afresh=False) as process:
        try:
            line = process.stdout.readline()
            assert line, process.stderr.read()
            yield process, line.split()[-1].removesuffix("/play")
        finally:
            process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.stderr.read()
