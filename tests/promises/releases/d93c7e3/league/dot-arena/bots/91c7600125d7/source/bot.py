"""The complete bot of the protocol page."""

import json
import sys


def move(turn):
    if "play" in turn:
        return {"card": turn["play"]["legal"][-1]}
    if "bid" in turn:
        return {"bid": 3}
    if "blind_nil" in turn:
        return {"blind_nil": False}
    return {"cards": {"cards": turn["view"]["hand"][:2]}}  # pass_cards or return_cards


print(json.dumps({"hello": {"revision": 1, "max_tables": 256}}), flush=True)
for line in sys.stdin:
    if request := json.loads(line).get("request"):
        answers = [{"table": turn["table"], **move(turn)} for turn in request["turns"]]
        print(json.dumps({"reply": {"request_id": request["id"], "answers": answers}}), flush=True)
