"""`sim`, `sweep` and `tune` on a Ray cluster, with the same results as on one machine.

They use the cluster that `ray.init` has joined or that `RAY_ADDRESS` names. Failing that they start
one on this machine. Each node needs the same build of `scn`, but none of the scenario's files.
"""

import os
from unittest import mock

import ray
from ray._private import ray_constants
from ray._private.node import Node

from scn import _core
from scn._errors import Error
from scn._studies import Cluster, Lab

__all__ = ["sim", "sweep", "tune"]

_JOBS_FOR_EACH_CPU = 4
"""With more jobs than CPUs, a slow or a lost one holds up little."""

_RETRIES = 10


@ray.remote(max_retries=_RETRIES)
def _perform(job: str, build: str, threads: int) -> str:
    if build != _core.BUILD:
        raise Error(f"a node has build {_core.BUILD} of scn, and the study was started on {build}")
    return _core.perform(job, threads)


def _cpus() -> list[int]:
    """Of each node that has any."""
    counts = (int(node["Resources"].get("CPU", 0)) for node in ray.nodes() if node["Alive"])
    return [count for count in counts if count] or [1]


def _run(jobs: list[str]) -> list[str]:
    # A few jobs, such as one lesson, get several CPUs each, but no more than every node could give.
    cpus = _cpus()
    threads = max(1, min(*cpus, sum(cpus) // len(jobs)))
    perform = _perform.options(num_cpus=threads)
    places = {perform.remote(job, _core.BUILD, threads): index for index, job in enumerate(jobs)}
    answers, waiting = [""] * len(jobs), list(places)
    try:
        while waiting:
            # Each answer is fetched as it comes, so that it outlives the node that made it.
            (done,), waiting = ray.wait(waiting)
            answers[places[done]] = ray.get(done)
    finally:
        for unfinished in waiting:
            ray.cancel(unfinished)
    return answers


def _start_on_loopback() -> None:
    """Ray runs any code that it is sent, so a cluster that nobody asked for is kept private."""
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    # On Linux, Ray otherwise takes the network's address even if it is given 127.0.0.1. It has read
    # the variable already, but the processes that it starts have not.
    os.environ[ray_constants.ENABLE_RAY_CLUSTERS_ENV_VAR] = "0"
    ray_constants.ENABLE_RAY_CLUSTER = False
    # Even with no dashboard and no statistics, this process would ask clouds' metadata services
    # which of them it is in.
    with mock.patch.object(Node, "start_api_server"):
        ray.init(address="local", include_dashboard=False)


def _cluster() -> Cluster:
    if not ray.is_initialized() and os.environ.get("RAY_ADDRESS"):
        ray.init()
    elif not ray.is_initialized():
        _start_on_loopback()
    return _JOBS_FOR_EACH_CPU * sum(_cpus()), _run


_lab = Lab(_cluster)
sim, sweep, tune = _lab.sim, _lab.sweep, _lab.tune
