"""The HTTP port: the Open Inference Protocol over REST, and metrics."""

import gzip
import http.client
import json
import time
import zlib

import numpy
import pytest

from tests.protos import INFERENCE, Stub, predict_request
from tests.serving import connect, fetch, http_address, metrics, outcome

INFER = "/v2/models/fat/infer"


def tensor(name, data):
    return {"name": name, "datatype": "FP64", "shape": list(numpy.shape(data)), "data": data}


def outputs(reply):
    assert reply.status == 200, reply.body
    return {output["name"]: output["data"] for output in reply.json()["outputs"]}


@pytest.fixture
def address(server):
    return http_address(server)


def test_rest_gives_the_numbers_of_local_prediction(address, curves, first):
    reply = fetch(address, INFER, {"id": "7", "inputs": [tensor("input-0", curves)]})
    assert outputs(reply)["mean"] == first.means
    assert (reply.json()["id"], reply.json()["model_version"]) == ("7", "1")


def test_each_sample_may_have_a_few_points_of_its_own(address, curves, first):
    points = numpy.array([[5, 40, 60, 90], [0, 30, 45, 100]])
    values = numpy.take_along_axis(numpy.array(curves[:2]), points, axis=1)
    inputs = [tensor("curve", values.tolist()), tensor("curve_grid", (850 + 2 * points).tolist())]
    partial = outputs(fetch(address, INFER, {"inputs": inputs}))
    complete = outputs(fetch(address, INFER, {"inputs": [tensor("curve", curves[:2])]}))
    for i in range(2):
        assert partial["stddev"][i] > complete["stddev"][i]
        assert abs(partial["mean"][i] - first.means[i]) < 4 * partial["stddev"][i]


def test_takes_covariates_a_grid_a_level_and_a_choice_of_outputs(server, address, curves):
    request = predict_request("rich", curves[:2], level=0.5)
    for sample, protein in zip(request.samples, [17, 19], strict=True):
        sample.covariates["protein"] = protein
    results = Stub(server.address).Predict(request).results
    body = {
        "inputs": [
            tensor("protein", [17, 19]),
            tensor("curve", [curve[::-1] for curve in curves[:2]]),
            tensor("curve_grid", list(range(1050, 849, -2))),
        ],
        "outputs": [{"name": "upper"}],
        "parameters": {"level": 0.5},
    }
    expected = [target.estimate.upper for result in results for target in result.prediction.targets]
    assert outputs(fetch(address, "/v2/models/rich/infer", body)) == {
        "upper": pytest.approx(expected, rel=1e-9)
    }


def test_typed_grpc_tensors_get_typed_answers(server, curves, first):
    curve = {"datatype": "FP64", "shape": [101], "contents": {"fp64_contents": curves[0]}}
    response = Stub(server.address, INFERENCE).ModelInfer({"model_name": "fat", "inputs": [curve]})
    assert list(response.outputs[0].contents.fp64_contents) == first.means[:1]


def test_describes_a_models_tensors(address):
    metadata = fetch(address, "/v2/models/rich").json()
    assert [(entry["name"], entry["shape"]) for entry in metadata["inputs"]] == [
        ("curve", [-1, 101]),
        ("protein", [-1, 1]),
    ]
    assert metadata["outputs"][0] == {"name": "mean", "datatype": "FP64", "shape": [-1, 2]}
    assert fetch(address, "/v2/models/fat/versions/1/ready").status == 200
    assert fetch(address, "/v2/models/fat/versions/2/ready").status == 503


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        (INFER, "{", 400, "not valid JSON"),
        (INFER, "", 400, "empty"),
        (INFER, {"inputs": [tensor("curve", [[1, 2]])]}, 400, "index 0"),
        ("/v2/models/%ff%0a/infer", {"inputs": []}, 404, "no model"),
        ("/v2/models/fat/versions/9", None, 404, "no version"),
        ("/", None, 404, "/v2/models/NAME/infer"),
    ],
)
def test_a_failure_is_json_that_names_its_cause(address, path, body, status, cause):
    reply = fetch(address, path, body)
    assert (reply.status, reply.headers["Content-Type"]) == (status, "application/json")
    assert cause in reply.json()["error"]


def test_the_size_limit_holds_however_the_body_comes(start, curves, first):
    address = http_address(start("--max-message-mib", 1))
    small = json.dumps({"inputs": [tensor("curve", curves)]}).encode()
    large = small + b" " * (1 << 20)
    gzipped = {"Content-Encoding": "gzip"}
    for body, status in ((small, 200), (large, 413)):
        assert fetch(address, INFER, body).status == status
        assert fetch(address, INFER, iter([body])).status == status
        assert fetch(address, INFER, gzip.compress(body), gzipped).status == status
        deflated = {"Content-Encoding": "deflate"}
        assert fetch(address, INFER, zlib.compress(body), deflated).status == status


