"""Reading a `requirements.txt`, as pip, pip-compile, poetry, pipenv, uv and conda write one."""

import re
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

import webencodings
from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from arena.files.config_file import read_bytes
from arena.user_messages.errors import InputError
from arena.user_messages.text import counted, printable

REQUIREMENTS = "requirements.txt"
MAX_REQUIREMENTS = 500
PACKAGE_FOR_MODULE = {
    "sklearn": "scikit-learn",
    "skimage": "scikit-image",
    "cv2": "opencv-python-headless",
    "pil": "pillow",
    "yaml": "pyyaml",
    "pytorch": "torch",
}
"""Well-known packages whose name is not the one that people write, in lower case."""

_MOST_PROBLEMS_LISTED = 12
# `pip freeze` lists the arena itself, which every bot has already. It may name it only in the comment above.
_THE_ARENA = re.compile(r"(^|#egg=)spades[-_.]arena\b(?![-_.])|\bspades_arena-\S+\.whl", re.IGNORECASE)
_EDITABLE_ARENA = re.compile(r"# Editable .*\(spades[-_.]arena==", re.IGNORECASE)
_EDITABLE_FOLDER = re.compile(r"(?:-e|--editable)[\s=]*(?:file://)?(?P<path>(?!.*://|git\+).+)")
# conda's packages remember the folder in which they were built.
_FROM_A_FOLDER = re.compile(r"(?P<name>[\w.-]+(\[[^\]]*\])?)\s*@\s*file://(?P<path>\S*)(?P<marker>\s+;.*)?")
_HASH = re.compile(r"\s--hash[=\s]\s*\S+")
_HOW_TO_INSTALL = re.compile(
    r"-[if]\b|--(index-url|extra-index-url|no-index|find-links|trusted-host|no-binary|only-binary"
    r"|prefer-binary|require-hashes|pre|use-feature)\b"
)
_FILE_ENDINGS = (".whl", ".zip", ".tar", ".gz", ".bz2", ".xz", ".tgz", ".txt")


@dataclass(frozen=True, slots=True)
class Line:
    """A line of the file, without its comment."""

    number: int
    text: str

    def __str__(self) -> str:
        return printable(f"line {self.number} ({_HASH.sub('', self.text).strip():.80})")


def lines_for_this_machine(folder: Path) -> list[str]:
    """A trusted bot's lines for uv, without the paths that belong to the machine where they were written."""
    lines = []
    for line in _lines(folder):
        editable, built = _EDITABLE_FOLDER.fullmatch(line.text), _FROM_A_FOLDER.fullmatch(line.text)
        if built and not Path(unquote(built["path"]).partition("#")[0]).exists():
            lines.append(_without_its_folder(line.text))
        elif not editable or (folder / unquote(editable["path"]).partition("[")[0]).exists():
            lines.append(line.text)
    return lines


def named_packages(folder: Path, shown_as: str, note: Callable[[str], None]) -> dict[Line, Requirement]:
    """An untrusted bot's requirements, as names and versions only. No path or URL in the file is followed."""
    if len(lines := list(_lines(folder))) > MAX_REQUIREMENTS:
        raise InputError(f"the {REQUIREMENTS} of {shown_as} lists over {MAX_REQUIREMENTS} packages")
    wanted, problems, unused = {}, [], []
    for line in lines:
        if _HOW_TO_INSTALL.match(line.text) or _EDITABLE_FOLDER.fullmatch(line.text):
            unused.append(str(line.number))
        elif requirement := plain_requirement(_without_its_folder(_HASH.sub("", line.text).strip())):
            wanted[line] = requirement
        else:
            problems.append(f"{line} {_remedy(line.text)}")
    if problems:
        raise lines_to_change(shown_as, problems)
    if unused:
        which = f"Line {unused[0]} is" if len(unused) == 1 else f"Lines {', '.join(unused)} are"
        note(f"{which} not used in {REQUIREMENTS}: packages come only from the league's index.")
    return wanted


def plain_requirement(text: str) -> Requirement | None:
    """The package and versions that this text names, or `None` if it could mean anything else."""
    try:
        requirement = Requirement(text)
    except (InvalidRequirement, RecursionError):
        return None
    if requirement.url or requirement.name.lower().endswith(_FILE_ENDINGS) or not text.isprintable():
        return None
    requirement.name = canonicalize_name(requirement.name)
    return requirement


def lines_to_change(shown_as: str, problems: Sequence[str], details: str = "") -> InputError:
    listed = ". And ".join(problems[:_MOST_PROBLEMS_LISTED])
    if (more := len(problems) - _MOST_PROBLEMS_LISTED) > 0:
        listed += f". So it is with {counted(more, 'more line')}: list only the packages that the bot imports"
    return InputError(f"in the {REQUIREMENTS} of {shown_as}, {listed}", details)


def _lines(folder: Path) -> Iterator[Line]:
    if not (folder / REQUIREMENTS).is_file():
        return
    # A package's name is ASCII, so a comment in an old code page does no harm.
    text, _ = webencodings.decode(read_bytes(folder / REQUIREMENTS), "utf-8", errors="replace")
    written = re.split(r"\r\n?|\n", text)
    start, joined = 0, ""
    for place, each in enumerate([*written, ""]):
        joined += " " + re.sub(r"(^|\s)#.*", "", each).strip()
        if joined.endswith("\\"):
            joined = joined[:-1]
            continue
        line = " ".join(joined.split())
        is_arena = _THE_ARENA.search(line) or (start and _EDITABLE_ARENA.match(written[start - 1]))
        if line and not is_arena:
            yield Line(start + 1, line)
        start, joined = place + 1, ""


def _without_its_folder(text: str) -> str:
    built = _FROM_A_FOLDER.fullmatch(text)
    return built["name"] + (built["marker"] or "") if built else text


def _remedy(text: str) -> str:
    if re.match(r"-[rc]|--requirement|--constraint", text):
        return "names another file, which is not read: put that file's lines in its place"
    if re.search(r"[/\\]|^\.", text) or text.lower().endswith(_FILE_ENDINGS):
        return (
            "names a URL or a path, which is never read: write only the package's name, "
            "or put its code among the bot's files and delete the line"
        )
    if re.fullmatch(r"[\w.-]+=[^=]+=[^=]+", text):
        return "is in conda's own form: replace the file with the output of `pip freeze`"
    if command := re.fullmatch(r"[!%]?(?:pip3? install|import) ([\w.-]+)", text):
        is_built_in = command[1] in sys.stdlib_module_names
        return "is a command: " + ("delete it" if is_built_in else f"write only {command[1]}")
    if loose := re.fullmatch(r"([\w.-]+)\s*[= ]\s*(\d[\w.]*)", text):
        return f"needs two equals signs: write {loose[1]}=={loose[2]}"
    return "is not a package: write one on each line, such as numpy or numpy>=2, or delete the line"
