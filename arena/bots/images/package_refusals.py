"""Finding the lines of a `requirements.txt` that the sandbox cannot install, and what to write instead."""

import re
from collections.abc import Callable, Iterable, Mapping

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from arena.bots.sandbox.limits import Sandbox
from arena.bots.sources.requirements import SDK_NEEDS, pins
from arena.bots.sources.requirements_file import PACKAGE_FOR_MODULE, Line, lines_to_change
from arena.user_messages.errors import InputError

_MOST_TRIES = 26
_FOR_A_GPU = re.compile(r"nvidia-|cuda-|triton$")
_UNSATISFIABLE = re.compile(r"you require ((?:(?!you require).)*?), we can conclude that your requirements")
_NO_WHEEL = re.compile(r"no (usable )?wheels|no versions? of|only \S+ is available")
_SDK_PACKAGES = {Requirement(each).name: each for each in SDK_NEEDS}
# PyPI's PyTorch for Linux, with the GPU libraries that it brings, unpacks to more than this.
_GPU_TORCH_MB = 4096


def is_for_a_gpu(package: str) -> bool:
    return bool(_FOR_A_GPU.match(package))


def is_allowed(requirement: Requirement, sandbox: Sandbox) -> bool:
    is_listed = requirement.name in {canonicalize_name(name) for name in _listed_packages(sandbox)}
    # An extra can bring in any number of other packages.
    return sandbox.packages is None or (is_listed and not requirement.extras)


def _listed_packages(sandbox: Sandbox) -> list[str]:
    return [*(sandbox.packages or ()), *(["torch"] if sandbox.torch else [])]


def require_allowed(wanted: Iterable[Requirement], sandbox: Sandbox, shown_as: str) -> None:
    if barred := [str(each) for each in wanted if not is_allowed(each, sandbox)]:
        raise InputError(
            f"{shown_as} asks for {', '.join(barred[:5])}, which this league does not allow; "
            f"it allows {', '.join(_listed_packages(sandbox)) or 'no packages'} (sandbox.packages)"
        )


def require_room_for_torch(lock: str, sandbox: Sandbox, shown_as: str) -> None:
    """Refuse PyTorch for a GPU at once, and not after gigabytes of it have been fetched."""
    names = [pin.partition("==")[0] for pin in pins(lock)]
    if "torch" in names and any(map(is_for_a_gpu, names)) and sandbox.image_mb <= _GPU_TORCH_MB:
        raise InputError(
            f"{shown_as} needs torch, which with its GPU libraries is over the limit of "
            f'{sandbox.image_mb:,} MB; ask the organiser to set torch = "cpu" under [sandbox] in '
            "league.toml, or save your weights as numpy arrays and play with numpy alone"
        )


def unsatisfiable(
    wanted: Mapping[Line, Requirement],
    complaint: str,
    complaint_about: Callable[[Iterable[Requirement]], str | None],
    python: str,
    shown_as: str,
) -> InputError:
    """The refusal of a set that uv cannot resolve. Each remedy is tried, so it names every line."""
    left, remedies, details = dict(wanted), {}, complaint
    for _ in range(_MOST_TRIES):
        if not (line := _blamed(left, text := " ".join(complaint.split()))):
            break
        name = (requirement := left.pop(line)).name
        if requirement.specifier and name in _SDK_PACKAGES:
            remedies[line] = f"clashes with the arena's own {_SDK_PACKAGES[name]}: delete the line"
        elif requirement.specifier:
            is_missing = _NO_WHEEL.search(text) and "depends on" not in text
            cause = f"has no wheel for {python}" if is_missing else "clashes with another package"
            remedies[line] = f"{cause}: write only {name}, with no version"
            left[line] = Requirement(name)
        elif name in PACKAGE_FOR_MODULE:
            remedies[line] = f"is not the package's name: write {PACKAGE_FOR_MODULE[name]}"
        else:
            remedies[line] = (
                f"names no package that can be installed for {python}: delete the line, "
                "unless the bot imports it and the name is misspelt"
            )
        if not (left and (complaint := complaint_about(left.values()) or "")):
            break
    problems = [f"{line} {remedies[line]}" for line in wanted if line in remedies]
    return lines_to_change(shown_as, problems or [f"each package must have a wheel for {python}"], details)


def _blamed(wanted: Mapping[Line, Requirement], complaint: str) -> Line | None:
    """The line that the last step of uv's reasoning names. One with a version is the easier to change."""
    step = _UNSATISFIABLE.search(complaint)
    names = re.findall(r"(?:^|, | and )([\w.-]+)", step[1]) if step else []
    named = [line for line, each in wanted.items() if each.name in names]
    return max(named, key=lambda line: bool(wanted[line].specifier), default=None)
