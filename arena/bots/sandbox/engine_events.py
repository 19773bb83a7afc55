"""Reading the engine's own events, which no bot can fake, to see if it killed a container."""

import os

from arena.bots.running.cleanup import Owner
from arena.bots.running.process import BotProcess
from arena.bots.sandbox.engine import Engine
from arena.user_messages.errors import MachineError


class EngineEvents:
    """Follows the engine's events.

    When Docker restarts it kills every container, and afterwards each looks like a bot that exited with 137.
    """

    def __init__(self, engine: Engine, owner: Owner) -> None:
        self._engine = engine
        name = "{{.Name}}" if engine.is_podman else "{{.Actor.Attributes.name}}"
        command = [engine.name, "events", "--filter=event=kill", "--filter=event=stop", f"--format={name}"]
        self._events = BotProcess(command, {**os.environ, **owner.environment()}, None, "grpc")

    def require_not_ended_by_engine(self, container: str) -> None:
        """Raises `MachineError` if the engine may have ended this container."""
        # Podman has no daemon to lose, and can be set to keep no events.
        if not self._engine.is_podman and self._events.has_exited():
            raise MachineError(f"{self._engine.name} stopped or restarted while bots were playing")
        if container in self._events.output.tail():
            raise MachineError(f"{self._engine.name} was told to end a bot's container")

    def close(self) -> None:
        self._events.stop()
