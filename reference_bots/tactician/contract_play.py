"""Taking tricks, and avoiding them."""

from arena.sdk import Card, Suit

from .position import Position

SPADES = Suit.SPADES


def lead_to_win(position: Position) -> Card:
    count = position.count

    def promise(ends: tuple[Card, Card]) -> float:
        return _lead_value(position, *ends)[0]

    lowest = {card.suit: card for card in reversed(position.cards)}
    highest = {card.suit: card for card in position.cards}
    return max(_lead_value(position, lowest[suit], highest[suit]) for suit in lowest)[1]


P = dict(
    boss=10,
    sboss=5,
    pruff=8,
    oruff=-6,
    spade=-3,
    short=1.5,
    guard=-2.5,
    seq=3,
    lose=1,
    longsp=3,
    second=1,
    slack=2,
    tight=1,
    third=1,
)


def _lead_value(position: Position, low: Card, high: Card) -> tuple[float, Card]:
    count, suit = position.count, low.suit
    held, above = position.suit(suit), count.above(high)
    if suit is SPADES:
        if not above:
            return P["sboss"], high
        return P["spade"] + P["longsp"] * (2 * len(held) > count.out(SPADES)), low
    if (
        count.can_ruff(position.partner, suit)
        and count.out(suit)
        and not count.can_ruff(position.right, suit)
    ):
        return P["pruff"], low
    if count.can_ruff(position.left, suit) or count.can_ruff(position.right, suit):
        return P["oruff"], low
    if not above:
        return P["boss"] + count.out(suit) / 10, high
    if above == 1 and len(held) > 1:
        return (P["seq"], high) if count.above(held[-2]) == 1 else (P["guard"], low)
    return P["short"] * (position.view.hand[-1].suit is SPADES) * (3 - len(held)), low


def follow_to_win(position: Position) -> Card:
    view, count, winners = position.view, position.count, position.winners
    assert view.winning and view.suit_led is not None
    if not winners:
        return cheapest(position)
    last = not position.to_play
    partner_leads = view.winning.seat == position.partner
    if partner_leads and (last or _holds(position, view.winning.card)):
        return cheapest(position)
    if last:
        return winners[0]
    if winners[0].suit is not view.suit_led:
        if (
            partner_leads
            and not count.above(view.winning.card)
            and count.can_ruff(position.left, view.suit_led)
        ):
            return cheapest(position)
        return winners[0]
    if count.can_ruff(position.left, view.suit_led):
        return position.cards[0] if partner_leads else winners[0]
    above = count.above(winners[-1])
    best = next(card for card in winners if count.above(card) == above)
    if not above:
        return best
    if position.partner in position.to_play:
        return (position.cards[0], winners[0], best)[P["second"]]
    if partner_leads and count.above(view.winning.card) <= above + P["third"]:
        return position.cards[0]
    return best


def _holds(position: Position, card: Card) -> bool:
    """Is the next seat unlikely to beat this card?"""
    count, left, led = position.count, position.left, position.view.suit_led
    assert led is not None
    if card.suit is not led:
        return True
    return not count.can_ruff(left, led) and (not count.above(card) or count.is_void(left, led))


def cheapest(position: Position) -> Card:
    """The card least likely to be missed, and one that loses if there is one."""
    cards = position.losers or position.cards
    if cards[0].suit is cards[-1].suit is position.view.suit_led or cards[0].suit is SPADES:
        return cards[0]

    def worth(low: Card) -> float:
        held = position.suit(low.suit)
        guards_a_winner = len(held) - 1 <= position.count.above(held[-1]) <= 1 and position.count.above(
            held[-1]
        ) < len(held)
        return 10 * guards_a_winner + len(held) + low.rank / 20

    return min({card.suit: card for card in reversed(cards) if card.suit is not SPADES}.values(), key=worth)


def lead_to_lose(position: Position) -> Card:
    count = position.count
    return min(
        position.cards, key=lambda card: (not count.above(card), count.below(card), -count.above(card))
    )


def follow_to_lose(position: Position) -> Card:
    if position.losers:
        return position.losers[-1]
    hopeless = not position.to_play or not position.count.above(position.winners[0])
    return position.winners[-1 if hopeless else 0]
