"""Real Triton clients, Prometheus, Compose and Kubernetes. Each test skips without its tool."""

import contextlib
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests import programs
from tests.protos import Stub, predict_request
from tests.serving import eventually, fetch, http_address

DEPLOY = programs.ROOT / "deploy"


@contextlib.contextmanager
def running(*command):
    with subprocess.Popen([str(word) for word in command]) as process:
        try:
            yield
        finally:
            process.kill()


@pytest.mark.parametrize("protocol", ["grpc", "http"])
def test_tritonclient_works_unchanged(server, curves, first, protocol):
    python = os.environ.get("TRITON_PYTHON") or pytest.skip("needs tritonclient in TRITON_PYTHON")
    address = server.address if protocol == "grpc" else http_address(server)
    caller = Path(__file__).with_name("triton_caller.py")
    result = programs.run(python, caller, protocol, address, stdin=json.dumps(curves))
    assert json.loads(result.stdout) == {
        "ready": [True, True, False],
        "mean": first.means,
        "shapes": [[20], [20]],
    }


def test_prometheus_scrapes_the_server_with_our_configuration(tool, start, curves, tmp_path):
    prometheus, server, web = tool("prometheus"), start(), programs.free_address()
    Stub(server.address).Predict(predict_request("fat", curves))
    config = shutil.copytree(DEPLOY / "compose", tmp_path / "compose") / "prometheus.yaml"
    text = config.read_text().replace("server:8080", http_address(server)).replace("15s", "1s")
    config.write_text(text)

    def samples():
        with contextlib.suppress(ConnectionError, json.JSONDecodeError):
            series = fetch(web, "/api/v1/query?query=sum(curvegp_samples_total)").json()["data"]
            return [entry["value"][1] for entry in series["result"]]

    flags = (f"--web.listen-address={web}", f"--storage.tsdb.path={tmp_path / 'data'}")
    with running(prometheus, f"--config.file={config}", *flags):
        eventually(lambda: samples() == ["20"], seconds=60)
        assert len(fetch(web, "/api/v1/rules").json()["data"]["groups"][0]["rules"]) == 10


def test_compose_publishes_on_loopback_only(tool):
    command = ("-f", DEPLOY / "compose" / "compose.yaml", "config", "--format", "json")
    services = json.loads(programs.run(tool("docker-compose"), *command).stdout)["services"]
    hosts = {port["host_ip"] for service in services.values() for port in service["ports"]}
    assert hosts == {"127.0.0.1"}


@pytest.fixture
def kubectl(tool, tmp_path):
    """Talks to an API server on loopback that has no nodes."""
    etcd, apiserver, client = tool("etcd"), tool("kube-apiserver"), tool("kubectl")
    store, peer = (f"http://{programs.free_address()}" for _ in range(2))
    api, key, tokens = programs.free_address(), tmp_path / "key", tmp_path / "tokens"
    programs.run("openssl", "genrsa", "-out", key)
    tokens.write_text("secret,admin,1,system:masters\n")
    etcd_flags = {
        "data-dir": tmp_path / "etcd",
        "listen-client-urls": store,
        "advertise-client-urls": store,
        "listen-peer-urls": peer,
        "initial-advertise-peer-urls": peer,
        "initial-cluster": f"default={peer}",
    }
    api_flags = {
        "etcd-servers": store,
        "bind-address": "127.0.0.1",
        "advertise-address": "127.0.0.1",
        "endpoint-reconciler-type": "none",
        "secure-port": api.split(":")[1],
        "cert-dir": tmp_path,
        "token-auth-file": tokens,
        "service-account-issuer": f"https://{api}",
        "service-account-key-file": key,
        "service-account-signing-key-file": key,
    }
    client_flags = {
        "kubeconfig": os.devnull,
        "cache-dir": tmp_path / "cache",
        "server": f"https://{api}",
        "token": "secret",
        "certificate-authority": tmp_path / "apiserver.crt",
    }

    def spelled(flags):
        return [f"--{name}={value}" for name, value in flags.items()]

    def run(*words, code=0):
        return programs.run(client, *spelled(client_flags), *words, code=code)

    with running(etcd, *spelled(etcd_flags)), running(apiserver, *spelled(api_flags)):
        eventually(lambda: run("get", "namespace/default", code=None).code == 0, seconds=120)
        yield run


def test_kubernetes_accepts_the_manifests_under_its_restricted_policy(kubectl):
    kubectl("label", "namespace/default", "pod-security.kubernetes.io/warn=restricted")
    strictly = ("--validate=strict", "--warnings-as-errors")
    applied = kubectl("apply", "-k", DEPLOY / "kubernetes", *strictly)
    assert applied.stdout.count("created") == 4
