import pickle

import pyspiel
import pytest
from open_spiel.python.algorithms import cfr, expected_game_score, minimax

import scn.openspiel


def value_of(game, policy):
    return expected_game_score.policy_value(game.new_initial_state(), [policy] * 2)[0]


def test_cfr_finds_the_value_of_kuhn_poker():
    game = scn.openspiel.load_game("classics/kuhn-poker")
    solver = cfr.CFRPlusSolver(game)
    for _ in range(200):
        solver.evaluate_and_update_policy()
    assert value_of(game, solver.average_policy()) == pytest.approx(-1 / 18, abs=1e-3)


def test_cfr_finds_the_value_of_leduc_poker():
    game = pyspiel.load_game(f"cached_tree(game={scn.openspiel.load_game('classics/leduc-poker')})")
    solver = pyspiel.CFRPlusSolver(game)
    for _ in range(600):
        solver.evaluate_and_update_policy()
    policy = solver.average_policy()
    value = pyspiel.expected_returns(game.new_initial_state(), policy, -1, True)[0]
    print(f"Leduc poker is worth {value:.5f}")
    assert value == pytest.approx(-0.0856, abs=3e-4)


def test_a_game_with_no_secrets_can_be_searched():
    game = scn.openspiel.load_game("classics/tic-tac-toe")
    state = game.new_initial_state()
    for action in (4, 1):
        state.apply_action(action)
    assert game.get_type().information == pyspiel.GameType.Information.PERFECT_INFORMATION
    assert minimax.expectiminimax(state, 9, None, 0)[0] == 1


@pytest.mark.parametrize(
    ("name", "options"),
    [("classics/leduc-poker", {}), ("classics/pig", {"target": 10}), ("thief", {"turn_limit": 2})],
)
def test_openspiels_own_checks_pass(name, options):
    game = scn.openspiel.load_game(name, options)
    pyspiel.random_sim_test(game, num_sims=2, serialize=True, verbose=False)
    assert pickle.loads(pickle.dumps(game)) is game
