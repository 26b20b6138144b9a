"""A game, played step by step."""

from __future__ import annotations

import json
import warnings
from collections.abc import Mapping
from typing import Any, TypedDict

from scn import _core


class Option(TypedDict):
    label: str
    choice: Any
    """As in a record: `"pass"`, `{"answer": VALUE}` or `{"action": [NAME, [VALUE, ...]]}`."""


class Decision(TypedDict):
    """Show it to its seat alone: even being asked can be a secret."""

    seat: str
    prompt: str
    options: list[Option]


class Game:
    """A game in progress. It throws its own dice, and is always waiting for a decision, or over.

    Where a method takes a seat's name, `None` means the referee, who sees everything.
    """

    __module__ = "scn"

    def __init__(self, game: _core.Game) -> None:
        """Use `Scenario.start` or `Game.load`."""
        self._game = game

    @classmethod
    def load(cls, record: str) -> Game:
        """Takes up a game from the text that `save` or `scn run --save` gave.

        It warns if the record's moves no longer lead to its positions.
        """
        game = _core.Game.load(record)
        if divergence := game.divergence():
            warnings.warn(f"it goes on from the last move that fits:\n{divergence}", stacklevel=2)
        return cls(game)

    def save(self) -> str:
        """The game's record. It holds the scenario and every secret, but not who the bots were."""
        return self._game.save()

    def clone(self) -> Game:
        """Another game in the same position, with the same bots and the same dice to come."""
        return Game(self._game.fork())

    def decision(self) -> Decision | None:
        """The one that is waiting, or `None` when the game is over."""
        step: Decision = json.loads(self._game.step())
        return step if "options" in step else None

    def waiting(self) -> list[Decision]:
        """All that are waiting. There are several only while sides act simultaneously."""
        decisions: list[Decision] = json.loads(self._game.waiting())
        return decisions

    def choose(self, option: Mapping[str, Any] | str, seat: str | None = None) -> None:
        """Takes one of a decision's options, or any legal choice, and plays on to the next.

        An illegal move raises `scn.Error` with the reason, and changes nothing.
        """
        choice = option.get("choice", option) if isinstance(option, Mapping) else option
        self._game.choose(json.dumps(choice), seat)

    def give_to_bot(self, seat: str, kind: str = "doctrine") -> None:
        """Lets a bot make a seat's decisions from now on. `kind` is as `--bot` takes it."""
        self._game.give_to_bot(seat, kind)

    def result(self) -> dict[str, Any] | None:
        """What `scn run --json` prints, once the game is over."""
        result: dict[str, Any] | None = json.loads(self._game.result())
        return result

    def view(self, seat: str | None = None) -> dict[str, Any]:
        """The map, units, values and rules that a seat may know."""
        view: dict[str, Any] = json.loads(self._game.view(seat))
        return view

    def log(self, seat: str | None = None) -> list[str]:
        """What has happened so far, in the words that a seat may read."""
        return self._game.log(seat)

    def draw(self, seat: str | None = None) -> Picture:
        """The position as a seat sees it."""
        return Picture(self._game.draw(seat))

    def _repr_svg_(self) -> str:
        return self._game.draw(None)

    def __copy__(self) -> Game:
        return self.clone()

    def __deepcopy__(self, memo: object) -> Game:
        return self.clone()

    def __repr__(self) -> str:
        step = json.loads(self._game.step())
        state = f"waiting for {step['seat']}" if "seat" in step else f"over: {step['ending']}"
        return f"<scn.Game {state}>"


class Picture(str):
    """The text of an SVG file, which a notebook shows as a picture."""

    def _repr_svg_(self) -> str:
        return str(self)
