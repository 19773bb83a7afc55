"""Why a move was a mistake, in a sentence or two."""

from arena.review.games import JudgedMove
from arena.review.verdicts import Outcomes
from arena.rules.cards import Card, Suit
from arena.rules.hand import Question
from arena.rules.scoring import NIL
from arena.rules.seats import left_of, partner_of
from arena.sdk.view import View

_RANK_WORDS = {11: "jack", 12: "queen", 13: "king", 14: "ace"}
_LEAST_SHARE = 0.04
# Rough points for each outcome. They only pick the one that is worth telling.
_CONTRACT, _NIL, _BAG = 120, 200, 8


def reason_for(move: JudgedMove) -> str | None:
    """What a mistake did, and what that led to when the hand was played out."""
    made, best, view = move.turn.move, move.best, move.turn.view
    if made is None:
        return "Forfeited the game."
    if not move.verdict.is_mistake or not move.verdict.outcomes:
        return None
    action = None
    if isinstance(made, int) and isinstance(best, int):
        if view.question is Question.PLAY:
            action = _card_played(view, Card(made), Card(best))
        elif view.question is Question.BID:
            action = _bid_made(made, best)
    sentences = filter(None, (action, _consequence(*move.verdict.outcomes)))
    return " ".join(f"{each[0].upper()}{each[1:]}." for each in sentences) or None


def _bid_made(bid: int, best: int) -> str:
    if NIL in (bid, best):
        return "passed up a good nil" if bid else "bid nil when a contract was worth more"
    return f"bid {abs(bid - best)} too {'many' if bid > best else 'few'}"


def _card_played(view: View, card: Card, best: Card) -> str | None:
    def is_on_nil(seat: int) -> bool:
        return view.bids[seat] == NIL and not view.tricks_won[seat]

    if (winning := view.winning) is None:
        return None if view.lowest_club_trick else _lead(view, card, best, is_on_nil(view.partner))
    to_beat, takes, best_takes = _rank(winning.card), view.beats(card), view.beats(best)
    is_ruff = card.suit is Suit.SPADES and view.suit_led is not Suit.SPADES
    if takes and not best_takes:
        if is_on_nil(view.seat):
            return f"played over the {to_beat} while on nil"
        if winning.seat == view.partner:
            return f"{'ruffed' if is_ruff else 'overtook'} partner's winning {to_beat}"
        if is_on_nil(winning.seat):
            return f"overtook the nil bidder's {to_beat}"
        return "ruffed when a discard was better" if is_ruff and best.suit is not Suit.SPADES else None
    if best_takes and not takes:
        if winning.seat == view.partner:
            return f"left partner's {to_beat} uncovered on a nil" if is_on_nil(view.partner) else None
        return f"did not {'beat' if best.suit is winning.card.suit else 'ruff'} the {to_beat}"
    if card.suit is not best.suit:
        return f"discarded from {card.suit}, and not from {best.suit}"
    if card.rank < best.rank:
        return (
            "played too low to hold the trick" if takes else f"missed a chance to be rid of the {_rank(best)}"
        )
    return f"spent the {_rank(card)} where the {_rank(best)} would do"


def _lead(view: View, card: Card, best: Card, is_covering: bool) -> str | None:
    if card.suit is best.suit:
        if is_covering and card.rank < best.rank:
            return "led low with partner on nil"
        return f"led the {_rank(card)}, and not the {_rank(best)}, of the right suit"
    tricks = (view.played[start : start + 4] for start in range(0, len(view.played), 4))
    void = {
        seat
        for trick in tricks
        if trick[0].card.suit is card.suit
        for seat, it in trick
        if it.suit is not card.suit
    }
    opponents = {left_of(view.seat), partner_of(left_of(view.seat))}
    if card.suit is not Suit.SPADES and void & opponents:
        return f"led {card.suit}, which an opponent was known to be out of"
    return None


def _rank(card: Card) -> str:
    return _RANK_WORDS.get(card.rank, str(card.rank))


def _consequence(made: Outcomes, best: Outcomes) -> str | None:
    shares = [
        (_CONTRACT, "the contract fails", made.contract_fails, best.contract_fails),
        (_NIL, "the nil fails", made.own_nil_fails, best.own_nil_fails),
        (_NIL, "partner's nil fails", made.partners_nil_fails, best.partners_nil_fails),
        (-_CONTRACT, "the opponents are set", made.their_contract_fails, best.their_contract_fails),
        (-_NIL, "the opponents' nil is broken", made.their_nils_fail, best.their_nils_fail),
    ]
    costs = {
        f"{what} on {ours:.0%} of deals, against {better:.0%}": points * (ours - better)
        for points, what, ours, better in shares
        if abs(ours - better) >= _LEAST_SHARE
    }
    costs[f"it takes {made.bags:.1f} bags on average, against {best.bags:.1f}"] = _BAG * (
        made.bags - best.bags
    )
    lost = best.points - made.points
    # This is told only if no one outcome explains half of it.
    costs[f"it is {lost:.0f} points worse on average"] = lost / 2
    words = max(costs, key=costs.__getitem__)
    return words if costs[words] >= 1 else None
