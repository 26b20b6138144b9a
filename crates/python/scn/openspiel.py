"""Any scenario as an OpenSpiel game, with explicit chance. Actions are as in `scn.pettingzoo`."""

from __future__ import annotations

import functools
import hashlib
from typing import Any

import numpy as np
import pyspiel

from scn import _core
from scn._arena import OVER, Rewards, arena, described_actions
from scn._scenario import Options, Scenario, ScenarioLike, opened, settings

__all__ = ["Game", "State", "load_game"]

# The language's own limits, which a game seldom comes near.
_MOST_STEPS = 500_000
_MOST_OUTCOMES = 100_000

# Of the positions that a game keeps. The size of an observation stands for that of a position.
_DEEPEST_KEPT = 24
_MOST_KEPT = 12_000
_MOST_NUMBERS_KEPT = 1_000_000

_loaded: dict[str, Game] = {}
"""OpenSpiel finds a game again by its parameters, which can only be short texts."""


def load_game(scenario: ScenarioLike, options: Options = None, *, rewards: Rewards = None) -> Game:
    """A scenario, with a player for each seat that plays to win.

    With `"wins"` the returns are 1, -1, or 0 in a draw; with `"points"`, the scores. The default
    is points where they are stakes, as in poker, and otherwise wins.
    """
    compiled, values = opened(scenario), dict(settings(options))
    whole = repr((compiled._compiled.pack(), sorted(values.items()), rewards))
    key = "g" + hashlib.sha256(whole.encode()).hexdigest()[:16]
    if key not in _loaded:
        _loaded[key] = Game(key, compiled, values, rewards)
    return _loaded[key]


def _game_type(title: str, players: int, has_secrets: bool, is_zero_sum: bool) -> Any:
    kinds = pyspiel.GameType
    information = kinds.Information
    return kinds(
        short_name="scn",
        long_name=title,
        dynamics=kinds.Dynamics.SEQUENTIAL,
        chance_mode=kinds.ChanceMode.EXPLICIT_STOCHASTIC,
        information=(
            information.IMPERFECT_INFORMATION if has_secrets else information.PERFECT_INFORMATION
        ),
        utility=kinds.Utility.ZERO_SUM if is_zero_sum else kinds.Utility.GENERAL_SUM,
        reward_model=kinds.RewardModel.TERMINAL,
        max_num_players=players,
        min_num_players=players,
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification={"key": ""},
        default_loadable=False,
    )


