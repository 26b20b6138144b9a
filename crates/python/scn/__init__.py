"""Tabletop wargame scenarios: check them, get exact odds, play them and playtest them.

`scn.pettingzoo`, `scn.openspiel` and `scn.ray` each need the extra of the same name.
"""

from scn._core import VERSION as __version__
from scn._errors import Diagnostic, Error
from scn._game import Decision, Game, Option
from scn._scenario import Scenario, bundled, odds
from scn._studies import learn, sim, sweep, tune

__all__ = [
    "Decision",
    "Diagnostic",
    "Error",
    "Game",
    "Option",
    "Scenario",
    "__version__",
    "bundled",
    "learn",
    "odds",
    "sim",
    "sweep",
    "tune",
]
