"""What a bot in the sandbox can reach, and how much it can use."""

import json
import socket
import textwrap

import pytest

from arena.referee.player import PlayerFailedError
from tests.support.containers import contained
from tests.support.real_bots import ask_for_a_bid
from tests.support.waiting import eventually


def found(talk):
    """What the bot printed of its `findings`."""
    return json.loads(eventually(lambda: talk.player.output().endswith("\n") and talk.player.output()))


def probe(code):
    return f"{textwrap.dedent(code)}\nprint(json.dumps(findings), file=sys.stderr)"


def test_a_bot_has_no_network_and_no_privilege(engine, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        socket.create_connection(listener.getsockname()).close()
        code = f"""
            import errno, socket
            status = dict(line.split(":", 1) for line in open("/proc/self/status"))
            findings = {{
                "connect": errno.errorcode.get(socket.socket().connect_ex({listener.getsockname()})),
                "routes": open("/proc/net/route").readlines()[1:],
                "user": os.getuid(),
                "capabilities": int(status["CapBnd"], 16),
                "may_gain_privilege": not int(status["NoNewPrivs"]),
            }}
        """
        with contained(engine, tmp_path, at_start=probe(code)) as start:
            assert found(start()) == {
                "connect": "ECONNREFUSED",
                "routes": [],
                "user": 65534,
                "capabilities": 0,
                "may_gain_privilege": False,
            }


def test_a_bot_writes_only_to_a_small_scratch_space_that_no_other_sees(engine, tmp_path):
    code = f"""
        def room_in(folder):
            written = 0
            try:
                with open(folder + "/mine", "xb", buffering=0) as file:
                    while written < 8 * 2**20:
                        written += file.write(bytes(2**16))
            except OSError:
                pass
            return written / 2**20

        seen = os.listdir("/tmp") + os.listdir("/dev/shm")
        folders = {{"/var/tmp", "/run", "/run/lock", *(line.split()[1] for line in open("/proc/mounts"))}}
        findings = {{
            "seen": seen,
            "room": {{folder: size for folder in folders if (size := room_in(folder))}},
            "processes": [name for name in os.listdir("/proc") if name.isdigit()],
            "sees_host": os.path.exists({str(tmp_path)!r}),
        }}
    """
    with contained(engine, tmp_path, limits={"scratch_mb": 2}, at_start=probe(code)) as start:
        expected = {"seen": [], "room": {"/tmp": 2, "/dev/shm": 1}, "processes": ["1"], "sees_host": False}
        assert found(start()) == found(start()) == expected


def test_the_limits_on_processes_and_cpu_hold(engine, tmp_path):
    code = """
        import threading
        began, used = time.monotonic(), time.process_time()
        while time.monotonic() < began + 2:
            pass
        findings = {"share": (time.process_time() - used) / (time.monotonic() - began), "threads": 1}
        try:
            while findings["threads"] < 100:
                threading.Thread(target=time.sleep, args=(600,), daemon=True).start()
                findings["threads"] += 1
        except RuntimeError:
            pass
        v2, v1 = "/sys/fs/cgroup/cpu.max", "/sys/fs/cgroup/cpu/cpu.cfs_quota_us"
        findings["quota"] = open(v2 if os.path.exists(v2) else v1).read().split()[0]
    """
    with contained(engine, tmp_path, limits={"processes": 64, "cpus": 0.25}, at_start=probe(code)) as start:
        findings = found(start())
    assert (findings["threads"], findings["quota"]) == (64, "25000")
    assert findings["share"] < 0.35


def test_a_memory_hog_is_killed_and_told_its_limit(engine, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with contained(engine, tmp_path, limits={"memory_mb": 64}, before_move="b'x' * 128 * 2**20") as start:
        talk = start()
        with pytest.raises(PlayerFailedError, match="more than its 64 MB of memory") as raised:
            ask_for_a_bid(talk)
    assert raised.value.failure.kind == "crash"
    assert [path.name for path in tmp_path.iterdir()] == ["bot"]
