"""Running the real `arena` command."""

import json
import os
import subprocess
import sys
from pathlib import Path

from tests.support.forked import Forked, can_fork

COMMAND = [sys.executable, "-P", "-m", "arena"]
REPOSITORY = Path(__file__).parents[2]

# One job and two-hand games: most of a small test's time goes on starting processes.
QUICK = ("--jobs", "1", "--max-hands", "2")


class Arena:
    """`arena("bots")` runs a command in `folder`, and fails the test unless it exits with `status`."""

    def __init__(self, folder, **env):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.env = {**os.environ, **env}

    def __call__(self, *arguments, status=0, stdin="", timeout=600):
        with self.start(*arguments, afresh=False, stdin=subprocess.PIPE) as process:
            try:
                printed = process.communicate(stdin, timeout)
            finally:
                process.kill()
        done = subprocess.CompletedProcess(process.args, process.returncode, *printed)
        assert done.returncode == status, f"exit status {done.returncode}\n{done.stdout}\n{done.stderr}"
        return done

    def start(self, *arguments, afresh=True, **options):
        """Unless it is to start `afresh`, it is a fork that has done its imports."""
        kind = subprocess.Popen if afresh or not can_fork(self.env) else Forked
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, **options}
        return kind([*COMMAND, *map(str, arguments)], cwd=self.folder, env=self.env, **options)

    def json(self, *arguments, status=0):
        return json.loads(self(*arguments, "--format", "json", status=status).stdout)

    def error(self, *arguments, status=2):
        """The one line that a refused command prints."""
        done = self(*arguments, status=status)
        assert done.stdout == ""
        assert done.stderr.startswith("error: ")
        assert done.stderr.count("\n") == 1, done.stderr
        return done.stderr

    def games(self):
        return [json.loads(line) for line in self("export").stdout.splitlines()]
