"""A running bot in the sandbox."""

import contextlib
import os
import secrets
import time
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from arena.bots.options import environment
from arena.bots.program import ImageProgram
from arena.bots.running.cleanup import Owner
from arena.bots.running.memory import ProcessTree
from arena.bots.running.process import BotProcess
from arena.bots.sandbox.applied_limits import confirm_before_start, confirm_running
from arena.bots.sandbox.cgroup import Cgroup
from arena.bots.sandbox.cpu_guard import WITH_FREEZER, WITH_PAUSE, CpuGuard, GuardThread
from arena.bots.sandbox.engine import KILLED, PATIENCE_SECONDS, Engine, last_line
from arena.bots.sandbox.limits import Sandbox
from arena.bots.sandbox.platforms import socket_flags
from arena.user_messages.errors import MachineError

_SOCKET = "/run/arena.sock"
_STALL_SECONDS = 2.0
_SECONDS_FOR_LAST_WORDS = 0.2
_FAULTS_OF_THE_IMAGE = ("exec: ", "executable file", "chdir to cwd")


class Containers:
    """Starts one owner's containers on one engine, and guards their use of CPU."""

    def __init__(self, engine: Engine, sandbox: Sandbox, owner: Owner, scratch: Path) -> None:
        self.engine = engine
        self.sandbox = sandbox
        self.owner = owner
        self.scratch = scratch
        name = "{{.Name}}" if engine.is_podman else "{{.Actor.Attributes.name}}"
        command = [engine.name, "events", "--filter=event=kill", "--filter=event=stop", f"--format={name}"]
        self._events = BotProcess(command, {**os.environ, **owner.environment()}, None, "grpc")
        self.watch = GuardThread()
        self._loaded: dict[str, ImageProgram] = {}
        self._limits_seen = False

    def start(self, program: ImageProgram, socket: Path | None, token: str) -> "Container":
        # It is slow to import, and a worker with only local bots never needs it.
        from arena.bots.images.stored_image import ensure_loaded

        if program.image_id not in self._loaded:
            self._loaded[program.image_id] = ensure_loaded(self.engine, replace(program, options={}))
        name = f"spades-arena-{secrets.token_hex(8)}"
        flags = [f"--name={name}", *self.owner.labels(), *self.sandbox.flags(self.engine)]
        flags += [f"--env={variable}={value}" for variable, value in program.env.items()]
        flags += ["--workdir=/bot", f"--entrypoint={program.command[0]}"] if program.command else []
        options = {**self._loaded[program.image_id].options, **program.options}
        flags += [f"--env={variable}={value}" for variable, value in environment(options).items()]
        if socket:
            # The socket file, not its folder: two containers could signal each other through a shared folder.
            flags += [f"--volume={socket}:{_SOCKET}:ro", f"--env=ARENA_ADDRESS=unix:{_SOCKET}"]
            flags += [f"--env=ARENA_TOKEN={token}", *socket_flags(self.engine)]
        else:
            flags += ["--interactive"]
        image = self._loaded[program.image_id].image_id
        container_id = self.engine.call("create", *flags, image, *program.command[1:])
        if not self._limits_seen:
            confirm_before_start(self.engine, container_id, self.sandbox, self.scratch)
        return Container(self, name, container_id, program)

    def confirm_limits(self, container_id: str, pid: int) -> None:
        """Read the first running container's control group. The rest are started in the same way."""
        if not self._limits_seen:
            confirm_running(self.engine, container_id, pid, self.sandbox)
            self._limits_seen = True

    def require_not_ended_by_engine(self, container: str) -> None:
        """Raise `MachineError` if the engine may have ended this container. No bot can fake its events.

        When Docker restarts it kills every container, and each then looks like a bot that exited with 137.
        """
        # Podman has no daemon to lose, and can be set to keep no events.
        if not self.engine.is_podman and self._events.has_exited():
            raise MachineError(f"{self.engine.name} stopped or restarted while bots were playing")
        if container in self._events.output.tail():
            raise MachineError(f"{self.engine.name} was told to end a bot's container")

    def close(self) -> None:
        self.watch.close()
        self._events.stop()


