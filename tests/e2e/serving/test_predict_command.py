"""curvegp predict, with a file and with a server."""

import csv
import os
import pty
import subprocess

import numpy
import pytest

from tests import programs

HEADER = "id,target,mean,stddev,lower,upper,outlier,t2,q,model,note"


@pytest.fixture(params=["local", "remote"])
def predict(request, curvegp, rich, server):
    model = [rich.path] if request.param == "local" else ["rich", "--server", server.address]
    return lambda *arguments, **options: curvegp("predict", *model, *arguments, **options)


def edited(table, folder, edit):
    rows = list(csv.DictReader(table.read_text().splitlines()))
    edit(rows)
    with (folder / "edited.csv").open("w") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return folder / "edited.csv"


def test_a_server_prints_exactly_what_the_file_does(curvegp, rich, server, table):
    local = curvegp("predict", rich.path, table).stdout
    assert local.splitlines()[0] == HEADER
    assert curvegp("predict", "rich", table, "--server", server.address).stdout == local


def test_the_model_column_names_the_version_that_answered(curvegp, first, server, table):
    rows = curvegp("predict", "fat", table, "--server", server.address).rows()
    assert {row["model"] for row in rows} == {f"1@{first.fingerprint}"}


def test_many_batches_keep_their_order_and_their_numbers(predict, table):
    header, *lines = table.read_text().splitlines()
    many = [f"s{i},{lines[i % 20].split(',', 1)[1]}" for i in range(5000)]
    rows = predict("-", stdin="\n".join([header, *many])).rows()
    assert [(row["id"], row["target"]) for row in rows] == [
        (f"s{i}", target) for i in range(5000) for target in ("fat", "water")
    ]
    assert [row["mean"] for row in rows] == [row["mean"] for row in predict(table).rows()] * 250


def test_a_terminal_sees_a_bar_fill_and_go(first, table):
    screen, terminal = pty.openpty()
    command = [programs.BIN / "curvegp", "predict", first.path, table]
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=terminal, check=True)
    os.close(terminal)
    shown = b""
    while not shown.endswith(b"\r\033[K"):
        shown += os.read(screen, 4096)
    os.close(screen)
    assert b"predicting [" + b"#" * 30 + b"] 100%" in shown


def test_a_bad_row_fails_alone(predict, table, tmp_path):
    def spoil(rows):
        rows[1]["900"] = "oops"
        rows[2]["protein"] = ""
        rows[3]["protein"] = "high"

    result = predict(edited(table, tmp_path, spoil), code=1)
    rows, good = result.rows()[::2], predict(table).rows()[::2]
    assert "3 of 20 samples failed" in result.stderr
    for row, cause in zip(rows[1:4], ["oops", "protein", "high"], strict=True):
        assert (row["mean"], row["upper"], row["outlier"]) == ("", "", "")
        assert cause in row["note"]
    assert [rows[0], *rows[4:]] == [good[0], *good[4:]]


def test_a_missing_covariate_column_is_named(predict, table, tmp_path):
    without = edited(table, tmp_path, lambda rows: [row.pop("protein") for row in rows])
    result = predict(without, code=1)
    assert result.stdout == ""
    assert "protein" in result.stderr


def test_an_id_like_a_formula_stays_text(predict, table, tmp_path):
    data = edited(table, tmp_path, lambda rows: rows[0].update(id="=1+1"))
    assert predict(data).rows()[0]["id"] == "'=1+1"


def test_a_higher_level_widens_the_interval(predict, table):
    usual, wide = predict(table).rows()[0], predict(table, "--level", 0.99).rows()[0]
    assert float(wide["lower"]) < float(usual["lower"]) < float(usual["upper"])
    assert float(usual["upper"]) < float(wide["upper"])


@pytest.mark.parametrize("level", ["0", "1", "95", "nan"])
def test_a_level_that_is_no_probability_is_wrong_usage(curvegp, first, table, level):
    assert "--level" in curvegp("predict", first.path, table, "--level", level, code=2).stderr


def test_an_unknown_model_lists_the_known(curvegp, server, table):
    result = curvegp("predict", "fta", table, "--server", server.address, code=1)
    assert 'no model "fta". The server has [fat, rich]' in result.stderr


def test_an_absent_server_is_named(curvegp, table):
    address = programs.free_address()
    result = curvegp("predict", "fat", table, "--server", address, "--timeout", 0.2, code=1)
    assert address in result.stderr


@pytest.mark.parametrize("family", ["ind", "fam", "fgam"])
def test_each_family_predicts_tecator_through_a_server(curvegp, serve, shared, tmp_path, family):
    header, *lines = (shared / "data" / "tecator.csv").read_text().splitlines()
    test = "\n".join([header, *lines[172:]])
    model = tmp_path / "fat.cgp"
    training = "\n".join([header, *lines[:172]])
    curvegp("train", "-", "--target", "fat", "--model", family, "-o", model, stdin=training)
    remote = curvegp("predict", "fat", "-", "--server", serve(tmp_path).address, stdin=test)
    assert remote.stdout == curvegp("predict", model, "-", stdin=test).stdout
    truth = [float(row["fat"]) for row in csv.DictReader(test.splitlines())]
    errors = numpy.subtract([float(row["mean"]) for row in remote.rows()], truth)
    assert numpy.sqrt(numpy.mean(errors**2)) < 2.0
