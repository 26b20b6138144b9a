import pickle

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

import scn
import scn.pettingzoo


# It advises on names and on types of space, as it does for PettingZoo's own board games.
@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("name", scn.bundled())
def test_every_bundled_scenario_passes_the_api_test(name):
    api_test(scn.pettingzoo.env(name))


def test_a_seed_fixes_the_game():
    thief = scn.pettingzoo.env("thief")
    seed_test(lambda: pickle.loads(pickle.dumps(thief)), 200)


def test_an_illegal_action_is_refused_and_the_winner_is_paid():
    env = scn.pettingzoo.env("classics/connect-four", render_mode="ansi")
    env.reset(seed=0)
    before = env.observe(env.agent_selection)
    assert list(env.options()) == list(np.flatnonzero(before["action_mask"])) == list(range(7))
    assert [option["choice"] for option in env.options().values()] == env.catalogue
    with pytest.raises(scn.Error, match="not legal"):
        env.step(7)
    assert (env.observe(env.agent_selection)["observation"] == before["observation"]).all()
    for action in [0, 1, 0, 1, 0, 1, 0]:
        env.step(action)
    assert (list(env.rewards.values()), all(env.terminations.values())) == ([1, -1], True)
    assert "Winner" in env.render()


def test_a_hidden_unit_changes_nothing_that_its_enemy_observes():
    ambush = scn.Scenario.compile("""scenario "Ambush"
        side Red, Blue
        unit Man { luck: int }
        terrain Field
        map Row of squares {
          | . . . .
          ".": Field
        }
        setup {
          secretly to Red {
            let man = create Man for Red
            hide man
            move man to random(places)
            man.luck = d6
          }
        }
        turn { day }
        phase day { Blue acts }
        action "Wait" { nothing }
        action "Shout" { nothing }
        victory { ending "Dusk" after 1 turns }""")
    env = scn.pettingzoo.env(ambush)
    seen = {"Red": set(), "Blue": set()}
    for seed in range(20):
        env.reset(seed=seed)
        for agent, all_seen in seen.items():
            all_seen.add(env.observe(agent)["observation"].tobytes())
    assert len(seen["Blue"]) == 1 < len(seen["Red"])
