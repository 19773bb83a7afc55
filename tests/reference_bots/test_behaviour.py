from arena.reference_bots.careful import Careful
from arena.reference_bots.greedy import Greedy
from arena.reference_bots.random import Random
from arena.reference_bots.tactician import Tactician

from arena.rules.cards import spelled
from arena.sdk import CLASSIC, LOW_CLUB, SelfPlay
from tests.support.playouts import NORTH, deal_with, game_with, view_of

THREES = (3, 3, 3, 3)
STRONG = "2C 7C AC 3D 8D KD 4H 9H AH 5S 9S KS AS"
WEAK = "2C 3C 5C 8C 2D 4D 7D 3H 4H 6H 9H 2S 4S"


def card(bot, plays, bids=THREES, **hands):
    return str(bot.play(view_of(game_with(CLASSIC, deal_with(**hands), bids=bids, plays=plays))))


def first_bid(bot, hand):
    return bot.bid(view_of(game_with(CLASSIC, deal_with(north=hand))))


def test_random_bids_from_one_to_four():
    assert {Random().bid(SelfPlay(seed).view()) for seed in range(40)} == {1, 2, 3, 4}


def test_greedy_bids_its_high_cards_and_never_nil():
    assert (first_bid(Greedy(), STRONG), first_bid(Greedy(), WEAK)) == (5, 1)


def test_greedy_overtakes_its_partner_and_the_better_bots_do_not():
    hands = {"north": "3H", "east": "KH", "south": "4H", "west": "2H AH"}
    assert [card(bot, "3H KH 4H", **hands) for bot in (Greedy(), Careful(), Tactician())] == [
        "AH",
        "2H",
        "2H",
    ]


def test_careful_ducks_once_the_contract_is_made():
    hands = {"north": "2C 2H", "east": "AC 3H", "south": "3C KH", "west": "4C QH AH"}
    plays = "2C AC 3C 4C 3H KH"
    assert card(Careful(), plays, bids=(3, 1, 3, 1), **hands) == "AH"
    assert card(Careful(), plays, bids=(3, 1, 3, 0), **hands) == "QH"


def test_tactician_bids_nil_on_a_weak_hand():
    assert first_bid(Tactician(), WEAK) == 0
    assert first_bid(Tactician(), STRONG) in (4, 5)


def test_tactician_bids_more_when_a_safe_bid_would_lose_the_game():
    def last_bid(scores):
        game = game_with(CLASSIC, deal_with(north=STRONG), dealer=NORTH, scores=scores)
        for bid in 2, 2, 2:
            game.make(bid)
        return Tactician().bid(view_of(game))

    assert last_bid((440, 480)) > last_bid((480, 300))


def test_tactician_sheds_its_highest_losing_card_on_nil():
    assert card(Tactician(), "KH", bids=(3, 0, 3, 3), north="KH", east="2H QH AH") == "QH"


def test_tactician_overtakes_a_partner_on_nil():
    hands = {"north": "3H", "east": "KH", "south": "4H", "west": "2H AH"}
    assert card(Tactician(), "3H KH 4H", bids=(3, 0, 3, 3), **hands) == "AH"


def test_tactician_leaves_a_trick_with_an_opponent_on_nil():
    hands = {"north": "3H", "east": "4H", "south": "QH", "west": "JH AH"}
    assert card(Tactician(), "3H 4H QH", **hands) == "AH"
    assert card(Tactician(), "3H 4H QH", bids=(3, 3, 0, 3), **hands) == "JH"


def test_tactician_knows_that_a_queen_is_high_once_the_ace_and_king_are_gone():
    hands = {"north": "2C 3C 4C 5C 2D 3D 4D 5D 5H QH AH 2S 3S", "south": "3H", "west": "4H"}
    assert card(Tactician(), "AH KH 3H 4H", east="KH", **hands) == "QH"
    assert card(Tactician(), "AH 2H 3H 4H", east="2H", **hands) != "QH"


def test_tactician_takes_a_blind_nil_passes_its_top_spades_and_gets_low_cards_back():
    bot, south = Tactician(), "9C TC JC 2D 9D TD JD 2H TH JH QH 2S 3S"
    game = game_with(
        LOW_CLUB, deal_with(north="2C 3C 4C 5C 3D 4D 5D 3H 4H 5H AH KS AS", south=south), scores=(0, 101)
    )
    for question in bot.blind_nil, bot.pass_cards, bot.return_cards:
        game.make(question(view_of(game)))
    assert (spelled(game.hand.passed), spelled(game.hand.returned)) == ("KS AS", "2D 2H")
