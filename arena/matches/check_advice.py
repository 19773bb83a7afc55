"""What to change in a bot that has failed its check, in words for someone who has only the upload page."""

import re
import sys

import arena.sdk
from arena.bots.program import Program
from arena.bots.sources.manifest import WITHOUT_DOCKERFILE
from arena.bots.sources.requirements_file import PACKAGE_FOR_MODULE, REQUIREMENTS
from arena.referee.clock import Clock
from arena.referee.player import Failure
from arena.rules.hand import Question
from arena.sdk.view import View
from arena.user_messages.errors import suggestion
from arena.user_messages.text import printable

_FRAME = re.compile(r'^  File "(?P<file>[^"\n]+)", line (?P<line>\d+)', re.MULTILINE)
_LIBRARY = re.compile(r"^<|/packages/|-packages/|/lib/python3|/arena/(sdk|rules|protocol|reference_bots)/")
_EXCEPTION = re.compile(r"^\w[\w.]*(Error|Exception|error)\b.*", re.MULTILINE)
_VIEW_FIELDS = [*(name for name in vars(View) if not name.startswith("_")), "legal", "question", "rules"]
_A_ZIP = "send a zip of the folder that holds them"

_FIX_FOR_EXCEPTION = {
    r"Non-UTF-8 code|null bytes|\(unicode error\) 'utf-8'": "save the file as UTF-8",
    r"^(Indentation|Tab)Error": "indent that line as its neighbours are, with spaces only",
    r"^SyntaxError": "Python cannot read that line, so look there for a missing colon, bracket or quote",
    r"^EOFError: EOF when reading": "nobody can type to a bot, so remove input() and choose from the view",
    r"Read-only file system|^PermissionError": (
        "a bot cannot write beside its own files, so remove that, or write to a file in /tmp"
    ),
    r"name resolution|Name or service not known|Network is unreachable": (
        f"a bot has no network, so save what it needs as a file beside it, and {_A_ZIP}"
    ),
    r"^FileNotFoundError": (
        f"put that file beside the bot, open it by its name alone, in the same capitals, and {_A_ZIP}"
    ),
    r"Can't instantiate abstract class": (
        "the class needs both `def bid(self, view):` and `def play(self, view):`, spelt just so"
    ),
    r"takes \d positional arguments? but \d were given": (
        "each method needs `self` first, as in `def play(self, view):`"
    ),
    r"play\(\) returned": "end every path through play() with a line such as `return view.legal[0]`",
    r"bid\(\) returned": "end every path through bid() by returning a whole number, such as `return 3`",
    r"'NoneType' object has no attribute '(card|seat)'": (
        "view.winning is None when you lead, so test `if view.winning` first"
    ),
    r"pass the class, not an instance": "take away the brackets after the class's name",
    r"must be a subclass of": "begin the class as `class MyBot(Bot):`, after `from arena.sdk import Bot`",
    r"^ImportError: attempted relative import": "take the dot out, as in `from cards import x`",
}
_FIX_FOR_AN_ILLEGAL = {
    Question.PLAY: "choose from view.legal, which holds only the cards that may be played now",
    Question.BID: "choose from view.legal_bids, or return view.nearest_legal_bid(tricks)",
    Question.PASS_CARDS: "choose two different cards from view.hand, or none",
    Question.RETURN_CARDS: "choose two different cards from view.hand",
}


