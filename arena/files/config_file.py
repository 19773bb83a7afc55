"""Reading a TOML file into a checked model, with errors that name the key and the fix."""

import json
import re
import tomllib
import unicodedata
from pathlib import Path
from typing import Any, TypeVar

import webencodings
from pydantic import BaseModel, ConfigDict, ValidationError

from arena.user_messages.errors import InputError, suggestion

MAX_BYTES = 256 * 1024


class Section(BaseModel):
    # A worker is sent its settings, and never has to check any.
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, defer_build=True)


_Model = TypeVar("_Model", bound=Section)


def read_bytes(path: Path, limit: int = MAX_BYTES) -> bytes:
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is not an ordinary file")
        if path.stat().st_size > limit:
            size = f"{limit // 2**20} MiB" if limit >= 2**20 else f"{limit // 2**10} KiB"
            raise InputError(f"{path} is over the limit of {size}")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def read_text(
    path: Path, limit: int = MAX_BYTES, encoding: str = "UTF-8", remedy: str = "save it as UTF-8"
) -> str:
    """A user's text file, with a line feed ending each line. A byte order mark overrules `encoding`."""
    try:
        text, _ = webencodings.decode(read_bytes(path, limit), encoding, errors="strict")
    except LookupError:
        raise InputError(f"'{encoding:.40}' is not an encoding; name one such as windows-1252") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not {encoding} text; {remedy}") from None
    return re.sub(r"\r\n?", "\n", text)


def parse_config(text: str, model: type[_Model], where: str) -> _Model:
    try:
        document = tomllib.loads(text)
    except RecursionError:
        raise InputError(f"{where} is nested too deeply to be settings") from None
    except ValueError as error:
        raise InputError(f"{where} is not valid TOML: {error}{_quoted_line(text, str(error))}") from None
    if stray := _stray_key(model, document):
        raise InputError(f"{where}: {stray}")
    try:
        return model.model_validate(document)
    except ValidationError as error:
        problems = error.errors()
        # A misspelt key is also a missing one, and the spelling is the cause.
        problem = next((each for each in problems if each["type"] == "extra_forbidden"), problems[0])
        raise InputError(f"{where}: {_explain(model, dict(problem))}") from None


def _quoted_line(text: str, complaint: str) -> str:
    """The line that the parser names, and the character in it that a web page or word processor put there."""
    if not (place := re.search(r"at line (\d+), column (\d+)", complaint)):
        return ""
    line, column = text.split("\n")[int(place[1]) - 1], int(place[2]) - 1
    quoted = f" in `{line.strip()[:80]}`"
    if not (character := line[column : column + 1]).isascii():
        return f"{quoted}; retype the {unicodedata.name(character, 'odd character').lower()} in plain ASCII"
    if character.isalpha() and complaint.startswith("Invalid value"):
        return f'{quoted}; text needs "quotes", and true and false are in lower case'
    return f"{quoted}; write each \\ twice" if "\\" in line else quoted


def _stray_key(model: type[Section], document: dict[str, Any]) -> str:
    """A table of free keys, such as [env], would swallow a setting that is written below it."""
    for table, field in model.model_fields.items():
        if isinstance(field.default, dict) and isinstance(keys := document.get(table), dict):
            for key in keys:
                if key in model.model_fields and key not in document:
                    return f"'{key}' is under [{table}]; move it above the first [table]"
    return ""


def _explain(model: type[Section], problem: dict[str, Any]) -> str:
    key = ".".join(str(part) for part in problem["loc"] if isinstance(part, str))
    given = problem["input"]
    match problem["type"]:
        case "extra_forbidden":
            return f"unknown key '{key}'; {_nearest_key(model, key)}"
        case "missing":
            return f"'{key}' is missing"
        case "value_error":
            return f"'{key}': {problem['ctx']['error']}" if key else str(problem["ctx"]["error"])
        case "model_type":
            keys = ", ".join(list(type(model.model_fields[key].default).model_fields)[:3])
            return f"'{key}' should be a heading, [{key}], with keys such as {keys} on the lines below it"
        case "list_type" if isinstance(problem["loc"][-1], int):
            return f'\'{key}\' should be a list of lists, such as [["a", "b"], ["c", "d"]]'
        case "list_type" if isinstance(given, str):
            return f"'{key}' should be a list, such as {json.dumps(given[:60].split(), ensure_ascii=False)}"
        case "int_type" | "float_type" | "bool_type" if isinstance(given, str):
            fix = "; write it with no quotes or unit"
        case "string_type" if isinstance(given, int | float):
            fix = '; put it in "quotes"'
        case _:
            fix = ""
    return f"'{key}' {problem['msg'].partition(' ')[2]}, not {given!r:.60}{fix}"


def _nearest_key(model: type[Section], key: str) -> str:
    """Looks in every table, since a right key under the wrong heading is as common as a misspelling."""
    homes = dict.fromkeys(model.model_fields, "above the first [table]")
    for table, field in model.model_fields.items():
        if isinstance(field.default, Section):
            homes |= dict.fromkeys(type(field.default).model_fields, f"under [{table}]")
    name = key.rpartition(".")[2]
    return f"it belongs {homes[name]}" if name in homes else suggestion(name, homes)