class Game(pyspiel.Game):
    """Use `load_game`."""

    def __init__(self, key: str, scenario: Scenario, options: Options, rewards: Rewards) -> None:
        self._made_from = (scenario, options, rewards)
        self._arena = arena(scenario, options, rewards)
        self.player_names = self._arena.players()
        self.observation_names = self._arena.observation_names()
        """What each number of an observation's tensor stands for."""
        players, is_zero_sum = len(self.player_names), self._arena.is_zero_sum()
        info = pyspiel.GameInfo(
            num_distinct_actions=self._arena.action_count(),
            max_chance_outcomes=_MOST_OUTCOMES,
            num_players=players,
            min_utility=-self._arena.greatest_payoff(),
            max_utility=self._arena.greatest_payoff(),
            utility_sum=0.0 if is_zero_sum else None,
            max_game_length=_MOST_STEPS,
        )
        has_secrets = scenario._compiled.has_secrets()
        super().__init__(
            _game_type(scenario.title, players, has_secrets, is_zero_sum), info, {"key": key}
        )
        self._start = _Position(key, self._arena.explicit(), [], True)
        self._room = min(_MOST_KEPT, _MOST_NUMBERS_KEPT // len(self.observation_names))

    def new_initial_state(self) -> State:
        return State(self)

    def max_chance_nodes_in_history(self) -> int:
        return _MOST_STEPS

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> _Observer:
        is_own = iig_obs_type is None or (
            iig_obs_type.public_info
            and iig_obs_type.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER
        )
        if params or not is_own:
            raise ValueError("a scenario has only what one player knows, with or without recall")
        recalls = iig_obs_type is not None and iig_obs_type.perfect_recall
        return _Observer(None if recalls else len(self.observation_names))

    def __reduce__(self) -> tuple[Any, ...]:
        return _load_again, self._made_from


def _load_again(scenario: Scenario, options: Options, rewards: Rewards) -> Game:
    return load_game(scenario, options, rewards=rewards)


class _Position:
    """An episode that OpenSpiel can copy and pickle.

    A copy shares it until either moves. Solvers go through the top of a tree over and over, so
    positions there keep their children, for as long as the game has room.
    """

    __slots__ = ("actions", "children", "episode", "is_shared", "key")

    def __init__(self, key: str, episode: _core.Episode, actions: list[int], is_kept: bool) -> None:
        self.key, self.episode, self.actions, self.is_shared = key, episode, actions, is_kept
        self.children: dict[int, _Position] | None = {} if is_kept else None

    def after(self, action: int) -> _Position:
        if self.children and action in self.children:
            return self.children[action]
        if not self.is_shared:
            self.episode.apply(action)
            self.actions.append(action)
            return self
        episode, game = self.episode.fork(), _loaded[self.key]
        episode.apply(action)
        if self.children is None or len(self.actions) >= _DEEPEST_KEPT or game._room <= 0:
            return _Position(self.key, episode, [*self.actions, action], False)
        game._room -= 1
        self.children[action] = _Position(self.key, episode, [*self.actions, action], True)
        return self.children[action]

    def __deepcopy__(self, memo: object) -> _Position:
        self.is_shared = True
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return _replay, (self.key, self.actions)


def _replay(key: str, actions: list[int]) -> _Position:
    return functools.reduce(_Position.after, actions, _find({"key": key})._start)


class State(pyspiel.State):
    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self._position = game._start

    def current_player(self) -> int:
        return self._position.episode.turn()

    def is_terminal(self) -> bool:
        return self.current_player() == OVER

    def returns(self) -> list[float]:
        return self._position.episode.payoffs()

    def chance_outcomes(self) -> list[tuple[int, float]]:
        count = self._position.episode.outcomes()
        return [(outcome, 1 / count) for outcome in range(count)]

    def options(self) -> dict[int, dict[str, Any]]:
        """Each legal action of the player whose turn it is, with its `label` and its `choice`."""
        return described_actions(self._position.episode)

    def _legal_actions(self, player: int) -> list[int]:
        return self._position.episode.legal_actions()

    def _apply_action(self, action: int) -> None:
        self._position = self._position.after(action)

    def _action_to_string(self, player: int, action: int) -> str:
        if player < 0:
            return f"Outcome {action}"
        labels = {number: label for number, label, _ in self._position.episode.described_actions()}
        # OpenSpiel needs no two to read alike.
        return f"{action}: {labels[action]}" if action in labels else str(action)

    def _repr_svg_(self) -> str:
        return self._position.episode.draw()

    def __str__(self) -> str:
        """The referee's log, and the history, which tells apart states that read alike."""
        return "\n".join([*self._position.episode.log(), str(self._position.actions)])


class _Observer:
    """With no size, it gives the information state, which has no tensor."""

    def __init__(self, size: int | None) -> None:
        self.tensor = None if size is None else np.zeros(size, np.float32)
        self.dict = {} if self.tensor is None else {"observation": self.tensor}

    def set_from(self, state: State, player: int) -> None:
        if self.tensor is not None:
            self.tensor[:] = np.frombuffer(state._position.episode.observe(player)[0], np.float32)

    def string_from(self, state: State, player: int) -> str:
        episode = state._position.episode
        if self.tensor is None:
            return episode.information_state(player)
        numbers = np.frombuffer(episode.observe(player)[0], np.float32)
        names = _loaded[state._position.key].observation_names
        return "\n".join(f"{names[index]}: {numbers[index]:g}" for index in numbers.nonzero()[0])


def _find(parameters: dict[str, str]) -> Game:
    if parameters.get("key") not in _loaded:
        raise ValueError("load the same scenario with scn.openspiel.load_game first")
    return _loaded[parameters["key"]]


class _Loader:
    """OpenSpiel lets go of it after Python has ended. With a function, that would crash."""

    def __new__(cls, parameters: dict[str, str]) -> Any:
        return _find(parameters)


pyspiel.register_game(_game_type("A scenario", 2, True, False), _Loader)
