"""Asks a server about a table, with the installed client: ask.py HOST:PORT MODEL TABLE."""

import sys

import curvegp
import pandas

address, model, table = sys.argv[1:]
with curvegp.Client(address) as client:
    print(client.predict_frame(model, pandas.read_csv(table)).tail(2))
