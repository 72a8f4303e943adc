"""The Python client, behind the flags of `curvegp predict` and of load_generator."""

import argparse
import collections
import json
import signal
import sys
import threading
import time
from pathlib import Path

import curvegp
import pandas as pd
from curvegp import _wire


def predict(words: list[str]) -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("model")
    parser.add_argument("table")
    parser.add_argument("--tls", action="store_true")
    for flag, option in {
        "--server": "address",
        "--model-version": "version",
        "--tls-ca": "ca_file",
        "--tls-cert": "cert_file",
        "--tls-key": "key_file",
        "--tls-server-name": "server_name",
        "--token-file": "token_file",
    }.items():
        parser.add_argument(flag, dest=option, default="")
    options = vars(parser.parse_args(words))
    model, table, version = (options.pop(name) for name in ("model", "table", "version"))
    with curvegp.Client(**options) as client:
        client.predict_frame(model, pd.read_csv(table), version=version)


def load(words: list[str]) -> None:
    address, request_file, _, seconds = words
    request = _wire.PredictRequest.FromString(Path(request_file).read_bytes())
    curve = list(request.samples[0].curves[0].values)
    stopped = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: stopped.set())
    times, answers = [], set()
    failures = collections.Counter[str]()
    end = time.monotonic() + float(seconds)
    with curvegp.Client(address) as client:
        while not stopped.is_set() and (start := time.monotonic()) < end:
            try:
                answer = client.predict(request.model, curve)
            except curvegp.Error as error:
                failures[type(error).__name__] += 1
            else:
                times.append(time.monotonic() - start)
                answers.add((answer.model.version, answer.model.fingerprint, answer.mean[0]))
    tally = {"answered": len(times), "slowest": max(times), "answers": list(answers)}
    print(json.dumps({**tally, "failures": failures}))


{"predict": predict, "load": load}[sys.argv[1]](sys.argv[2:])
