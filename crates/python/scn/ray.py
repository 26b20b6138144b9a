"""`sim`, `sweep` and `tune` on a Ray cluster, with the same results as on one machine.

They use the cluster that `ray.init` has joined or that `RAY_ADDRESS` names. Failing that they start
one on this machine. Each node needs the same build of `scn`, but none of the scenario's files.
"""

import os

import ray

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


def _cluster() -> Cluster:
    if not ray.is_initialized():
        if os.environ.get("RAY_ADDRESS"):
            ray.init()
        else:
            # Ray runs any code that it is sent, so a cluster that nobody asked for is kept private.
            os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
            ray.init(address="local", include_dashboard=False, _node_ip_address="127.0.0.1")
    return _JOBS_FOR_EACH_CPU * sum(_cpus()), _run


_lab = Lab(_cluster)
sim, sweep, tune = _lab.sim, _lab.sweep, _lab.tune
