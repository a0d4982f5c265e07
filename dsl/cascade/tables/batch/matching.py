"""What each column of a table means to a case, told by its name."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from cascade.diagnostics.messages import CallError, CaseError, fault
from cascade.diagnostics.spans import Span
from cascade.model.case import Case
from cascade.model.quantities import Quantity, inputs_of
from cascade.tables.batch.meanings import Meaning, asked, meanings
from cascade.tables.batch.options import BatchOptions
from cascade.tables.io.cells import Vocabulary, loose_key, plain_key
from cascade.tables.io.layout import column_named, columns_named, headings_in_words
from cascade.text.figures import figure
from cascade.text.phrases import listing
from cascade.text.suggestions import suggestion


class ComparedScore(NamedTuple):
    position: int
    hypothesis: int  # that it is a score for


class Matching(NamedTuple):
    """Columns are given by their positions in `header`."""

    header: Sequence[str]
    used: dict[int, Meaning]
    truth: int | None
    identifier: int | None
    unanswered: list[str]  # the questions that have no column
    causes: list[int]  # known because they are causes of the compared event, where the user has chosen none
    extreme: set[int]  # measurements that the user vouches for, however far from their distributions
    truth_codes: dict[str, int]
    scores: list[ComparedScore]

    @property
    def measured(self) -> list[int]:
        return [position for position, meaning in self.used.items() if meaning.measures]

    def fixed_beside(self, case: Case) -> list[str]:
        """Parameters with no column, in a formula where others have one: an item of a score may have been missed."""
        supplied = {meaning.parameter for meaning in self.used.values() if meaning.parameter}
        formulas = (inputs_of([number]) for number in case.numbers if supplied and number.operands)
        beside = dict.fromkeys(each for own in formulas if not supplied.isdisjoint(own) for each in own)
        return [
            f"{each.parameter} = {figure(each.value, 6)}"
            for each in beside
            if each.parameter and not each.uncertainty and each not in supplied
        ]

    @property
    def others(self) -> list[int]:
        taken = {*self.used, self.truth, self.identifier, *(each.position for each in self.scores)}
        return [each for each in range(len(self.header)) if each not in taken]


def match_columns(
    case: Case, header: Sequence[str], options: BatchOptions, locate: Callable[[int], Span]
) -> Matching:
    """Raises CaseError unless each name has one reading, and the table gives evidence and all that the case lacks."""

    def find(name: str) -> int:
        position = column_named(header, name, locate)
        if position is None:
            raise CallError(f"the table has no column {name!r}; it has {headings_in_words(header)}")
        return position

    truth, identifier = (None if name is None else find(name) for name in (options.truth, options.identifier))
    names = dict(enumerate(header))
    for theirs, ours in options.renamed:
        _check_is_known(case, ours)
        names[find(theirs)] = ours
    used = _used(case, {at: name for at, name in names.items() if at != truth}, locate)

    supplied = {meaning.variable for meaning in used.values()}
    if lacking := [error for variable, error in case.awaited if variable not in supplied]:
        raise CaseError(
            replace(each, hint=f"give the table a column of that name, or {each.hint}") for each in lacking
        )
    observed, known = (set(map(find, each)) for each in (options.observed, options.known))
    for position in sorted(observed | known):
        _check_choice(case, header[position], used.get(position), position in observed, position in known)
        used[position] = used[position]._replace(kind="observed" if position in observed else "known")
    ancestors = case.with_ancestors([case.compared])
    causes = [
        position
        for position, meaning in used.items()
        if meaning.kind == "known" and not known
        if meaning.variable in ancestors and case.tables[meaning.variable] is not None
    ]
    answered = set(used.values())
    unanswered = [meaning.name for meaning in asked(case) if meaning not in answered]
    extreme = set(map(find, options.allow_extreme))
    scores = [_compared_score(case, header, each, find) for each in options.compared]
    _check_has_truth(options, truth, scores)
    matching = Matching(
        header, used, truth, identifier, unanswered, causes, extreme, _truth_codes(case, options), scores
    )
    if others := [header[at] for at in sorted(extreme.difference(matching.measured))]:
        raise CallError(f"the column {others[0]!r} does not give a measurement, so it has no extreme values")
    _check_units(case, matching, options, locate)
    _check_has_evidence(case, matching, options, locate)
    return matching


def _check_has_truth(options: BatchOptions, truth: int | None, scores: Sequence[ComparedScore]) -> None:
    if truth is None and (scores or options.truth_codes):
        what = "a score is compared" if scores else "codes are read"
        raise CallError(f"{what} by the truth, so add {options.spelled('truth', 'COLUMN')}")
    if any(each.position == truth for each in scores):
        raise CallError(
            f"the column {options.truth!r} is the truth, so it cannot be the score to compare with"
        )


def _hypothesis_named(case: Case, name: str) -> int:
    names = list(case.hypothesis_names)
    state = Vocabulary.of_states(names).state_of(name)
    if state < 0:
        raise CallError(f"the case has no hypothesis {name!r}; it has {listing(names, most=12)}")
    return state


def _truth_codes(case: Case, options: BatchOptions) -> dict[str, int]:
    codes: dict[str, int] = {}
    for code, name in options.truth_codes:
        state = _hypothesis_named(case, name)
        if codes.setdefault(plain_key(code), state) != state:
            raise CallError(f"the code {code!r} is given for two hypotheses")
    return codes


def _compared_score(
    case: Case, header: Sequence[str], given: str, find: Callable[[str], int]
) -> ComparedScore:
    """A heading may itself hold an equals sign, as in `Wells >= 4`."""
    column, _, hypothesis = given.rpartition("=")
    if column and not columns_named(header, given):
        return ComparedScore(find(column), _hypothesis_named(case, hypothesis))
    return ComparedScore(find(given), 0)


def _used(case: Case, names: dict[int, str], locate: Callable[[int], Span]) -> dict[int, Meaning]:
    named: defaultdict[str, list[tuple[str, Meaning]]] = defaultdict(list)
    for name, meaning in meanings(case):
        named[loose_key(name)].append((name, meaning))
    positions: dict[Meaning, int] = {}
    for position, written in names.items():
        near = named.get(loose_key(written), [])
        exact = [each for each in near if plain_key(each[0]) == plain_key(written)]
        found = list(dict.fromkeys(meaning for _, meaning in exact or near))
        if not found:
            continue
        # A span holds the whole header, so only a fault may ask for one.
        span = partial(locate, position)
        _check_one_reading(found, positions, written, span)
        _check_thresholds(case, found[0], span)
        if found[0].kind != "compared":
            positions[found[0]] = position
    return {position: meaning for meaning, position in positions.items()}


def _check_is_known(case: Case, name: str) -> None:
    names = {loose_key(each): each for each, _ in meanings(case)}
    if loose_key(name) not in names:
        hint = suggestion(loose_key(name), names, f"it has {listing(list(names.values()), most=12)}")
        raise CallError(f"the case has no question, event or parameter {name!r}; {hint}")


def _check_units(
    case: Case, matching: Matching, options: BatchOptions, locate: Callable[[int], Span]
) -> None:
    """Passed over, `CRP (mg/dL)` would leave every row without a measurement that the table seems to give."""
    used = {meaning.name for meaning in matching.used.values()}
    lacking = {loose_key(each.name): each for _, each in meanings(case) if each.name not in used}
    for position in matching.others:
        name, *bracketed = re.split(r"[(\[]", matching.header[position], maxsplit=1)
        meaning = lacking.get(loose_key(name))
        if not (bracketed and meaning and (meaning.measures or meaning.parameter)):
            continue
        unit = meaning.measures.unit if meaning.measures else ""
        stated = f"is in {unit}" if unit else "states no unit"
        raise fault(
            locate(position),
            f"this column may be in another unit than '{meaning.name}', which {stated}",
            f"convert it and head it '{meaning.name}'; if the unit is the same, add {options.renaming}; "
            "if it is something else, rename it",
        )


def _check_choice(case: Case, name: str, meaning: Meaning | None, is_observed: bool, is_known: bool) -> None:
    if meaning is None or meaning.kind not in ("observed", "known") or meaning.variable is None:
        raise CallError(f"the column {name!r} does not give an event, so it cannot be observed or known")
    if is_observed and is_known:
        raise CallError(f"the column {name!r} cannot be both observed and known")
    if is_observed and case.tables[meaning.variable] is None:
        raise CallError(f"the event '{meaning.name}' has no numbers, so it can only be known")


def _check_has_evidence(
    case: Case, matching: Matching, options: BatchOptions, locate: Callable[[int], Span]
) -> None:
    """Without any, every row would get the prior as if it were a result."""
    if any(meaning.is_evidence for meaning in matching.used.values()):
        return
    if matching.unanswered:
        raise fault(
            locate(0),
            "no column of this table answers a question of the case",
            f"the case asks for {listing(matching.unanswered, most=12)}; rename the columns, or add {options.renaming}",
        )
    if not matching.used:
        raise fault(
            locate(0),
            "no column of this table is named after a question, an event or a parameter of the case",
            f"rename the columns, or add {options.renaming}",
        )
    if matching.causes and not case.evidence:
        first = matching.header[matching.causes[0]]
        raise fault(
            locate(matching.causes[0]),
            f"no column is evidence, so every ratio would be 1: {_causes(matching)}",
            f"to weigh a column in the ratio, add {options.spelled('observed', first)}; "
            f"if only the probabilities are wanted, add {options.spelled('known', first)}",
        )


def why_no_weight(matching: Matching, options: BatchOptions) -> str:
    """For a table whose ratios all turn out to be 1. A known cause can leave its other effects nothing to tell."""
    if not matching.causes:
        return ""
    advice = options.spelled("observed", matching.header[matching.causes[0]])
    return f"Every ratio is 1: {_causes(matching)}. To weigh a column in the ratio, add {advice}."


def _causes(matching: Matching) -> str:
    names = listing([f"'{matching.header[at]}'" for at in matching.causes], most=8)
    are = "is a cause" if len(matching.causes) == 1 else "are causes"
    return f"{names} {are} of what is compared, and so background"


def _check_one_reading(
    found: list[Meaning], taken: dict[Meaning, int], written: str, span: Callable[[], Span]
) -> None:
    meaning = found[0]
    if len(found) > 1:
        raise fault(
            span(),
            f"the column '{written}' could be {listing([repr(each.name) for each in found], 'or', most=6)}",
            "give each question its own column name, as in: ask xray about pneumonia as cxr",
            *((each.span, "it could be this") for each in found[:6]),
        )
    if meaning in taken:
        raise fault(
            span(),
            f"this column and column {taken[meaning] + 1} are both '{meaning.name}'",
            "rename or remove one",
        )
    if meaning.kind == "stated":
        raise fault(
            span(),
            f"the table has a column for '{meaning.name}', but the case already states it for every row",
            "remove that line from the case, or rename the column",
            (meaning.span, "stated here"),
        )


def _check_thresholds(case: Case, meaning: Meaning, span: Callable[[], Span]) -> None:
    """A threshold is fixed when the case is read, so it would not follow the column."""
    if not meaning.parameter:
        return
    for standard in case.standards:
        waiting: set[Quantity] = {standard.as_written} if standard.as_written else set()
        while waiting and meaning.parameter not in waiting:
            waiting = {operand for each in waiting for operand in each.operands}
        if waiting:
            raise fault(
                span(),
                f"'{meaning.name}' sets the threshold of “{standard.text}”, and a standard is the same for every row",
                "write the threshold as a number, or use actions, whose payoffs may differ from row to row",
            )
