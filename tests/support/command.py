"""Running the real `arena` command."""

import json
import os
import subprocess
import sys
from pathlib import Path

from tests.support.forked import can_fork, run_forked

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
        words = list(map(str, arguments))
        if can_fork(self.env):
            done = run_forked(words, self.folder.absolute(), self.env, stdin, timeout)
        else:
            options = {"input": stdin, "timeout": timeout, "capture_output": True, "text": True}
            done = subprocess.run([*COMMAND, *words], cwd=self.folder, env=self.env, check=False, **options)
        assert done.returncode == status, f"exit status {done.returncode}\n{done.stdout}\n{done.stderr}"
        return done

    def start(self, *arguments, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, **options}
        return subprocess.Popen([*COMMAND, *map(str, arguments)], cwd=self.folder, env=self.env, **options)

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
