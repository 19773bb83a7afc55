"""Thousands of games at once. This is a second statement of the rules: tests/learn holds it to `arena.rules`.

Every array has a column for each table. Rows are seats, or partnerships.
"""

import random
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from arena.learn.actions import (
    ACCEPT,
    DECLINE,
    FIRST_BID,
    FIRST_PAIR,
    card_positions,
    checked_actions,
    legal_mask,
    pair_sets,
)
from arena.learn.card_sets import (
    ALL_CARDS,
    BEATERS,
    CLUBS,
    LOWEST_CLUB_TRICK,
    ONE_CARD,
    SPADES,
    VOID,
    WHOLE_SUIT,
    Array,
    card_set,
    either,
)
from arena.learn.features import features, hidden_features
from arena.learn.recorder import Recorder
from arena.learn.scoring import score_hands
from arena.learn.seen import BID, BLIND_NIL, NONE, PASS_CARDS, PLAY, RETURN_CARDS, Seen, seen_in
from arena.rules.bids import legal_bids
from arena.rules.cards import DECK, Card, Suit
from arena.rules.game import ending_after, share_of_the_win
from arena.rules.hand import bidding_order
from arena.rules.ruleset import CLASSIC, Rules
from arena.rules.scoring import NIL
from arena.rules.seats import SEATS
from arena.sdk.self_play import named_rules
from arena.sdk.view import View
from arena.sdk.win_chance import chance_in_play, win_chance

_AROUND = np.arange(4, dtype=np.int8)[:, None]
_SPADES = int(Suit.SPADES)


class Step(NamedTuple):
    """What a step gave, with a row for each table."""

    rewards: Array
    """For each partnership, what a hand that ended did to its `win_chance`. A game's add up to ±0.5."""
    hand_ended: Array
    game_ended: Array


