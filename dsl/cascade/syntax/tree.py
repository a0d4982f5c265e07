"""What the parser gives: statements as written, each part with its span."""

import datetime
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias, TypeVar

from cascade.diagnostics.spans import Span


class Name(NamedTuple):
    text: str
    key: str  # the same however the name's case and accents were typed
    span: Span


class Numeral(NamedTuple):
    text: str
    span: Span


class Operation(NamedTuple):
    """`operator` is one of + - * / ^ in of, or with one operand 'negative', 'group' or a function's name."""

    operator: str
    operands: "tuple[Expression, ...]"
    span: Span
    depth: int


class Spread(NamedTuple):
    """An estimate with hard limits or, given a confidence level, an interval."""

    estimate: "Expression"
    low: "Expression"
    high: "Expression"
    confidence: Numeral | None
    span: Span
    depth: int


class Rest(NamedTuple):
    span: Span


Expression: TypeAlias = Name | Numeral | Operation | Spread
Share: TypeAlias = Expression | Rest


class Claim(NamedTuple):
    """`a says b says x`, flat. Every `not` flips the outermost answer, so only their parity is kept."""

    speakers: tuple[Name, ...]
    subject: Name
    verb: str  # "", "is" or "answers"
    state: Name | None
    denied: bool
    span: Span


class Compound(NamedTuple):
    operator: str  # "and", "or", "not" or "at least"
    operands: "tuple[Condition, ...]"
    span: Span
    depth: int
    least: int = 0


Condition: TypeAlias = Claim | Compound


class StateRow(NamedTuple):
    entries: tuple[tuple[Name, Share], ...]
    counted: bool


class Rate(NamedTuple):
    word: str
    value: Expression
    span: Span


class Rates(NamedTuple):
    entries: tuple[Rate, ...]


class DensityCall(NamedTuple):
    family: str
    arguments: tuple[tuple[Name, Expression], ...]
    span: Span


class QuotedState(NamedTuple):
    """A row that is one state in quotes. Without them it is a Name, like a parameter's."""

    name: Name

    @property
    def span(self) -> Span:
        return self.name.span


Body: TypeAlias = Share | QuotedState | StateRow | Rates | DensityCall


class Row(NamedTuple):
    keyword: str  # "given", "otherwise", or "" for a row that always holds
    condition: Condition | None
    body: Body | None


class Prose(NamedTuple):
    keyword: str
    text: str


class Titled(NamedTuple):
    """A `section` or an `exhibit`."""

    title: str
    text: str


class PosteriorsHidden(NamedTuple):
    is_so: bool = True


class VerbalBand(NamedTuple):
    words: str
    above: Expression


class VerbalScaleName(NamedTuple):
    name: Name


class Date(NamedTuple):
    day: datetime.date


class Prior(NamedTuple):
    odds: bool
    share: Share


class States(NamedTuple):
    names: tuple[Name, ...]


class Band(NamedTuple):
    name: Name
    edge: Expression | None
    has_its_edge: bool


class Bands(NamedTuple):
    each: tuple[Band, ...]


class Cause(NamedTuple):
    condition: Condition | None  # None for `other causes`
    chance: Expression


class Like(NamedTuple):
    profile: Name


class Weights(NamedTuple):
    entries: tuple[tuple[Name, Share], ...]


class OnlyIn(NamedTuple):
    versions: tuple[Name, ...]


class Stage(NamedTuple):
    name: Name
    description: str
    like: Like | None


class Measured(NamedTuple):
    censoring: str  # "", "above" or "below"
    values: tuple[Expression, ...]


class Title(NamedTuple):
    text: str


class Declaration(NamedTuple):
    name: Name
    description: str
    value: Expression | Condition | Like | None = None  # of a parameter, an event, a source


class Compare(NamedTuple):
    name: Name


class Include(NamedTuple):
    path: str


class Assertion(NamedTuple):
    """A `report`, `observed` or `known` line."""

    claim: Claim
    label: Name | None
    value: Expression | None = None  # of an event with bands


class Contrast(NamedTuple):
    name: Name
    sides: tuple[Condition, Condition]


class Expect(NamedTuple):
    of_ratio: bool
    claim: Claim | None  # what a ratio is against, or what a probability is of
    at_estimates: bool
    expected: Numeral | Operation | str  # a word is "infinity" or "undefined"
    contrast: Name | None = None


class Ask(NamedTuple):
    source: Name
    claim: Claim | None
    label: Name | None


class Moment(NamedTuple):
    text: str


class Standard(NamedTuple):
    text: str
    of_ratio: bool
    claim: Claim | None  # as in Expect
    is_above: bool
    threshold: Expression


class Judged(NamedTuple):
    assessor: str
    opinions: tuple[tuple[Claim, Expression], ...]


class Version(NamedTuple):
    name: Name
    description: str


class Cost(NamedTuple):
    value: Expression


class Setting(NamedTuple):
    name: Name
    value: Expression


class Exclusion(NamedTuple):
    labels: tuple[Name, ...]


class Unreadable(NamedTuple):
    """Stands for a line that failed to parse, with the name it seems to declare."""

    name: Name | None


Question: TypeAlias = Contrast | Expect | Ask | Moment | Standard | Judged | Version
Head: TypeAlias = Title | Declaration | Compare | Include | Assertion | Question | Unreadable
Numbers: TypeAlias = Row | Cause | Prior | Weights | Measured | Cost | Setting
Detail: TypeAlias = (
    Numbers
    | Prose
    | Titled
    | PosteriorsHidden
    | VerbalScaleName
    | VerbalBand
    | Date
    | States
    | Bands
    | Stage
    | Like
    | Exclusion
    | OnlyIn
)
DetailT = TypeVar("DetailT", bound=Detail)


class Line(NamedTuple):
    keyword: str
    content: Head | Detail
    span: Span
    basis: str = ""


@dataclass(slots=True)
class Statement:
    """A line that opens one, and those that belong to it."""

    head: Line
    details: list[Line] = field(default_factory=list)
    damaged: bool = False  # one of its lines was refused, so nothing can be called missing

    def each(self, kind: type[DetailT]) -> list[tuple[DetailT, Line]]:
        return [(line.content, line) for line in self.details if isinstance(line.content, kind)]

    def prose(self, keyword: str) -> tuple[str, ...]:
        lines = [line for line in self.details if line.keyword == keyword]
        return (
            tuple([line.content.text for line in lines if isinstance(line.content, Prose)]) if lines else ()
        )

    @property
    def bodies(self) -> list[Body | None]:
        """Of its rows."""
        return [line.content.body for line in self.details if isinstance(line.content, Row)]

    @property
    def last_line(self) -> Line:
        return self.details[-1] if self.details else self.head

    @property
    def declaration(self) -> Declaration:
        assert isinstance(self.head.content, Declaration)
        return self.head.content
