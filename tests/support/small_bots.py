"""Real bots for tests. The stdio ones use no arena library, and start ten times as fast as the SDK."""

import json
import textwrap

STDIO_BOT = """\
import json, os, sys, time

def move(turn):
    view = turn["view"]
{before_move}
    if "play" in turn:
        return {{"card": turn["play"]["legal"][{pick}]}}
    if "bid" in turn:
        legal = turn["bid"].get("legal_bids", range(14))
        return {{"bid": {bid} if len(legal) == 14 or {bid} in legal else legal[-1]}}
    if "blind_nil" in turn:
        return {{"blind_nil": False}}
    return {{"cards": {{"cards": view["hand"][:2]}}}}

{at_start}
print(json.dumps({{"hello": {{"revision": {revision}, "max_tables": {max_tables}}}}}), flush=True)
for line in sys.stdin:
    if request := json.loads(line).get("request"):
        answers = [{{"table": turn["table"], **move(turn)}} for turn in request["turns"]]
        reply = {{"request_id": request["id"], "answers": answers}}
{before_reply}
        print(json.dumps({{"reply": reply}}), flush=True)
"""

SDK_BOT = """\
import os, sys, time
from arena.sdk import *

class Small(Bot):
    def bid(self, view):
{before_bid}
        return 3

    def play(self, view):
{before_play}
        return view.legal[-1]

{at_start}
run(Small)
"""


def stdio_bot(
    folder, *, bid=3, pick=-1, max_tables=256, revision=1, at_start="", before_move="", before_reply=""
):
    """Write a bot's folder, with these lines of Python put in, and return its path."""
    folder.mkdir(parents=True, exist_ok=True)
    source = STDIO_BOT.format(
        bid=bid,
        pick=pick,
        revision=revision,
        max_tables=max_tables,
        at_start=textwrap.dedent(at_start),
        before_move=_block(before_move, 4),
        before_reply=_block(before_reply, 8),
    )
    (folder / "bot.py").write_text(source)
    command = json.dumps(["python", "-S", "bot.py"])
    (folder / "bot.toml").write_text(f'name = "{folder.name}"\ncommand = {command}\ntransport = "stdio"\n')
    return folder


def sdk_bot(file, *, at_start="", before_bid="", before_play=""):
    """Write a lone Python file that plays over gRPC, and return its path."""
    blocks = {"before_bid": _block(before_bid, 8), "before_play": _block(before_play, 8)}
    file.write_text(SDK_BOT.format(at_start=textwrap.dedent(at_start), **blocks))
    return file


def _block(code, indent):
    return textwrap.indent(textwrap.dedent(code), " " * indent)


def thinker(folder, *, bid_ms=0, play_ms=0, from_trick=1, request_ms=0, start_ms=0, megabytes=0, **options):
    """An honest bot whose sleeps stand for thinking."""
    think = f"""\
        if "bid" in turn: time.sleep({bid_ms} / 1000)
        if "play" in turn and len(view["played"]) // 4 + 1 >= {from_trick}: time.sleep({play_ms} / 1000)"""
    start = f"time.sleep({start_ms} / 1000); model = b'x' * ({megabytes} * 2**20)"
    pause = f"time.sleep({request_ms} / 1000)"
    return stdio_bot(folder, at_start=start, before_move=think, before_reply=pause, **options)
