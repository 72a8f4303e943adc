"""Splitting, deadlines, retries, credentials and the calls beside Predict."""

import importlib
import json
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


def test_a_wrong_token_is_denied(package, models, serve, tmp_path):
    (tmp_path / "tokens").write_text("secret")
    address = serve(models, "--token-file", tmp_path / "tokens").address
    with package.Client(address, token="guess") as client, pytest.raises(package.AccessDenied):
        client.list_models()


def test_ids_reach_the_audit_log(package, models, serve, meat, spectra, tmp_path):
    audit = tmp_path / "audit"
    with package.Client(serve(models, "--audit-log", audit).address) as client:
        answer = client.predict("fat", spectra[:2], ids=["a", 7])
        client.predict("fat", spectra[0], ids="lone")
        client.predict_frame("fat", meat[:1].assign(id="column"))
        client.predict_frame("fat", meat[:1].drop(columns="id").set_axis(["index"]))
        with pytest.raises(package.InvalidArgument, match="1 ids for 7"):
            client.predict("fat", spectra, ids=["a"])
    lines = [json.loads(line) for line in audit.read_text().splitlines()]
    assert [line["id"] for line in lines] == ["a", "7", "lone", "column", "index"]
    assert [line["score"] for line in lines[:2]] == answer.score.tolist()


def test_a_token_leaves_loopback_only_under_tls(package, address, monkeypatch):
    channel = importlib.import_module("curvegp._channel")
    assert channel.is_loopback("localhost:1,127.0.0.2:1,[::1]:1")
    assert not channel.is_loopback("127.0.0.1:1,elsewhere:1")
    monkeypatch.setattr(channel, "is_loopback", lambda _: False)
    with pytest.raises(package.InvalidArgument, match="unencrypted"):
        package.Client(address, token="secret")
    package.Client(address, token="secret", allow_insecure=True).close()
