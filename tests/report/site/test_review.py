"""A review in the viewer, in each browser."""

import json

import pytest

from arena.publishing.review_folder import write_review_folder
from arena.report.json.review import review_json
from arena.review.games import GameReview, JudgedMove
from arena.review.turns import turns_of
from arena.review.verdicts import Verdict
from arena.rules.cards import CARD_NAMES
from tests.support.viewed_games import short_game

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("browser")]


@pytest.fixture(scope="module")
def review():
    """Two verdicts are mistakes: a bid in hand 1, and another seat's lead in hand 2."""
    game = short_game()
    bid, *_ = turns = turns_of(game)
    lead = next(each for each in turns if each.hand_number == 2 and each.trick_number)
    assert lead.view.seat != bid.view.seat
    better = {bid.number: 6, lead.number: next(card for card in lead.view.legal if card != lead.move)}
    verdicts = (
        Verdict(better.get(each.number, each.move), 0.2 * (each.number in better), 0, 0.4) for each in turns
    )
    moves = [JudgedMove(game, *each) for each in zip(turns, verdicts, strict=True)]
    return review_json(GameReview(game, range(4), "0", moves)), bid, lead, CARD_NAMES[better[lead.number]]


def test_a_key_goes_from_mistake_to_mistake_and_the_better_move_is_on_the_table(page, review, tmp_path):
    document, bid, lead, better = review
    page.go(write_review_folder(tmp_path, [document]).as_uri())
    assert (len(page.texts(".graph .mark")), page.text("#verdict")) == (2, "")

    page.press("m")
    assert page.text(f".seat-{bid.view.seat} .better-bid") == "Better: 6"
    page.press("m")
    assert page.text("#where") == "Hand 2 of 3, trick 1"
    assert page.each(".trick .mistaken", "it.dataset.card") == [CARD_NAMES[lead.move]]
    assert page.each(f".seat-{lead.view.seat} .better", "it.dataset.card") == [better]
    assert f"at turn {lead.number} lost 20.0%" in page.text("#verdict")
    assert page.text("#verdict") in page.text("#narration")

    # With only the bidder's cards shown, the other seat's better card must stay hidden.
    page.choose("#seat", str(bid.view.seat))
    assert (len(page.texts(".graph .mark")), page.texts("#verdict, .better")) == (1, [""])
    page.click(".graph .mark")
    assert page.text("#where") == "Hand 1 of 3, bidding"

    page.on_phone()
    page.go(f"{(tmp_path / 'index.html').as_uri()}#game={document.id}&turn={lead.number}")
    assert page.each(".better", "it.dataset.card") == [better]
    assert page.value("document.documentElement.scrollWidth") <= 390


def test_a_reviews_json_is_opened_as_a_file_and_its_text_stays_text(viewer, pick, review):
    assert viewer.find("#next-mistake").get_property("hidden")
    document = json.loads(review[0].json_text())
    document["decisions"][0]["reason"] = "<b>bold</b>"
    pick(json.dumps(document, indent=2))
    viewer.click("#next-mistake")
    assert viewer.text("#verdict").endswith("<b>bold</b>")

    document["decisions"][0]["best"] = "6]"
    pick(json.dumps(document, indent=2))
    assert "'best' must be a move" in viewer.text("#message")
