"""Reading and converting tables and folders, beside pandas."""

import os
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy
import pandas

from tests.bench.measure import Comparison, command_seconds, google_benchmarks, seconds_per_call

POSITIONS = numpy.arange(1100, 2500, 2)
ROWS = 3000
FILES = 1000


def rates(work: str, path: Path, ours: float, peer: Callable[[], object]) -> Comparison:
    files = list(path.iterdir()) if path.is_dir() else [path]
    megabytes = sum(file.stat().st_size for file in files) / 1e6
    theirs = seconds_per_call(peer, repeats=3)
    return Comparison(work, megabytes / ours, "pandas", megabytes / theirs, "MB/s")


def compare(work: str, path: Path, peer: Callable[[], object]) -> Comparison:
    return rates(work, path, google_benchmarks("files", path)[str(path)]["seconds"], peer)


def convert(work: str, path: Path, peer: Callable[[], Any]) -> Comparison:
    ours = command_seconds("convert", path)
    return rates(work, path, ours, lambda: peer().to_csv(os.devnull))


def read_folder(folder: Path) -> list[Any]:
    return [pandas.read_csv(file, header=None, index_col=0) for file in folder.iterdir()]


def run() -> Iterator[Comparison]:
    values = numpy.random.default_rng(0).uniform(0.2, 3, (ROWS, len(POSITIONS))).round(6)
    spectra = pandas.DataFrame(values, columns=POSITIONS).rename_axis("id")
    with tempfile.TemporaryDirectory() as scratch:
        plain, european, folder = (Path(scratch, name) for name in ("a.csv", "b.csv", "folder"))
        spectra.to_csv(plain)
        european.write_text(plain.read_text().replace(",", ";").replace(".", ","), newline="\r\n")
        folder.mkdir()
        for row in range(FILES):
            spectra.iloc[row].to_csv(folder / f"{row}.csv", header=False)

        shape = f"{ROWS:,} x {len(POSITIONS)}"
        yield compare(f"Read CSV, {shape}", plain, lambda: pandas.read_csv(plain))
        yield compare(
            "The same, with decimal commas and CRLF",
            european,
            lambda: pandas.read_csv(european, sep=";", decimal=","),
        )
        files = f"{FILES:,} two-column files"
        yield compare(f"Read {files}", folder, lambda: read_folder(folder))
        yield convert(f"convert, {shape}", plain, lambda: pandas.read_csv(plain, index_col=0))
        yield convert(
            f"convert, {files}", folder, lambda: pandas.concat(read_folder(folder), axis=1).T
        )
