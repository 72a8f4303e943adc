"""The C++ and the Python client, through the same scenarios so that they cannot drift apart."""

import contextlib
import shutil
import subprocess
import sys
import time
from pathlib import Path
from signal import SIGSTOP

import pytest

from tests import programs, python_client
from tests.credentials import identity
from tests.load.generator import loading
from tests.protos import Stub, predict_request
from tests.serving import ANSWERED, SOAK, eventually, metrics, outcome


@pytest.fixture(scope="session")
def python_caller(tmp_path_factory):
    site = python_client.build(tmp_path_factory.mktemp("client"))
    return ("env", f"PYTHONPATH={site}", sys.executable, Path(__file__).with_name("caller.py"))


@pytest.fixture(params=["c++", "python"])
def ask(request, python_caller, table):
    """ask(address, *flags, **environment) gives "OK" or the client's complaint."""
    program = (programs.BIN / "curvegp",) if request.param == "c++" else python_caller

    def run(address, *flags, **environment):
        variables = [f"{name}={value}" for name, value in environment.items()]
        command = ("predict", "fat", table, "--server", address, *flags)
        result = programs.run("env", *variables, *program, *command, code=None)
        return "OK" if result.code == 0 else result.stderr

    return run


def test_brings_its_credentials_and_checks_the_servers(ask, start, ours, theirs, tokens):
    server = start(*identity(ours), "--tls-client-ca", ours / "ca.pem", "--token-file", tokens)
    certified = ("--tls-cert", ours / "client.pem", "--tls-key", ours / "client.key")
    token, trust = ("--token-file", tokens), ("--tls-ca", ours / "ca.pem")
    proper = (server.address, *certified, *token, *trust)
    assert ask(*proper) == "OK"
    assert ask(*proper, "--tls-server-name", "models.test") == "OK"
    assert "Bearer" in ask(server.address, *certified, *trust)
    assert "agree on TLS" in ask(*proper, "--tls-server-name", "other.test")
    assert "agree on TLS" in ask(server.address, *token, *trust)
    assert "agree on TLS" in ask(server.address, *certified, *token, "--tls-ca", theirs / "ca.pem")


def test_trusts_the_systems_authorities(ask, start, ours, tmp_path, monkeypatch):
    monkeypatch.delenv("GRPC_DEFAULT_SSL_ROOTS_FILE_PATH", raising=False)
    address = start(*identity(ours)).address
    assert "agree on TLS" in ask(address, "--tls")
    (tmp_path / "system").mkdir()
    authority = shutil.copy(ours / "ca.pem", tmp_path / "system")
    # These tell OpenSSL and gRPC where the system keeps its authorities.
    moved = {"SSL_CERT_FILE": authority, "GRPC_SYSTEM_SSL_ROOTS_DIR": tmp_path / "system"}
    assert ask(address, "--tls", **moved) == "OK"


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_reaches_loopback_directly_behind_a_proxy(ask, start, tokens, host):
    address = start("--token-file", tokens).address.replace("127.0.0.1", host)
    proxy = f"http://{programs.free_address()}"
    assert ask(address, "--token-file", tokens, http_proxy=proxy, no_proxy="") == "OK"


def test_a_fingerprint_pins_a_file_that_its_version_does_not(ask, start, models, first, second):
    address = start().address
    assert ask(address, "--model-version", first.fingerprint) == "OK"
    second.publish(models / "fat" / "1.cgp")
    eventually(lambda: ask(address, "--model-version", f"1@{second.fingerprint}") == "OK")
    assert ask(address, "--model-version", "1") == "OK"
    assert f"[1@{second.fingerprint}]" in ask(address, "--model-version", first.fingerprint)


class Replica:
    def __init__(self, models):
        self.address, self.http = programs.free_address(), programs.free_address()
        ports = ("--listen", self.address, "--http-listen", self.http)
        self.command = [programs.BIN / "curvegp-server", "--models", models, *ports]
        self.process = subprocess.Popen(self.command)

    def answered(self):
        with contextlib.suppress(ConnectionError):
            return metrics(self.http)[ANSWERED]
        return 0

    def restart(self, signal):
        getattr(self.process, signal)()
        self.process.wait(30)
        self.process = subprocess.Popen(self.command)

    def close(self):
        self.process.kill()
        self.process.wait()


@pytest.fixture
def replicas(models):
    with contextlib.ExitStack() as stack:
        three = [stack.enter_context(contextlib.closing(Replica(models))) for _ in range(3)]
        eventually(
            lambda: all(outcome(Stub(each.address).ListModels, {}) == "OK" for each in three)
        )
        yield three


@pytest.fixture(params=["c++", "python"])
def balanced_load(request, python_caller, replicas, curves):
    addresses = ",".join(replica.address for replica in replicas)
    message = predict_request("fat", curves[:1])
    if request.param == "c++":
        return loading(addresses, message, "--in-flight", 8, "--like-client")
    return loading(addresses, message, program=(*python_caller, "load"))


def wait_until_all_answer(replicas):
    eventually(lambda: all(replica.answered() > 100 for replica in replicas))


def test_calls_leave_a_replica_that_has_frozen(replicas, balanced_load):
    with balanced_load as tally:
        wait_until_all_answer(replicas)
        replicas[0].process.send_signal(SIGSTOP)
        time.sleep(1)
        stalled = replicas[1].answered()
        eventually(lambda: replicas[1].answered() > stalled + 100, seconds=50)
    print(f"the slowest call took {tally.slowest:.1f} s")
    assert tally.failures == {}


@pytest.mark.parametrize("signal", ["terminate", "kill"])
def test_a_rolling_restart_loses_no_call(replicas, balanced_load, first, signal):
    with balanced_load as tally:
        for replica in replicas * (5 if SOAK else 1):
            wait_until_all_answer(replicas)
            replica.restart(signal)
    print(f"{tally.answered} calls, the slowest {tally.slowest * 1e3:.0f} ms")
    assert tally.failures == {}
    assert tally.answers == [["1", first.fingerprint, first.means[0]]]
