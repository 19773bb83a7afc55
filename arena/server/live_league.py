"""A league that stays open for days, while its `league.toml` may be edited."""

from dataclasses import replace

from arena.league.locked_settings import check_settings_fit_games
from arena.league.opening import League
from arena.user_messages.errors import InputError


class LiveLeague:
    def __init__(self, league: League) -> None:
        self._league = league
        self._read_at: tuple[int, int] | None = (0, 0)
        self.problem: str | None = None
        """What is wrong with `league.toml`, as last read. The last good settings hold meanwhile."""

    def now(self) -> League:
        """The league with its newest good settings."""
        folder = self._league.folder
        try:
            stat = folder.settings_file.stat()
            changed_at = stat.st_mtime_ns, stat.st_size
        except OSError:
            changed_at = None
        # A problem may also be mended in the league, as when the gauntlet's new bot is submitted.
        if changed_at != self._read_at or self.problem:
            try:
                # An editor empties the file before it saves, and an empty file would make the league public.
                if changed_at and not changed_at[1] and self._read_at != (0, 0):
                    raise InputError(f"{folder.settings_file} is empty; write its settings again")
                _, settings = folder.read_settings()
                with self._league.database.reading() as session:
                    check_settings_fit_games(session, settings)
                self._league, self.problem = replace(self._league, settings=settings), None
            except InputError as error:
                self.problem = str(error)
            self._read_at = changed_at
        return self._league
