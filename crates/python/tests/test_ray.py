import os
import signal
import subprocess
import sys
import threading
from pathlib import Path
from unittest import mock

import psutil
import pytest
import ray
from ray._private.node import Node
from ray.cluster_utils import Cluster

import scn
import scn.ray

SWEEP = {
    "vary": {"attackers": "3..8", "daylight": [6, 8, 10]},
    "games": 300,
    "seed": 1,
    "budget": 2,
}
FLAGS = "--vary attackers=3..8 --vary daylight=6,8,10 --games 300 --seed 1 --budget 2 --json"


@pytest.fixture(scope="module")
def nodes():
    """Two, on loopback."""
    node = {"num_cpus": 1, "node_ip_address": "127.0.0.1", "object_store_memory": 100 << 20}
    # That process would ask clouds' metadata services where it is.
    with mock.patch.object(Node, "start_api_server"):
        cluster = Cluster(initialize_head=True, head_node_args={**node, "include_dashboard": False})
    cluster.add_node(**node)
    ray.init(address=cluster.address, _node_ip_address="127.0.0.1")
    yield
    ray.shutdown()
    cluster.shutdown()


@pytest.fixture
def hill(command):
    command("new hill")
    return "hill.scn"


def kill_a_busy_worker(killed, is_over):
    while not killed and not is_over.wait(0.01):
        for child in psutil.Process().children(recursive=True):
            try:
                if "_perform" in " ".join(child.cmdline()):
                    child.send_signal(signal.SIGKILL)
                    killed.append(child.pid)
                    break
            except psutil.NoSuchProcess:
                pass


def test_the_cluster_that_it_starts_by_itself_listens_only_on_loopback(monkeypatch):
    monkeypatch.delenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER")
    script = """
import psutil, scn.ray
scn.ray.sim("classics/pig", games=40, bots="random")
for process in [psutil.Process(), *psutil.Process().children(recursive=True)]:
    for socket in process.net_connections() if process.status() != "zombie" else []:
        if socket.status == "LISTEN":
            print("listens on", socket.laddr.ip.removeprefix("::ffff:"))
"""
    printed = subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()
    assert {line for line in printed if line.startswith("listens")} == {"listens on 127.0.0.1"}


def test_a_sweep_equals_the_commands_though_its_file_is_gone(nodes, hill, command):
    expected = command(f"sweep {hill} {FLAGS}")
    scenario = scn.Scenario.open(hill)
    Path(hill).unlink()
    assert [node["NodeManagerAddress"] for node in ray.nodes()] == ["127.0.0.1"] * 2
    assert scn.ray.sweep(scenario, **SWEEP) == expected


def test_a_sweep_equals_the_commands_though_a_worker_is_killed(nodes, hill, command):
    killed, is_over = [], threading.Event()
    killer = threading.Thread(target=kill_a_busy_worker, args=(killed, is_over))
    killer.start()
    try:
        swept = scn.ray.sweep(hill, **SWEEP)
    finally:
        is_over.set()
    assert killed
    assert swept == command(f"sweep {hill} {FLAGS}")


def test_a_verdict_and_a_tuning_equal_the_commands(nodes, hill, command):
    assert scn.ray.sim("thief", games=200, seed=4) == command(
        "sim thief --games 200 --seed 4 --json"
    )
    assert scn.ray.tune(hill, "attackers", "Red=50%", 1000, 1, budget=0.5) == command(
        f"tune {hill} --vary attackers --target Red=50% --games 1000 --seed 1 --budget 0.5 --json"
    )


def test_an_interrupt_frees_the_cluster(nodes):
    threading.Timer(2, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        scn.ray.sim("thief", games=10**12)
    assert scn.ray.sim("classics/pig", games=40, bots="random")["games"] == 40
