"""CSV and TSV files, a block at a time."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

import numpy as np
import polars as pl

from cascade.diagnostics.messages import fault
from cascade.tables.io.encoding import encoding_of
from cascade.tables.io.faults import row_span, table_fault
from cascade.tables.io.layout import ROWS_SAMPLED, Block, Layout

SEPARATORS = [",", ";", "\t", "|"]
CHARACTERS_IN_BLOCK = 2**22
CELLS_IN_BLOCK = 2**22
LONGEST_LINE = 2**20
_NOT_TEXT = re.compile("[\x00\udc80-\udcff]")


class DelimitedFile:
    def __init__(self, path: Path, encoding: str) -> None:
        self.path = path
        self.encoding = encoding_of(path, encoding)
        self.separator = self._find_separator()

    @contextmanager
    def _opened(self) -> Iterator[TextIO]:
        """Bytes that are not text come through as surrogates, so that the error can name their row."""
        with self.path.open("rb") as stored:
            name = self.encoding.codec_info.name
            try:
                text = io.TextIOWrapper(stored, name, "surrogateescape", newline="")
                if text.read(1) != "\ufeff":
                    text.seek(0)
                yield text
            except (UnicodeError, LookupError):
                raise table_fault(self.path, f"this is not text in {name}", "save it as CSV UTF-8") from None

    def _find_separator(self) -> str:
        with self._opened() as text:
            lines = text.read(2**14).splitlines()
        if lines and (stated := re.fullmatch("sep=(.)", lines[0])) and stated[1] in SEPARATORS:
            return stated[1]
        sample = "\n".join(line for line in lines[:ROWS_SAMPLED] if line.strip())
        # One inside a quoted cell says nothing.
        sample = re.sub(r'(?<![^\n,;\t|])"[^"]*(?:""[^"]*)*"', "x", sample)
        present = [separator for separator in SEPARATORS if separator in sample]
        if len(present) > 1:
            from clevercsv import Detector  # slow to load

            # Only the separators' pattern matters, and the detector is slow on odd text.
            dialect = Detector().detect(re.sub(r"[^\w\n,;\t|.]", "x", sample), present)
            present = [dialect.delimiter] if dialect and dialect.delimiter in present else present
        if present:
            return present[0]
        return "\t" if self.path.suffix.lower() == ".tsv" else ","

    def holds(self, pattern: str) -> bool:
        """Whether the text matches anywhere within a line. It is several times faster than reading the cells."""
        with self._opened() as text:
            blocks = iter(lambda: _block(text, 1), "")
            try:
                return any(pl.Series([block]).str.contains(pattern)[0] for block in blocks)
            except UnicodeEncodeError:  # reading the cells will say where
                return True

    @property
    def may_be_cut(self) -> bool:
        """Whether nothing closes its last cell. Many programs end a whole file so."""
        with self.path.open("rb") as stored:
            stored.seek(max(0, self.path.stat().st_size - 2))
            return not stored.read().rstrip(b"\0").endswith((b"\n", b"\r", b'"'))  # UTF-16 pads with 0

    def sample(self) -> list[list[str]]:
        with self._opened() as text:
            return list(islice(self._records(_lines(text), 1), ROWS_SAMPLED))

    def blocks(self, layout: Layout, names: list[str]) -> Iterator[Block]:
        size, row = self.path.stat().st_size, layout.header_row + 1
        with self._opened() as text:
            list(islice(self._records(_lines(text), 1), layout.header_row))
            while block := _block(text, len(names)):
                frame = self._at_once(block, names) if layout.usual_cells == len(names) else None
                ragged = dict[int, list[str]]()
                if frame is None:
                    frame, ragged = self._row_by_row(block, text, names, row, layout)
                row += frame.height
                yield Block(frame, text.buffer.tell() / size, ragged)

    def _at_once(self, block: str, names: list[str]) -> pl.DataFrame | None:
        """Only for a block that is beyond doubt: polars can take a stray quote (5" tall) to join two rows."""
        cell = f'(?:"(?:[^"]|"")*"|[^"\r\n{self.separator}]*)'
        regular = rf"\A(?:{cell}(?:[{self.separator}]|\r?\n))*\z"
        with suppress(UnicodeEncodeError, pl.exceptions.PolarsError):
            if (
                "\x00" in block
                or block[-1] != "\n"
                or (('"' in block or "\r" in block) and not pl.Series([block]).str.contains(regular)[0])
            ):
                return None
            header = self.separator.join(map(str, range(len(names))))
            frame = pl.read_csv(f"{header}\n{block}".encode(), separator=self.separator, infer_schema=False)
            frame.columns = names
            return None if self._was_padded(frame, block) else frame
        return None

    def _was_padded(self, frame: pl.DataFrame, block: str) -> bool:
        """polars refuses a row with too many cells, but fills one that has too few."""
        if not frame.to_series(-1).has_nulls():
            return False
        if '"' in block:
            block = pl.Series([block]).str.replace_all('"[^"]*"', "x")[0]
        codes = np.frombuffer(block.encode(), dtype=np.uint8)
        full_rows = np.count_nonzero(codes == ord(self.separator)) / max(1, frame.width - 1)
        if frame.width == 1 or full_rows == frame.height:
            return False
        lines = pl.Series([block]).str.count_matches(r"[^\r\n]\r?\n")[0]  # without the empty ones
        return bool(full_rows != lines)

    def _row_by_row(
        self, block: str, rest: TextIO, names: list[str], first: int, layout: Layout
    ) -> tuple[pl.DataFrame, dict[int, list[str]]]:
        """Also gives the ragged rows. A short one is padded, and a long one keeps its surplus in the last column.

        Reads on into the `rest` if the block ends inside a quoted cell.
        """
        lines, width = io.StringIO(block, newline=""), len(names)
        rows, ragged = list[list[str | None]](), {}
        for cells in self._records(chain(lines, _lines(rest)), first):
            kept = cells[:width]
            if (len(cells) != width or width != layout.usual_cells) and layout.is_ragged(cells):
                ragged[first + len(rows)] = cells
                if len(cells) > width:
                    kept[-1] = self.separator.join(cells[width - 1 :])
            rows.append([cell or None for cell in kept] + [None] * (width - len(kept)))
            if lines.tell() == len(block):
                break
        return pl.DataFrame(rows, dict.fromkeys(names, pl.String), orient="row"), ragged

    def _records(self, lines: Iterable[str], row: int) -> Iterator[list[str]]:
        def checked() -> Iterator[str]:
            for line in lines:
                if stray := _NOT_TEXT.search(line):
                    pieces = line[: stray.start()], "\ufffd", line[stray.end() :].rstrip()
                    raise fault(
                        row_span(self.path, row, pieces, 1, ""),
                        f"this table is not text in the encoding {self.encoding.name.upper()}",
                        "save it as 'CSV UTF-8', or name its encoding, as in: --encoding windows-1252",
                    )
                if len(line) >= LONGEST_LINE:
                    raise table_fault(
                        self.path, "this row is too long", f"keep it under {LONGEST_LINE:,} characters", row
                    )
                yield line

        try:
            for cells in csv.reader(checked(), delimiter=self.separator, strict=True):
                yield cells
                row += 1
        except csv.Error:
            raise table_fault(
                self.path,
                "a quote in this row does not close at the end of its cell, or a cell has over "
                f"{csv.field_size_limit():,} characters",
                'inside a quoted cell, write each " twice',
                row,
            ) from None


def _lines(text: TextIO) -> Iterator[str]:
    return iter(lambda: text.readline(LONGEST_LINE), "")


def _block(text: TextIO, width: int) -> str:
    """Whole lines. Short rows are padded to the `width`, so they are counted as well as their characters."""
    pieces, lines = list[str](), 0
    size = max(64, min(CHARACTERS_IN_BLOCK, CELLS_IN_BLOCK // width))
    while (
        len(pieces) * size < CHARACTERS_IN_BLOCK
        and lines * width < CELLS_IN_BLOCK
        and (piece := text.read(size))
    ):
        pieces.append(piece)
        lines += piece.count("\n") or piece.count("\r")
    return "".join([*pieces, text.readline(LONGEST_LINE)])
