"""Letting a command take a group of options, or the league's folder, as one parameter.

A group is a dataclass whose fields are options or other groups. Typer is shown the options one by one.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import is_dataclass
from inspect import Parameter, Signature, signature
from typing import Any

import typer

from arena.league.folder import Folder


def with_groups_expanded(command: Callable[..., None]) -> Callable[..., None]:
    def run(context: typer.Context, **given: object) -> None:
        _call(command, Folder(context.obj), given)

    run.__signature__ = Signature([signature(run).parameters["context"], *_options(command)])  # type: ignore[attr-defined]
    return run


def _options(function: Callable[..., object]) -> Iterator[Parameter]:
    for each in signature(function).parameters.values():
        if _is_group(each.annotation):
            yield from _options(each.annotation)
        elif each.annotation is not Folder:
            yield each.replace(kind=Parameter.KEYWORD_ONLY)


def _call(function: Callable[..., object], folder: Folder, given: Mapping[str, object]) -> object:
    def value(name: str, kind: Any) -> object:
        if _is_group(kind):
            return _call(kind, folder, given)
        return folder if kind is Folder else given[name]

    parameters = signature(function).parameters
    return function(**{name: value(name, each.annotation) for name, each in parameters.items()})


def _is_group(kind: object) -> bool:
    return is_dataclass(kind) and kind is not Folder
