"""Splitting, deadlines, retries, credentials and the calls beside Predict."""

import importlib
import shutil
import signal

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from tests import programs


def test_describes_the_served_models(client):
    assert [model.name for model in client.list_models()] == ["fat", "meat", "soh"]
    info = client.get_model("meat")
    assert (info.targets, info.covariates) == (["fat", "water"], ["protein"])
    assert_array_equal(info.curves[0].grid, np.arange(850, 1051, 2))


def test_any_method_can_be_called_by_name(client):
    reply = client.call("Explain", model="meat", target="water")
    assert (reply.model.name, reply.target) == ("meat", "water")
    assert len(reply.sensitivities[0].mean) == len(reply.sensitivities[0].x) > 0


def test_an_unknown_model_is_not_found(package, client, spectra):
    with pytest.raises(package.NotFound, match="lard"):
        client.predict("lard", spectra)


@pytest.mark.parametrize("limit", [{"max_samples_per_call": 3}, {"max_bytes_per_call": 1}])
def test_a_split_batch_has_the_same_answers(package, address, client, spectra, limit):
    with package.Client(address, **limit) as splitting:
        answer = splitting.predict("fat", spectra)
    assert_array_equal(answer.mean, client.predict("fat", spectra).mean)


def test_a_batch_may_exceed_any_message_limit(client, spectra):
    answer = client.predict("fat", np.tile(spectra, (3000, 1)))
    assert_array_equal(answer.mean, np.tile(client.predict("fat", spectra).mean, 3000))


def test_a_split_batch_never_mixes_two_models(package, address, models, serve, spectra, tmp_path):
    shutil.copy(models / "meat.cgp", tmp_path / "fat.cgp")
    with package.Client(f"{address},{serve(tmp_path).address}", max_samples_per_call=1) as client:
        # Until both replicas are connected, one may answer every part.
        assert any(len(client.list_models()) == 1 for _ in range(10_000))
        assert any(len(client.list_models()) == 3 for _ in range(10_000))
        with pytest.raises(package.Error, match="kept changing"):
            client.predict("fat", spectra)


def test_calls_go_on_when_a_replica_stops(package, address, models, serve):
    replica = serve(models)
    with package.Client(f"{replica.address},{address}") as client:
        client.list_models()
        replica.process.kill()
        assert all(len(client.list_models()) == 3 for _ in range(10))


def test_a_stalled_server_exceeds_the_deadline(package, models, serve):
    server = serve(models)
    server.process.send_signal(signal.SIGSTOP)
    with package.Client(server.address, timeout=0.2) as client:
        with pytest.raises(package.DeadlineExceeded, match="0.2 s"):
            client.list_models()
        server.process.send_signal(signal.SIGCONT)


def test_an_absent_server_is_unavailable(package):
    address = programs.free_address()
    with package.Client(address) as client, pytest.raises(package.Unavailable, match=address):
        client.list_models()


@pytest.fixture
def secured(models, serve, tmp_path):
    """A server that wants a token and mutual TLS, and the client options that satisfy it."""
    cert, key, tokens = (tmp_path / name for name in ("cert.pem", "key.pem", "tokens"))
    request = "req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -subj /CN=server"
    names = ["-addext", "subjectAltName=DNS:server"]
    programs.run("openssl", *request.split(), *names, "-keyout", key, "-out", cert)
    tokens.write_text("a-long-enough-secret-for-a-test\n")
    flags = ["--tls-cert", cert, "--tls-key", key, "--tls-client-ca", cert, "--token-file", tokens]
    files = {"ca_file": cert, "cert_file": cert, "key_file": key, "token_file": tokens}
    return {"address": serve(models, *flags).address, "server_name": "server", **files}


def test_connects_with_mutual_tls_and_a_token(package, secured):
    with package.Client(**secured) as client:
        assert len(client.list_models()) == 3


def test_a_wrong_token_is_denied(package, secured):
    options = {**secured, "token_file": None, "token": "guess"}
    with package.Client(**options) as client, pytest.raises(package.AccessDenied):
        client.list_models()


def test_a_server_with_an_untrusted_certificate_is_refused(package, secured):
    options = {**secured, "ca_file": None}
    with package.Client(**options) as client, pytest.raises(package.Unavailable, match="TLS"):
        client.list_models()


def test_a_token_leaves_loopback_only_under_tls(package, address, monkeypatch):
    channel = importlib.import_module("curvegp._channel")
    assert channel.is_loopback("localhost:1,127.0.0.2:1,[::1]:1")
    assert not channel.is_loopback("127.0.0.1:1,elsewhere:1")
    monkeypatch.setattr(channel, "is_loopback", lambda _: False)
    with pytest.raises(package.InvalidArgument, match="unencrypted"):
        package.Client(address, token="secret")
    package.Client(address, token="secret", allow_insecure=True).close()
