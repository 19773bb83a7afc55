"""A quick bot whose strength is set by one option. It uses no arena library."""

import json
import os
import sys

SLIPS = float(os.environ["ARENA_OPTION_SLIPS"])


def move(turn):
    if "play" in turn:
        return {"card": turn["play"]["legal"][-1]}
    tricks = sum(card[5] in "AK" or card[5:] in ("QS", "JS") for card in turn["view"]["hand"])
    return {"bid": max(1, tricks) + 2 * (turn.get("seed", 0) % 1000 < 1000 * SLIPS)}


if "STARTS_FILE" in os.environ:
    with open(os.environ["STARTS_FILE"], "a") as starts:  # noqa: PTH123 (pathlib is slow to import)
        starts.write(".")
print(json.dumps({"hello": {"revision": 1, "max_tables": 256}}), flush=True)
for line in sys.stdin:
    if request := json.loads(line).get("request"):
        answers = [{"table": turn["table"], **move(turn)} for turn in request["turns"]]
        print(json.dumps({"reply": {"request_id": request["id"], "answers": answers}}), flush=True)
