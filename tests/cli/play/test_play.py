"""A person at the real command, who knows only what it prints."""

import os
import pty
import re
import signal
import subprocess

import psutil
import pytest

from arena.cli.play.typed_moves import MistypedError, move_when_time_is_up, prompt, typed_move
from arena.records.reading import read_games
from arena.records.replay import check_record, replay
from arena.rules.cards import CARD_NAMES
from arena.rules.ruleset import LOW_CLUB
from tests.support.playouts import game_with, random_moves, seeded_game, view_of
from tests.support.small_bots import stdio_bot

CARD = r"\b[2-9TJQKA][CDHS]\b"
PROMPT = re.compile(r"(Your bid|Your card|Bid blind|Pass two|Give your)[^\n]*: \Z")
SOUTH = 2


@pytest.fixture
def bot(tmp_path):
    return stdio_bot(
        tmp_path / "steady", at_start=f"open({str(tmp_path / 'pids')!r}, 'a').write(f'{{os.getpid()}} ')"
    )


def sensible(screen):
    prompt = screen.rpartition("\n")[2]
    if "Your bid" in prompt:
        return "3"
    if "Bid blind" in prompt:
        return "yes"
    choices = re.findall(CARD, prompt) or re.findall(CARD, screen.rpartition("Your hand:")[2])
    return choices[0].lower().replace("t", "10") if "Your card" in prompt else ", ".join(choices[:2])


def played(arena, *arguments, person=sensible):
    """Everything on the screen, after a game in which `person` answers each prompt."""
    screen = ""
    with arena.start("play", "--seed", 1, *arguments, afresh=False, stdin=subprocess.PIPE) as game:
        while text := os.read(game.stdout.fileno(), 65536).decode():
            if PROMPT.search(screen := screen + text):
                print(person(screen), file=game.stdin, flush=True)
        assert game.wait() == 0, game.stderr.read()
    return screen


def test_a_whole_game_shows_the_bids_tricks_bags_and_score_that_are_recorded(arena, bot, tmp_path):
    screen = played(arena, bot, "--max-hands", 2, "--record", "game.jsonl")
    [game] = read_games(arena.folder / "game.jsonl")
    check_record(game)
    last = game.hands[-1]
    assert (game.players[SOUTH], len(re.findall(r"^Trick \d+:", screen, re.MULTILINE))) == ("you", 26)
    assert f"North bid 3 and won {last.tricks_won[0]}; You bid 3 and won {last.tricks_won[SOUTH]}" in screen
    assert f"we have {last.scores[0]} ({last.bags[0]} bag" in screen
    assert (
        f"You {'win' if game.winner == 0 else 'lose'}, {last.scores[0]} to {last.scores[1]}, after 2 hands"
        in screen
    )
    pids = set(map(int, (tmp_path / "pids").read_text().split()))
    assert len(pids) == 3
    assert not any(map(psutil.pid_exists, pids))


@pytest.mark.parametrize("partner_is_blind", [False, True])
def test_in_low_club_the_person_never_sees_a_card_too_soon(arena, bot, tmp_path, partner_is_blind):
    blind = 'if "blind_nil" in turn: return {"blind_nil": True}' if partner_is_blind else ""
    partner = stdio_bot(tmp_path / "rash", bid=13, before_move=blind)
    screens = []

    def person(screen):
        screens.append(screen.rpartition("=== Hand")[2])
        return "no" if partner_is_blind and "Bid blind" in screen[-60:] else sensible(screen)

    rules = "--rules", "low-club", "--max-hands", 2
    screen = played(arena, bot, "--partner", partner, *rules, "--record", "game.jsonl", person=person)
    assert ("Your partner passed you" if partner_is_blind else "Your partner gave you back") in screen

    [game] = read_games(arena.folder / "game.jsonl")
    allowed = []
    for position, _ in replay(game):
        if (hand := position.hand).seat == SOUTH and len(hand.legal) != 1:
            seen = (
                b""
                if hand.question == "blind_nil"
                else hand.held[SOUTH] + hand.plays + hand.passed + hand.returned
            )
            allowed.append({CARD_NAMES[card] for card in seen})
    assert [set(re.findall(CARD, each)) for each in screens] == allowed


