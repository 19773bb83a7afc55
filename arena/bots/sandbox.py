"""The limits on a container, and the engine flags that impose them."""

from typing import Annotated

from pydantic import Field

from arena.bots.engine import Engine
from arena.config_file import Section

_NOBODY = "65534:65534"


class Sandbox(Section):
    """The `[sandbox]` table of `league.toml`."""

    memory_mb: Annotated[int, Field(ge=16, le=2**20)] = 512
    cpus: Annotated[float, Field(ge=0.01, le=1024)] = 1.0
    processes: Annotated[int, Field(ge=8, le=2**20)] = 256
    scratch_mb: Annotated[int, Field(ge=1, le=2**20)] = 64
    image_mb: Annotated[int, Field(ge=1, le=2**20)] = 4096
    engine_flags: list[str] = []  # noqa: RUF012 (pydantic copies a default)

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
            "--log-driver=none",
            "--no-healthcheck",
            "--stop-signal=KILL",
            "--env=HOME=/tmp",
            "--env=PYTHONUNBUFFERED=1",
        ]
        if engine.is_podman:
            # Or it adds writable folders, passes the host's proxy settings in, and boots a systemd image.
            flags += ["--read-only-tmpfs=false", "--http-proxy=false", "--systemd=false"]
        return [*flags, *self.engine_flags]
