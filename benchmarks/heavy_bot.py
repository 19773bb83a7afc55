"""Plays as `careful` does, with the start, the memory and the thinking time of a real bot.

Sleeps stand for thinking. Each is added to the file that THINKING_LOG names, as a line of milliseconds.
"""

import json
import os
import sys
import time
from pathlib import Path

from arena.reference_bots.careful import Careful
from google.protobuf.json_format import ParseDict

from arena.protocol.wire import pb
from arena.sdk import CLASSIC, Card, View, option, run
from arena.sdk.view import read_view


def think(milliseconds: int) -> None:
    time.sleep(milliseconds / 1000)
    if milliseconds and (log := os.environ.get("THINKING_LOG")):
        with Path(log).open("a") as file:
            print(milliseconds, file=file)


class Heavy(Careful):
    def bid(self, view: View) -> int:
        think(option("bid_ms", 0))
        return super().bid(view)

    def play(self, view: View) -> Card:
        if len(view.played) // 4 + 1 >= option("from_trick", 1):
            think(option("play_ms", 0))
        return super().play(view)


def answer(bot: Heavy, turn: dict[str, object]) -> dict[str, object]:
    view = read_view(ParseDict({"turns": [turn]}, pb.Request()).SerializeToString(), CLASSIC)
    if "play" in turn:
        return {"card": f"CARD_{bot.play(view)}"}
    return {"bid": bot.bid(view)} if "bid" in turn else {"blind_nil": False}


def run_over_stdio(bot: Heavy) -> None:
    print(json.dumps({"hello": {"revision": 1, "max_tables": 1024}}), flush=True)
    for line in sys.stdin:
        if request := json.loads(line).get("request"):
            answers = [{"table": turn["table"], **answer(bot, turn)} for turn in request["turns"]]
            print(json.dumps({"reply": {"request_id": request["id"], "answers": answers}}), flush=True)


if __name__ == "__main__":
    time.sleep(option("start_ms", 0) / 1000)
    model = b"x" * (option("megabytes", 0) * 2**20)
    if option("stdio", False):
        run_over_stdio(Heavy())
    else:
        run(Heavy)