def test_an_endless_header_is_cut_off(address):
    with connect(address) as connection:
        connection.sendall(b"GET /v2 HTTP/1.1\r\nX: " + b"x" * 100_000)
        assert connection.recv(100).startswith(b"HTTP/1.1 431")


def test_headers_are_counted_however_they_arrive(address):
    with connect(address) as connection:
        connection.sendall(b"GET /v2 HTTP/1.1\r\nX")
        for _ in range(3):
            time.sleep(0.02)
            connection.sendall(b": " + b"x" * 16_000 + b"\r\nX")
        connection.sendall(b": x\r\n\r\n")
        assert connection.recv(100).startswith(b"HTTP/1.1 431")


def test_headers_may_fill_their_limit_and_a_refusal_says_why(address):
    assert fetch(address, "/v2", headers={"X": "x" * 32_000}).status == 200
    assert "32768 bytes" in fetch(address, "/v2", headers={"X": "x" * 33_000}).json()["error"]


@pytest.mark.parametrize(
    ("sent", "status", "cause"),
    [
        (b"PUT /v2 HTTP/1.1\r\n\r\n", 405, "GET, HEAD and POST"),
        (b"hello\r\n\r\n", 400, "not valid HTTP"),
        (b"POST %b HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n", 400, "encoded"),
        (b"POST %b HTTP/1.1\r\nContent-Encoding: br\r\n\r\n", 400, "gzip or deflate"),
        (
            b"POST %b HTTP/1.1\r\nContent-Encoding: gzip\r\nContent-Length: 2\r\n\r\n{}",
            400,
            "compr",
        ),
    ],
)
def test_a_fault_of_http_itself_is_also_explained(address, sent, status, cause):
    with connect(address) as connection:
        connection.sendall(sent.replace(b"%b", INFER.encode()))
        reply = http.client.HTTPResponse(connection)
        reply.begin()
        assert reply.status == status
        assert cause in json.load(reply)["error"]


def test_requests_sent_together_are_answered_in_turn(address):
    with connect(address) as connection:
        connection.sendall(b"HEAD /v2 HTTP/1.1\r\n\r\nGET /v2/health/live?a=1 HTTP/1.0\r\n\r\n")
        heads, last, body = connection.makefile("rb").read().split(b"\r\n\r\n")
    assert (heads[:12], last[:12], body) == (b"HTTP/1.1 200", b"HTTP/1.1 200", b'{"live":true}')


def test_says_continue_before_a_body_that_waits_for_it(address):
    with connect(address) as connection:
        head = f"POST {INFER} HTTP/1.1\r\nContent-Length: 2\r\nExpect: 100-continue\r\n\r\n"
        connection.sendall(head.encode())
        assert connection.recv(100).startswith(b"HTTP/1.1 100")


def test_one_connection_carries_many_requests(address):
    connection = http.client.HTTPConnection(address)
    sockets = set()
    for _ in range(20):
        connection.request("GET", "/v2")
        sockets.add(connection.sock.getsockname())
        assert json.loads(connection.getresponse().read())["name"] == "curvegp"
    assert len(sockets) == 1


def test_a_crowd_of_idle_connections_does_not_hide_health(start):
    address = http_address(start())
    crowd = [connect(address) for _ in range(512)]
    assert fetch(address, "/v2/health/ready").status == 200
    assert fetch(address, "/v2").status == 429
    for connection in crowd:
        connection.close()


def test_metrics_count_calls_samples_and_outliers(start, curves):
    server = start()
    strange = [value + 5 * (i % 2) for i, value in enumerate(curves[0])]
    results = Stub(server.address).Predict(predict_request("fat", [*curves, strange, [1]])).results
    assert results[20].prediction.novelty.outlier
    counts = metrics(server)
    assert counts['curvegp_calls_total{code="OK",method="Predict"}'] == 1
    assert counts['curvegp_call_seconds_count{method="Predict"}'] == 1
    assert counts['curvegp_samples_total{model="fat",outcome="ok"}'] == 21
    assert counts['curvegp_samples_total{model="fat",outcome="failed"}'] == 1
    flagged = sum(result.prediction.novelty.outlier for result in results)
    assert counts['curvegp_outliers_total{model="fat"}'] == flagged


def test_callers_cannot_multiply_the_series(server, address):
    def series_after_asking_for(name):
        outcome(Stub(server.address).Predict, {"model": name})
        fetch(address, f"/v2/models/{name}")
        fetch(address, f"/{name}")
        return set(metrics(server))

    assert series_after_asking_for("one") == series_after_asking_for("another")
