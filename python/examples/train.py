"""Trains a small agent from pixels to find the goal of a maze, on the CPU and with NumPy alone.

The method is advantage actor-critic (A2C) with generalised advantage estimation. The network has
one hidden layer, and no memory. Every episode has a new maze, so none can be learnt by heart.

    python train.py --seconds 60 --plot curve.svg    # the plot needs matplotlib
"""

import argparse
import time
from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

import gridcast

Floats = NDArray[np.floating[Any]]

TASK = {"rooms": 3, "size": (24, 16), "max_steps": 300, "threads": 1}
ENVIRONMENTS, ROLLOUT_STEPS, HIDDEN, ACTIONS = 128, 16, 64, 3
DISCOUNT, TRACE_DECAY, ENTROPY_WEIGHT, LEARNING_RATE = 0.99, 0.9, 0.003, 1e-3
# Training takes its seeds from 0 up, so it has seen none of these mazes' seeds.
TEST_SEED, TEST_EPISODES = 2**32, 1000

rng = np.random.default_rng(0)


class Agent:
    """A network whose outputs are the logits of the actions and then the value, with Adam."""

    def __init__(self, inputs: int) -> None:
        shapes = [(inputs, HIDDEN), (HIDDEN,), (HIDDEN, ACTIONS + 1), (ACTIONS + 1,)]
        scales = [inputs**-0.5, 0, 0.01, 0]
        self.weights = [
            scale * rng.standard_normal(shape, np.float32)
            for shape, scale in zip(shapes, scales, strict=True)
        ]
        self.means = [np.zeros_like(it) for it in self.weights]
        self.squares = [np.zeros_like(it) for it in self.weights]
        self.updates = 0

    def think(self, pictures: NDArray[np.uint8]) -> tuple[Floats, Floats, Floats, Floats]:
        """Returns the inputs, the hidden layer, the chance of each action and the value."""
        inputs = (pictures.reshape(len(pictures), -1).astype(np.float32) - 128) / 64
        hidden = np.maximum(inputs @ self.weights[0] + self.weights[1], 0)
        outputs = hidden @ self.weights[2] + self.weights[3]
        odds = np.exp(outputs[:, :ACTIONS] - outputs[:, :ACTIONS].max(axis=1, keepdims=True))
        return inputs, hidden, odds / odds.sum(axis=1, keepdims=True), outputs[:, ACTIONS]

    def learn(self, inputs: Floats, hidden: Floats, output_gradient: Floats, rate: float) -> None:
        """Propagates the gradient of the loss back, and takes a step down it."""
        hidden_gradient = output_gradient @ self.weights[2].T * (hidden > 0)
        gradients = [inputs.T @ hidden_gradient, hidden_gradient.sum(axis=0)]
        gradients += [hidden.T @ output_gradient, output_gradient.sum(axis=0)]
        self.updates += 1
        step = rate * (1 - 0.999**self.updates) ** 0.5 / (1 - 0.9**self.updates)
        for weights, mean, square, gradient in zip(
            self.weights, self.means, self.squares, gradients, strict=True
        ):
            mean += 0.1 * (gradient - mean)
            square += 0.001 * (gradient**2 - square)
            weights -= step * mean / (np.sqrt(square) + 1e-8)


def choose(chances: Floats) -> NDArray[np.int64]:
    thresholds = chances.cumsum(axis=1)[:, :-1]
    return np.asarray((rng.random((len(chances), 1)) > thresholds).sum(axis=1))


def make(count: int, autoreset_mode: str) -> gymnasium.vector.VectorEnv[Any, Any, Any]:
    options: dict[str, Any] = {**TASK, "autoreset_mode": autoreset_mode}
    return gymnasium.make_vec("gridcast/Maze-v0", num_envs=count, **options)


def test(policy: Callable[[NDArray[np.uint8]], NDArray[np.int64]]) -> float:
    """Returns the share of some new mazes in which a policy finds the goal."""
    envs = make(TEST_EPISODES, "Disabled")
    pictures, _ = envs.reset(seed=TEST_SEED)
    while True:
        pictures, _, terminated, truncated, _ = envs.step(policy(pictures))
        if (terminated | truncated).all():
            return float(terminated.mean())


