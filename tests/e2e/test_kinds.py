"""Classes, and curves as targets, through the command line, gRPC and REST."""

import csv
import io
import json
import re

import pytest

from tests import programs
from tests.protos import Stub, predict_request
from tests.serving import fetch, http_address, outcome

QUICK = ("--model", "scores", "--preprocess", "raw")
LABELS = ["=1+1", 'lean, "very"', "mäßig"]


def table_of(rows):
    text = io.StringIO()
    writer = csv.DictWriter(text, rows[0])
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def simulated(kind, samples, seed):
    return programs.curvegp("simulate", kind, "--samples", samples, "--seed", seed).rows()


def graded(samples, seed):
    rows = simulated("nir", samples, seed)
    return [{"grade": LABELS[min(int(float(row["fat"]) / 13), 2)], **row} for row in rows]


def values(row, pattern):
    return [float(cell) for column, cell in row.items() if re.match(pattern, column)]


def infer(server, model, curves):
    tensor = {
        "name": "x",
        "datatype": "FP64",
        "shape": [len(curves), len(curves[0])],
        "data": curves,
    }
    reply = fetch(http_address(server), f"/v2/models/{model}/infer", {"inputs": [tensor]}).json()
    return {output["name"]: output for output in reply["outputs"]}, reply["parameters"]["targets"]


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kinds")
    for name, rows, flags in [
        ("grade", graded(80, 1), ["--target", "grade", "--classify"]),
        ("im", simulated("battery", 60, 1), ["--target", "soh", "--target-curve", "im"]),
    ]:
        output = folder / f"{name}.cgp"
        programs.curvegp("train", "-", *flags, *QUICK, "-o", output, stdin=table_of(rows))
    return folder


@pytest.fixture(scope="module")
def server(models):
    with programs.serving(models, "--http-listen", "127.0.0.1:0") as running:
        yield running


def test_a_classifier_gives_the_same_labels_through_every_interface(curvegp, models, server):
    rows = graded(30, 2)
    local = curvegp("predict", models / "grade.cgp", "-", stdin=table_of(rows))
    remote = curvegp("predict", "grade", "-", "--server", server.address, stdin=table_of(rows))
    assert local.stdout.startswith("id,target,label,probability,outlier,t2,q,model,note\n")
    assert remote.stdout == local.stdout

    outputs, _ = infer(server, "grade", [values(row, r"\d") for row in rows])
    labels = outputs["label"]["data"]
    assert sum(label == row["grade"] for label, row in zip(labels, rows, strict=True)) >= 24
    assert [row["label"] for row in local.rows()] == [x.replace("=", "'=") for x in labels]
    assert outputs["probability"]["data"] == [float(row["probability"]) for row in local.rows()]
    assert outputs["probabilities"]["shape"] == outputs["classes"]["shape"] == [30, 3]

    reply = Stub(server.address).Predict(predict_request("grade", [values(rows[0], r"\d")]))
    first = zip(outputs["classes"]["data"][:3], outputs["probabilities"]["data"][:3], strict=True)
    assert dict(reply.results[0].prediction.targets[0].classification.probabilities) == dict(first)


def test_a_curve_has_a_row_per_point_and_its_own_columns_change_nothing(curvegp, models, server):
    rows = simulated("battery", 3, 2)
    columns = ["soh", *sorted((c for c in rows[0] if c[:3] == "im@"), key=lambda c: float(c[3:]))]
    blind = [{column: row[column] for column in row if column not in columns} for row in rows]
    local = curvegp("predict", models / "im.cgp", "-", stdin=table_of(rows))
    remote = curvegp("predict", "im", "-", "--server", server.address, stdin=table_of(blind))
    assert remote.stdout == local.stdout
    assert [row["target"] for row in local.rows()] == columns * 3

    outputs, targets = infer(server, "im", [values(row, "re@") for row in rows])
    assert targets.split(",") == columns
    assert outputs["upper"]["shape"] == [3, len(columns)]
    assert outputs["upper"]["data"] == [float(row["upper"]) for row in local.rows()]


