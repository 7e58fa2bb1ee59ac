"""Runs environments in Ray's worker processes, and checks them against this process.

    pip install ray
    python on_ray.py    # with RAY_ADDRESS set, on that cluster

Each task takes some environments in mid-episode, steps them, and hands them back. They travel as
small pickles, since a state holds seeds and actions but no pictures.
"""

import pickle
import zlib

import numpy as np
import ray

import gridcast

GROUPS, ENVIRONMENTS, ROUNDS, STEPS = 4, 64, 3, 200


def roll_out(envs: gridcast.VectorEnv, seed: int) -> tuple[gridcast.VectorEnv, int]:
    """Takes random steps. Returns the environments, and a checksum of all that they showed."""
    checksum = 0
    for actions in np.random.default_rng(seed).integers(3, size=(STEPS, envs.num_envs)):
        pictures, rewards, *_ = envs.step(actions)
        checksum = zlib.crc32(np.asarray(pictures).tobytes() + rewards.tobytes(), checksum)
    return envs, checksum


def main() -> None:
    groups = [gridcast.VectorEnv("KeyDoor", ENVIRONMENTS, threads=1) for _ in range(GROUPS)]
    for index, envs in enumerate(groups):
        envs.reset(seed=index * ENVIRONMENTS)

    ray.init()
    remote_roll_out = ray.remote(roll_out)
    travelling = groups
    for seed in range(ROUNDS):
        results = ray.get([remote_roll_out.remote(envs, seed) for envs in travelling])
        travelling = [envs for envs, _ in results]
        if [checksum for _, checksum in results] != [roll_out(it, seed)[1] for it in groups]:
            raise SystemExit("The workers saw other pictures than this process did.")
    steps = GROUPS * ENVIRONMENTS * ROUNDS * STEPS
    print(f"The workers took {steps:,} steps, and saw the same bytes as this process.")
    print(f"A pickle of {ENVIRONMENTS} environments has {len(pickle.dumps(groups[0])):,} bytes.")


if __name__ == "__main__":
    main()