class Tables:
    """Many games, each at its own stage. A game that ends starts again, and a forced move is a step too."""

    def __init__(self, count: int, rules: Rules | str = CLASSIC, seed: int = 0, record: bool = False) -> None:
        if count < 1:
            raise ValueError(f"Tables() needs at least one table, and not {count}")
        self.count, self.rules = count, (rules := named_rules(rules))
        self.points = np.zeros((count, 2), np.int64)
        """What the last step added to each partnership's score."""
        self.last_bids, self.last_tricks = np.zeros((2, count, 4), np.int8)
        """Each seat's bid and tricks, in the last hand that ended at each table."""
        self._rng, self._all = np.random.default_rng(seed), np.arange(count)
        self._recorder = Recorder(rules) if record else None
        self._bidders = np.array([bidding_order(rules, dealer) for dealer in SEATS]).T
        self._bids_allowed = _bids_allowed(rules)

        self._held, self._played, self._given = np.zeros((3, 4, count), np.uint64)
        self._bids, self._tricks_won = np.zeros((2, 4, count), np.int8)
        self._seat, self._question, self._dealer, self._blind_nil_seat = np.zeros((4, count), np.int8)
        self._cards_played, self._suit_led, self._winning_seat = np.zeros((3, count), np.int8)
        self._beaters = np.zeros(count, np.uint64)
        self._ruffed, self._spades_broken, self._exchanged = np.zeros((3, count), bool)
        self._scores, self._bags = np.zeros((2, count), np.int64), np.zeros((2, count), np.int8)
        self._hands_played, self._chance = np.zeros(count, np.int32), np.zeros(count)
        self._games_started = 0
        self._start_games(self._all)
        self._deal(self._all)
        self._look()

    @classmethod
    def from_view(
        cls, view: View, count: int, seed: int = 0, hands: Sequence[Sequence[Sequence[Card]]] | None = None
    ) -> "Tables":
        """That position at each table, with other hidden cards, or with the `hands` given for each."""
        if hands is None:
            rng = random.Random(seed)
            hands = [view.sample_hands(rng) for _ in range(count)]
        if len(hands) != count:
            raise ValueError(f"from_view() needs hands for each of the {count} tables, and not {len(hands)}")
        return cls.from_views(
            [view], [np.array([list(map(card_set, deal)) for deal in hands], np.uint64)], seed
        )

    @classmethod
    def from_views(cls, views: Sequence[View], hands: Sequence[Array], seed: int = 0) -> "Tables":
        """Many positions under one rule set. Each gets a table for each row of `card_set`s in `hands`."""
        sizes = [len(deals) for deals in hands]
        tables, seen = cls(sum(sizes), views[0].rules, seed), seen_in(views)

        def each(values: ArrayLike) -> Array:
            return np.repeat(values, sizes, axis=-1)

        tables._seat[:] = seat = each([view.seat for view in views])
        by_seat = (_AROUND - seat) % 4, tables._all
        tables._held[:], tables._given[:] = np.concatenate(hands).T, each(np.array([*map(_given, views)]).T)
        tables._played[:], tables._bids[:], tables._tricks_won[:] = (
            each(rows)[by_seat] for rows in (seen.played, seen.bids, seen.tricks_won)
        )
        bidders = each(seen.blind_nil_seat)
        tables._blind_nil_seat[:] = np.where(bidders == NONE, NONE, (bidders + seat) % 4)
        tables._dealer[:], tables._question[:] = (each(seen.dealer) + seat) % 4, each(seen.question)
        tables._cards_played[:], tables._suit_led[:] = each(seen.cards_played), each(seen.suit_led)
        tables._winning_seat[:], tables._beaters[:] = (each(seen.winning_seat) + seat) % 4, each(seen.beaters)
        tables._ruffed[:], tables._spades_broken[:] = each(seen.ruffed), each(seen.spades_broken)
        tables._exchanged[:], tables._hands_played[:] = each(seen.exchanged), each(seen.hands_played)
        by_partnership = by_seat[0][:2] % 2, tables._all
        tables._scores[:], tables._bags[:] = (
            each(seen.scores)[by_partnership],
            each(seen.bags)[by_partnership],
        )
        tables._chance[:] = each([win_chance(view.rules, view.scores, view.bags) for view in views])
        tables._look()
        return tables

    def return_to_bidding(self) -> None:
        """Take back every card and bid of this hand. A blind nil and its exchange stand."""
        self._held |= self._played & ALL_CARDS
        self._played[:] = self._tricks_won[:] = self._cards_played[:] = self._beaters[:] = self._ruffed[:] = 0
        self._bids[:], self._suit_led[:] = np.where(self._blind_nil_seat == _AROUND, NIL, NONE), NONE
        self._spades_broken[:] = self.rules.spades_broken_by == "nothing"
        self._ask_next_bid(self._all)
        self._look()

    @property
    def seat(self) -> Array:
        """The seat that is to move at each table. Its partnership is `seat % 2`."""
        return self._seat.astype(np.intp)

    @property
    def scores(self) -> Array:
        """Each table's two scores, as its hand began."""
        return self._scores.T.copy()

    @property
    def bags(self) -> Array:
        return self._bags.T.astype(np.int64)

    def observe(self) -> tuple[Array, Array]:
        """What the seat to move knows, and which actions are legal: `(features, mask)`."""
        return features(self._seen), self._mask.copy()

    def observe_hidden(self) -> Array:
        """The other three seats' cards, which a critic may see in training. A bot never can."""
        return hidden_features(self._seen, self._held.take(self._around[1:]))

    def records(self) -> list[dict[str, Any]]:
        """The games that have ended, in order, each as a line of the export is when it is parsed."""
        if self._recorder is None:
            raise ValueError("these tables keep no games: make them with Tables(count, record=True)")
        return list(self._recorder.games)

    def step(self, actions: ArrayLike) -> Step:
        """Make a move at every table. An illegal one raises `IllegalMoveError`, and nothing changes."""
        chosen = checked_actions(actions, self._mask)
        self._play(chosen)
        if len(bidding := np.flatnonzero((chosen >= FIRST_BID) & (chosen < DECLINE))):
            self._bids[self._seat[bidding], bidding] = chosen[bidding] - FIRST_BID
            self._ask_next_bid(bidding)
        if len(others := np.flatnonzero(chosen >= DECLINE)):
            self._answer_blind_nil(others, chosen[others])
        step = Step(
            np.zeros((self.count, 2), np.float32), self._cards_played == 52, np.zeros(self.count, bool)
        )
        self.points = np.zeros_like(self.points)
        if len(ended := np.flatnonzero(step.hand_ended)):
            self._finish_hands(ended, step)
        self._look()
        return step

    def _look(self) -> None:
        """Work out what the seat to move knows, and what it may do."""
        seat, question, led = self._seat, self._question, self._suit_led
        self._around = around = (seat + _AROUND & 3) * np.intp(self.count) + self._all
        sides = (seat + _AROUND[:2] & 1) * np.intp(self.count) + self._all
        hand, bids = self._held.take(around[0]), self._bids.take(around)

        # With no suit led, the shift is by 64 or more, which gives no cards.
        wanted = np.uint64(WHOLE_SUIT) << (16 * led).astype(np.uint8)
        wanted |= ~(SPADES * ~self._spades_broken) * (led == NONE)
        legal = either(hand & wanted, hand)
        if self.rules.first_trick == "lowest-club":
            clubs = hand & CLUBS
            legal = np.where(
                self._cards_played < 4, either(clubs & -clubs, either(hand & ~SPADES, hand)), legal
            )
        spades = np.bitwise_count(hand & SPADES).astype(np.intp)

        self._seen = Seen(
            self.rules,
            question=question,
            hand=hand * (question != BLIND_NIL),
            legal=legal * (question == PLAY),
            legal_bids=self._bids_allowed.take(15 * spades + bids[2] + 1) * (question == BID),
            played=self._played.take(around),
            given=self._given.take(around[0]),
            bids=bids,
            tricks_won=self._tricks_won.take(around),
            cards_played=self._cards_played,
            suit_led=led,
            winning_seat=(self._winning_seat - seat & 3) * (led != NONE),
            beaters=self._beaters,
            ruffed=self._ruffed,
            spades_broken=self._spades_broken,
            dealer=self._dealer - seat & 3,
            blind_nil_seat=(self._blind_nil_seat - seat & 3) | self._blind_nil_seat >> 7,
            exchanged=self._exchanged,
            scores=self._scores.take(sides),
            bags=self._bags.take(sides),
            hands_played=self._hands_played,
        )
        self._mask = legal_mask(self._seen)

    def _play(self, actions: Array) -> None:
        """Play the cards. Picking out their tables costs more than this sum, which spares the rest."""
        playing, mover, seat = actions < FIRST_BID, self._around[0], self._seat
        position = card_positions(self._seen, actions * playing, self._all)
        card, suit = playing.astype(np.uint64) << position, (position >> 4).astype(np.int8)
        if self._recorder:
            self._recorder.play(self._all[playing], position[playing])

        leading = playing & (self._suit_led == NONE)
        lowest_club = (self._cards_played < 4) & (self.rules.first_trick == "lowest-club")
        led = self._suit_led + leading * (suit * ~lowest_club - NONE)
        void = np.uint64(VOID) * (playing & (suit != led)) << (16 * led).astype(np.uint8)
        self._held.ravel()[mover] = self._held.take(mover) & ~card
        self._played.ravel()[mover] = self._seen.played[0] | card | void

        winning, is_spade = leading | (card & self._beaters != 0), playing & (suit == _SPADES)
        kind = (led + np.int8(LOWEST_CLUB_TRICK) * lowest_club).astype(np.intp)
        beaters = BEATERS.take(64 * kind + position.view(np.int64), mode="clip")
        self._winning_seat += winning * (seat - self._winning_seat)
        self._spades_broken |= is_spade & ((led != _SPADES) | (self.rules.spades_broken_by == "any-spade"))
        self._cards_played += playing

        over = playing & (self._cards_played & 3 == 0)
        self._tricks_won += over & (self._winning_seat == _AROUND)
        self._seat = (seat + playing + over * (self._winning_seat - seat - 1)) & 3
        self._suit_led = led - over * (led - NONE)
        self._beaters = (beaters * winning | self._beaters * ~winning) * ~over
        self._ruffed = (self._ruffed | is_spade & (led != _SPADES) & ~lowest_club) & ~over

    def _ask_next_bid(self, tables: Array) -> None:
        dealer = self._dealer[tables]
        bidders = self._bidders[:, dealer]
        waiting = self._bids[bidders, tables] == NONE
        more = waiting.any(axis=0)
        self._seat[tables] = np.where(more, self._bidders[waiting.argmax(axis=0), dealer], dealer + 1 & 3)
        self._question[tables] = np.where(more, BID, PLAY)

    def _answer_blind_nil(self, tables: Array, actions: Array) -> None:
        """Take an answer to the offer, or to either half of the exchange."""
        seat, question = self._seat[tables], self._question[tables]
        accepted, gives = actions == ACCEPT, actions >= FIRST_PAIR
        self._blind_nil_seat[tables[accepted]] = seat[accepted]
        self._bids[seat[accepted], tables[accepted]] = NIL
        if gives.any():
            where, giver = tables[gives], seat[gives]
            cards = pair_sets(self._seen, actions[gives], where)
            self._held[giver, where] ^= cards
            self._held[giver ^ 2, where] ^= cards
            self._given[giver, where] = cards
            self._given[giver ^ 2, where] &= ~cards
            self._exchanged[where] = True
            if self._recorder:
                self._recorder.give(where, cards)
        declined = (question == BLIND_NIL) & ~accepted
        if self._recorder:
            self._recorder.decline(tables[declined])

        passes = gives & (question == PASS_CARDS)
        to_partner = passes | declined & (seat == self._first_bidder(tables, seat & 1))
        self._seat[tables] = seat ^ 2 * to_partner
        self._question[tables] = np.where(accepted, PASS_CARDS, np.where(passes, RETURN_CARDS, BLIND_NIL))
        self._ask_next_bid(tables[~(accepted | to_partner)])

    def _first_bidder(self, tables: Array, partnership: Array) -> Array:
        """In either order of bidding, it is the dealer's left or the dealer's partner."""
        dealer = self._dealer[tables]
        seat: Array = dealer + 1 + (dealer & 1 == partnership) & 3
        return seat

    def _finish_hands(self, tables: Array, step: Step) -> None:
        """Score these tables with the referee's own functions, and deal again."""
        bids, tricks = self._bids[:, tables], self._tricks_won[:, tables]
        blind = self._blind_nil_seat[tables] == _AROUND
        points, self._bags[:, tables] = score_hands(self.rules, bids, tricks, blind, self._bags[:, tables])
        self.points[tables], self.last_bids[tables], self.last_tricks[tables] = points.T, bids.T, tricks.T
        self._scores[:, tables] += points
        self._hands_played[tables] += 1

        chances, over, rules = [], [], self.rules
        for table, scores, bags, hands in zip(
            tables.tolist(),
            zip(*self._scores[:, tables].tolist(), strict=True),
            zip(*self._bags[:, tables].tolist(), strict=True),
            self._hands_played[tables].tolist(),
            strict=True,
        ):
            ended = ending_after(rules, scores, hands)
            if self._recorder:
                by_seat = self._bids[:, table], self._tricks_won[:, table]
                self._recorder.finish_hand(
                    table, int(self._blind_nil_seat[table]), *by_seat, scores, bags, ended
                )
            if ended:
                over.append(table)
                chances.append(share_of_the_win(ended[1]))
            else:
                chances.append(chance_in_play(rules, scores, bags))
        step.rewards[tables] = np.outer(chances - self._chance[tables], (1, -1))
        step.game_ended[over] = True

        self._chance[tables] = chances
        self._dealer[tables] = self._dealer[tables] + 1 & 3
        self._start_games(np.array(over, np.intp))
        self._deal(tables)

    def _start_games(self, tables: Array) -> None:
        boards = self._games_started + np.arange(len(tables))
        self._games_started += len(tables)
        self._scores[:, tables] = self._bags[:, tables] = self._hands_played[tables] = 0
        self._chance[tables], self._dealer[tables] = 0.5, boards % 4
        if self._recorder:
            self._recorder.start_games(tables, boards)

    def _deal(self, tables: Array) -> None:
        decks = self._rng.permuted(np.tile(ONE_CARD, (len(tables), 1)), axis=1)
        self._held[:, tables] = deals = np.einsum("tsc->st", decks.reshape(-1, 4, 13))
        if self._recorder:
            self._recorder.deal(tables, deals)
        self._played[:, tables] = self._given[:, tables] = self._tricks_won[:, tables] = 0
        self._cards_played[tables] = self._exchanged[tables] = 0
        self._bids[:, tables] = self._blind_nil_seat[tables] = self._suit_led[tables] = NONE
        self._spades_broken[tables] = self.rules.spades_broken_by == "nothing"
        self._seat[tables], self._question[tables] = self._dealer[tables] + 1 & 3, BID
        if self.rules.offers_blind_nil:
            lead = self._scores[0, tables] - self._scores[1, tables]
            far_behind = abs(lead) > self.rules.blind_nil_deficit
            offered = tables[far_behind]
            self._seat[offered] = self._first_bidder(offered, lead[far_behind] > 0)
            self._question[offered] = BLIND_NIL


def _given(view: View) -> Array:
    """The cards that each seat is known to have given its partner, and not got back."""
    given = np.zeros(4, np.uint64)
    if (bidder := view.blind_nil_seat) is not None:
        given[bidder] = card_set(view.passed) & ~card_set(view.returned)
        given[bidder ^ 2] = card_set(view.returned)
    return given


@lru_cache(64)
def _bids_allowed(rules: Rules) -> Array:
    """The legal bids as bits, by the number of spades held and then by the partner's bid, from none."""
    bits = [
        sum(1 << bid for bid in legal_bids(rules, bytes(DECK[52 - spades :]), partners_bid))
        for spades in range(14)
        for partners_bid in (None, *range(14))
    ]
    return np.array(bits, np.uint16)
