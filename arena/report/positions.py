"""One turn's position in words, as its seat saw it."""

from arena.rules.bids import limits_bids, spelled_bids
from arena.rules.cards import spelled
from arena.rules.seats import SEAT_NAMES
from arena.sdk.view import View
from arena.user_messages.text import counted


def describe_position(view: View) -> str:
    def by_seat(values: tuple[int | None, ...]) -> str:
        return ", ".join(
            f"{name} {'-' if value is None else value}"
            for name, value in zip(SEAT_NAMES, values, strict=True)
        )

    facts = {
        "asked": f"{SEAT_NAMES[view.seat]} to {view.question.replace('_', ' ')}; "
        f"{SEAT_NAMES[view.dealer]} dealt",
        "hand": spelled(view.hand),
        "legal": spelled(view.legal) or (spelled_bids(view.legal_bids) if limits_bids(view.rules) else ""),
        "trick": ", ".join(f"{SEAT_NAMES[seat]} {card}" for seat, card in view.current_trick),
        "played": spelled(card for _, card in view.played),
        "passed": spelled(view.passed),
        "bids": by_seat(view.bids),
        "tricks": by_seat(view.tricks_won) if view.played else "",
        "score": f"North-South {view.scores[0]} ({counted(view.bags[0], 'bag')}), "
        f"East-West {view.scores[1]} ({counted(view.bags[1], 'bag')})",
    }
    return "\n".join(f"  {name:<7} {fact}" for name, fact in facts.items() if fact)
