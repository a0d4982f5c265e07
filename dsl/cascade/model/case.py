"""A checked case: one joint distribution, the evidence on it, and the author's words for its parts."""

import datetime
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import chain
from typing import Literal, NamedTuple

from cascade.diagnostics.messages import CaseError, Diagnostic
from cascade.diagnostics.spans import SourceFile, Span
from cascade.model.quantities import Cell, Domain, Number, Quantity
from cascade.syntax.nodes import name_key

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
            return f"{self.name} is not {self.claims[state].removeprefix(f'{self.name} is ')}"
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

    @property
    def all_rows(self) -> list[Clauses]:
        return [self.scale] if self.scale else [stage.rows for stage in self.stages]


class Finding(NamedTuple):
    name: str
    description: str
    rows: Clauses
    unit: str
    is_open: bool  # it has distributions, and nothing has been measured yet
    span: Span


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


class Version(NamedTuple):
    """The same case as another party sees it. Each exclusion is a label, with the base case's steps for it."""

    name: str
    description: str
    parameters: tuple[str, ...]
    exclusions: tuple[tuple[str, tuple[int, ...]], ...]
    case: "Case"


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


@dataclass(frozen=True, eq=False, repr=False)
class Case:
    """Made by `cascade.load` or `cascade.parse`. Variables are numbered; `tables[i]` belongs to variable i."""

    details: Details
    hypotheses: tuple[Hypothesis, ...]
    priors: Literal["none", "probabilities", "odds", "model"]
    compared: int  # the variable whose states are the hypotheses
    variables: tuple[Variable, ...]
    tables: tuple[Potential | None, ...]
    events: tuple[Event, ...]
    sources: tuple[Source, ...]
    findings: tuple[Finding, ...]
    known: tuple[Evidence, ...]
    evidence: tuple[Evidence, ...]
    expectations: tuple[Expectation, ...]
    numbers: tuple[Number, ...]  # as written, in the order of the files
    closed_rows: tuple[tuple[Quantity, ...], ...]  # rows that sum to 1 with no `rest` to take up a change
    probability_inputs: frozenset[Number]
    notes: tuple[Note, ...]
    files: tuple[SourceFile, ...]
    held: frozenset[Number]  # inputs that an audit cannot move: powers, and the thresholds of standards
    questions: tuple[Question, ...]
    moments: tuple[Moment, ...]
    standards: tuple[Standard, ...]
    actions: tuple[Action, ...]
    judgments: tuple[Judgment, ...]
    # Events that only a table can settle, each with its error.
    awaited: tuple[tuple[int, Diagnostic], ...] = ()
    versions: tuple[Version, ...] = ()
    changes: Changes = field(default_factory=Changes)
    warnings: tuple[Diagnostic, ...] = ()

    def __repr__(self) -> str:
        return f"<Case {self.title!r}: {len(self.hypotheses)} hypotheses, {len(self.evidence)} of evidence>"

    def complete(self) -> "Case":
        """Itself, unless it needs a table's column for an event without numbers: then it raises CaseError."""
        if self.awaited:
            raise CaseError(error for _, error in self.awaited)
        return self

    @property
    def title(self) -> str:
        return self.details.title or self.files[0].name

    @cached_property
    def sizes(self) -> tuple[int, ...]:
        return tuple([len(variable.states) for variable in self.variables])

    @cached_property
    def parents(self) -> tuple[tuple[int, ...], ...]:
        return tuple([table.scope[:-1] if table else () for table in self.tables])

    @cached_property
    def source_named(self) -> dict[str, Source]:
        return {source.name: source for source in self.sources}

    @cached_property
    def event_of(self) -> dict[int, Event]:
        return {event.variable: event for event in self.events}

    @cached_property
    def weighed_numbers(self) -> list[Number]:
        """Those that beliefs rest on: all but payoffs and costs."""
        return [number for number in self.numbers if number.role.letter != "u"]

    @cached_property
    def is_uncertain(self) -> bool:
        return any(number.is_uncertain for number in self.weighed_numbers)

    @cached_property
    def parameters(self) -> dict[str, Number]:
        """By name, as `name_key` gives it."""
        return {name_key(number.parameter): number for number in self.numbers if number.parameter}

    @cached_property
    def constrained(self) -> tuple[Number, ...]:
        """Every number that cannot take just any value, with the rates that two ratios imply."""
        rates = [
            c for source in self.sources for s in source.stages for row in s.rows.rows for c in row.cells
        ]
        numbers = dict.fromkeys([*self.numbers, *[rate for rate in rates if isinstance(rate, Number)]])
        return tuple([number for number in numbers if number.role.domain is not Domain.ANY])

    def outside_stages(self, variable: int) -> tuple[int, ...]:
        """What a variable depends on, looking through the stages of its source."""
        found, waiting = set(), [variable]
        while waiting:
            for parent in self.parents[waiting.pop()]:
                if self.variables[parent].kind == "stage":
                    waiting.append(parent)
                else:
                    found.add(parent)
        return tuple(sorted(found))

    def wording(self, proposition: Proposition) -> str:
        return self.variables[proposition.variable].wording(proposition.state, proposition.holds)

    def place(self, span: Span) -> str:
        return span.place(self.files[0])

    def with_ancestors(self, variables: Iterable[int]) -> set[int]:
        found = set(variables)
        waiting = list(found)
        while waiting:
            for parent in self.parents[waiting.pop()]:
                if parent not in found:
                    found.add(parent)
                    waiting.append(parent)
        return found

    def descendants(self, root: int) -> set[int]:
        children = defaultdict(list)
        for child, parents in enumerate(self.parents):
            for parent in parents:
                children[parent].append(child)
        found: set[int] = set()
        waiting = [root]
        while waiting:
            fresh = set(children[waiting.pop()]) - found
            found |= fresh
            waiting += fresh
        return found

    def only_state(self, proposition: Proposition) -> int | None:
        """The state that a proposition leaves its variable, if it leaves just one."""
        if proposition.holds:
            return proposition.state
        return 1 - proposition.state if self.sizes[proposition.variable] == 2 else None
