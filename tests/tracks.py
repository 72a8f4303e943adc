"""Simulated walks and drives of known length, as a satellite receiver would log them."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.signal import lfilter

from tests.random_curves import Floats

TICK = 0.1


@dataclass(frozen=True)
class Track:
    """Times are in seconds, and lengths in metres."""

    # Each spell's duration and speed. They are gone through `laps` times, at varied durations.
    spells: tuple[tuple[float, float], ...]
    laps: int = 3
    step: float = 5
    noise: float = 2
    # The time over which the receiver's errors persist. Zero makes them independent.
    noise_memory: float = 0
    # While it stands still, a logger may "log" as ever, "pause", or "repeat" its last fix.
    in_stops: str = "log"
    # How long a change of speed takes.
    ramp: float = 4
    # The distance in which the heading changes by about a radian.
    bend: float = 300
    # Right angles in each kilometre, each turned in about 20 m.
    corners: float = 0
    # The signal is lost for this long in the middle of each spell of movement.
    outage: float = 0
    # Whether it sets off from each stop in any direction.
    turns_in_stops: bool = False

    def simulate(self, seed: int) -> tuple[Floats, Floats, float]:
        """Returns the times, the fixes and the true length."""
        random = np.random.default_rng(seed)
        speeds, heard = [], []
        for duration, level in self.spells * self.laps:
            ticks = np.arange(0, duration * random.uniform(0.7, 1.3), TICK)
            speeds.append(np.full(len(ticks), float(level)))
            heard.append((level == 0) | (abs(ticks - ticks.mean()) >= self.outage / 2))
        speed = gaussian_filter1d(np.concatenate(speeds), self.ramp / TICK)
        speed *= 1 + 0.1 * smooth_noise(random, len(speed), 20 / TICK)
        distance = np.cumsum(speed) * TICK
        heading = np.interp(distance, *self.headings(random, distance[-1]))
        if self.turns_in_stops:
            spells = zip(speeds, random.uniform(0, 2 * np.pi, len(speeds)), strict=True)
            heading += np.cumsum(np.concatenate([(s == 0) * turn / len(s) for s, turn in spells]))
        places = np.cumsum(speed * np.array([np.cos(heading), np.sin(heading)]), axis=1).T * TICK

        seen = np.arange(0, len(speed), round(self.step / TICK))
        kept = np.exp(-self.step / self.noise_memory) if self.noise_memory else 0
        errors = lfilter([(1 - kept**2) ** 0.5], [1, -kept], random.normal(size=(2, len(seen)))).T
        fixes = places[seen] + self.noise * errors
        moving = speed[seen] > 0.2
        if self.in_stops == "repeat":
            fixes = fixes[np.maximum.accumulate(np.arange(len(seen)) * moving)]
        logged = np.concatenate(heard)[seen] & (moving | (self.in_stops != "pause"))
        seen = seen[logged]
        return seen * TICK, fixes[logged], float(distance[seen[-1]] - distance[seen[0]])

    def headings(self, random: np.random.Generator, length: float) -> tuple[Floats, Floats]:
        metres = np.arange(length + 1)
        turns = random.choice([-1, 1], len(metres)) * (
            random.random(len(metres)) < self.corners / 1e3
        )
        corners = gaussian_filter1d(np.cumsum(turns) * np.pi / 2, 6)
        return metres, corners + smooth_noise(random, len(metres), self.bend / 2)


def smooth_noise(random: np.random.Generator, count: int, width: float) -> Floats:
    """Of unit variance."""
    smooth = gaussian_filter1d(random.normal(size=count), width, mode="wrap")
    return np.asarray(smooth * (2 * np.pi**0.5 * width) ** 0.5)


DRIVE = ((200, 12), (180, 0))
WALK = ((200, 1.4), (150, 0))
TRACKS = {
    "Drive, no fixes in stops": Track(DRIVE, in_stops="pause"),
    "Drive, jitter in stops": Track(DRIVE),
    "Drive, one fix repeated in stops": Track(DRIVE, in_stops="repeat"),
    "Drive, parked for hours": Track(((300, 15), (10_000, 0)), in_stops="pause", ramp=1),
    "Deliveries, turning in each stop": Track(
        DRIVE, in_stops="pause", ramp=0.3, turns_in_stops=True
    ),
    "Town drive, corners and short stops": Track(((60, 10), (30, 0)), laps=6, step=2, corners=3),
    "Drive, a fix in 30 s": Track(((600, 12), (400, 0)), step=30, noise=5, bend=800),
    "Drive, 60 s outages, no stops": Track(((250, 12),), outage=60),
    "Drive, 60 s outages and stops": Track(DRIVE, outage=60, in_stops="pause"),
    "Walk, no fixes in stops": Track(WALK, step=2, bend=60, in_stops="pause"),
    "Walk, jitter in stops": Track(WALK, step=2, noise=3, bend=60),
    "Walk, drifting errors": Track(WALK, step=2, noise=3, noise_memory=60, bend=60),
    "Walk, drive and stop": Track(((300, 1.4), (100, 14), (100, 0)), noise=3, bend=150),
    "Run, no stops": Track(((300, 3),), step=3, noise=3, bend=100),
}
