"""What holds for every subcommand."""

import re


def test_prints_its_version(curvegp):
    assert re.fullmatch(r"\d+\.\d+\.\d+\n", curvegp("--version").stdout)


def test_wrong_usage_exits_with_2_and_points_to_help(curvegp):
    outcome = curvegp("--no-such-flag", code=2)
    assert outcome.stdout == ""
    assert "--help" in outcome.stderr
