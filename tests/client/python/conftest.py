"""The client as pip installs it, and a real server with models for it to call."""

import io

import pandas as pd
import pytest

from tests import programs, python_client


@pytest.fixture(scope="session")
def package(tmp_path_factory):
    return python_client.install(tmp_path_factory.mktemp("client"))


@pytest.fixture(scope="session")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    for name, kind, flags in [
        ("fat", "nir", ["--target", "fat"]),
        ("meat", "nir", ["--target", "fat", "--target", "water", "--covariate", "protein"]),
        ("soh", "battery", ["--target", "soh"]),
    ]:
        table = programs.curvegp("simulate", kind, "--samples", 40).stdout
        output = folder / f"{name}.cgp"
        programs.curvegp("train", "-", *flags, "--model", "fam", "-o", output, stdin=table)
    return folder


@pytest.fixture(scope="session")
def address(models):
    with programs.serving(models) as server:
        yield server.address


@pytest.fixture
def client(package, address):
    with package.Client(address) as client:
        yield client


def read_table(text):
    return pd.read_csv(io.StringIO(text), float_precision="round_trip")


def simulated(kind):
    return read_table(programs.curvegp("simulate", kind, "--samples", 7, "--seed", 9).stdout)


@pytest.fixture
def meat():
    return simulated("nir")


@pytest.fixture
def spectra(meat):
    return meat.filter(regex=r"^\d").to_numpy()


@pytest.fixture
def cells():
    return simulated("battery")


@pytest.fixture
def predict_locally(models):
    """What the command line answers for a frame: the oracle for the client."""

    def predict(name, frame, *flags):
        table = frame.to_csv(index=False)
        outcome = programs.curvegp("predict", models / f"{name}.cgp", "-", *flags, stdin=table)
        return read_table(outcome.stdout)

    return predict
