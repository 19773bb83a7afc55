"""A running bot in the sandbox."""

import json
import os
import secrets
from pathlib import Path

from arena.bots.engine import Engine, last_line
from arena.bots.leftovers import Owner
from arena.bots.process import BotProcess
from arena.bots.program import ImageProgram
from arena.bots.sandbox import Sandbox
from arena.errors import MachineError

_SOCKET = "/run/arena.sock"


class Container(BotProcess):
    """The process here is the engine's client, attached to the container.

    It is created and then started, and kept until `stop`, so that the engine can say what happened to it.
    An exit status alone would let a bot pass its own crash off as the engine's.
    """

    def __init__(
        self,
        engine: Engine,
        program: ImageProgram,
        sandbox: Sandbox,
        owner: Owner,
        socket: Path | None,
        token: str,
    ) -> None:
        self._engine = engine
        self._sandbox = sandbox
        self.name = f"spades-arena-{secrets.token_hex(8)}"
        # The socket file, not its folder: two containers could signal each other through a shared folder.
        link = (
            [
                f"--volume={socket}:{_SOCKET}:ro",
                f"--env=ARENA_ADDRESS=unix:{_SOCKET}",
                f"--env=ARENA_TOKEN={token}",
            ]
            if socket
            else ["--interactive"]
        )
        engine.call(
            "create", f"--name={self.name}", *owner.labels(), *sandbox.flags(engine), *link, program.image_id
        )
        attach = ["--attach"] if socket else ["--attach", "--interactive"]
        env = {**os.environ, **owner.environment()}
        super().__init__([engine.name, "start", *attach, self.name], env, None, program.transport)

    def cause_of_death(self) -> str | None:
        client_exited = self.has_exited()
        state = json.loads(self._engine.call("container", "inspect", "--format={{json .State}}", self.name))
        if state["Running"] and not client_exited:
            return None
        if state["Running"]:
            raise MachineError(f"{self._engine.name} lost its hold on a running container")
        if state["StartedAt"].startswith("0001"):
            return self._why_never_started(state["Error"] or self.output.tail())
        if state["OOMKilled"]:
            return f"was killed for using more than its {self._sandbox.memory_mb} MB of memory"
        if state["ExitCode"] == 137:
            return f"was killed, most likely for using more than its {self._sandbox.memory_mb} MB of memory"
        return f"exited with status {state['ExitCode']}"

    def _why_never_started(self, complaint: str) -> str:
        if "exec: " in complaint or "executable file" in complaint:
            return f"has a command that cannot be run ({last_line(complaint)})"
        raise MachineError(f"{self._engine.name} could not start a container: {last_line(complaint)}")

    def stop(self, grace: float = 0) -> None:
        try:
            # Killing the client alone would leave the container running.
            self._engine.attempt("rm", "--force", "--volumes", self.name)
        finally:
            super().stop()
