"""Runs the tutorials' commands as they are written, but on a free port."""

import csv
import re

import pytest

from tests import programs


@pytest.mark.parametrize(
    ("tutorial", "target", "truth", "ids"),
    [
        ("batteries", "soh", "lab.csv", ["today"]),
        ("spectra", "fat", "today.csv", ["1", "2", "3", "4", "5"]),
    ],
)
def test_tutorial_ends_in_served_predictions_near_the_truth(tmp_path, tutorial, target, truth, ids):
    text = (programs.ROOT / f"docs/tutorial-{tutorial}.md").read_text()
    commands = "".join(re.findall(r"```sh\n(.*?)```", text, re.DOTALL))
    commands = commands.replace("127.0.0.1:50051", programs.free_address())
    setup = f"PATH='{programs.BIN}':$PATH; trap 'jobs -p | xargs -r kill || true; wait' EXIT\n"

    output = programs.run("bash", "-eo", "pipefail", "-c", setup + commands, cwd=tmp_path).stdout

    answers = list(csv.DictReader(output[output.index("id,target,mean") :].splitlines()))
    known = list(csv.DictReader((tmp_path / truth).read_text().splitlines()))[-len(ids) :]
    assert [answer["id"] for answer in answers] == ids
    for answer, row in zip(answers, known, strict=True):
        assert abs(float(answer["mean"]) - float(row[target])) < 4 * float(answer["stddev"]) < 15
    assert (tmp_path / f"{target}.html").is_file()
