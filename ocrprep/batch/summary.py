"""What became of each page: messages as things go wrong, a closing line, and a CSV."""

import csv
import io
import sys
import time
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from ocrprep.batch.records import Kept


class Row(NamedTuple):
    file: str
    page: int | None  # None if the file could not be opened
    status: str  # ok, failed, kept or skipped
    words: int | None = None
    confidence: float | None = None
    message: str = ""
    review: str = ""  # the reasons why a person should look


class Summary:
    def __init__(self) -> None:
        self._rows: dict[int, list[Row]] = {}
        self._start = time.monotonic()
        self.counts: Counter[str] = Counter()
        self.failed = False
        self.to_review = 0

    @property
    def pages(self) -> int:
        return self.counts.total() - self.counts["skipped"]

    def add(self, position: int, rows: list[Row], kept: Iterable[Kept] = (), resumed: bool = False) -> None:
        """`position` is the input's place in the batch, which orders the CSV."""
        notes = list(kept)
        for note in notes:
            warn(note.message)
            self.failed |= note.is_failure
        for line in dict.fromkeys(f"{row.file}: {row.message}" for row in rows if row.message):
            warn(line)
        for row in rows:
            if row.review:
                warn(f"{row.file}: page {row.page} needs review: {row.review}")
                self.to_review += 1
            if row.status == "failed":
                self.failed = True
            elif notes:
                row = row._replace(status="kept", message="; ".join(note.message for note in notes))
            self.counts["up to date" if resumed and row.status == "ok" else row.status] += 1
            self._rows.setdefault(position, []).append(row)

    def csv(self) -> bytes:
        rows = []
        for _, group in sorted(self._rows.items()):
            # The pages of one file may finish in any order; gathered files come in order already.
            rows += sorted(group, key=lambda row: row.page or 0) if len({row.file for row in group}) == 1 else group
        return csv_bytes([Row._fields, *rows])

    def closing_line(self) -> str:
        labels = {"ok": "done", "up to date": "already up to date", "kept": "with an output kept", "failed": "failed"}
        parts = ", ".join(f"{self.counts[key]} {label}" for key, label in labels.items() if self.counts[key])
        parts += f"; {self.to_review} to review" if self.to_review else ""
        parts += f"; files passed over: {self.counts['skipped']}" if self.counts["skipped"] else ""
        return f"{self.pages} pages in {time.monotonic() - self._start:.1f} s: {parts}"


def warn(message: str) -> None:
    """One line on standard error, whatever a file's name holds."""
    line = "".join(letter if letter.isprintable() or letter > "\x9f" else repr(letter)[1:-1] for letter in message)
    print(f"ocrprep: {line}", file=sys.stderr, flush=True)


def csv_bytes(rows: Iterable[Iterable[object]]) -> bytes:
    """UTF-8 CSV in which a spreadsheet takes no text for a formula."""
    file = io.StringIO()
    csv.writer(file).writerows(map(_as_text, row) for row in rows)
    return file.getvalue().encode(errors="backslashreplace")


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip(" ").startswith(tuple("=+-@\t\r\n")) else cell
