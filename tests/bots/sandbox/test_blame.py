"""Telling a bot's failure from the engine's."""

import pytest

from arena.referee.clock import Clock
from arena.referee.player import PlayerFailedError
from arena.user_messages.errors import MachineError
from tests.support.containers import contained, containers, run, stand_in
from tests.support.real_bots import BRISK, ask_for_a_bid

AS_THE_ENGINE = "print('Error response from daemon: EOF', file=sys.stderr, flush=True)"


@pytest.mark.parametrize(
    ("misdeed", "kinds"),
    [
        (f"{AS_THE_ENGINE}; os._exit(125)", ["crash"]),
        ("os._exit(137)", ["crash"]),
        ("os.close(0); os.close(1); os.close(2); time.sleep(600)", ["crash", "timeout"]),
    ],
    ids=["125", "137", "closed"],
)
def test_a_bot_cannot_pass_its_fault_off_as_the_engines(engine, tmp_path, misdeed, kinds):
    clock = Clock() if "close" in misdeed else Clock(move_ms=60_000)
    with contained(engine, tmp_path, clock, before_move=misdeed) as start:
        talk = start()
        with pytest.raises(PlayerFailedError) as raised:
            ask_for_a_bid(talk)
    assert raised.value.failure.kind in kinds


@pytest.mark.parametrize("deed", ["kill", "rm --force", "pause", "kill its client"])
def test_what_is_done_to_a_container_from_outside_is_not_the_bots_fault(engine, tmp_path, deed):
    with contained(engine, tmp_path, BRISK) as start:
        talk = start()
        if deed == "kill its client":
            talk.player.process.popen.kill()
        else:
            run(engine, *deed.split(), *containers(engine, start.label))
        with pytest.raises(MachineError):
            ask_for_a_bid(talk)


def test_the_engines_delay_in_starting_a_bot_is_not_counted(one_engine, tmp_path, monkeypatch):
    stand_in(one_engine, tmp_path, monkeypatch, '[ "$1" != start ] || sleep 5')
    with contained(one_engine, tmp_path, Clock(start_ms=4000)) as start:
        assert ask_for_a_bid(start()) == 3


def test_the_start_up_limit_holds_in_a_container(one_engine, tmp_path):
    with (
        contained(one_engine, tmp_path, Clock(start_ms=500), at_start="time.sleep(600)") as start,
        pytest.raises(PlayerFailedError, match="did not say hello within 500 ms"),
    ):
        start()


def test_an_engine_that_drops_the_limits_runs_no_bot(engine, tmp_path, monkeypatch):
    drop = 'for word; do shift; [[ $word =~ ^--(memory|cpus) ]] || set -- "$@" "$word"; done'
    stand_in(engine, tmp_path, monkeypatch, f'[ "$1" != start ] || touch {tmp_path}/started\n{drop}')
    with (
        contained(engine, tmp_path) as start,
        pytest.raises(MachineError, match="not limit a bot's memory or CPU"),
    ):
        start()
    assert not (tmp_path / "started").exists()
