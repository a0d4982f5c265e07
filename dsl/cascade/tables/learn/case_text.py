"""A model -> the text of a case."""

from collections.abc import Iterator, Sequence
from itertools import product

from cascade.engine.arithmetic import Array
from cascade.syntax.naming import quoted
from cascade.syntax.writing import (
    basis,
    comment,
    counts_row,
    declaration,
    file_text,
    given,
    labels,
    listed_row,
    prose,
    tidied,
)
from cascade.tables.batch.entries import ANY_OTHER
from cascade.tables.io.cells import YES_NO_WORDS
from cascade.tables.learn.account import (
    cases_in_words,
    figure_pairs,
    how_tested,
    left_out_in_words,
    reliability,
)
from cascade.tables.learn.codings import Banding, Coding, WordList, numeral
from cascade.tables.learn.event_names import EventNames
from cascade.tables.learn.model import Link, Model
from cascade.tables.learn.past_cases import PastCases
from cascade.tables.learn.readings import Worded
from cascade.tables.learn.result import Figures, LeftOut
from cascade.text.phrases import counted


class CaseText:
    def __init__(self, cases: PastCases, truth: Worded, model: Model, names: EventNames) -> None:
        self._cases, self._truth, self._model, self._names = cases, truth, model, names
        self._compared, self._hypotheses = names.of[truth.position], labels(truth.words)

    def text(self, figures: Figures, left_out: Sequence[LeftOut]) -> str:
        model = self._model
        paragraphs = [
            self._opening(left_out),
            self._details(figures),
            [f"compare {self._compared}"],
            self._setting(),
            *map(self._background, model.background, model.background_counts),
            self._priors(figures),
            *map(self._finding, model.links, model.counts),
            self._invitation(),
        ]
        return tidied(file_text(paragraphs))

    def _opening(self, left_out: Sequence[LeftOut]) -> Iterator[str]:
        """Of an identifier or an ignored column, not even the heading is given."""
        yield from comment(
            f"Written by `cascade learn` from {self._cases.name}. Every number is a count of its rows."
        )
        if any(isinstance(link.coding, WordList) for link in self._model.links):
            yield from comment(
                f'"{ANY_OTHER}" counts the rare values. `batch` takes one that is not listed as a blank.'
            )
        if shown := [each for each in left_out if each.reason not in ("identifier", "ignored")]:
            yield from ("#", "# Left out:")
        for line in left_out_in_words(shown):
            yield from comment(f"{line}.", is_item=True)

    def _details(self, figures: Figures) -> Iterator[str]:
        truth, cases = self._truth, self._cases
        hypotheses = dict(zip(truth.words, self._model.cases.tolist(), strict=True))
        yield f"case {quoted(f'{truth.heading}, learnt from {cases.name}')}"
        yield prose("background", f"The counts are of {cases_in_words(hypotheses)}.")
        # The first, since an opinion that is short of room leaves out the last.
        yield prose("assume", reliability(figures, cases.name))
        yield prose(
            "assume",
            "The priors are the shares among those cases. They are wrong if cases were picked by outcome.",
        )
        yield prose(
            "assume", "Given the truth, findings are independent, except where the rows of one name another."
        )
        yield prose("assume", "That a finding is missing tells nothing.")
        for sentence in cases.blanked_in(self._names.of.keys()):
            yield prose("note", f"In learning from {cases.name}, {sentence}")

    def _setting(self) -> Iterator[str]:
        """What every count takes for granted. It also marks the case as one whose findings may go unobserved."""
        yield declaration("event", self._names.setting, f"The case arose as those in {self._cases.name} did")
        yield f"known {self._names.setting}"

    def _background(self, coding: Coding, counts: Array) -> Iterator[str]:
        yield from self._head(coding)
        yield counts_row("", labels(coding.states), counts)
        yield self._basis(counts)

    def _priors(self, figures: Figures) -> Iterator[str]:
        model, heading = self._model, self._truth.heading
        # Codes such as 1 and 0 say nothing without the heading, which the report puts before each.
        has_codes = any(len(word) < 3 or word in YES_NO_WORDS for word in self._truth.words)
        is_plain = heading == self._compared and not has_codes
        yield f"event {self._compared}" + ("" if is_plain else f" {quoted(heading)}")
        # Not under `case`, whose notes a report on another table prints beside that table's own figures.
        measures = "; ".join(" ".join(pair) for pair in figure_pairs(figures, len(self._hypotheses)))
        yield prose("note", f"From {self._cases.name} alone. {how_tested(figures)}: {measures}.")
        if model.background:
            situations = product(*map(self._claims, model.background))
            yield from self._rows(situations, self._hypotheses, model.prior_counts)
        if not model.background or not model.prior_counts.any(axis=-1).all():
            yield counts_row("otherwise:" if model.background else "", self._hypotheses, model.cases)
            yield basis(f"All {counted(model.cases.sum(), 'row')} of {self._cases.name} that have a truth")

    def _finding(self, link: Link, counts: Array) -> Iterator[str]:
        coding, parent = link
        yield from self._head(coding)
        if parent:
            yield prose(
                "note",
                f"It is related to {parent.reading.heading}, so it is counted within each state of that.",
            )
        truths = [f"{self._compared} is {hypothesis}" for hypothesis in self._hypotheses]
        states = labels(coding.states)
        yield from self._rows(product(truths, *([self._claims(parent)] if parent else [])), states, counts)
        if not counts.any(axis=-1).all():
            yield counts_row("otherwise:", states, [0] * len(states))
            yield basis(f"No such row in {self._cases.name}, so the states are taken as equally likely")

    def _rows(
        self, situations: Iterator[tuple[str, ...]], states: Sequence[str], counts: Array
    ) -> Iterator[str]:
        """Those that have any cases."""
        for claims, row in zip(situations, counts.reshape(-1, len(states)), strict=True):
            if row.any():
                yield counts_row(given(claims), states, row)
                yield self._basis(row)

    def _basis(self, counts: Array) -> str:
        return basis(f"{counted(counts.sum(), 'row')} of {self._cases.name}")

    def _head(self, coding: Coding) -> Iterator[str]:
        reading = coding.reading
        yield declaration("event", self._names.of[reading.position], reading.heading)
        if isinstance(coding, Banding):
            if coding.reading.unit:
                yield prose("unit", coding.reading.unit)
            *ended, last = labels(coding.states)
            ends = [f"{name} below {numeral(cut)}" for name, cut in zip(ended, coding.cuts, strict=True)]
            yield listed_row("bands", [*ends, last])

    def _claims(self, coding: Coding) -> list[str]:
        return [f"{self._names.of[coding.reading.position]} is {state}" for state in labels(coding.states)]

    def _invitation(self) -> Iterator[str]:
        coding = self._model.links[0].coding
        name = self._names.of[coding.reading.position]
        example = (
            f"{name} = {numeral(coding.cuts[0])}" if isinstance(coding, Banding) else self._claims(coding)[0]
        )
        yield "# To weigh one case, include this file in another and add the evidence there, as in:"
        yield f"# observed {example}"
