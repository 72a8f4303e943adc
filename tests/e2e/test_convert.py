"""curvegp convert, on real instrument files and through pipes."""

import csv
import io
import json

import pytest


def points(row, prefix=""):
    """The (position, value) pairs of one curve, in the table's order."""
    cells = ((name.removeprefix(prefix), value) for name, value in row.items())
    return [(float(x), float(y)) for x, y in cells if y and x.lstrip("-")[0].isdigit()]


def summary(rows):
    if any(name.startswith("re@") for name in rows[0]):
        parts = zip(points(rows[0], "re@"), points(rows[0], "im@"), strict=True)
        table = [[hertz, real, imaginary] for (hertz, real), (_, imaginary) in parts]
    else:
        table = [list(point) for point in points(rows[0])]
    sums = [sum(column) for column in list(zip(*table, strict=True))[1:]]
    return [len(rows), len(table), *table[0], *table[-1], *sums]


def test_real_instrument_files_give_their_known_values(curvegp, shared):
    for name, known in json.loads((shared / "files/expected.json").read_text()).items():
        sums = known["sum"] if isinstance(known["sum"], list) else [known["sum"]]
        expected = [known["curves"], known["points"], *known["first"], *known["last"], *sums]
        rows = curvegp("convert", shared / "files" / name).rows()
        assert summary(rows) == pytest.approx(expected, rel=1e-9), name


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("biologic/exampleDataBioLogic_MissingFreq.mpt", "freq/Hz"),
        ("gamry/chronoa_de_data.dta", "no impedance table"),
    ],
)
def test_real_files_without_a_sweep_are_refused(curvegp, shared, name, cause):
    outcome = curvegp("convert", shared / "files" / name, code=1)
    assert cause in outcome.stderr
    assert not outcome.stdout


@pytest.mark.parametrize("kind", ["battery", "nir"])
def test_a_table_and_its_transpose_convert_to_the_table(curvegp, kind):
    table = curvegp("simulate", kind, "--samples", 12).stdout
    columns = zip(*csv.reader(io.StringIO(table)), strict=True)
    transposed = "\n".join(";".join(column) for column in columns).replace(".", ",")
    assert curvegp("convert", "-", stdin=table).stdout == table
    assert curvegp("convert", "-", stdin=transposed).stdout == table


def test_a_file_too_large_to_hold_converts_to_itself(curvegp, tmp_path):
    header = ",".join(["id", *map(str, range(400, 1400))])
    table = header + "\n" + "".join(f"s{i}{f',{i % 7}' * 1000}\n" for i in range(4500))
    (tmp_path / "large.csv").write_text(table)
    unchanged = curvegp("convert", tmp_path / "large.csv").stdout == table
    assert unchanged


def test_sweeps_on_different_grids_train_together_with_their_references(curvegp, tmp_path):
    rows = curvegp("simulate", "battery", "--samples", 60).rows()
    for number, row in enumerate(rows):
        pairs = list(zip(points(row, "re@"), points(row, "im@"), strict=True))[:: 1 + number % 2]
        lines = [f"{f * (1 + number * 1e-5)};{re};{-im}" for (f, re), (_, im) in pairs]
        (tmp_path / f"s{number}.txt").write_text("\n".join(["Freq;Z';-Z''", *lines]))
    references = tmp_path / "lab.csv"
    known = "".join(f"S{number}.TXT,{row['soh']}\n" for number, row in enumerate(rows[:-1]))
    references.write_text("File,SOH (%)\n" + known)

    flags = ["--references", references, "--target", "soh", "--folds", 3, "--json"]
    outcome = curvegp("evaluate", tmp_path, *flags)

    assert 'unmatched samples, which have no row here (1): "s59"' in outcome.stderr
    assert json.loads(outcome.stdout)["targets"][0]["rmse"] < 2
