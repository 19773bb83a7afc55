"""The installed arena's commands and Python names, described as plain data."""

import dataclasses
import enum
import inspect
import pkgutil
import re
from functools import partial
from typing import Literal, get_args, get_origin

import typer

import arena.sdk
from arena.cli.commands import COMMANDS, load_command
from arena.cli.main import app

_IMPORT = re.compile(r"\bfrom (arena[\w.]*) import (?:\(([^)]*)\)|([\w, ]+))")
_DOTTED_NAME = re.compile(r"(?<![\w./-])arena(?:\.\w+)+")


def commands():
    """Each command's arguments in order, and its flags. The command "" is `arena` itself."""
    return {"": _command(typer.main.get_command(app))} | {
        name: _command(load_command(name)) for name in COMMANDS
    }


def _command(command):
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    options = [each for each in command.params if each.param_type_name == "option"]
    return {
        "arguments": {str(position): _parameter(each) for position, each in enumerate(arguments)},
        "flags": {flag: _parameter(each) for each in options for flag in (*each.opts, *each.secondary_opts)},
    }


def _parameter(parameter):
    # An option whose default is applied later says so in its help: "[default: 100]".
    in_help = re.search(r"\[default: (\S+)\]", parameter.help or "")
    default = in_help and in_help[1] if parameter.default is None else str(parameter.default)
    annotation = parameter.type_descriptor.annotation
    described = {
        "required": parameter.required,
        "default": default,
        "takes_a_value": not getattr(parameter, "is_flag", False),
        "repeats": parameter.multiple or None,
        "choices": list(get_args(annotation)) if get_origin(annotation) is Literal else None,
        "min": parameter.min,
        "max": parameter.max,
    }
    return {key: value for key, value in described.items() if value is not None}


def sdk():
    """Each name of `arena.sdk`, with its public attributes and its parameters."""
    examples = {arena.sdk.View: arena.sdk.SelfPlay(1).view(), arena.sdk.Card: arena.sdk.DECK[0]}
    described = {}
    for name in arena.sdk.__all__:
        value = getattr(arena.sdk, name)
        if inspect.isclass(value):
            described |= _class(name, value, examples.get(value, value))
        else:
            described[name] = _value(value)
    return described


def _class(name, class_, example):
    # What `int`, `str` and `tuple` bring differs from one Python to the next, and is not ours to promise.
    bases = [base for base in class_.__mro__ if not base.__module__.startswith("arena.")]
    inherited = {attribute for base in bases for attribute in dir(base)}
    described = {name: {"bases": [base.__name__ for base in bases if base.__module__ == "builtins"]}}
    if issubclass(class_, enum.Enum):
        return described | {f"{name}.{member.name}": {"value": member.value} for member in class_}
    described[name]["abstract_methods"] = sorted(getattr(class_, "__abstractmethods__", ()))
    # Only the arena makes a `View`, from a message of the protocol.
    if class_ is not arena.sdk.View and not issubclass(class_, Exception):
        # A dataclass takes what its `__init__` takes, even if it has a `__new__` that accepts anything.
        make = partial(class_.__init__, None) if dataclasses.is_dataclass(class_) else class_
        described[name] |= _parameters(make)
    for attribute in sorted(set(dir(example)) - inherited):
        if not attribute.startswith("_"):
            value = getattr(class_, attribute, None)
            described[f"{name}.{attribute}"] = _parameters(value) if inspect.isfunction(value) else {}
    return described


def _value(value):
    if inspect.isfunction(value):
        return _parameters(value)
    if dataclasses.is_dataclass(value):
        return {"value": dataclasses.asdict(value)}
    return {"value": " ".join(map(str, value))} if isinstance(value, tuple) else {}


def _parameters(function):
    described = {}
    for position, each in enumerate(inspect.signature(function).parameters.values()):
        required = each.default is each.empty and each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
        described[each.name] = {"required": required}
        if each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD):
            described[each.name]["position"] = position
        if isinstance(each.default, int | float | str):
            described[each.name]["default"] = each.default
    return {"parameters": described}


def imports(names):
    """Each of these dotted names that can be imported, with its parameters if it is a function."""
    described = {}
    for name in names:
        try:
            value = pkgutil.resolve_name(name)
        except (ImportError, AttributeError):
            continue
        described[name] = _parameters(value) if inspect.isfunction(value) else {}
    return described


def names_shown(repository):
    """Every dotted name under `arena` that a repository's manual, kits and examples show to a user."""
    files = [repository / "README.md", *(repository / "docs").glob("*.md")]
    for folder in ("reference_bots/kits", "examples", "docker/example-bot"):
        files += [*(repository / folder).rglob("*.py"), *(repository / folder).rglob("README.md")]
    names = set()
    # The architecture page is for those who work on the arena itself.
    for text in (file.read_text(encoding="utf-8") for file in files if file.name != "architecture.md"):
        names.update(_DOTTED_NAME.findall(text))
        for module, in_brackets, on_one_line in _IMPORT.findall(text):
            imported = [each.split()[0] for each in (in_brackets or on_one_line).split(",") if each.strip()]
            names.update(f"{module}.{name}" for name in imported)
    return sorted(names)
