"""Steps a second through PettingZoo's usual loop, in its own connect four and in ours."""

import random
import statistics
import time
from typing import Any

import numpy as np
from pettingzoo.classic.connect_four import connect_four

import scn.pettingzoo

ROUNDS = 7
SECONDS = 0.5


def steps_a_second(env: Any) -> float:
    """Each step observes, picks a legal action at random, and takes it."""
    choices, steps, start = random.Random(1), 0, time.perf_counter()
    while time.perf_counter() - start < SECONDS:
        env.reset(seed=steps)
        for _ in env.agent_iter():
            observation, _, is_over, _, _ = env.last()
            legal = np.flatnonzero(observation["action_mask"])
            env.step(None if is_over else int(legal[choices.randrange(len(legal))]))
            steps += not is_over
    return steps / (time.perf_counter() - start)


def main() -> None:
    envs = {
        "PettingZoo's `connect_four_v3`": connect_four.env(),
        "The same, without its wrappers": connect_four.raw_env(),
        **{
            f"`{name}`": scn.pettingzoo.env(name)
            for name in ("classics/connect-four", "thief", "troy")
        },
    }
    rounds = [[steps_a_second(env) for env in envs.values()] for _ in range(ROUNDS)]
    print("| environment | steps a second |\n| --- | --- |")
    for name, rates in zip(envs, zip(*rounds, strict=True), strict=True):
        print(f"| {name} | {statistics.median(rates):,.0f} |")


if __name__ == "__main__":
    main()
