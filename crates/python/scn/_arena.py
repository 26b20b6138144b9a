"""What `scn.pettingzoo` and `scn.openspiel` share."""

import json
from typing import Any, Literal, TypeAlias

from scn import _core
from scn._scenario import Options, Scenario, settings

Rewards: TypeAlias = Literal["wins", "points"] | None

OVER = -4


def arena(scenario: Scenario, options: Options, rewards: Rewards) -> _core.Arena:
    if rewards not in ("wins", "points", None):
        raise ValueError('rewards are "wins", "points" or None')
    is_for_points = None if rewards is None else rewards == "points"
    return _core.Arena(scenario._compiled, settings(options), is_for_points)


def described_actions(episode: _core.Episode) -> dict[int, dict[str, Any]]:
    return {
        action: {"label": label, "choice": None if choice is None else json.loads(choice)}
        for action, label, choice in episode.described_actions()
    }
