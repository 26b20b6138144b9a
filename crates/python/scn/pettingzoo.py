"""Any scenario as a PettingZoo environment. The manual says how options are numbered."""

import json
import operator
import random
from typing import Any, ClassVar, TypeAlias

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from scn import _core
from scn._arena import OVER, Rewards, arena, described_actions
from scn._scenario import Options, ScenarioLike, opened

__all__ = ["Environment", "env"]

Observation: TypeAlias = dict[str, NDArray[Any]]


def env(
    scenario: ScenarioLike,
    options: Options = None,
    *,
    rewards: Rewards = None,
    render_mode: str | None = None,
) -> "Environment":
    """A scenario, with an agent for each seat that plays to win.

    Rewards come at the end. With `"wins"` they are 1, -1, or 0 in a draw; with `"points"`, the
    scores. The default is points where they are stakes, as in poker, and otherwise wins.
    """
    return Environment(scenario, options, rewards, render_mode)


class Environment(AECEnv):
    """It throws its own dice, and plays the sides that nobody plays by their doctrines."""

    metadata: ClassVar[dict[str, Any]] = {
        "name": "scn_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(
        self, scenario: ScenarioLike, options: Options, rewards: Rewards, render_mode: str | None
    ) -> None:
        super().__init__()
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise ValueError('the modes of rendering are "ansi" and "human"')
        self.render_mode = render_mode
        self._made_from = (opened(scenario), options, rewards, render_mode)
        self._arena = arena(*self._made_from[:3])
        self._seeds = random.Random()
        self._episode: _core.Episode | None = None
        self.possible_agents = self._arena.players()
        self._players = {agent: index for index, agent in enumerate(self.possible_agents)}

        self.observation_names = self._arena.observation_names()
        """What each number of an observation stands for."""
        self.catalogue = [json.loads(choice) for choice in self._arena.catalogue()]
        """The choices that always have the same action, by that action."""

        actions, most = self._arena.action_count(), np.finfo(np.float32).max
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-most, most, (len(self.observation_names),), np.float32),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[np.int64]":
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """A seed fixes this game and those after it. The scenario's own options go to `env`."""
        if seed is not None:
            self._seeds.seed(int(seed))
        self._episode = self._arena.seeded(self._seeds.getrandbits(53), bool(self.render_mode))
        self._lines_shown = 0
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = self.agents[0]
        self._come_to(self._episode.turn())

    def step(self, action: int | None) -> None:
        """An action that the mask does not allow raises `scn.Error`, and changes nothing."""
        episode = self._started()
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
        elif action is None or action < 0:
            raise ValueError(f"{self.agent_selection} must take one of the actions in its mask")
        else:
            self._come_to(episode.apply(operator.index(action)))

    def observe(self, agent: str) -> Observation:
        numbers, mask = self._started().observe(self._players[agent])
        return {
            "observation": np.frombuffer(numbers, np.float32),
            "action_mask": np.frombuffer(mask, np.int8),
        }

    def options(self) -> dict[int, dict[str, Any]]:
        """Each legal action of the agent whose turn it is, with its `label` and its `choice`."""
        return described_actions(self._started())

    def render(self) -> str | None:
        """What has happened since the last time, and the position, as the referee sees them."""
        if self.render_mode is None:
            return None
        log = self._started().log()
        text = "\n".join([*log[self._lines_shown :], self._started().picture(None)])
        self._lines_shown = len(log)
        if self.render_mode == "ansi":
            return text
        print(text)
        return None

    def close(self) -> None:
        self._episode = None

    def _started(self) -> _core.Episode:
        if self._episode is None:
            raise RuntimeError("call reset() first")
        return self._episode

    def _come_to(self, turn: int) -> None:
        if turn == OVER:
            self.rewards = dict(zip(self.agents, self._started().payoffs(), strict=True))
            self._cumulative_rewards = dict(self.rewards)
            self.terminations = dict.fromkeys(self.agents, True)
        else:
            self.agent_selection = self.possible_agents[turn]
        if self.render_mode == "human":
            self.render()

    def _repr_svg_(self) -> str | None:
        return None if self._episode is None else self._episode.draw()

    def __reduce__(self) -> tuple[Any, ...]:
        """As with PettingZoo's own environments, a copy is a new one that has not been reset."""
        return Environment, self._made_from
