"""Watching a game, in each browser."""

from itertools import count

import pytest

from arena.records.replay import replay
from arena.rules.cards import names
from arena.rules.hand import Question
from arena.rules.ruleset import CLASSIC, LOW_CLUB
from tests.support.playouts import random_record
from tests.support.viewed_games import board_with_a_forfeit, short_game, with_an_exchange

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("browser")]

# What the table shows after each press of the right arrow, until the game is over.
EVERY_POSITION = """(() => {
  const all = (within, selector) => [...within.querySelectorAll(selector)];
  const cards = (within) => all(within, ".card").map((card) => card.dataset.card ?? null);
  const seen = [];
  for (;;) {
    const now = {
      held: all(document, ".held").map(cards),
      trick: cards(document.querySelector(".trick")),
      taken: all(document, ".taken").map((each) => parseInt(each.textContent) || 0),
      points: all(document, ".points").map((each) => Number(each.textContent.replace("−", "-"))),
      said: document.querySelector(".said").textContent,
      markup: document.querySelector(".stage").innerHTML,
    };
    if (now.markup === seen.at(-1)?.markup) return seen;
    seen.push(now);
    document.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));
  }
})()"""
HOUSE = CLASSIC.adjusted(max_hands=2, bidding="mirror", spades_broken_by="nothing", bag_limit=50)


def press(viewer, *keys):
    viewer.press(*keys)
    return viewer.text("#where")


def test_the_policy_refuses_markup_made_from_a_string(viewer):
    with pytest.raises(Exception, match=r"Trusted|Sink type"):
        viewer.value("document.body.innerHTML = '<b>bold</b>'")
    viewer.wait_for("problems.length")
    assert set(viewer.take_problems()) == {"policy: require-trusted-types-for"}


@pytest.mark.parametrize(
    "record",
    [short_game(hands=2), with_an_exchange(), random_record(HOUSE, 4)],
    ids=["classic", "low-club", "house"],
)
def test_the_table_agrees_with_the_rules_after_every_card(viewer, pick, record):
    pick(record)
    shown = viewer.value(EVERY_POSITION)
    before_a_card = [shown[place - 1] for place, each in enumerate(shown) if each["trick"]]
    true = [
        ([set(names(cards)) for cards in game.hand.held], list(game.hand.tricks_won), list(game.scores))
        for game, _ in replay(record)
        if game.hand.question is Question.PLAY
    ]
    assert len(true) == 52 * record.hands_played
    assert [(list(map(set, each["held"])), each["taken"], each["points"]) for each in before_a_card] == true
    assert shown[-1]["points"] == list(record.hands[-1].scores)
    assert ("North–South win", "East–West win")[record.winner] in shown[-1]["said"]


def test_house_rules_are_named_and_bags_are_shown_as_they_count_them(viewer, pick):
    records = (random_record(CLASSIC.adjusted(max_hands=8, bag_limit=50), seed) for seed in count())
    record = next(each for each in records if each.hands[-1].bags[0] > 9)
    pick(record)
    viewer.press("END")
    assert viewer.texts(".score small")[0] == f"N–S · {record.hands[-1].bags[0]} bags"
    pick(random_record(HOUSE.adjusted(bag_limit=0), 4))
    assert "House rules: bag_limit=0, bidding=mirror, spades_broken_by=nothing." in viewer.text(".sheet")
    assert viewer.texts(".score small") == ["N–S", "E–W"]


@pytest.mark.parametrize("offset", [0, 1], ids=["the blind nil bidder", "an opponent"])
def test_a_seats_view_holds_no_card_that_it_could_not_see(viewer, pick, offset):
    record = with_an_exchange()
    hand = record.hands[-1]
    seat = (hand.blind_nil_seat + offset) % 4
    pick(record)
    viewer.choose("#seat", str(seat))
    viewer.click(f".sheet button[value='{record.hands_played - 1}']")
    assert viewer.text(".sheet [aria-current]") == str(record.hands_played)
    assert viewer.text(".result") == ""
    deal, blind_nil, passing, *later = viewer.value(EVERY_POSITION)

    assert deal["held"] == [[None] * 13] * 4
    assert set(blind_nil["held"][seat]) == set(names(hand.deal[seat]))
    assert ("two cards" in passing["said"]) == bool(offset)
    for position in (blind_nil, passing, *later):
        own = position["held"].pop(seat)
        assert not any(card for cards in position["held"] for card in cards)
        labels = position["markup"].count(" of clubs") - position["said"].count(" of clubs")
        assert labels == sum(card[1] == "C" for card in own + position["trick"])


@pytest.mark.parametrize(
    ("rules", "asked", "face_up"),
    [
        (LOW_CLUB, "blind_nil", 0),
        (LOW_CLUB.adjusted(blind_nil_deficit=0), "blind_nil", 0),
        (LOW_CLUB.adjusted(blind_nil_deficit=9000), "bid", 13),
        (LOW_CLUB.adjusted(nil=False), "bid", 13),
    ],
    ids=["offered", "offered sooner", "not far enough behind", "no nil"],
)
def test_a_seat_that_crashes_at_a_blind_nil_offer_has_not_seen_its_cards(viewer, pick, rules, asked, face_up):
    def at_the_first_question_of_hand_4(hand):
        return hand.dealer == 3 and hand.question == asked

    records = (random_record(rules, seed, at_the_first_question_of_hand_4) for seed in count())
    record = next(each for each in records if each.fault)
    pick(record)
    viewer.choose("#seat", str(record.fault.seat))
    viewer.press("END")
    assert "forfeits" in viewer.text(".said")
    assert len(viewer.texts(".card[data-card]")) == face_up


