"""A real `arena serve` on loopback, and people who visit it."""

import io
import re
import signal
import subprocess
import zipfile
from contextlib import contextmanager

import httpx

from arena.league.folder import Folder
from arena.league.opening import init_league, open_league
from arena.server import accounts
from tests.support.waiting import PATIENCE, eventually

PASSWORD = "correct horse battery"
# Two-hand games and a clock that a busy machine cannot run out.
QUICK_LEAGUE = {"boards": 2, "reference_bots": False, "rules.max_hands": 2, "clock.move_ms": 5000}


def zipped(folder):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for file in sorted(folder.iterdir()):
            archive.writestr(f"{folder.name}/{file.name}", file.read_bytes())
    return packed.getvalue()


@contextmanager
def served(arena, *options, afresh=False, **changes):
    """Serve `arena`'s folder. If it has no league, it gets a quick one; `a__b` stands for the key `a.b`.

    The server and its tasks are forks that have done their imports, unless they are to start `afresh`.
    """
    if not Folder(arena.folder).has_league:
        keys = {key.replace("__", "."): value for key, value in changes.items()}
        init_league(Folder(arena.folder), QUICK_LEAGUE | keys)
    server = Server(arena, options, afresh)
    try:
        server.start()
        yield server
    finally:
        server.stop()
    assert "Traceback" not in server.log.read_text()


class Server:
    def __init__(self, arena, options, afresh):
        self.arena, self.options, self.afresh, self.port = arena, options, afresh, 0
        self.log = arena.folder.with_name(f"{arena.folder.name}.log")
        self._visitors = []

    def start(self):
        command = "serve", "--port", self.port, *self.options
        with self.log.open("a") as log:
            self.process = self.arena.start(*command, afresh=self.afresh, stderr=log)
        with self.process.stdout as output:
            line = output.readline()
        assert line, self.log.read_text()
        self.url = line.split()[-1]
        self.port = int(self.url.rpartition(":")[2])

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self):
        for visitor in self._visitors:
            visitor.close()
        if self.process.poll() is None:
            self.process.send_signal(signal.SIGINT)
            try:
                assert self.process.wait(60) == 130
            except subprocess.TimeoutExpired:
                self.kill()
                raise

    @contextmanager
    def league(self):
        with open_league(Folder(self.arena.folder)) as league:
            yield league

    def set(self, **changes):
        """Edit `league.toml`."""
        folder = Folder(self.arena.folder)
        text, _ = folder.read_settings({key.replace("__", "."): value for key, value in changes.items()})
        (draft := folder.path / "draft.toml").write_text(text)
        draft.replace(folder.settings_file)

    def stranger(self, address=None, **options):
        """`address` is where a proxy on this machine says that they are."""
        headers = {"X-Forwarded-For": address} if address else {}
        options = {"base_url": self.url, "timeout": PATIENCE, "verify": False, **options}
        self._visitors.append(Visitor(headers=headers, trust_env=False, **options))
        return self._visitors[-1]

    def invitation(self, name, organiser=False):
        with self.league() as league:
            return accounts.invite(league, name, organiser)

    def entrant(self, name, organiser=False, signed_in=True):
        """Someone with a token, who has also accepted their invitation unless `signed_in` is false."""
        invitation, visitor = self.invitation(name, organiser), self.stranger()
        visitor.token = invitation.token
        visitor.headers["Authorization"] = f"Bearer {invitation.token}"
        if signed_in:
            assert visitor.fill(f"/invite/{invitation.code}", password=PASSWORD).status_code == 303
        return visitor

    def finished(self, *bots):
        """The leaderboard, once it is of these versions and they have played all of their games."""
        visitor = self.stranger()

        def look():
            table = visitor.get("/api/v1/leaderboard").json()
            is_of_them = sorted(each["bot"] for each in table["standings"]) == sorted(bots)
            return is_of_them and table["games"] and not table["missing_games"] and table

        return eventually(look)


class Visitor(httpx.Client):
    def guard(self):
        return re.search(r'name="guard" value="(\w+)"', self.get("/sign-in").text)[1]

    def fill(self, path, /, files=None, **fields):
        """Post a form, as a browser on this site does."""
        return self.post(path, data={"guard": self.guard(), **fields}, files=files)

    def hidden_fields(self, page, action):
        """The hidden fields of a page's first form that is posted to `action`."""
        form = re.search(rf'action="{action}".*?</form>', self.get(page).text, re.DOTALL)[0]
        return dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', form))

    def secret(self, path, /, **fields):
        """Post a form, and return the link, code or token that its answer shows."""
        return re.search(r'id="secret"[^>]*>([^<]+)', self.fill(path, **fields).text)[1]

    def upload(self, content, name="bot.zip"):
        content = content if isinstance(content, bytes) else zipped(content)
        return self.post("/api/v1/submissions", files={"file": (name, content)})

    def verdict(self, accepted, seconds=PATIENCE):
        assert accepted.status_code == 202, accepted.text

        def look():
            found = self.get(f"/api/v1/submissions/{accepted.json()['id']}").json()
            return found["status"] in ("entered", "refused") and found

        return eventually(look, seconds)

    def submit(self, content, name="bot.zip"):
        return self.verdict(self.upload(content, name))
