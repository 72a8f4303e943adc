"""TLS, client certificates and tokens, on both ports."""

import shutil
import ssl

import pytest

from tests import programs
from tests.credentials import TOKEN, identity
from tests.protos import INFERENCE, Stub, predict_request
from tests.serving import eventually, fetch, http_address, outcome

SERVER = programs.BIN / "curvegp-server"


def bearing(token):
    return {"metadata": [("authorization", f"Bearer {token}")]}


@pytest.mark.parametrize("port", ["--listen", "--http-listen"])
@pytest.mark.parametrize("given", ["nothing", "tls", "token"])
def test_refuses_to_listen_beyond_loopback_unprotected(models, ours, tokens, port, given):
    flags = {"nothing": (), "tls": identity(ours), "token": ("--token-file", tokens)}[given]
    result = programs.run(SERVER, "--models", models, port, "0.0.0.0:0", *flags, code=1)
    assert "--allow-insecure" in result.stderr


def test_credentials_or_the_flag_lift_that_rule(models, ours, tokens):
    # No machine has this address, so the server gets as far as failing to bind it.
    command = (SERVER, "--models", models, "--listen", "192.0.2.1:50051")
    for flags in (["--allow-insecure"], [*identity(ours), "--token-file", tokens]):
        assert "cannot listen" in programs.run(*command, *flags, code=1).stderr


def test_everything_but_health_needs_a_token(start, tokens):
    server = start("--token-file", tokens)
    stub, inference, http = (
        Stub(server.address),
        Stub(server.address, INFERENCE),
        http_address(server),
    )
    for service in (stub, inference):
        for method in service.service.methods:
            call = getattr(service, method.name)
            streams = method.name.endswith("Stream")
            result = outcome(list, call(iter([]))) if streams else outcome(call, {})
            is_health = method.name.endswith(("Live", "Ready"))
            assert result.startswith("OK" if is_health else "UNAUTHENTICATED"), method.name
    for wrong in (TOKEN[:-1], TOKEN + "x", "", "# the laboratory"):
        assert outcome(stub.ListModels, {}, **bearing(wrong)).startswith("UNAUTHENTICATED")
    assert outcome(stub.ListModels, {}, **bearing(TOKEN)) == "OK"

    assert fetch(http, "/v2/health/ready").status == 200
    assert fetch(http, "/v2/models/fat/infer", {}).status == 401
    for path in ("/metrics", "/v2", "/v2/models/fat"):
        assert fetch(http, path).status == 401
        assert fetch(http, path, headers={"authorization": "bearer another"}).status == 200


def test_tokens_rotate_and_an_emptied_file_admits_nobody(start, tokens):
    stub = Stub(start("--token-file", tokens).address)
    tokens.write_text("fresh")
    eventually(lambda: outcome(stub.ListModels, {}, **bearing("fresh")) == "OK")
    assert outcome(stub.ListModels, {}, **bearing(TOKEN)) != "OK"
    tokens.write_text("")
    eventually(lambda: outcome(stub.ListModels, {}, **bearing("fresh")) != "OK")
    assert outcome(stub.ListModels, {}) != "OK"


def test_mutual_tls_admits_only_our_clients_but_any_probe(start, ours, theirs):
    server = start(*identity(ours), "--tls-client-ca", ours / "ca.pem")
    assert outcome(ours.stub(server, ours).ListModels, {}) == "OK"
    for stub in (ours.stub(server), ours.stub(server, theirs), Stub(server.address)):
        assert outcome(stub.ListModels, {}).startswith("UNAVAILABLE")

    assert ours.get(server, "/metrics", ours) == 200
    assert ours.get(server, "/metrics") == 401
    with pytest.raises((ssl.SSLError, ConnectionError)):
        ours.get(server, "/metrics", theirs)
    assert ours.get(server, "/v2/health/ready") == 200
    programs.run(SERVER, "--probe", "--http-listen", http_address(server))


def test_certificates_rotate_and_half_a_rotation_does_no_harm(start, ours, theirs, tmp_path):
    live = shutil.copytree(ours.folder, tmp_path / "live")
    server = start(*identity(live))
    shutil.copy(theirs / "server.pem", live)
    eventually(lambda: "keeping the old certificate" in server.log())
    assert outcome(ours.stub(server).ListModels, {}) == "OK"
    assert ours.get(server, "/v2") == 200

    shutil.copy(theirs / "server.key", live)
    eventually(lambda: outcome(theirs.stub(server).ListModels, {}) == "OK")
    assert theirs.get(server, "/v2") == 200


def test_a_key_of_another_certificate_stops_the_start(models, ours, theirs):
    flags = ("--tls-cert", ours / "server.pem", "--tls-key", theirs / "server.key")
    assert "server.key is not" in programs.run(SERVER, "--models", models, *flags, code=1).stderr


def test_a_token_is_compared_as_it_was_sent(start, tokens):
    tokens.write_text("a%41b")
    address = http_address(start("--token-file", tokens))
    assert fetch(address, "/v2", headers={"Authorization": "Bearer a%41b"}).status == 200
    assert fetch(address, "/v2", headers={"Authorization": "Bearer a%2541b"}).status == 401


def test_neither_secrets_nor_curves_reach_the_log(start, tokens, curves):
    server = start("--token-file", tokens, "--log-level", "debug")
    request = predict_request("fat", [curves[0], [1234.5678]])
    request.samples[0].id = "patient-17"
    stub = Stub(server.address)
    stub.Predict(request, **bearing(TOKEN))
    outcome(stub.Predict, request, **bearing("a-wrong-guess"))
    assert "PredictRequest" in server.log()
    for secret in (TOKEN, "a-wrong-guess", "patient-17", "1234.5", str(curves[0][0])):
        assert secret not in server.log()
