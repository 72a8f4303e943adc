"""Runs bin/load_generator against servers on loopback."""

import contextlib
import json
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from tests import programs

GENERATOR = (programs.BIN / "load_generator",)


@dataclass
class Tally:
    """What became of the calls. Latencies are in seconds, of those that were answered."""

    answered: int = 0
    seconds: float = 0
    p50: float = 0
    p99: float = 0
    slowest: float = 0
    # Counts by status code.
    failures: dict[str, int] = field(default_factory=dict)
    # Every distinct [version, fingerprint, mean].
    answers: list[list[Any]] = field(default_factory=list)

    @property
    def rate(self) -> float:
        return self.answered / self.seconds


@contextlib.contextmanager
def command(
    program: Sequence[object], address: str, request: Any, flags: tuple[object, ...]
) -> Iterator[list[str]]:
    with tempfile.NamedTemporaryFile() as file:
        file.write(request.SerializeToString())
        file.flush()
        bound = () if "--seconds" in flags else ("--seconds", programs.TIMEOUT_SECONDS)
        yield [*map(str, (*program, address, file.name, *bound, *flags))]


def load(address: str, request: Any, *flags: object) -> Tally:
    """Sends `request` until --seconds or --calls, of which one must be given, run out."""
    with command(GENERATOR, address, request, flags) as words:
        return Tally(**json.loads(programs.run(*words).stdout))


@contextlib.contextmanager
def loading(
    address: str, request: Any, *flags: object, program: Sequence[object] = GENERATOR
) -> Iterator[Tally]:
    """Sends `request` for the length of the block. The tally is filled in when that ends."""
    with (
        command(program, address, request, flags) as words,
        subprocess.Popen(words, stdout=subprocess.PIPE) as process,
    ):
        tally = Tally()
        try:
            yield tally
        finally:
            process.terminate()
        vars(tally).update(json.loads(process.communicate()[0]))
