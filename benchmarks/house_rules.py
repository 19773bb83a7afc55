"""Shows that the order of the reference bots holds under each house rule.

Run it as `python benchmarks/house_rules.py [BOARDS]`. It exits with 1 unless, under every rule, the whole 95%
interval of each stronger bot's win rate is above a half. The games are seeded, so the figures repeat exactly.
"""

import json
import subprocess
import sys

HOUSE_RULES = (
    "bag_limit=5",
    "bag_limit=0",
    "bag_penalty=300",
    "spades_broken_by=nothing",
    "losing_score=-100",
    "nil=false",
    "preset=low-club blind_nil_deficit=20",
    "minimum_contract=7",
    "ten_for_two_hundred=true",
    "bidding=mirror",
    "bidding=whiz",
    "bidding=suicide",
)
PAIRS = (("tactician", "careful"), ("careful", "random"))
BOARDS = 100


def beats(stronger: str, weaker: str, rules: str, boards: int) -> tuple[bool, str]:
    """Play a real match. Returns whether the stronger bot clearly won with no forfeit, and its win rate."""
    command = [sys.executable, "-m", "arena", "match", stronger, weaker, f"--boards={boards}", "--seed=house"]
    command += ["--jobs=1", "--no-clock", "--format=json", *(f"--rule={rule}" for rule in rules.split())]
    match = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    low, high = match["interval"]
    return low > 0.5 and not match["forfeits"], f"{match['win_rate']:.1%} ({low:.0%}-{high:.0%})"


def main(boards: int) -> int:
    print(f"{'':38}" + "".join(f"{f'{stronger} v {weaker}':24}" for stronger, weaker in PAIRS))
    missed = False
    for rules in HOUSE_RULES:
        results = [beats(*pair, rules, boards) for pair in PAIRS]
        cells = (f"{figure}{'' if met else ' MISSED'}" for met, figure in results)
        print(f"{rules:38}" + "".join(f"{cell:24}" for cell in cells), flush=True)
        missed |= not all(met for met, _ in results)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if len(sys.argv) > 1 else BOARDS))
