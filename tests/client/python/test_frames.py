"""Client.predict_frame, on pandas frames."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

NUMBERS = ["mean", "stddev", "lower", "upper", "t2", "q"]


@pytest.mark.parametrize(("model", "table"), [("fat", "meat"), ("meat", "meat"), ("soh", "cells")])
def test_gives_the_command_lines_table(client, predict_locally, request, model, table):
    frame = request.getfixturevalue(table)
    answer, expected = client.predict_frame(model, frame), predict_locally(model, frame)
    assert list(answer.columns) == list(expected.columns)
    assert_array_equal(answer[["id", "target", *NUMBERS]], expected[["id", "target", *NUMBERS]])


def test_keeps_the_index(client, meat):
    meat.index = list("gfedcba")
    assert list(client.predict_frame("fat", meat).index) == list("gfedcba")


@pytest.mark.parametrize("spell", [int, float, "X{}".format, "{} nm".format, " {} ".format])
def test_positions_may_be_spelled_as_users_do(client, meat, spell):
    respelled = meat.rename(columns=lambda name: spell(name) if name.isdigit() else name.upper())
    answer, expected = (client.predict_frame("meat", frame) for frame in (respelled, meat))
    assert_array_equal(answer[NUMBERS], expected[NUMBERS])


def test_a_frame_without_column_names_follows_the_models_grid(client, spectra):
    answer = client.predict_frame("fat", pd.DataFrame(spectra))
    assert_array_equal(answer["mean"], client.predict("fat", spectra).mean)


@pytest.mark.parametrize("dtype", ["float64", "Float64"])
def test_an_empty_cell_is_a_missing_point(client, meat, predict_locally, dtype):
    meat.loc[2, "900"] = np.nan
    answer = client.predict_frame("fat", meat.astype({"900": dtype}))
    assert_array_equal(answer["mean"], predict_locally("fat", meat)["mean"])


def test_says_which_columns_are_lacking(package, client, meat, cells):
    with pytest.raises(package.InvalidArgument, match="protein"):
        client.predict_frame("meat", meat.drop(columns="protein"))
    with pytest.raises(package.InvalidArgument, match="im@"):
        client.predict_frame("soh", cells.filter(like="re@"))


def test_predict_does_not_mistake_a_frame_for_an_array(package, client, meat):
    with pytest.raises(package.InvalidArgument, match="predict_frame"):
        client.predict("fat", meat)
