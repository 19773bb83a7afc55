"""Fixtures for the newer engines that `.ci/engines` sets up, and for an index of packages on disk."""

import os
import shutil
from pathlib import Path

import pytest

STATE = Path(os.environ.get("ARENA_CI_STATE", "/tmp/spades-arena-ci"))


def use_engine(name, monkeypatch):
    """Point this test at `podman`, `docker`, or `containerd`, which is Docker with that store."""
    if name == "containerd":
        home = STATE / "containerd"
        if not (home / "docker.sock").exists():
            pytest.skip("Docker with the containerd store is not running: see .ci/engines")
        monkeypatch.setenv("PATH", f"{home / 'bin'}{os.pathsep}{os.environ['PATH']}")
        monkeypatch.setenv("DOCKER_HOST", f"unix://{home / 'docker.sock'}")
        monkeypatch.setenv("DOCKER_CONFIG", str(home / "config"))
        name = "docker"
    if not shutil.which(name):
        pytest.skip(f"{name} is not installed")
    monkeypatch.setenv("ARENA_ENGINE", name)
    return name


@pytest.fixture(
    params=[pytest.param(name, marks=pytest.mark.containers) for name in ("podman", "docker", "containerd")]
)
def every_engine(request, monkeypatch):
    """As `engine`, with Docker's containerd store too."""
    return use_engine(request.param, monkeypatch)


@pytest.fixture(params=[pytest.param("docker", marks=pytest.mark.containers)])
def one_engine(request, monkeypatch):
    """For what does not depend on the engine."""
    return use_engine(request.param, monkeypatch)


@pytest.fixture(params=[pytest.param("containerd", marks=pytest.mark.containers)])
def containerd(request, monkeypatch):
    return use_engine(request.param, monkeypatch)


@pytest.fixture
def index(tmp_path, monkeypatch):
    """An empty index, the only one that uv sees. Ask for it before `arena`."""
    (folder := tmp_path / "index").mkdir()
    monkeypatch.setenv("UV_DEFAULT_INDEX", folder.as_uri())
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return folder
