"""What each column of a table means to a case, told by its name."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from cascade.diagnostics.messages import CallError, CaseError, fault
from cascade.diagnostics.spans import Span
from cascade.model.case import Case
from cascade.model.declarations import Finding, Question
from cascade.model.quantities import Number, Quantity
from cascade.tables.io.cells import loose_key, plain_key
from cascade.text.phrases import listing

Kind = Literal["answer", "measurement", "observed", "known", "parameter", "compared", "stated"]


class Meaning(NamedTuple):
    """Something in the case that a column can be named after. A `stated` event is one that the file settles."""

    kind: Kind
    name: str
    span: Span
    variable: int | None = None
    finding: Finding | None = None
    parameter: Number | None = None


class Matching(NamedTuple):
    """Columns are given by their positions in `header`."""

    header: Sequence[str]
    used: dict[int, Meaning]
    truth: int | None
    unanswered: list[str]  # the questions that have no column

    @property
    def others(self) -> list[int]:
        return [each for each in range(len(self.header)) if each not in self.used and each != self.truth]


def column_names(case: Case) -> list[str]:
    """For each question. A source that is asked twice without `as` needs the whole question as a name."""
    labels = Counter(plain_key(question.label) for question in case.questions)
    return [each.label if labels[plain_key(each.label)] == 1 else each.wording for each in case.questions]


def meanings(case: Case) -> Iterator[tuple[str, Meaning]]:
    """Each name that a column may have."""
    for question, name in zip(case.questions, column_names(case), strict=True):
        for spelling in dict.fromkeys([question.label, question.wording]):
            yield spelling, _asked(question, name)
    effects = case.descendants(case.compared)
    stated = {
        each.proposition.variable: each.span for each in (*case.known, *case.evidence) if each.proposition
    }
    for name, _, variable, _, span in case.events:
        kind: Kind = "observed" if variable in effects else "known"
        kind = "compared" if variable == case.compared else "stated" if variable in stated else kind
        yield name, Meaning(kind, name, stated.get(variable, span), variable)
    for number in case.parameters.values():
        yield number.parameter, Meaning("parameter", number.parameter, number.span, parameter=number)


def _asked(question: Question, name: str) -> Meaning:
    kind: Kind = "measurement" if question.finding else "answer"
    return Meaning(kind, name, question.span, question.variable, question.finding)


def match_columns(
    case: Case, header: Sequence[str], truth: str | None, locate: Callable[[int], Span]
) -> Matching:
    """Raises CaseError unless each name has one reading, and the table gives all that the case lacks."""
    named: defaultdict[str, list[tuple[str, Meaning]]] = defaultdict(list)
    for name, meaning in meanings(case):
        named[loose_key(name)].append((name, meaning))
    truth_at = None if truth is None else _find_truth(header, truth, locate)
    positions: dict[Meaning, int] = {}
    for position, written in enumerate(header):
        near = [] if position == truth_at else named.get(loose_key(written), [])
        exact = [each for each in near if plain_key(each[0]) == plain_key(written)]
        found = list(dict.fromkeys(meaning for _, meaning in exact or near))
        if found:
            _check(found, positions, written, locate(position))
            _check_thresholds(case, found[0], locate(position))
        if found and found[0].kind != "compared":
            positions[found[0]] = position

    supplied = {meaning.variable for meaning in positions}
    if lacking := [error for variable, error in case.awaited if variable not in supplied]:
        raise CaseError(
            replace(each, hint=f"give the table a column of that name, or {each.hint}") for each in lacking
        )
    asked = list(map(_asked, case.questions, column_names(case)))
    unanswered = [meaning.name for meaning in asked if meaning not in positions]
    if unanswered and not positions:
        raise fault(
            locate(0),
            "no column of this table is named after a question, an event or a parameter of the case",
            f"the case asks for {listing(unanswered, most=12)}",
        )
    return Matching(
        header, {position: meaning for meaning, position in positions.items()}, truth_at, unanswered
    )


def _check(found: list[Meaning], taken: dict[Meaning, int], written: str, span: Span) -> None:
    meaning = found[0]
    if len(found) > 1:
        raise fault(
            span,
            f"the column '{written}' could be {listing([repr(each.name) for each in found], 'or', most=6)}",
            "give each question its own column name, as in: ask xray about pneumonia as cxr",
            *((each.span, "it could be this") for each in found[:6]),
        )
    if meaning in taken:
        raise fault(
            span,
            f"this column and column {taken[meaning] + 1} are both '{meaning.name}'",
            "rename or remove one",
        )
    if meaning.kind == "stated":
        raise fault(
            span,
            f"the table has a column for '{meaning.name}', but the case already states it for every row",
            "remove that line from the case, or rename the column",
            (meaning.span, "stated here"),
        )


def _check_thresholds(case: Case, meaning: Meaning, span: Span) -> None:
    """A threshold is fixed when the case is read, so it would not follow the column."""
    for standard in case.standards if meaning.parameter else ():
        waiting: set[Quantity] = {standard.as_written} if standard.as_written else set()
        while waiting and meaning.parameter not in waiting:
            waiting = {operand for each in waiting for operand in each.operands}
        if waiting:
            raise fault(
                span,
                f"'{meaning.name}' sets the threshold of “{standard.text}”, and a standard is the same for every row",
                "write the threshold as a number, or use actions, whose payoffs may differ from row to row",
            )


def _find_truth(header: Sequence[str], truth: str, locate: Callable[[int], Span]) -> int:
    found = [position for position, name in enumerate(header) if loose_key(name) == loose_key(truth)]
    if not found:
        raise CallError(f"the table has no column {truth!r}; it has {listing([*map(repr, header)], most=12)}")
    if len(found) > 1:
        raise fault(locate(found[1]), f"two columns are named '{truth}'", "rename or remove one")
    return found[0]