class Container(BotProcess):
    """A bot in a container. The process that we hold is the engine's client, attached to it.

    It is created and then started, and kept until `stop`, so that the engine can say what happened to it.
    An exit status alone would let a bot pass its own crash off as the engine's.
    """

    def __init__(self, containers: Containers, name: str, container_id: str, program: ImageProgram) -> None:
        self._containers = containers
        self._engine = containers.engine
        self._name = name
        self._id = container_id
        self._talks_through_engine = program.transport == "stdio"
        self._guard: CpuGuard | None = None
        self._pid: int | None = None
        attach = ["--attach", "--interactive"] if self._talks_through_engine else ["--attach"]
        env = {**os.environ, **containers.owner.environment()}
        # Podman's monitor leaves a file in its folder when a container runs out of memory.
        super().__init__(
            [self._engine.name, "start", *attach, name], env, containers.scratch, program.transport
        )

    def said_hello(self) -> None:
        pid = self._state()["Pid"]
        self._containers.confirm_limits(self._id, pid)
        if not (cgroup := Cgroup.of_container(self._id, pid)):
            return
        self._pid = pid
        freeze, allowance = (
            (cgroup.set_frozen, WITH_FREEZER) if cgroup.can_freeze else (self._set_paused, WITH_PAUSE)
        )
        with contextlib.suppress(OSError):  # It has exited already.
            self._guard = CpuGuard(cgroup.cpu_seconds, freeze, allowance, self._containers.sandbox.cpus)
            self._containers.watch.add(self._guard)

    def peak_mb(self, tree: ProcessTree) -> float:
        """The peak memory of the container and its client. In another kernel, it is taken as the limit."""
        limit = self._containers.sandbox.memory_mb
        return super().peak_mb(tree) + (min(limit, tree.peak_mb([self._pid])) if self._pid else limit)

    def begin_turn(self) -> None:
        super().begin_turn()
        if self._guard:
            self._guard.begin_turn()

    def end_turn(self) -> None:
        super().end_turn()
        if self._guard:
            self._guard.end_turn()

    def seconds_held_up(self, since: float) -> float:
        asked_at = time.time()
        while (started_at := _started_at(self._state())) is None and not self.has_exited(within=0.5):
            if time.time() - asked_at > PATIENCE_SECONDS:
                raise MachineError(f"{self._engine.name} did not start a container in {PATIENCE_SECONDS} s")
        if self._talks_through_engine and time.time() - asked_at > _STALL_SECONDS:
            return time.time() - since
        return max(0.0, (started_at or time.time()) - since)

    def cause_of_death(self) -> str | None:
        self._lift_guard()
        client_status = self.popen.poll()
        state = self._state()
        self._containers.require_not_ended_by_engine(self._name)
        if state["Paused"]:
            raise MachineError(f"{self._engine.name} has paused a bot's container")
        if client_status is None and state["Running"]:
            return None
        if _started_at(state) is None:
            return self._why_never_started(state["Error"] or self.output.tail())
        # No bot can make either negative: the client was killed, or Podman lost the container's monitor.
        if state["Running"] or min(client_status or 0, state["ExitCode"]) < 0:
            raise MachineError(f"{self._engine.name} lost its hold on a running container")
        over_limit = f"using more than its {self._containers.sandbox.memory_mb} MB of memory"
        if state["OOMKilled"]:
            return f"was killed for {over_limit}"
        if state["ExitCode"] == KILLED:
            return f"ended with status {KILLED}, most likely killed for {over_limit}"
        return f"exited with status {state['ExitCode']}"

    def stop(self, grace: float = 0) -> None:
        try:
            self._lift_guard()
            self.output.hurry()
            # Killing the client alone would leave the container running.
            self._engine.attempt("rm", "--force", "--volumes", self._name)
        finally:
            super().stop(_SECONDS_FOR_LAST_WORDS)

    def _state(self) -> dict[str, Any]:
        return self._engine.inspect(self._name, "State")

    def _set_paused(self, paused: bool) -> None:
        # If it fails to wake, it times out, and `cause_of_death` then finds it paused.
        self._engine.attempt("pause" if paused else "unpause", self._name)

    def _lift_guard(self) -> None:
        if self._guard:
            self._guard.lift()

    def _why_never_started(self, complaint: str) -> str:
        if any(sign in complaint for sign in _FAULTS_OF_THE_IMAGE):
            cause = last_line(complaint).rpartition("container process: ")[2].removesuffix(": unknown")
            return (
                f"has a command that cannot be run ({cause}); "
                "the command must name a program that its image has, or one of its own files"
            )
        raise MachineError(f"{self._engine.name} could not start a container: {last_line(complaint)}")


def _started_at(state: dict[str, Any]) -> float | None:
    started: str = state["StartedAt"]
    return None if started.startswith("0001") else datetime.fromisoformat(started).timestamp()
