"""What a file declares, checked and numbered: variables and their tables, sources, evidence, questions, standards."""

import datetime
from enum import Enum, auto
from fractions import Fraction
from itertools import chain
from typing import Literal, NamedTuple

from cascade.diagnostics.spans import Span
from cascade.model.quantities import Cell, Density, Number
from cascade.syntax.nodes import as_written

YES_NO = ("true", "false")
YES, NO = 0, 1
# The cells of a yes/no source's row.
HIT, MISS, FALSE_ALARM, REJECTION = range(4)
RATE_NAMES = ("hit rate", "miss rate", "false alarm rate", "correct rejection rate")


class Proposition(NamedTuple):
    """A variable is in one state or, if not `holds`, in any other."""

    variable: int
    state: int
    holds: bool = True

    def allows(self, state: int) -> bool:
        return (state == self.state) == self.holds


class Variable(NamedTuple):
    """The hypotheses, an event, what a source says, or what one stage of a source passes on."""

    kind: Literal["hypotheses", "event", "statement", "stage"]
    name: str
    states: tuple[str, ...]
    claims: tuple[str, ...]  # each state, as the language would assert it
    span: Span
    source: str = ""
    question: Proposition | None = None  # what a yes/no source was asked

    @property
    def is_yes_no(self) -> bool:
        """Told by its claims, since an author may also name two states `true` and `false`."""
        return self.claims[0] == self.name or self.kind == "stage"

    def wording(self, state: int, holds: bool = True) -> str:
        if holds:
            return self.claims[state]
        if self.is_yes_no:
            return self.claims[1 - state]
        if self.kind == "event":
            return f"{self.name} is not {as_written(self.states[state])}"
        return f"not {self.claims[state]}"


class Potential(NamedTuple):
    """One cell for each combination of the states of `scope`, the last variable changing fastest."""

    scope: tuple[int, ...]
    cells: tuple[Cell, ...]


class Clause(NamedTuple):
    """One row as written. `when` is its condition in words, with `otherwise` spelled out."""

    when: str
    cells: tuple[Cell, ...]
    span: Span
    mentions: tuple[int, ...]


class Clauses(NamedTuple):
    parents: tuple[int, ...]
    choice: tuple[int, ...]  # the row that applies, for each combination of the parents' states
    rows: tuple[Clause, ...]

    def table(self, *own: int) -> Potential:
        cells = [row.cells for row in self.rows]
        return Potential(
            (*self.parents, *own), tuple(chain.from_iterable(map(cells.__getitem__, self.choice)))
        )

    @property
    def cells(self) -> list[Cell]:
        return [cell for row in self.rows for cell in row.cells]

    def first_mention(self, variable: int) -> Span:
        return next(row.span for row in self.rows if variable in row.mentions)


class Hypothesis(NamedTuple):
    name: str
    description: str
    prior: Number | None
    span: Span


class Event(NamedTuple):
    name: str
    description: str
    variable: int
    rows: Clauses | None  # None for an event without numbers, which has to be known
    span: Span


class Stage(NamedTuple):
    """Each row's cells are the hit, miss, false alarm and correct rejection rates."""

    name: str
    description: str
    rows: Clauses
    two_values_only: Span | None  # where it says `either way`


class Source(NamedTuple):
    """A yes/no source has one or more `stages`; a scale source has `answers` and `scale`."""

    name: str
    description: str
    span: Span
    stages: tuple[Stage, ...] = ()
    answers: tuple[str, ...] = ()
    scale: Clauses | None = None
    independence_rejected_in: tuple[str, ...] = ()  # track records in which it and others failed the test

    @property
    def all_rows(self) -> list[Clauses]:
        return [self.scale] if self.scale else [stage.rows for stage in self.stages]


class Notation(Enum):
    """How the numbers of a measurement's distributions are written."""

    PLAIN = auto()  # mean 97
    PERCENT = auto()  # mean 97%
    UNCLEAR = auto()


class Finding(NamedTuple):
    name: str
    description: str
    rows: Clauses
    unit: str
    is_open: bool  # it has distributions, and nothing has been measured yet
    span: Span
    notation: Notation

    @property
    def densities(self) -> list[Density]:
        return [cell for cell in self.rows.cells if isinstance(cell, Density)]


class Evidence(NamedTuple):
    """A finding has a `likelihood`; everything else asserts a `proposition`."""

    kind: str  # "report", "observed", "known" or "finding"
    label: str
    wording: str
    span: Span
    proposition: Proposition | None = None
    likelihood: Potential | None = None
    date: datetime.date | None = None
    basis: str = ""
    sources: tuple[str, ...] = ()  # all who pass it on, the last speaker first

    @property
    def variables(self) -> tuple[int, ...]:
        if self.proposition:
            return (self.proposition.variable,)
        assert self.likelihood
        return self.likelihood.scope


class Expectation(NamedTuple):
    """After `step` items of evidence, a ratio or a probability is from `low` to `high`, or is `word`."""

    step: int
    against: int | None
    probability_of: Proposition | None
    low: Fraction | None
    high: Fraction | None
    word: str
    at_estimates: bool
    span: Span


class Question(NamedTuple):
    """Not yet answered: an `ask`, whose answer is a state of `variable`, or a `finding` not yet measured."""

    label: str
    wording: str
    variable: int | None
    finding: Finding | None
    cost: Number | None
    span: Span


class Moment(NamedTuple):
    text: str
    step: int


class Standard(NamedTuple):
    """Met if the ratio `against` a hypothesis, or the probability `of` some, is strictly past `threshold`."""

    text: str
    against: int | None
    of: tuple[int, ...]
    is_above: bool
    threshold: Fraction
    wording: str  # as in 'guilty above 95%'
    as_written: Number | None = None  # the threshold, which may follow from parameters


class Action(NamedTuple):
    name: str
    description: str
    payoffs: Clauses


class Judgment(NamedTuple):
    """A person's own probabilities for the hypotheses, normalised, after `step` items of evidence."""

    assessor: str
    step: int
    probabilities: tuple[Fraction, ...]
    span: Span


class Changes(NamedTuple):
    """How a case is made to differ from its file: by one of its versions, then by NAME=VALUE settings."""

    version: str = ""
    settings: tuple[str, ...] = ()


class Note(NamedTuple):
    keyword: str
    about: str
    text: str


class Details(NamedTuple):
    title: str = ""
    reference: str = ""
    author: str = ""
    qualifications: str = ""
    client: str = ""
    question: str = ""
    background: str = ""
    assumptions: tuple[str, ...] = ()
    not_considered: tuple[str, ...] = ()
    date: datetime.date | None = None
    scale: str = "enfsi"
