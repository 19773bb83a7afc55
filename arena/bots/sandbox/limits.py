"""The limits on a container, and the engine flags that impose them."""

from collections.abc import Mapping
from typing import Annotated, TypeAlias

from pydantic import AfterValidator, Field

from arena.bots.sandbox.engine import Engine
from arena.files.config_file import Section

_NOBODY = "65534:65534"
_OPEN_FILES = 4096
# Podman lowers its own hard limit to the kernel's pid_max, whose default is at least this.
_LEAST_PID_MAX = 32768
_PROXY_VARIABLES = ("HTTP_PROXY", "HTTPS_PROXY", "FTP_PROXY", "ALL_PROXY", "NO_PROXY")


class Runtime(Section):
    """A `[runtimes.NAME]` table of `league.toml`."""

    image: str


Runtimes: TypeAlias = Mapping[str, Runtime]


def _torch_source(value: str) -> str:
    if value != "cpu" and not value.startswith(("https://", "http://", "file://")):
        raise ValueError('write "cpu", or the URL of an index that has PyTorch without GPU libraries')
    return value


class Sandbox(Section):
    """The `[sandbox]` table of `league.toml`."""

    memory_mb: Annotated[int, Field(ge=16, le=2**20)] = 512
    cpus: Annotated[float, Field(ge=0.01, le=1024)] = 1.0
    processes: Annotated[int, Field(ge=8, le=2**20)] = 256
    scratch_mb: Annotated[int, Field(ge=1, le=2**20)] = 64
    image_mb: Annotated[int, Field(ge=1, le=2**20)] = 4096
    engine_flags: list[str] = []  # noqa: RUF012 (pydantic copies a default)
    require_limits: bool = True
    """Whether to refuse an engine that cannot limit memory, CPU and processes, or only to warn."""
    build_seconds: Annotated[int, Field(ge=1, le=86_400)] = 600
    build_memory_mb: Annotated[int, Field(ge=16, le=2**20)] = 3072
    build_disk_mb: Annotated[int, Field(ge=1, le=2**20)] = 1024
    dockerfiles: bool = False
    """Whether a bot's Dockerfile is built, which is done outside the sandbox. An upload's never is."""
    packages: list[str] | None = None
    """The Python packages that a bot may ask for. If it is not set, any may be."""
    torch: Annotated[str, AfterValidator(_torch_source)] | None = None
    """Where PyTorch without GPU libraries comes from: `cpu` is its makers' index, and a URL is a mirror."""

    def flags(self, engine: Engine) -> list[str]:
        flags = [
            "--pull=never",
            "--network=none",
            "--read-only",
            # Docker's default of noexec breaks runtimes that unpack a native library, such as Java's gRPC.
            f"--tmpfs=/tmp:exec,nosuid,nodev,mode=1777,size={self.scratch_mb}m",
            "--shm-size=1m",
            "--cap-drop=ALL",
            "--security-opt=no-new-privileges",
            f"--user={_NOBODY}",
            f"--memory={self.memory_mb}m",
            f"--memory-swap={self.memory_mb}m",
            f"--cpus={self.cpus}",
            f"--pids-limit={self.processes}",
            "--ulimit=core=0",
            f"--ulimit=nofile={_OPEN_FILES}",
            "--log-driver=none",
            "--no-healthcheck",
            "--stop-signal=KILL",
            "--env=HOME=/tmp",
            "--env=PYTHONUNBUFFERED=1",
        ]
        if engine.is_podman:
            # Or it adds writable folders, passes the host's proxy settings in, and boots a systemd image.
            flags += ["--read-only-tmpfs=false", "--http-proxy=false", "--systemd=false"]
            flags += [f"--ulimit=nproc={_most_processes()}"]
        else:
            # Or it passes in the proxy settings of its own configuration, passwords and all.
            flags += [f"--env={spelling}=" for name in _PROXY_VARIABLES for spelling in (name, name.lower())]
        return [*flags, *self.engine_flags]


def _most_processes() -> int:
    """The limit on one user's processes to give Podman, whose default may be above the hard limit.

    Every bot has the same user, so a low figure would let one use up the others' share.
    """
    import resource  # Windows has none, and local bots must run there.

    hard = resource.getrlimit(resource.RLIMIT_NPROC)[1]
    return _LEAST_PID_MAX if hard == resource.RLIM_INFINITY else min(hard, _LEAST_PID_MAX)
