"""Runs the built programs, for the end-to-end tests and the benchmarks."""

import contextlib
import csv
import io
import os
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BIN = Path(os.environ.get("CURVEGP_BIN", ROOT / "build" / "bin"))
SANITIZED = BIN.parent.name == "build-fuzz"
# Real data and reference values, which are kept beside the repository.
SHARED = ROOT.parent / "shared"

TIMEOUT_SECONDS = 300


@dataclass(frozen=True)
class Outcome:
    code: int
    stdout: str
    stderr: str

    def rows(self) -> list[dict[str, str]]:
        """Standard output, read as CSV."""
        return list(csv.DictReader(io.StringIO(self.stdout)))


def run(
    *command: object, code: int | None = 0, stdin: str = "", cwd: Path | None = None
) -> Outcome:
    """Runs a command, which must exit with `code` unless that is None."""
    words = [str(word) for word in command]
    done = subprocess.run(
        words, input=stdin, cwd=cwd, capture_output=True, text=True, timeout=TIMEOUT_SECONDS
    )
    if code is not None and done.returncode != code:
        raise RuntimeError(f"{words} exited with {done.returncode}, not {code}:\n{done.stderr}")
    return Outcome(done.returncode, done.stdout, done.stderr)


def curvegp(
    *arguments: object, code: int | None = 0, stdin: str = "", cwd: Path | None = None
) -> Outcome:
    return run(BIN / "curvegp", *arguments, code=code, stdin=stdin, cwd=cwd)


def free_address() -> str:
    """A loopback HOST:PORT on which nothing listens."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return f"127.0.0.1:{probe.getsockname()[1]}"


@dataclass(frozen=True)
class Server:
    address: str
    process: "subprocess.Popen[bytes]"
    log_file: Path

    def log(self) -> str:
        """All that it has printed so far."""
        return self.log_file.read_text()

    def wait_until_listening(self) -> None:
        host, port = self.address.split(":")
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            with contextlib.suppress(ConnectionError), socket.create_connection((host, int(port))):
                return
            time.sleep(0.02)
        raise RuntimeError(f"{self.process.args!r} did not open {self.address}:\n{self.log()}")


@contextlib.contextmanager
def listening(*command: object) -> Iterator[Server]:
    """Runs `command --listen ADDRESS` on a free loopback port for the length of the block."""
    address = free_address()
    words = [*map(str, command), "--listen", address]
    with (
        tempfile.NamedTemporaryFile() as log,
        subprocess.Popen(words, stdout=log, stderr=log) as process,
    ):
        try:
            server = Server(address, process, Path(log.name))
            server.wait_until_listening()
            yield server
        finally:
            process.terminate()
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(timeout=30)
            process.kill()


def serving(models: Path, *flags: object) -> contextlib.AbstractContextManager[Server]:
    """Runs curvegp-server on a folder of models."""
    return listening(BIN / "curvegp-server", "--models", models, *flags)
