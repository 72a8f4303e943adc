"""Results as text that reads well in a terminal and can be pasted into the docs."""


def markdown_table(rows: list[dict[str, str]]) -> str:
    """The first row's keys are the headings."""
    widths = {
        column: max(len(column), *(len(row[column]) for row in rows))
        for column in (rows[0] if rows else ())
    }
    headings = {column: column for column in widths}
    rule = {column: "-" * width for column, width in widths.items()}
    return "\n".join(
        "| " + " | ".join(row[column].ljust(width) for column, width in widths.items()) + " |"
        for row in [headings, rule, *rows]
    )
