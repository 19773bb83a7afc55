"""Opt-in tests, and the settings that every test shares."""

import gc
import os
import shutil
from collections import Counter

import pytest
from hypothesis import settings

from arena.execution.cores import all_cores
from tests.support.command import Arena

pytest_plugins = ["tests.support.engines", "tests.support.four_entries"]

OPT_IN = ("containers", "browser", "toolchains", "cluster", "learn", "peer", "proxy", "slow")
_QUICK = ("tests/learn/", "tests/ratings/", "tests/rules/", "tests/sdk/")
_OFF = "opt-in: "

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=30)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--with", default="", help=f"opt-in tests: some of {','.join(OPT_IN)}, or all")


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers(config):
    """Many tests wait for a clock, and more for an engine, so there are more processes than cores."""
    return all_cores() + (2 if "containers" in switched_on(config) else 1)


def switched_on(config):
    chosen = set(filter(None, config.getoption("--with").split(",")))
    if unknown := chosen - {*OPT_IN, "all"}:
        raise pytest.UsageError(f"no such tests: {', '.join(unknown)}; choose from {', '.join(OPT_IN)}, all")
    return set(OPT_IN) if "all" in chosen else chosen


def pytest_configure(config):
    switched_on(config)
    # With every core busy, numpy's spare threads only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(50_000)


def pytest_collection_finish():
    gc.freeze()


def pytest_collection_modifyitems(config, items):
    # The quickest folders go last, so that no core is idle while the last slow test ends.
    items.sort(key=lambda item: item.nodeid.startswith(_QUICK))
    off = set(OPT_IN) - switched_on(config)
    for item in items:
        if needs := sorted(off & {marker.name for marker in item.iter_markers()}):
            item.add_marker(pytest.mark.skip(reason=f"{_OFF}{','.join(needs)}"))


def pytest_terminal_summary(terminalreporter):
    """One line for all the opt-in tests that are off, and one for each other reason to skip."""
    reasons = Counter(
        each.longrepr[2].removeprefix("Skipped: ") for each in terminalreporter.stats.get("skipped", [])
    )
    off = [reason for reason in reasons.elements() if reason.startswith(_OFF)]
    kinds = Counter(kind for reason in off for kind in reason.removeprefix(_OFF).split(","))
    for reason, count in reasons.items():
        if not reason.startswith(_OFF):
            terminalreporter.line(f"{count} skipped: {reason}")
    if off:
        listed = ", ".join(f"{kind} {count}" for kind, count in kinds.most_common())
        terminalreporter.line(
            f"{len(off)} opt-in tests are off ({listed}). Run them with: make test WITH=all"
        )


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """With every test switched on, a skip is a failure."""
    report = yield
    if report.skipped and item.config.getoption("--with") == "all":
        report.outcome, report.longrepr = "failed", f"skipped under WITH=all: {report.longrepr}"
    return report


@pytest.fixture
def arena(tmp_path):
    """The command, in an empty folder."""
    return Arena(tmp_path / "league")


@pytest.fixture(params=[pytest.param(name, marks=pytest.mark.containers) for name in ("podman", "docker")])
def engine(request, monkeypatch):
    """Each container engine's name. Ask for it before `arena`, which copies the environment."""
    if not shutil.which(request.param):
        pytest.skip(f"{request.param} is not installed")
    monkeypatch.setenv("ARENA_ENGINE", request.param)
    return request.param


@pytest.fixture(scope="session")
def cargo_build_folder(tmp_path_factory):
    """One for the whole run: `searcher` and the Rust kit have the same crates, which are slow to build.

    CI keeps it from run to run.
    """
    if state := os.environ.get("ARENA_CI_STATE"):
        return f"{state}/cargo"
    own = tmp_path_factory.getbasetemp()
    return str((own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "cargo")