@pytest.mark.slow
def test_a_mistyped_answer_asks_again_and_the_end_of_input_leaves_the_table(arena, bot):
    screen = arena("play", bot, "--seed", 1, stdin="14\nnil\nZZ\n\x1b[2J\n\n2C\n").stdout
    assert (screen.count("Your bid"), screen.count("Your card")) == (2, 5)
    for words in "You bid nil.", "'ZZ' is not a card", r"'\x1b[2J' is not a card", "You do not hold 2C":
        assert words in screen
    assert screen.endswith("You left the game unfinished.\n")


def test_a_bots_fault_ends_the_game_with_the_reason(arena, bot, tmp_path):
    screen = played(arena, stdio_bot(tmp_path / "wild", bid=14), "--partner", bot)
    assert "forfeits: it bid 14" in screen
    assert screen.endswith("You win, by forfeit.\n")


@pytest.mark.slow
def test_at_a_terminal_the_timer_moves_for_you_and_ctrl_c_ends_the_bots(arena, bot, tmp_path):
    keyboard, terminal = pty.openpty()
    screen = ""
    with arena.start("play", bot, "--timer", 1, stdin=terminal, stdout=terminal) as game:
        os.close(terminal)
        while "Your card" not in screen:
            screen += os.read(keyboard, 65536).decode()
        game.send_signal(signal.SIGINT)
        assert (game.wait(), game.stderr.read().strip()) == (130, "")
    os.close(keyboard)
    assert re.search(r"(?s)\[00:0\d] Your bid.*Time is up.*You bid \d", screen)
    assert not any(psutil.pid_exists(int(pid)) for pid in (tmp_path / "pids").read_text().split())


def test_a_card_that_may_not_be_played_says_why():
    view = view_of(game := game_with(bids=(3, 3, 3, 3)))
    spade = next(card for card in view.hand if card not in view.legal)
    with pytest.raises(MistypedError, match="spades are not broken"):
        typed_move(view, str(spade))
    game.make(view.legal[0])
    view = view_of(game)
    with pytest.raises(MistypedError, match=f"you must follow {view.suit_led}"):
        typed_move(view, str(view.hand[-1]))


def test_the_move_made_when_time_is_up_is_legal_at_every_kind_of_turn():
    asked = set()
    for seed in range(8):
        game, moves = seeded_game(LOW_CLUB.adjusted(max_hands=1), seed, scores=(-200, 0)), []
        for move in random_moves(game, seed):
            copy = seeded_game(game.rules, seed, scores=(-200, 0))
            for earlier in moves:
                copy.make(earlier)
            asked.add(copy.hand.question)
            copy.make(move_when_time_is_up(view_of(copy)))
            moves.append(move)
    assert len(asked) == 5


@pytest.mark.slow
def test_a_person_is_told_the_house_rules_and_a_forced_bid_is_made_for_them(arena, tmp_path):
    bot = stdio_bot(tmp_path / "new", revision=2)
    screen = played(arena, bot, "--max-hands", 1, "--rule", "bidding=mirror")
    assert "House rules: mirror bidding" in screen
    assert re.search(r"You must bid \w+: the rules leave you no other", screen)
    assert "Your bid" not in screen


def test_a_bid_that_the_house_rules_forbid_is_asked_for_again():
    game = game_with(LOW_CLUB.adjusted(minimum_contract=8))
    game.make(1)
    view = view_of(game)
    assert prompt(view) == "Your bid (7 to 13): "
    with pytest.raises(MistypedError, match="You cannot bid nil: the contract must be at least 8"):
        typed_move(view, "nil")
    assert typed_move(view, "8") == 8
    assert move_when_time_is_up(view) == 7
