"""HTML for notebooks."""

from collections.abc import Iterable
from html import escape


def html_table(caption: str, rows: Iterable[tuple[str, Iterable[object]]]) -> str:
    """A table in which each row has a heading. All text is escaped."""
    lines = []
    for heading, cells in rows:
        data = "".join(f"<td>{escape(str(cell))}</td>" for cell in cells)
        lines.append(f"<tr><th>{escape(heading)}</th>{data}</tr>")
    return f"<table><caption>{escape(caption)}</caption>{''.join(lines)}</table>"
