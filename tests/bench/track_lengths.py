"""Prints the errors of arc-length's defaults on simulated walks and drives.

Usage, from the project's root: python3 -m tests.bench.track_lengths [TRIALS]
"""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np

from tests import programs
from tests.bench.table import markdown_table
from tests.random_curves import write_observations
from tests.tracks import TRACKS

# The tests use lower seeds.
FIRST_SEED = 1000


def score(name: str, trials: int) -> dict[str, str]:
    held, errors = 0, []
    for seed in range(FIRST_SEED, FIRST_SEED + trials):
        times, fixes, length = TRACKS[name].simulate(seed)
        with tempfile.TemporaryDirectory() as folder:
            flags = ["--path", "--observations", write_observations(Path(folder), times, fixes)]
            answer = json.loads(programs.curvegp("arc-length", "--json", *flags).stdout)
        held += answer["quantiles"][0]["length"] <= length <= answer["quantiles"][-1]["length"]
        errors.append([answer["mean"] / length - 1, answer["polyline_length"] / length - 1])
    ours, naive = np.sqrt(np.mean(np.square(errors), axis=0))
    return {
        "Track": name,
        "Held": f"{held} of {trials}",
        "RMS error": f"{ours:.1%}",
        "Worst": f"{max((error for error, _ in errors), key=abs):+.1%}",
        "RMS error of the polyline": f"{naive:.1%}",
    }


def main() -> None:
    trials = int(sys.argv[1]) if len(sys.argv) > 1 else 20
    print(markdown_table([score(name, trials) for name in TRACKS]))


if __name__ == "__main__":
    main()
