"""Two small models of the same target, and a server for them."""

import csv

import numpy
import pytest

from tests import programs
from tests.credentials import TOKEN, Authority
from tests.serving import Trained

SINGLE = ("--model", "curve", "--kernel", "se", "--preprocess", "raw")


def simulate(path, kind, samples, seed):
    path.write_text(programs.curvegp("simulate", kind, "--samples", samples, "--seed", seed).stdout)
    return path


@pytest.fixture(scope="session")
def table(tmp_path_factory):
    """Twenty spectra that no model was trained on."""
    return simulate(tmp_path_factory.mktemp("table") / "new.csv", "nir", 20, 9)


@pytest.fixture(scope="session")
def curves(table):
    rows = csv.DictReader(table.read_text().splitlines())
    return [[float(cell) for column, cell in row.items() if column.isdigit()] for row in rows]


def train(folder, table, seed, *flags, samples=200):
    path = folder / "model.cgp"
    data = simulate(folder / "train.csv", "nir", samples, seed)
    programs.curvegp("train", data, "--target", "fat", "-o", path, *SINGLE, *flags)
    rows = programs.curvegp("predict", path, table).rows()
    return Trained(path, rows[0]["model"], [float(row["mean"]) for row in rows])


@pytest.fixture(scope="session")
def first(tmp_path_factory, table):
    return train(tmp_path_factory.mktemp("first"), table, 1)


@pytest.fixture(scope="session")
def second(tmp_path_factory, table):
    return train(tmp_path_factory.mktemp("second"), table, 2)


@pytest.fixture(scope="session")
def rich(tmp_path_factory, table):
    """Predicts fat and water, from a spectrum and the covariate protein."""
    flags = ("--target", "water", "--covariate", "protein")
    return train(tmp_path_factory.mktemp("rich"), table, 3, *flags)


@pytest.fixture(scope="session")
def costly(tmp_path_factory, table):
    """Reads only 850 to 870 nm, so a batch takes far longer to predict than to carry."""
    return train(tmp_path_factory.mktemp("costly"), table, 4, "--range", "850:870", samples=1000)


@pytest.fixture(scope="session")
def ours(tmp_path_factory):
    return Authority(tmp_path_factory.mktemp("ours"))


@pytest.fixture(scope="session")
def theirs(tmp_path_factory):
    return Authority(tmp_path_factory.mktemp("theirs"))


@pytest.fixture
def tokens(tmp_path):
    (tmp_path / "tokens").write_text(f"{TOKEN}\r\n\n# the laboratory\nanother\n")
    return tmp_path / "tokens"


@pytest.fixture(scope="session")
def wide(tmp_path_factory):
    """The file of a model that answers for 8 points with a curve of 1,000."""
    path = tmp_path_factory.mktemp("wide") / "wide.cgp"
    rng = numpy.random.default_rng(1)
    x = rng.normal(size=(30, 1)) * numpy.linspace(1, 2, 8) + rng.normal(size=(30, 8)) / 10
    y = x[:, :1] * numpy.sin(numpy.arange(1000) / 100) + rng.normal(size=(30, 1000)) / 10
    header = [f"x@{i}" for i in range(8)] + [f"y@{i}" for i in range(1000)]
    rows = [header, *numpy.hstack([x, y]).tolist()]
    text = "\n".join(",".join(map(str, row)) for row in rows)
    programs.curvegp("train", "-", "--target-curve", "y", "-o", path, *SINGLE, stdin=text)
    return path


@pytest.fixture
def models(tmp_path, first):
    """A folder with `first` as version 1 of "fat"."""
    first.publish(tmp_path / "models" / "fat" / "1.cgp")
    return tmp_path / "models"


@pytest.fixture
def start(serve, models):
    """start(*flags) serves `models` on both ports, and notices changes quickly."""
    return lambda *flags: serve(models, "--http-listen", "127.0.0.1:0", "--poll", 0.02, *flags)


@pytest.fixture(scope="session")
def server(tmp_path_factory, first, rich):
    """For tests that change nothing: `first` as version 1 of "fat", and `rich`."""
    folder = tmp_path_factory.mktemp("served")
    first.publish(folder / "fat" / "1.cgp")
    rich.publish(folder / "rich.cgp")
    with programs.serving(folder, "--http-listen", "127.0.0.1:0") as running:
        yield running
