"""Whether `review` ranks bots truly, finds a planted flaw, and is quick.

python benchmarks/review.py DIR [--games 20] [--rules classic] [--seed review] [--jobs N]

Each bot plays a copy of `tactician` on the same deals, and is reviewed with the command's defaults. DIR keeps
the reviews, and the games, which a second run uses again.
"""

import argparse
import json
from pathlib import Path
from typing import Any

from measuring import ARENA, timed

VARIANT = Path(__file__).with_name("variant")
WORST_FIRST = ("random", "greedy", "careful", "tactician")
FLAWS = ("overbids", "uncovered", "leads")
_GAMES_TIMED = 1


def reviewed(name: str, given: argparse.Namespace) -> dict[str, Any]:
    record, jobs = given.folder / f"{name}.jsonl", ("--jobs", given.jobs) if given.jobs else ()
    terms = "--boards", given.games // 2, "--rules", given.rules, "--seed", given.seed
    players = (VARIANT, VARIANT, "--option-a", f"flaw={name}") if name in FLAWS else (name, VARIANT)
    if not record.exists():
        timed(ARENA, "match", *players, *terms, "--record", record, *jobs)
    bot = json.loads(record.read_text().partition("\n")[0])["players"][0]
    cost = timed(
        ARENA, "review", "--bot", bot, "--games", given.games, "--record", record, "--format", "json", *jobs
    )
    (given.folder / f"{name}.json").write_text(cost.output)
    review, (low, high) = cost.json, cost.json["interval"]
    size = f"{review['hands']} hands, {cost.cpu:.0f} CPU-seconds"
    print(f"{name}: {review['loss_per_hand']:.1%} a hand ({low:.1%} to {high:.1%}); {size}", flush=True)
    return review


def growth(flawed: dict[str, Any], sound: dict[str, Any], split: str) -> str:
    """The two parts of the loss that grew most."""
    grown = {
        part: each["loss_per_hand"] - sound[split][part]["loss_per_hand"]
        for part, each in flawed[split].items()
    }
    return ", then ".join(
        f"{part} {grown[part]:+.1%}" for part in sorted(grown, key=grown.get, reverse=True)[:2]
    )


def time_one_side(record: Path) -> None:
    for game in list(map(json.loads, record.read_text().splitlines()))[: 2 * _GAMES_TIMED : 2]:
        command = "review", game["id"], "--bot", record.stem, "--record", record
        cost = timed(ARENA, *command, "--format", "json")
        mistakes = sum(each["mistake"] for each in cost.json["decisions"])
        size = f"{len(game['hands'])} hands, {len(cost.json['decisions'])} decisions, {mistakes} mistakes"
        print(f"one side, {record.stem}: {cost.cpu:.1f} CPU-seconds; {size}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--games", type=int, default=20)
    parser.add_argument("--rules", default="classic")
    parser.add_argument("--seed", default="review")
    parser.add_argument("--jobs", type=int)
    given = parser.parse_args()
    given.folder.mkdir(parents=True, exist_ok=True)

    reviews = {bot: reviewed(bot, given) for bot in WORST_FIRST}
    order = sorted(reviews, key=lambda bot: -reviews[bot]["loss_per_hand"])
    print(f"worst first: {', '.join(order)}: {'true' if tuple(order) == WORST_FIRST else 'WRONG'}")
    for flaw in FLAWS:
        review = reviewed(flaw, given)
        for split in ("kinds", "situations"):
            print(f"  {split} that grew most: {growth(review, reviews['tactician'], split)}")
    for bot in ("greedy", "tactician"):
        time_one_side(given.folder / f"{bot}.jsonl")
