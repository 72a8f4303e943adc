"""The histograms of answers beside those of training, and the alerts on them."""

import csv
import json
import re

import numpy
import pytest

from tests import programs
from tests.protos import Stub, predict_request
from tests.serving import metrics


@pytest.fixture(scope="module")
def fresh():
    rows = csv.DictReader(
        programs.curvegp("simulate", "nir", "--samples", 300, "--seed", 11).stdout.splitlines()
    )
    return numpy.array([[float(row[name]) for name in row if name.isdigit()] for row in rows])


def shares(page, family, quantity):
    """Up to each bucket's bound."""
    counts = [
        count
        for series, count in page.items()
        if re.match(f'{family}_bucket.*"{quantity}"', series)
    ]
    return numpy.array(counts) / counts[-1]


def rise(page, quantity):
    served, training = (
        shares(page, family, quantity) for family in ("curvegp_answers", "curvegp_training_answers")
    )
    return max(training - served)


def page_after(server, curves):
    Stub(server.address).Predict(predict_request("fat", curves.tolist()))
    return metrics(server)


@pytest.fixture(scope="module")
def drifted(server, fresh):
    """With more noise, as from an ageing lamp, but without the samples that it gets flagged."""
    noise = numpy.diff(fresh, 4).std() / numpy.sqrt(70)
    noisy = fresh + 1.5 * noise * numpy.random.default_rng(1).normal(size=fresh.shape)
    results = Stub(server.address).Predict(predict_request("fat", noisy.tolist())).results
    return noisy[[not result.prediction.novelty.outlier for result in results]]


def test_ordinary_samples_are_distributed_as_in_training(start, fresh):
    page = page_after(start(), fresh)
    assert max(rise(page, quantity) for quantity in ("score", "prediction", "width")) < 0.15


def test_shows_a_drift_that_flags_no_sample(start, drifted):
    page = page_after(start(), drifted)
    assert page['curvegp_outliers_total{model="fat"}'] == 0
    assert rise(page, "score") > 0.2


@pytest.mark.parametrize("drifts", [False, True])
def test_the_alert_fires_for_that_drift_alone(tool, start, fresh, drifted, tmp_path, drifts):
    page = page_after(start(), drifted if drifts else fresh)
    growing = [
        {"series": series, "values": f"{count:g}+{0 if 'training' in series else count:g}x300"}
        for series, count in page.items()
        if "answers" in series
    ]
    firing = 'count(ALERTS{alertname="CurvegpSlowDrift", alertstate="firing", quantity="score"})'
    expected = [{"labels": "{}", "value": 1}] * drifts
    check = {"expr": firing, "eval_time": "4h", "exp_samples": expected}
    suite = {
        "rule_files": [str(programs.ROOT / "deploy/compose/alerts.yaml")],
        "tests": [{"interval": "1m", "input_series": growing, "promql_expr_test": [check]}],
    }
    (tmp_path / "suite.json").write_text(json.dumps(suite))
    assert (
        "SUCCESS" in programs.run(tool("promtool"), "test", "rules", tmp_path / "suite.json").stdout
    )


def test_a_predicted_curve_counts_by_its_average(serve, wide):
    server = serve(wide.parent, "--http-listen", "127.0.0.1:0")
    answer = Stub(server.address).Predict(predict_request("wide", [[1] * 8])).results[0]
    page = {series: value for series, value in metrics(server).items() if '"prediction"' in series}
    (total,) = (value for series, value in page.items() if series.startswith("curvegp_answers_sum"))
    assert total == pytest.approx(numpy.mean(answer.prediction.targets[0].curve.mean))
    assert len(shares(page, "curvegp_training_answers", "prediction")) == 12
