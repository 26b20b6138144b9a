import _thread
import copy
import pickle
import re
import signal
import subprocess
import sys
import threading
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

import pandas
import pytest

import scn

MANUAL = Path(__file__).parents[3] / "docs" / "python.md"

FAULTY = """scenario "Faulty"
side Red
var share: fraction
unit Idle
turn { day }
phase day { share = 1 / (d6 - 1) }
victory { ending "Dusk" after 1 turns }
"""


def play_out(game):
    while decision := game.decision():
        game.choose(decision["options"][len(game.log()) % len(decision["options"])])
    return game.result()


def test_the_command_plays_a_game_and_has_its_exit_status(command):
    assert "as the referee saw it" in command("run thief")
    with pytest.raises(subprocess.CalledProcessError) as failure:
        command("run thieff")
    assert (failure.value.returncode, "did you mean `thief`" in failure.value.stderr) == (1, True)


def test_odds_are_exact():
    assert scn.odds("2d6 >= 8") == {False: Fraction(7, 12), True: Fraction(5, 12)}
    assert scn.odds("d2 / 2") == {Fraction(1, 2): Fraction(1, 2), 1: Fraction(1, 2)}
    assert scn.odds("d2 * 1in") == {"1in": Fraction(1, 2), "2in": Fraction(1, 2)}
    pig = scn.Scenario.open("classics/pig")
    assert pig.odds("d6 >= target", {"target": 6})[True] == Fraction(1, 6)


def test_a_mistake_has_its_place_and_its_hint_and_outlasts_pickling():
    with pytest.raises(scn.Error) as caught:
        scn.Scenario.compile(FAULTY.replace("{ share", "{ shaer"))
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.code, error.diagnostics[0]["line"]) == ("unknown-name", 6)
    assert "did you mean `share`?" in str(error)
    assert 4 in [warning["line"] for warning in scn.Scenario.compile(FAULTY).check()]


def test_a_clone_and_a_saved_game_go_on_as_the_first_does(command):
    game = scn.Scenario.open("thief").start(7, {"turn_limit": 4})
    for _ in range(9):
        game.choose(game.decision()["options"][0])
    before = game.save()
    with pytest.raises(scn.Error, match="illegal-move"):
        game.choose({"action": ["Fly", []]})
    results = [play_out(it) for it in (game.clone(), copy.deepcopy(game), scn.Game.load(before))]
    assert game.save() == before
    assert results == [play_out(game)] * 3
    Path("game.jsonl").write_text(game.save(), encoding="utf-8")
    assert command("replay game.jsonl --json") == game.result()


def test_a_seat_is_shown_only_its_own_card():
    game = pickle.loads(pickle.dumps(scn.Scenario.open("classics/kuhn-poker"))).start(1)
    game.give_to_bot("Second")
    cards = {side["name"]: side["fields"].get("card") for side in game.view("First")["sides"]}
    assert (bool(cards["First"]), cards["Second"]) == (True, None)
    assert game.log("First") != game.log()
    assert ElementTree.fromstring(game._repr_svg_()).tag.endswith("svg")


@pytest.mark.parametrize("budget", [0, float("nan"), float("inf")])
def test_a_budget_out_of_range_is_refused_with_the_limits(budget):
    with pytest.raises(ValueError, match="a budget is a number from"):
        scn.sim("classics/pig", 1, budget=budget)


def test_studies_give_what_the_command_prints(command):
    pig, flags = "classics/pig", "--seed 2 --budget 0.2 --json"
    small = {"seed": 2, "budget": 0.2}
    assert scn.sim(pig, 99, options={"target": 30}, bots="learned", report="pig.html", **small) == (
        command(f"sim {pig} --games 99 --set target=30 --bot learned {flags}")
    )
    assert "verdict" in Path("pig.html").read_text(encoding="utf-8")
    swept = scn.sweep(pig, {"target": range(10, 40, 10)}, 50, **small)
    assert swept == command(f"sweep {pig} --vary target=10,20,30 --games 50 {flags}")
    assert list(pandas.json_normalize(swept["settings"])["options.target"]) == ["10", "20", "30"]
    assert scn.tune(pig, "target=5..60", {"turns": 4}, 900, **small) == (
        command(f"tune {pig} --vary target=5..60 --target turns=4 --games 900 {flags}")
    )
    learned = scn.learn(pig, **small)
    source = learned.pop("source")
    assert learned == command(f"learn {pig} -o plans.scn {flags}")
    assert source in Path("plans.scn").read_text(encoding="utf-8")


def test_games_that_a_fault_stopped_are_not_passed_over():
    with pytest.raises(scn.Error, match="zero") as caught:
        scn.sim(scn.Scenario.compile(FAULTY), 60, 1, bots="random")
    assert 0 < caught.value.result["errors"] < 60


def test_a_report_never_replaces_a_scenario():
    Path("mine.scn").write_text(FAULTY)
    with pytest.raises(scn.Error):
        scn.sim("classics/pig", 1, report="mine.scn")
    assert Path("mine.scn").read_text() == FAULTY


def test_another_thread_can_run_and_interrupt_a_study_that_would_never_end():
    threading.Timer(0.3, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        scn.sim("thief", 10**12)


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a signal")
def test_ctrl_c_ends_the_command():
    words = [sys.executable, "-m", "scn", "pipe", "classics/pig"]
    with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        child.stdout.readline()
        child.send_signal(signal.SIGINT)
        assert child.wait(60) == -signal.SIGINT


def test_the_manuals_examples_run(monkeypatch):
    monkeypatch.setenv("SCN_BUDGET", "0.1")
    examples = re.findall(r"```python\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)
    assert len(examples) > 3
    subprocess.run([sys.executable, "-c", "\n".join(examples)], check=True)
