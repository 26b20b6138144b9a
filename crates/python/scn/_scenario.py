"""Compiled scenarios, and exact odds."""

from __future__ import annotations

import contextlib
import json
import os
import secrets
from collections.abc import Mapping
from fractions import Fraction
from typing import Any, TypeAlias

from scn import _core
from scn._errors import Diagnostic
from scn._game import Game

Options: TypeAlias = Mapping[str, object] | None
"""Values by name: numbers, `True` and `False`, or text as `--set` takes it, such as `"6in"`."""

Outcome: TypeAlias = bool | int | Fraction | str


def written(value: object) -> str:
    """A value as the language writes it."""
    # NumPy's truth values are no `bool`, but print like one.
    text = str(value)
    return text.lower() if text in ("True", "False") and not isinstance(value, str) else text


def settings(options: Options) -> list[tuple[str, str]]:
    return [(name, written(value)) for name, value in (options or {}).items()]


class Scenario:
    """A compiled scenario, from which any number of games can be started.

    It holds its own sources, so it can be pickled and sent to another process.
    """

    __module__ = "scn"

    def __init__(self, compiled: _core.Scenario, name: str) -> None:
        """Use `Scenario.open` or `Scenario.compile`."""
        self._compiled = compiled
        self.name = name
        """The path or the bundled name that it was opened by."""

    @classmethod
    def open(cls, path_or_name: str | os.PathLike[str]) -> Scenario:
        """Opens a `.scn` file, a file made by `scn build`, or a bundled scenario."""
        name = os.fspath(path_or_name)
        return cls(_core.Scenario.open(name), name)

    @classmethod
    def compile(cls, text: str) -> Scenario:
        """Compiles a scenario's text. It can `use` the bundled packs, but no file."""
        return cls(_core.Scenario.compile(text), "scenario.scn")

    @property
    def title(self) -> str:
        return self._compiled.title()

    @property
    def players(self) -> list[str]:
        """The seats that play to win, under the usual options."""
        return self._compiled.particulars()[0]

    @property
    def options(self) -> dict[str, str]:
        """Each option, with its usual value."""
        return dict(self._compiled.particulars()[1])

    def check(self) -> list[Diagnostic]:
        """What the design checks of `scn check` find."""
        found: list[Diagnostic] = json.loads(self._compiled.check())
        return found

    def odds(self, expression: str, options: Options = None) -> dict[Outcome, Fraction]:
        """As `scn.odds`, for an expression that may use the scenario's rolls and tables."""
        return _distribution(_core.odds(expression, self._compiled, settings(options)))

    def start(self, seed: int | None = None, options: Options = None) -> Game:
        """Starts a game. The same seed, options and choices always give the same one."""
        seed = secrets.randbits(53) if seed is None else seed
        return Game(_core.Game.start(self._compiled, seed, settings(options)))

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpack, (self._compiled.pack(), self.name)

    def __repr__(self) -> str:
        return f"<scn.Scenario {self.title!r}>"


ScenarioLike: TypeAlias = Scenario | str | os.PathLike[str]


def opened(scenario: ScenarioLike) -> Scenario:
    return scenario if isinstance(scenario, Scenario) else Scenario.open(scenario)


def _unpack(packed: str, name: str) -> Scenario:
    return Scenario(_core.Scenario.unpack(packed), name)


def bundled() -> list[str]:
    """The names of the bundled scenarios."""
    return _core.Scenario.bundled()


def odds(expression: str) -> dict[Outcome, Fraction]:
    """The exact chance of each result of some dice, such as `"4d6kh3"`, in rising order.

    A result that is no number or truth value, such as a length, is given as it is written.
    """
    return _distribution(_core.odds(expression, None, []))


def _distribution(outcomes: list[tuple[str, str]]) -> dict[Outcome, Fraction]:
    return {_outcome(value): Fraction(chance) for value, chance in outcomes}


def _outcome(text: str) -> Outcome:
    with contextlib.suppress(ValueError, ZeroDivisionError):
        number = Fraction(text)
        return int(number) if number.denominator == 1 else number
    return {"true": True, "false": False}.get(text, text)
