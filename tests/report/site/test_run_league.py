import pytest

from tests.support.command import QUICK
from tests.support.small_bots import stdio_bot

HOSTILE = "=HYPERLINK(1)\x1b[2J<script>alert('marker')</script>"


@pytest.mark.slow
def test_what_a_bot_writes_reaches_its_log_and_neither_the_site_nor_its_report(arena, tmp_path):
    # It passes the check at `submit`, and turns hostile once this file exists.
    switch = tmp_path / "switch"
    misbehave = f"""
        if os.path.exists({str(switch)!r}):
            print({HOSTILE!r}, file=sys.stderr, flush=True)
            return {{"error": {{"text": {HOSTILE!r}}}}}
    """
    arena("init", "--no-reference-bots")
    arena("submit", stdio_bot(tmp_path / "eve", before_move=misbehave), "--name", "eve", "--trusted")
    arena("submit", stdio_bot(tmp_path / "ada"), "--name", "ada", "--trusted")
    switch.touch()
    arena("run-league", "--boards", 2, *QUICK)

    logs, report = arena("logs", "eve").stdout, arena("report", "eve").stdout
    assert "marker" in logs
    assert "\x1b" not in logs
    assert "4 faults" in report
    assert "marker" not in report
    site = {file.name: file.read_text("utf-8") for file in (arena.folder / "leaderboards").rglob("*.*")}
    assert "eve@1 forfeits" in site["index.html"]
    assert "eve@1" in site["leaderboard.csv"]
    assert [name for name, text in site.items() if "marker" in text or "HYPERLINK" in text] == []
