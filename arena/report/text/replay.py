"""What `replay` prints: a game trick by trick, or one turn and what a bot makes of it now."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from arena.analysis.steps import Step
from arena.documents.games import DiffDocument, HandDiff
from arena.matches.recorded_turn import RecordedTurn, SecondAnswer
from arena.records.decisions import count_turns
from arena.records.record import GameRecord
from arena.report.figures import decision_name, duration
from arena.report.positions import describe_position
from arena.report.rule_words import house_rules_sentence
from arena.report.text.blocks import Blocks, Note, Pause, TextTable, indented
from arena.report.text.games import PARTNERSHIP_NAMES, partnership_label, sides_and_score
from arena.rules.bids import limits_bids
from arena.rules.cards import Suit, only, spelled
from arena.rules.game import PlayedHand
from arena.rules.hand import Question
from arena.rules.scoring import NIL
from arena.rules.seats import SEAT_NAMES, SEATS, partnership_of
from arena.user_messages.text import counted, one_line

_ROW_NAMES = {
    Question.BLIND_NIL: "Blind nil?",
    Question.PASS_CARDS: "Passes",
    Question.RETURN_CARDS: "Returns",
    Question.BID: "Bids",
}
_FAULT = "fault"


def replay_text(record: GameRecord, steps: Sequence[Step], pausing: bool) -> Blocks:
    yield _heading(record)
    if pausing:
        yield Note("Press Enter for each trick, or q and Enter to stop.")
    hands = record.hands
    for number, its_steps in groupby(steps, key=lambda each: each.hand_number):
        for line, ends_a_step in _hand_lines(hands, number, list(its_steps)):
            yield Pause(line) if pausing and ends_a_step else line
    if steps[-1].hand_number == len(hands):
        yield "\n" + _ending(record, count_turns(record))


def _heading(record: GameRecord) -> str:
    seats = ", ".join(f"{SEAT_NAMES[seat]} {bot}" for seat, bot in enumerate(record.players))
    forced = "move" if limits_bids(record.rules) else "card"
    lines = (
        f"Game {record.id}: board {record.board:,}, played to {record.rules.target:,}",
        house_rules_sentence(record.rules),
        seats,
        "It was played in place of a voided game, which --voided shows." if record.voided_game else "",
        f"> leads and * wins. (N) is a turn's number, for --turn; a forced {forced} has none.",
    )
    return "\n".join(filter(None, lines))


def _hand_lines(
    hands: Sequence[PlayedHand], number: int, steps: Sequence[Step]
) -> Iterator[tuple[str, bool]]:
    """The lines that show one hand, each with whether to pause after it."""
    hand = hands[number - 1]
    yield f"\nHand {number}: {SEAT_NAMES[hand.dealer]} deals", False
    for seat, cards in enumerate(hand.deal):
        suits = (spelled(only(cards, suit)[::-1]) for suit in reversed(Suit))
        yield f"  {SEAT_NAMES[seat]:<11} {'   '.join(filter(None, suits))}", False
    yield "\n" + _columns("", [f" {name}" for name in SEAT_NAMES]), False

    winners = dict(enumerate(_trick_winners(hand, steps), 1))
    for _, moves in groupby(steps, key=lambda each: (each.question, each.trick_number)):
        row = list(moves)
        trick, cells = row[0].trick_number, ["" for _ in SEATS]
        for each in row:
            lead = ">" if trick and each is row[0] else " "
            won = "*" if trick and winners.get(trick) == each.seat else " "
            cells[each.seat] = f"{lead}{(each.move or _FAULT) + won:<4}" + (
                f"({each.turn})" if each.turn else ""
            )
        if row[0].question is Question.BID and hand.blind_nil_seat is not None:
            cells[hand.blind_nil_seat] = " blind nil"
        yield _columns(f"Trick {trick}" if trick else _ROW_NAMES[row[0].question], cells), True

    if steps[-1].move is not None:
        yield _columns("Took", [f" {tricks}" for tricks in hand.tricks_won]), False
        for partnership in (0, 1):
            before = hands[number - 2].scores[partnership] if number > 1 else 0
            yield _outcome(hand, partnership, before), False


def _trick_winners(hand: PlayedHand, steps: Sequence[Step]) -> list[int]:
    """The seat that won each trick."""
    # Whoever wins a trick leads the next, and the last goes to the seat whose count is one short.
    winners = [each.seat for each in steps if each.trick_number][4::4]
    return winners + [seat for seat in SEATS if hand.tricks_won[seat] > winners.count(seat)]


def _columns(name: str, cells: Sequence[str]) -> str:
    return f"  {name:<10} {' '.join(f'{cell:<13}' for cell in cells)}".rstrip()


def _outcome(hand: PlayedHand, partnership: int, before: int) -> str:
    seats, points = SEATS[partnership::2], hand.scores[partnership]
    bid, took = sum(hand.bids[seat] or 0 for seat in seats), sum(hand.tricks_won[partnership::2])
    nils = "".join(
        f", {SEAT_NAMES[seat]}'s nil {'failed' if hand.tricks_won[seat] else 'made'}"
        for seat in seats
        if hand.bids[seat] == NIL
    )
    return (
        f"  {PARTNERSHIP_NAMES[partnership]:<11} bid {bid}, took {took}{nils}: {points - before:+}, "
        f"to {points} with {counted(hand.bags[partnership], 'bag')}"
    )


def _ending(record: GameRecord, turns: int) -> str:
    scores, lines = record.hands[-1].scores, []
    if fault := record.fault:
        why = f": it {one_line(fault.reason)}" if fault.reason else ""
        who = f"{SEAT_NAMES[fault.seat]} ({record.players[fault.seat]})"
        lines += [
            f"{who} forfeits at turn {turns} ({fault.kind}){why}.",
            describe_position(RecordedTurn(record, turns, None).view),
            f"To put this turn to a bot again, add: --ask BOT --turn {turns}",
        ]
    if record.ending == "stopped":
        return "The game stops here, unfinished."
    if (winner := record.winner) is None:
        return f"A draw at {scores[0]} each, after the last hand allowed."
    how = "by forfeit" if fault else f"by {scores[winner]} to {scores[1 - winner]}"
    limit = ", after the last hand allowed" if record.ending == "max-hands" else ""
    if record.ending == "target" and scores[winner] < record.rules.target:
        limit = f", as {PARTNERSHIP_NAMES[1 - winner]} have fallen to the losing score"
    lines.append(f"{PARTNERSHIP_NAMES[winner]} ({partnership_label(record, winner)}) win {how}{limit}.")
    return "\n".join(lines)


def diff_text(diff: DiffDocument, games: Sequence[GameRecord]) -> Blocks:
    for letter, game in zip("AB", games, strict=True):
        yield f"{letter} is game {game.id}: {sides_and_score(game)} in {counted(game.hands_played, 'hand')}"
    yield "Each row is a hand's first difference. (N) is the turn, and the points are for that seat's side.\n"
    headings = ("Hand", "Seat", "Decision", "In A", "In B", "Points in A", "Points in B")
    yield TextTable(headings, [_diff_row(diff, hand) for hand in diff.hands], left=(1, 2, 3, 4))


def _diff_row(diff: DiffDocument, hand: HandDiff) -> list[str]:
    if (parting := hand.first_difference) is None:
        return [str(hand.hand_number), "", "No difference", "", "", "", ""]
    seat, trick = parting.seat, f", trick {parting.trick_number}" if parting.trick_number else ""
    moves = (
        f"{players[seat]}: {move}" + (f" ({turn})" if turn else "")
        for players, move, turn in zip(diff.players, parting.moves, parting.turns, strict=True)
    )
    points = (f"{each[partnership_of(seat)]:+}" for each in hand.points)
    return [str(hand.hand_number), SEAT_NAMES[seat], decision_name(parting.kind) + trick, *moves, *points]


def seed_warning(turn: RecordedTurn) -> Blocks:
    if not turn.has_its_seed:
        yield Note(
            "warning: a record holds no turn seeds, so this turn's was 0, and a bot that uses it may answer "
            "differently. Give the match's --seed, or the league's --secret."
        )


def turn_text(turn: RecordedTurn) -> Blocks:
    yield f"Game {turn.record.id}, hand {turn.hand_number}, turn {turn.number}"
    yield describe_position(turn.view)
    fault = turn.record.fault
    outcome = f"forfeited ({fault.kind})" if fault and turn.move is None else f"answered {turn.move}"
    yield f"In the game, {turn.bot} {outcome}."


def answer_text(turn: RecordedTurn, bot: str, answer: SecondAnswer) -> Blocks:
    yield from turn_text(turn)
    if output := answer.whole_output:
        yield f"What {bot} printed:\n{indented(output)}"
    if answer.failure:
        yield f"Now {bot} would forfeit ({answer.failure.kind}): it {one_line(answer.failure.reason)}."
    else:
        likeness = "the same move" if answer.repeats(turn.move) else "a different move"
        yield f"Now {bot} answers {answer.move} in {duration(answer.seconds)}: {likeness}."