def test_the_keys_step_by_card_trick_and_hand(viewer, pick):
    pick(short_game())
    assert press(viewer, "LEFT") == "Hand 1 of 3, deal"
    assert press(viewer, "RIGHT") == "Hand 1 of 3, bidding"
    assert "East bids" in viewer.text("[aria-live]")
    assert press(viewer, *["SHIFT+RIGHT"] * 3) == "Hand 1 of 3, trick 2"
    assert len(viewer.texts(".trick .card")) == 4
    assert press(viewer, "]") == "Hand 2 of 3, deal"
    assert press(viewer, "LEFT") == "Hand 1 of 3, score"
    assert press(viewer, "END", "RIGHT") == "Hand 3 of 3, score"
    assert press(viewer, "HOME") == "Hand 1 of 3, deal"
    viewer.click("[aria-label='Play by itself']")
    viewer.wait_for("!document.getElementById('where').textContent.includes('deal')")


@pytest.mark.parametrize(("menu", "value"), [("#board", "1"), ("#leg", "1"), ("#seat", "")])
def test_after_a_choice_from_a_menu_the_keys_do_what_the_hint_says(viewer, menu, value):
    def menus():
        return viewer.each("select", "it.value")

    viewer.choose(menu, value)
    board, leg, seat = menus()
    assert press(viewer, "HOME", "]", "RIGHT").startswith("Hand 2 of")
    assert press(viewer, "END").endswith("score")
    assert menus() == [board, leg, seat]
    viewer.press("b", "v")
    assert menus() == [board, "both", "0"]


def test_a_boards_two_games_stand_side_by_side_with_the_same_cards_and_the_sides_swapped(viewer):
    viewer.press("b", "HOME")
    first, second = viewer.boxes(".felt")
    assert first["y"] == second["y"]
    held, who = viewer.texts(".held"), viewer.texts(".who")
    assert held[:4] == held[4:]
    north, east, south, west = who[:4]
    assert who[4:] == [east, north, west, south]
    viewer.press("END")
    assert all("the game" in said.lower() for said in viewer.texts(".said"))


def test_a_forfeit_ends_the_game_where_it_came(viewer, pick):
    pick(board_with_a_forfeit()[1])
    viewer.press("END")
    assert "forfeits (timeout)" in viewer.text(".said")
    assert len(viewer.texts(".trick .card")) == 2


def test_side_by_side_a_forfeited_game_says_why_it_stopped_while_the_other_plays_on(viewer, pick):
    pick(*board_with_a_forfeit())
    viewer.press("b", "SHIFT+RIGHT", "SHIFT+RIGHT", "RIGHT", "RIGHT")
    assert "forfeits" not in viewer.texts(".said")[1]
    for key in "RIGHT", "SHIFT+RIGHT", "]":
        viewer.press(key)
        playing, stopped = viewer.texts(".said")
        assert "the game" not in playing
        assert "forfeits (timeout)" in stopped


@pytest.mark.parametrize(
    ("changes", "why"),
    [
        ({"max_hands": 2}, "The limit of 2 hands is reached."),
        ({"target": 30}, "The target of 30 is reached."),
        ({"losing_score": -30}, "The losing score is reached."),
    ],
)
def test_the_end_of_a_game_says_why_it_came(viewer, pick, changes, why):
    pick(random_record(CLASSIC.adjusted(**changes), 4))
    viewer.press("END")
    assert why in viewer.text(".said")
    assert why in viewer.text(".result")


def test_the_address_brings_a_position_back(viewer):
    viewer.choose("#board", "2")
    viewer.press("HOME", "v", "v", "SHIFT+RIGHT", "SHIFT+RIGHT")
    viewer.wait_for("location.hash.endsWith('step=11&seat=1')")
    table = viewer.each(".stage", "it.innerHTML")
    viewer.reload()
    assert viewer.each(".stage", "it.innerHTML") == table


def test_the_skip_link_keeps_the_position_and_the_buttons_are_a_few_tabs_on(viewer, pick):
    pick(short_game(hands=30))
    viewer.press("]", "RIGHT")
    viewer.wait_for("location.hash.includes('hand=2&step=4')")
    viewer.value("document.querySelector('.skip').focus()")
    viewer.press("ENTER")
    assert "hand=2&step=4" in viewer.value("location.hash")
    stops = [viewer.press("TAB") or viewer.value("document.activeElement.id") for _ in range(6)]
    assert "previous-hand" in stops


def test_a_blind_nil_that_one_seat_declines_before_its_partner_bids_it_is_shown(viewer, pick):
    records = (random_record(LOW_CLUB.adjusted(max_hands=2), seed) for seed in count())
    record = next(each for each in records if each.hands[-1].blind_nil_declines == 1)
    pick(record)
    viewer.press("]", "RIGHT")
    seats, bidder = ("North", "East", "South", "West"), record.hands[-1].blind_nil_seat
    assert (
        viewer.text(".said") == f"{seats[bidder - 2]} declines a blind nil. {seats[bidder]} bids blind nil."
    )
