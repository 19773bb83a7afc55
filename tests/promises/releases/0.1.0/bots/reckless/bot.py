"""Bids 14 whatever it is asked, and so forfeits every game."""

import json
import sys

print(json.dumps({"hello": {"revision": 1}}), flush=True)
for message in map(json.loads, sys.stdin):
    if request := message.get("request"):
        answers = [{"table": turn["table"], "bid": 14} for turn in request["turns"]]
        print(json.dumps({"reply": {"request_id": request["id"], "answers": answers}}), flush=True)
