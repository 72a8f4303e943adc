"""Model files that earlier releases saved."""

import csv
import io
import re

import pytest

from tests import programs

ANSWERS = sorted((programs.ROOT / "tests" / "fixtures").glob("format*/*.answers.csv"))


def cells(table):
    def number_or_text(cell):
        try:
            return float(cell)
        except ValueError:
            return cell

    return [number_or_text(cell) for row in csv.reader(io.StringIO(table)) for cell in row]


@pytest.mark.parametrize("answers", ANSWERS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_stored_model_answers_as_it_did_when_saved(answers):
    stem = str(answers).removesuffix(".answers.csv")
    now = programs.curvegp("predict", f"{stem}.cgp", f"{stem}.samples.csv").stdout
    # The count of a partial sample's points describes the sample, and is no part of the answer.
    now = re.sub(r"\d+ of \d+ points were measured", "", now)
    assert cells(now) == pytest.approx(cells(answers.read_text()), rel=1e-6, abs=1e-9)
