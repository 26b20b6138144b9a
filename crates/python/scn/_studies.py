"""Many games. Each function gives what its command prints with `--json`, as plain data."""

import json
import math
import os
import secrets
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeAlias

from scn import _core
from scn._scenario import Options, ScenarioLike, opened, settings, written

Bots: TypeAlias = str | Mapping[str, str] | Sequence[str] | None
"""One kind for all seats, a kind by seat, or a list of what `--bot` takes."""

Vary: TypeAlias = str | Mapping[str, str | Iterable[object] | None] | Sequence[str]
"""By option: its values, a range such as `"4..8"`, or `None` for all. Or what `--vary` takes."""

Result: TypeAlias = dict[str, Any]

Cluster: TypeAlias = tuple[int, Callable[[list[str]], list[str]]]
"""How many jobs keep it busy, and a function that has some done."""


def _flags(given: str | Mapping[str, Any] | Sequence[str] | None) -> list[str]:
    """As the command line takes them."""
    if isinstance(given, Mapping):
        return [
            name if value is None else f"{name}={_values(value)}" for name, value in given.items()
        ]
    return [given] if isinstance(given, str) else list(given or [])


def _values(values: object) -> str:
    if isinstance(values, str) or not isinstance(values, Iterable):
        return written(values)
    return ",".join(map(written, values))


class Lab:
    """Where studies are run. `find_cluster` is called for each, and gives none for this machine."""

    def __init__(self, find_cluster: Callable[[], Cluster | None]) -> None:
        self._find_cluster = find_cluster

    def sim(
        self,
        scenario: ScenarioLike,
        games: int = 1000,
        seed: int | None = None,
        *,
        options: Options = None,
        bots: Bots = None,
        forbid: Mapping[str, str] | Sequence[str] | None = None,
        challenge: bool = False,
        budget: float | None = None,
        threads: int | None = None,
        report: str | os.PathLike[str] | None = None,
    ) -> Result:
        """Plays many games, and says whether the scenario is fair. `report` is a page to write."""
        task = {"name": "sim", "games": int(games), "challenge": challenge}
        return self._run(scenario, task, seed, options, bots, forbid, budget, threads, report)

    def sweep(
        self,
        scenario: ScenarioLike,
        vary: Vary,
        games: int = 1000,
        seed: int | None = None,
        *,
        options: Options = None,
        bots: Bots = None,
        forbid: Mapping[str, str] | Sequence[str] | None = None,
        budget: float | None = None,
        threads: int | None = None,
        report: str | os.PathLike[str] | None = None,
    ) -> Result:
        """Plays so many games for each setting. `pandas.json_normalize` takes its `settings`."""
        task = {"name": "sweep", "games": int(games), "vary": _flags(vary)}
        return self._run(scenario, task, seed, options, bots, forbid, budget, threads, report)

    def tune(
        self,
        scenario: ScenarioLike,
        vary: Vary,
        target: str | Mapping[str, str | float] | Sequence[str],
        games: int = 20_000,
        seed: int | None = None,
        *,
        options: Options = None,
        bots: Bots = None,
        forbid: Mapping[str, str] | Sequence[str] | None = None,
        budget: float | None = None,
        threads: int | None = None,
    ) -> Result:
        """Searches options for a setting that meets a target, such as `{"Red": "50%"}`."""
        task = {
            "name": "tune",
            "games": int(games),
            "vary": _flags(vary),
            "targets": _flags(target),
        }
        return self._run(scenario, task, seed, options, bots, forbid, budget, threads)

    def learn(
        self,
        scenario: ScenarioLike,
        *,
        side: str | None = None,
        against: Bots = None,
        games: int | None = None,
        seed: int = 0,
        options: Options = None,
        budget: float | None = None,
        threads: int | None = None,
    ) -> Result:
        """Lets bots teach themselves, or one `side` find its best answer to the others.

        The result's `source` is what they learned, as doctrines that a scenario can `use`.
        """
        if against is not None and side is None:
            raise ValueError("`against` needs a `side` to look for an answer")
        task = {"name": "learn", "games": games, "side": side}
        return self._run(scenario, task, seed, options, against, None, budget, threads)

    def _run(
        self,
        scenario: ScenarioLike,
        task: Mapping[str, object],
        seed: int | None,
        options: Options,
        bots: Bots,
        forbid: Mapping[str, str] | Sequence[str] | None,
        budget: float | None,
        threads: int | None,
        report: str | os.PathLike[str] | None = None,
    ) -> Result:
        compiled = opened(scenario)
        if budget is None and os.environ.get("SCN_BUDGET"):
            budget = float(os.environ["SCN_BUDGET"])
        if budget is not None and not math.isfinite(budget):
            # JSON cannot carry it, so it is refused as another that is out of range would be.
            budget = 0
        if report is not None:
            _core.check_output(report)
        request = {
            "name": compiled.name,
            "options": settings(options),
            "bots": _flags(bots),
            "forbid": _flags(forbid),
            "seed": secrets.randbelow(1_000_000) if seed is None else int(seed),
            "budget": budget,
            "threads": threads or 0,
            "task": {**task, "with_page": report is not None},
        }
        found, page = _core.study(compiled._compiled, json.dumps(request), self._find_cluster())
        if report is not None and page is not None:
            _core.write_output(report, page)
        result: Result = json.loads(found)
        return result


_here = Lab(lambda: None)
sim, sweep, tune, learn = _here.sim, _here.sweep, _here.tune, _here.learn