def update(agent: Agent, rollout: list[tuple[Any, ...]], last_values: Floats, rate: float) -> None:
    """Learns from a rollout. An episode that is cut off counts as having failed."""
    inputs, hidden, chances, values, actions, rewards, ends = map(
        np.stack, zip(*rollout, strict=True)
    )
    advantages = np.zeros_like(values)
    later_advantage, later_value = np.zeros_like(last_values), last_values
    for step in reversed(range(ROLLOUT_STEPS)):
        future = DISCOUNT * (later_value + TRACE_DECAY * later_advantage) * ~ends[step]
        advantages[step] = rewards[step] + future - values[step]
        later_advantage, later_value = advantages[step], values[step]

    logs = np.log(chances + 1e-8)
    entropy_gradient = -chances * (logs - (chances * logs).sum(axis=-1, keepdims=True))
    policy_gradient = (np.eye(ACTIONS)[actions] - chances) * advantages[..., None]
    ascent = [policy_gradient + ENTROPY_WEIGHT * entropy_gradient, 0.5 * advantages[..., None]]
    samples = ROLLOUT_STEPS * ENVIRONMENTS
    gradient = -np.concatenate(ascent, axis=-1, dtype=np.float32).reshape(samples, -1) / samples
    agent.learn(inputs.reshape(samples, -1), hidden.reshape(samples, -1), gradient, rate)


def train(seconds: float) -> tuple[Agent, list[tuple[float, float]]]:
    """Returns the agent, and its curve: the share of episodes that it solved, by the second."""
    envs = make(ENVIRONMENTS, "SameStep")
    pictures, _ = envs.reset(seed=0)
    agent = Agent(pictures[0].size)
    curve: list[tuple[float, float]] = []
    solved = ended = 0
    start = time.monotonic()
    while (elapsed := time.monotonic() - start) < seconds:
        rollout = []
        for _ in range(ROLLOUT_STEPS):
            thought = agent.think(pictures)
            actions = choose(thought[2])
            pictures, rewards, terminated, truncated, _ = envs.step(actions)
            rollout.append((*thought, actions, rewards, terminated | truncated))
            solved += terminated.sum()
            ended += (terminated | truncated).sum()
        update(agent, rollout, agent.think(pictures)[3], LEARNING_RATE * (1 - elapsed / seconds))
        if ended >= 1000 and elapsed > (curve[-1][0] if curve else 0) + seconds / 40:
            curve.append((elapsed, solved / ended))
            steps = agent.updates * ROLLOUT_STEPS * ENVIRONMENTS
            print(f"{elapsed:4.0f} s {steps:>11,} steps   {solved / ended:4.0%} solved", flush=True)
            solved = ended = 0
    return agent, curve


def plot(curve: list[tuple[float, float]], by_chance: float, path: str) -> None:
    from matplotlib import pyplot

    pyplot.rcParams["svg.fonttype"] = "none"
    figure, axes = pyplot.subplots(figsize=(6, 3), layout="constrained")
    axes.plot(*zip(*curve, strict=True), label="the agent")
    axes.axhline(by_chance, color="grey", linestyle="--", label="random actions")
    axes.set(xlabel="seconds of training", ylabel="share of mazes solved", ylim=(0, 1.02))
    axes.legend(loc="center right")
    figure.savefig(path, metadata={"Date": None})


def main() -> None:
    parser = argparse.ArgumentParser(description="Trains an agent on gridcast/Maze-v0.")
    parser.add_argument("--seconds", type=float, default=60, help="how long to train")
    parser.add_argument("--plot", metavar="FILE", help="where to draw the curve")
    arguments = parser.parse_args()
    print(f"gridcast {gridcast.__version__}, {TASK}")
    by_chance = test(lambda pictures: rng.integers(ACTIONS, size=len(pictures)))
    agent, curve = train(arguments.seconds)
    learnt = test(lambda pictures: choose(agent.think(pictures)[2]))
    # This shows how much the agent owes to its eyes, and how much to a mere liking for some action.
    blind = test(lambda pictures: choose(agent.think(rng.permutation(pictures))[2]))
    print(f"Of {TEST_EPISODES} new mazes, random actions solve {by_chance:.1%}.")
    print(f"The agent solves {learnt:.1%}, and {blind:.1%} when it is shown other mazes' pictures.")
    if arguments.plot:
        plot(curve, by_chance, arguments.plot)


if __name__ == "__main__":
    main()
