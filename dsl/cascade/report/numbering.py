"""What the sections of any report share: the numbering of tables and figures, and the appendix."""

from collections import Counter
from collections.abc import Iterable, Sequence

from cascade.report.charts.drawing import Drawing
from cascade.report.document import Block, Column, Figure, Paragraph, Section, Table, Text, unmarked
from cascade.report.prose import say

MOST_ROWS_IN_BODY = 24


class Numbering:
    def __init__(self, prefix: str = "") -> None:
        self._prefix = prefix
        self.appendix: list[Block] = []
        self._counts: Counter[str] = Counter()

    def _label(self, stem: str) -> str:
        self._counts[stem] += 1
        noun, _, letter = stem.partition(" ")
        return f"{noun} {self._prefix}{letter}{self._counts[stem]}"

    def follow(self, earlier: "Numbering") -> None:
        """Its tables and figures go on from those of an earlier part."""
        self._counts = Counter(earlier._counts)

    def sections(self, parts: Iterable[tuple[str, str, Iterable[Block]]], start: int = 1) -> list[Section]:
        """Each part is an anchor, a title and blocks. One with nothing to say is left out."""
        sections: list[Section] = []
        for anchor, title, blocks in parts:
            if written := list(blocks):
                sections.append(Section(anchor, str(len(sections) + start), title, written))
        appendix = self.whole_appendix()
        return [*sections, Section("appendix", "A", "Appendix", appendix)] if appendix else sections

    def whole_appendix(self) -> list[Block]:
        return self.appendix

    def figure(self, caption: Text, drawing: Drawing, description: str) -> Figure:
        return Figure(self._label("Figure "), caption, drawing, description)

    def table(
        self,
        caption: Text,
        columns: Sequence[Column],
        rows: Sequence[Sequence[Text]],
        *,
        most: int = MOST_ROWS_IN_BODY,
        excerpt: tuple[str, Sequence[Sequence[Text]]] | None = None,
        in_appendix: bool = False,
    ) -> list[Block]:
        """Empty columns are left out. Past `most` rows the appendix has the table, and the body an `excerpt`."""
        used = [index for index in range(len(columns)) if any(unmarked(row[index]) for row in rows)]

        def made(stem: str, shown: Sequence[Sequence[Text]]) -> Table:
            cells = shown if len(used) == len(columns) else [[row[index] for index in used] for row in shown]
            return Table(self._label(stem), caption, [columns[index] for index in used], cells)

        if in_appendix or len(rows) <= most:
            return [made("Table A" if in_appendix else "Table ", rows)]
        whole = made("Table A", rows)
        self.appendix.append(whole)
        which, shown = excerpt or (f"the first {most // 2}", rows[: most // 2])
        note = say(
            "Of {} rows, this shows {}. {} in the appendix has them all.",
            f"{len(rows):,}",
            which,
            whole.label,
        )
        return [made("Table ", shown), Paragraph(note, is_aside=True)]


def weightiest(
    rows: Sequence[Sequence[Text]],
    weights: Sequence[float],
    most: int = MOST_ROWS_IN_BODY // 2,
    which: str = "those that matter most",
) -> tuple[str, list[Sequence[Text]]]:
    """An excerpt: the rows that matter most, in their own order."""
    kept = sorted(range(len(rows)), key=lambda row: -weights[row])[:most]
    return which, [rows[row] for row in sorted(kept)]


def numeric(heading: Text) -> Column:
    return Column(heading, is_numeric=True)