@pytest.mark.parametrize(("model", "column"), [("grade", "900"), ("im", "re@1000")])
def test_a_failed_sample_keeps_its_rows_and_columns(curvegp, models, model, column):
    rows = graded(2, 2) if model == "grade" else simulated("battery", 2, 2)
    assert column in rows[1]
    rows[1][column] = "oops"
    answers = curvegp("predict", models / f"{model}.cgp", "-", stdin=table_of(rows), code=1).rows()
    good, bad = answers[: len(answers) // 2], answers[len(answers) // 2 :]
    assert [row["target"] for row in bad] == [row["target"] for row in good]
    assert all("oops" in row["note"] and row["model"] == good[0]["model"] for row in bad)


def test_a_batch_whose_curves_would_be_huge_is_refused(server):
    refusal = outcome(Stub(server.address).Predict, predict_request("im", [[]] * 100_000))
    assert re.match(r"OUT_OF_RANGE: each answer has \d+ points.*Split it", refusal)


def test_labels_as_people_type_them_give_the_same_evaluation(curvegp, tmp_path):
    def evaluate(training, test):
        (tmp_path / "test.csv").write_text(table_of(test))
        flags = ("--target", "grade", "--classify", "--test", tmp_path / "test.csv", "--json")
        return curvegp("evaluate", "-", *flags, *QUICK, stdin=table_of(training))

    def typed(rows):
        return [
            {**row, "grade": f" {row['grade'].upper()} "} if i % 5 == 0 else row
            for i, row in enumerate(rows)
        ]

    training, test = graded(60, 1), graded(40, 2)
    clean, messy = evaluate(training, test), evaluate(typed(training), typed(test))
    assert messy.stdout == clean.stdout
    assert "includes" in messy.stderr
    (target,) = json.loads(clean.stdout)["targets"]
    assert target["classes"] == LABELS
    right = sum(row[c] for c, row in enumerate(target["confusion"]))
    assert target["error_rate"] == pytest.approx(1 - right / 40)
    assert target["error_rate"] < target["baseline"]["error_rate"] / 2


@pytest.mark.parametrize(
    ("kind", "flags", "code", "message"),
    [
        ("nir", ["--target", "fat", "--classify"], 1, "looks like a measurement"),
        ("graded", ["--target", "grade"], 1, "add --classify"),
        ("graded", ["--target", "grade", "--classify", "--transform", "log"], 1, "no transform"),
        ("battery", ["--target", "im"], 1, "with --target-curve"),
        ("battery", ["--target-curve", "soh"], 1, 'no curve "soh"'),
        ("battery", ["--target-curve", "im", "--curve", "im"], 1, "cannot be an input"),
        ("battery", ["--target-curve", "im", "--target-curve", "re"], 1, "have no curves"),
        ("battery", ["--target-curve", "im", "--target", "cell", "--classify"], 2, "excludes"),
        ("battery", [], 2, "--target or --target-curve"),
    ],
)
def test_a_target_of_the_wrong_kind_is_explained(curvegp, tmp_path, kind, flags, code, message):
    table = table_of(graded(30, 1) if kind == "graded" else simulated(kind, 30, 1))
    failure = curvegp("train", "-", *flags, "-o", tmp_path / "m.cgp", stdin=table, code=code)
    assert message in failure.stderr


def test_inspect_describes_both_kinds(curvegp, models):
    assert "held-out error rate" in curvegp("inspect", models / "grade.cgp").stdout
    (grade,) = json.loads(curvegp("inspect", models / "grade.cgp", "--json").stdout)["targets"]
    assert grade["classes"] == LABELS
    assert all(" against " in candidate["latent"] for candidate in grade["candidates"])
    _, curve = json.loads(curvegp("inspect", models / "im.cgp", "--json").stdout)["targets"]
    assert curve["grid"] == sorted(curve["grid"])
    assert curve["held_out_coverage"] == pytest.approx(0.95, abs=0.03)


@pytest.mark.parametrize(("page", "row"), [("classes", ",grade,"), ("curve-responses", ",im@")])
def test_the_first_commands_of_the_docs_run(tmp_path, page, row):
    text = (programs.ROOT / f"docs/{page}.md").read_text()
    commands = f"PATH='{programs.BIN}':$PATH\n" + re.findall(r"```sh\n(.*?)```", text, re.DOTALL)[0]
    assert row in programs.run("bash", "-eo", "pipefail", "-c", commands, cwd=tmp_path).stdout
