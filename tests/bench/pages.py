"""Results as the blocks of Markdown that the docs hold."""

import re
import sys

from tests import programs
from tests.bench.measure import Comparison
from tests.bench.table import markdown_table


def figure(value: float, unit: str) -> str:
    if unit == "s" and value < 1:
        value, unit = (value * 1e6, "µs") if value < 1e-3 else (value * 1e3, "ms")
    return f"{value:,.0f} {unit}" if value >= 100 else f"{value:.3g} {unit}"


def row(result: Comparison) -> dict[str, str]:
    target = ""
    if result.target is not None:
        target = f"{result.target:.3g}x, {'met' if result.ratio >= result.target else 'missed'}"
    return {
        "Work": result.work,
        "curvegp": figure(result.ours, result.unit).strip(),
        "Peer": result.peer_name,
        "Its figure": figure(result.peer, result.unit).strip(),
        "Ratio": figure(result.ratio, "").strip() + "x",
        "Target": target,
        "Note": result.note,
    }


def without_empty_columns(rows: list[dict[str, str]]) -> list[dict[str, str]]:
    filled = [column for column in rows[0] if any(row[column] for row in rows)]
    return [{column: row[column] for column in filled} for row in rows]


def blocks(facts: dict[str, str], results: dict[str, list[Comparison]]) -> dict[str, str]:
    """A table for the machine and for each suite, between comments that name it."""
    tables = {"machine": [{"Set-up": key, "": value} for key, value in facts.items()]}
    for name, suite in results.items():
        tables[name] = without_empty_columns([row(result) for result in suite])
    return {
        name: f"<!-- bench: {name} -->\n{markdown_table(rows)}\n<!-- end -->"
        for name, rows in tables.items()
    }


def update(new_blocks: dict[str, str]) -> None:
    """Replaces each block on the page that holds it."""
    for name, block in new_blocks.items():
        pattern = re.compile(f"<!-- bench: {name} -->.*?<!-- end -->", re.DOTALL)
        for page in sorted((programs.ROOT / "docs").glob("*.md")):
            text = page.read_text()
            if old := pattern.search(text):
                page.write_text(text[: old.start()] + block + text[old.end() :])
                break
        else:
            print(f"no page has a block for {name}: paste it into one", file=sys.stderr)
