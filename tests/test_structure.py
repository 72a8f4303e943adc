"""What the docs say of the source tree."""

import re

from tests.programs import ROOT

CORE = ROOT / "core"
LAYERS = ["dataset", "models", "training", "analysis"]


def sources(folder):
    return [path.read_text() for path in (CORE / folder).rglob("*") if path.suffix in (".h", ".cc")]


def test_each_layer_of_training_includes_only_those_below_it():
    for place, layer in enumerate(LAYERS):
        included = set(re.findall(r'#include "curvegp/core/(\w+)/', "".join(sources(layer))))
        assert included <= {"curves", "gp", *LAYERS[: place + 1]}, layer


def test_the_docs_list_every_constant_of_training_with_its_value():
    pattern = r"constexpr \w+ (k\w+) = ([\d.e'-]+);"
    defined = re.findall(pattern, "".join(sources("training")))
    table = (ROOT / "docs/training.md").read_text()
    listed = re.findall(r"^\| `(k\w+)` \| ([\d.,e-]+) \|", table, re.MULTILINE)
    assert sorted((name, value.replace("'", ",")) for name, value in defined) == sorted(listed)
