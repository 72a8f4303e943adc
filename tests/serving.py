"""What the tests of the server share."""

import http.client
import json
import os
import re
import shutil
import socket
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import grpc

from tests import programs

# The full-size runs whose figures are in docs/serving.md.
SOAK = "CURVEGP_SOAK" in os.environ

ANSWERED = 'curvegp_calls_total{code="OK",method="Predict"}'


@dataclass(frozen=True)
class Trained:
    """A model file, with what it answers locally for each of the curves."""

    path: Path
    fingerprint: str
    means: list[float]

    def publish(self, destination: Path) -> None:
        destination.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(self.path, destination.with_suffix(".tmp")).rename(destination)


def eventually(condition: Callable[[], object], seconds: float = 30) -> float:
    """Waits until `condition` holds, and returns how long that took."""
    start = time.monotonic()
    while not condition():
        if time.monotonic() - start > seconds:
            raise TimeoutError(f"still false after {seconds} s")
        time.sleep(0.01)
    return time.monotonic() - start


def outcome(call: Callable[..., object], *arguments: object, **options: object) -> str:
    """Makes a gRPC call, and gives "OK" or "CODE: message"."""
    try:
        call(*arguments, **options)
    except grpc.RpcError as error:
        return f"{error.code().name}: {error.details()}"
    return "OK"


@dataclass(frozen=True)
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    def json(self) -> Any:
        return json.loads(self.body)


def fetch(
    address: str,
    path: str,
    body: Any = None,
    headers: Any = None,
    tls: Any = None,
    timeout: float = 60,
) -> Reply:
    """A GET or, with a body, a POST. A dict is sent as JSON."""
    connection = (
        http.client.HTTPSConnection(address, context=tls, timeout=timeout)
        if tls
        else http.client.HTTPConnection(address, timeout=timeout)
    )
    try:
        payload = json.dumps(body) if isinstance(body, dict) else body
        connection.request("GET" if body is None else "POST", path, payload, headers or {})
        response = connection.getresponse()
        return Reply(response.status, response.headers, response.read())
    finally:
        connection.close()


def connect(address: str) -> socket.socket:
    host, port = address.split(":")
    return socket.create_connection((host, int(port)), timeout=30)


def http_address(server: programs.Server) -> str:
    return str(re.findall(r"serving HTTP on ([\d.:]+)", server.log())[0])


def metrics(server: programs.Server | str) -> dict[str, float]:
    """By series, as the page spells it. Takes a server or its HTTP address."""
    address = server if isinstance(server, str) else http_address(server)
    lines = fetch(address, "/metrics").body.decode().splitlines()
    pairs = (line.rsplit(" ", 1) for line in lines if not line.startswith("#"))
    return {series: float(value) for series, value in pairs}


def memory_mib(server: programs.Server, field: str = "VmRSS") -> float:
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(re.findall(rf"{field}:\s*(\d+)", status)[0]) / 1024