def with_advice(failure: Failure, program: Program, view: View | None, clock: Clock) -> Failure:
    """The failure, with a reason that says what to change, where that can be told."""
    # What its files suggest. Every kit has a Dockerfile, which matters only if something is missing.
    suspicion = "" if program.advice == WITHOUT_DOCKERFILE else program.advice
    has_started = failure.kind != "no-start"
    if exception := _last_exception(failure):
        place = _own_line(failure.output)
        cause = failure.reason if has_started else f"could not start: {exception:.300}"
        is_missing = exception.startswith(("ModuleNotFound", "FileNotFound"))
        fixes = [_fix_for(exception), program.advice if is_missing else suspicion]
        fix = "; ".join(filter(None, fixes)) or ("mend that line" if place else "see its last output")
        reason = f"{cause}{place}; {fix}"
    elif suspicion and failure.kind in ("no-start", "crash"):
        reason = f"{failure.reason}; {suspicion}" if has_started else failure.reason
    elif failure.reason.startswith("exited with status 0") and not has_started:
        reason = (
            "ended without playing; a Python bot must end with the line `run(MyBot)`, with no indent and "
            "your own class's name, after `from arena.sdk import run`"
        )
    elif failure.reason.startswith("did not say hello"):
        reason = (
            f"was not ready to play after {clock.start_seconds:g} s; train or prepare on your own machine, "
            "and load the result from a file. A Python bot must then reach `run(MyBot)`"
        )
    elif failure.kind == "timeout":
        reason = (
            f"{failure.reason}; a turn should take under {clock.move_ms:,} ms, "
            "so look for a loop that never ends, or search less"
        )
    elif failure.kind == "illegal" and view and view.question in _FIX_FOR_AN_ILLEGAL:
        reason = f"{failure.reason}; {_FIX_FOR_AN_ILLEGAL[view.question]}"
    else:
        reason = failure.reason
    return failure._replace(reason=printable(reason))


def _last_exception(failure: Failure) -> str:
    """The line that names the Python exception which caused this failure, if one did."""
    is_its_cause = failure.reason.startswith(("failed when asked", "exited with status 1 "))
    frames = list(_FRAME.finditer(failure.output)) if is_its_cause else []
    # Python gives no frame for a file that it cannot decode.
    found = _EXCEPTION.search(failure.output, frames[-1].end() if frames else 0)
    return found[0] if found and (frames or (is_its_cause and "Non-UTF-8" in found[0])) else ""


def _own_line(traceback: str) -> str:
    """The last line of a traceback that is in the bot's own code."""
    own = [frame for frame in _FRAME.finditer(traceback) if not _LIBRARY.search(frame["file"])]
    return f" (line {own[-1]['line']} of {own[-1]['file'].rpartition('/')[2]})" if own else ""


def _fix_for(exception: str) -> str | None:
    if found := re.search(r"No module named '(\w+)", exception):
        return _fix_for_import(found[1])
    if found := re.search(r"cannot import name '(\w+)' from 'arena", exception):
        return f"import only what arena.sdk has: {', '.join(arena.sdk.__all__)}"
    if (found := re.search(r"^NameError: name '(\w+)'", exception)) and found[1] in arena.sdk.__all__:
        return f"add the line `from arena.sdk import {found[1]}` at the top"
    if found:
        return f"check the spelling of {found[1]}, and import or define it above that line"
    if found := re.search(r"'View' object has no attribute '(\w+)'", exception):
        if "card" in found[1] or "move" in found[1]:
            return "your cards are in view.hand, and those that you may play are in view.legal"
        return f"a view has no such field: {suggestion(found[1], _VIEW_FIELDS)}"
    if "'Card' object has no attribute" in exception:
        return "a card has only a rank, from 2 to 14, and a suit"
    return next((fix for sign, fix in _FIX_FOR_EXCEPTION.items() if re.search(sign, exception)), None)


def _fix_for_import(module: str) -> str:
    if module == "arena":
        return "write `from arena.sdk import Bot, run`"
    if module in sys.stdlib_module_names:
        return f"that part of {module} is not in the league's Python, so do without it"
    return (
        f"if {module} is a package, put the line `{PACKAGE_FOR_MODULE.get(module.lower(), module)}` in a "
        f"file called {REQUIREMENTS}. If it is your own, you need {module}.py. Put that file beside your "
        f"bot.py, and {_A_ZIP}"
    )
