"""Running an entrant's build in a runtime, with no network and with limits.

The files go in and come out as tar streams, so the container has no mount and no disk but its memory.
"""

import re
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from arena.bots.images.layers import repack
from arena.bots.running.cleanup import Owner
from arena.bots.sandbox.applied_limits import confirm_before_start
from arena.bots.sandbox.engine import KILLED, Engine, last_line
from arena.bots.sandbox.limits import Sandbox
from arena.bots.sources.archives import DAMAGE
from arena.bots.sources.build_runner import BuildLimits, run_build
from arena.user_messages.errors import InputError, MachineError

_PROCESSES = 1024
# The sleep ends a build that outlives the arena. The two small writes show a full disk that a tool hides.
_SCRIPT = """
(sleep "$0"; kill -KILL -1) </dev/null >/dev/null 2>&1 &
cd / && tar -xmf - && cd /bot || exit
if [ -f /opt/spades-arena/build ]; then set -- sh /opt/spades-arena/build "$@"; fi
"$@" </dev/null >&2 && exec tar -cf - .
status=$?
head -c 65536 /dev/zero >/bot/.room; head -c 65536 /dev/zero >/tmp/.room
exit $status
"""
_NO_NETWORK = re.compile(
    "network is unreachable|name resolution|resolve host|connection refused|couldn't connect|ENOTCACHED"
    "|EAI_AGAIN|GOPROXY=off|offline|missing go.sum entry|no required module|UnknownHost",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class LimitedBuild:
    engine: Engine
    image: str
    sandbox: Sandbox
    shown_as: str

    def run(
        self, command: Sequence[str], env: Mapping[str, str], source: Path, top: str, built: Path
    ) -> None:
        """Run `command` on the layer `source`, which fills `/bot`. The layer `built` gets the result."""
        arguments = ["-c", _SCRIPT, str(self.sandbox.build_seconds + 60), *command]
        variables = [f"--env={name}={value}" for name, value in env.items()]
        with (
            self.engine.created(*self._flags(), *variables, self.image, *arguments) as container,
            tempfile.TemporaryDirectory(dir=built.parent) as scratch,
        ):
            confirm_before_start(self.engine, container, self.sandbox, Path(scratch))
            stream = Path(scratch) / "stream"
            output = self._start(container, source, stream)
            self._require_success(container, command, output)
            try:
                repack(stream, top, built, self.sandbox.build_disk_mb)
            except DAMAGE as error:
                raise self._refusal(f"its files cannot be taken out: {error}", output) from None

    def _flags(self) -> list[str]:
        sandbox = self.sandbox
        limits = {
            "memory_mb": sandbox.build_memory_mb,
            "scratch_mb": sandbox.build_disk_mb,
            "processes": max(sandbox.processes, _PROCESSES),
            "cpus": max(sandbox.cpus, 1.0),
        }
        return [
            "--label=spades-arena.build=true",
            *Owner.one_off().new_worker().labels(),
            f"--tmpfs=/bot:exec,nosuid,nodev,mode=1777,size={sandbox.build_disk_mb}m",
            *sandbox.model_copy(update=limits).flags(self.engine),
            *("--interactive", "--workdir=/", "--entrypoint=sh"),
        ]

    def _start(self, container: str, source: Path, stream: Path) -> str:
        """Run the container to its end, and return what the build printed."""
        command = [self.engine.name, "start", "--attach", "--interactive", container]
        limits = BuildLimits(f"build {self.shown_as}", self.sandbox, "build_disk_mb")
        with source.open("rb") as stdin, stream.open("wb") as stdout:
            # Not in our own folder: Podman's monitor leaves a file there if a container runs out of memory.
            return run_build(command, self.shown_as, stream.parent, None, limits, stdin, stdout).stdout

    def _require_success(self, container: str, command: Sequence[str], output: str) -> None:
        state = self.engine.inspect(container, "State")
        if state["StartedAt"].startswith("0001") or state["Running"]:
            raise MachineError(
                f"{self.engine.name} could not run a build: {last_line(state['Error'] or output)}"
            )
        if not state["ExitCode"]:
            return
        if "no space left on device" in output.lower():
            cause = f"it wrote more than {self.sandbox.build_disk_mb:,} MB of files (sandbox.build_disk_mb)"
        elif (
            state["OOMKilled"] or state["ExitCode"] == KILLED or re.search("Killed|SIGKILL|: killed", output)
        ):
            cause = (
                f"it used more than {self.sandbox.build_memory_mb:,} MB of memory (sandbox.build_memory_mb)"
            )
        elif _NO_NETWORK.search(output):
            cause = (
                "it needs the network, and a build has none; use only the libraries that the runtime has, "
                "put others among the bot's files, or ask the organiser for a runtime with them"
            )
        else:
            cause = f"`{' '.join(command)}` failed"
        raise self._refusal(cause, output)

    def _refusal(self, cause: str, output: str) -> InputError:
        return InputError(f"cannot build {self.shown_as}: {cause}", output)
