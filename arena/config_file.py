"""Reading a TOML file into a checked model, with errors that name the key and the fix."""

import tomllib
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from arena.errors import InputError, suggestion

MAX_BYTES = 256 * 1024


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)


_Model = TypeVar("_Model", bound=Section)


def read_text(path: Path, limit: int = MAX_BYTES) -> str:
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is not an ordinary file")
        if path.stat().st_size > limit:
            size = f"{limit // 2**20} MiB" if limit >= 2**20 else f"{limit // 2**10} KiB"
            raise InputError(f"{path} is over the limit of {size}")
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text; save it as UTF-8") from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def read_config(path: Path, model: type[_Model]) -> _Model:
    return parse_config(read_text(path), model, str(path))


def parse_config(text: str, model: type[_Model], where: str) -> _Model:
    try:
        return model.model_validate(tomllib.loads(text))
    except RecursionError:
        raise InputError(f"{where} is nested too deeply to be settings") from None
    except ValidationError as error:
        problems = error.errors()
        # A misspelt key is also a missing one, and the spelling is the cause.
        problem = next((each for each in problems if each["type"] == "extra_forbidden"), problems[0])
        raise InputError(f"{where}: {_explain(model, dict(problem))}") from None
    except ValueError as error:
        raise InputError(f"{where} is not valid TOML: {error}") from None


def _explain(model: type[Section], problem: dict[str, Any]) -> str:
    key = ".".join(str(part) for part in problem["loc"] if isinstance(part, str))
    if problem["type"] == "extra_forbidden":
        return f"unknown key '{key}'; {_nearest_key(model, key)}"
    if problem["type"] == "missing":
        return f"'{key}' is missing"
    if problem["type"] == "value_error":
        return f"'{key}': {problem['ctx']['error']}" if key else str(problem["ctx"]["error"])
    expected = "should be a table" if problem["type"] == "model_type" else problem["msg"].partition(" ")[2]
    return f"'{key}' {expected}, not {problem['input']!r:.60}"


def _nearest_key(model: type[Section], key: str) -> str:
    """Looks in every table, since a right key under the wrong heading is as common as a misspelling."""
    homes = dict.fromkeys(model.model_fields, "above the first [table]")
    for table, field in model.model_fields.items():
        if isinstance(field.default, Section):
            homes |= dict.fromkeys(type(field.default).model_fields, f"under [{table}]")
    name = key.rpartition(".")[2]
    return f"it belongs {homes[name]}" if name in homes else suggestion(name, homes)
