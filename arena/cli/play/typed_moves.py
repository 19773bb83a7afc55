"""What a person is asked at each kind of turn, and what their answer means."""

from arena.rules.bids import spelled_bids, why_bids_are_limited
from arena.rules.cards import Card, Suit, spelled
from arena.rules.hand import Question
from arena.sdk.bot import Move
from arena.sdk.view import View
from arena.user_messages.text import one_line


class MistypedError(ValueError):
    """What was typed is no legal move. The message says why, so that the question can be put again."""


def prompt(view: View) -> str:
    match view.question:
        case Question.BLIND_NIL:
            return f"Bid blind nil, for {view.rules.blind_nil_bonus} points? (yes or no): "
        case Question.PASS_CARDS:
            return "Pass two cards to your partner, or none: "
        case Question.RETURN_CARDS:
            return "Give your partner two cards back: "
        case Question.BID:
            return f"Your bid ({spelled_bids(view.legal_bids)}): "
        case Question.PLAY:
            return "Your card (any): " if view.legal == view.hand else f"Your card ({spelled(view.legal)}): "


def typed_move(view: View, text: str) -> Move:
    """The legal move that the text means. Anything else raises `MistypedError`."""
    word = text.lower()
    match view.question:
        case Question.BLIND_NIL:
            if word not in ("y", "yes", "n", "no"):
                raise MistypedError("Type yes or no.")
            return word.startswith("y")
        case Question.BID:
            if word != "nil" and word not in map(str, range(14)):
                raise MistypedError(
                    "Type the number of tricks that you will take, up to 13, or nil for none."
                )
            if (bid := 0 if word == "nil" else int(word)) not in view.legal_bids:
                reason = why_bids_are_limited(view.rules, view.bids[view.partner])
                raise MistypedError(f"You cannot bid {bid or 'nil'}: {reason}.")
            return bid
        case Question.PLAY:
            card = _held_card(view, text)
            if card not in view.legal:
                raise MistypedError(f"You cannot play {card}: {_why_not(view)}.")
            return card
        case Question.PASS_CARDS if word == "none":
            return ()
        case _:
            cards = [_held_card(view, each) for each in text.replace(",", " ").split()]
            if len(cards) != 2 or cards[0] == cards[1]:
                raise MistypedError(f"Type two different cards, such as {spelled(view.hand[:2])}.")
            return cards


def move_when_time_is_up(view: View) -> Move:
    """A dull but legal move, since a person would rather go on than forfeit."""
    match view.question:
        case Question.BLIND_NIL:
            return False
        case Question.PASS_CARDS:
            return ()
        case Question.RETURN_CARDS:
            return sorted(view.hand, key=lambda card: card.rank)[:2]
        case Question.BID:
            return view.nearest_legal_bid(max(1, sum(card.rank >= 13 for card in view.hand)))
        case Question.PLAY:
            return min(view.legal, key=lambda card: (card.suit is Suit.SPADES, card.rank))


def _held_card(view: View, text: str) -> Card:
    try:
        card = Card.parse(text)
    except ValueError:
        what = f"'{one_line(text[:20])}' is not a card. " if text else ""
        raise MistypedError(
            f"{what}Type the rank then the suit, such as {(view.legal or view.hand)[0]}, or quit."
        ) from None
    if card not in view.hand:
        raise MistypedError(f"You do not hold {card}.")
    return card


def _why_not(view: View) -> str:
    if view.lowest_club_trick:
        return "in the first trick you play your lowest club, or with no club a heart or a diamond"
    return f"you must follow {view.suit_led}" if view.current_trick else "spades are not broken"
