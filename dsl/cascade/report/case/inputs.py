"""Every number as written and as used, and each source's rates read back as sentences."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cascade.diagnostics.spans import Span
from cascade.model.case import Case
from cascade.model.declarations import Clause
from cascade.model.quantities import Number, exact_values, inputs_of
from cascade.model.roles import Condition, Role
from cascade.model.uncertainty import Counts, Interval
from cascade.report.case.composer import Composer
from cascade.report.document import Block, Bullets, Column, Heading, Mark, Paragraph, Text
from cascade.report.numbering import numeric, weightiest
from cascade.report.prose import given, joined, name, names, say, words
from cascade.syntax.spelling import as_written
from cascade.text.figures import figure, percent

MOST_NUMBERS_IN_BODY = 40
MOST_NUMBERS_ALL_LISTED = 200
MOST_SENTENCES_IN_BODY = 12
_SPACE_BY_A_WORD = re.compile(" (?=(?:to|in|of|CI) )|(?<= (?:to|in|of|CI)) ")
_NO_BASIS = Mark("flag", "No basis given")


def inputs(composer: Composer) -> Iterator[Block]:
    case = composer.case
    audit, numbers, reaches = composer.audit, case.numbers, composer.reaches
    caption = say("Every number in {}", names(file.name for file in case.files))
    if len(numbers) > MOST_NUMBERS_ALL_LISTED and audit.is_whole:
        unused = {each.number for each in audit.inputs if not each.is_in_use}
        if unused:
            numbers = tuple(each for each in numbers if not _rests_only_on(each, unused))
        if len(numbers) < len(case.numbers):
            caption = caption, " that the evidence so far uses. The record lists the file, with the rest"
    groups = _by_row(numbers) if len(numbers) > MOST_NUMBERS_ALL_LISTED else [[each] for each in numbers]
    rows: list[Sequence[Text]] = [
        _row(composer, group[0]) if len(group) == 1 else _row_of_shares(composer, group) for group in groups
    ]
    where = "Line" if len(case.files) == 1 else "File and line"
    columns = [Column("Number"), Column("As written"), numeric("As used"), numeric(where), Column("Basis")]
    excerpt = weightiest(
        rows, [max(reaches.get(each, 0) for each in group) for group in groups], MOST_NUMBERS_IN_BODY // 2
    )
    yield from composer.table(
        caption, columns, rows, most=MOST_NUMBERS_IN_BODY, excerpt=excerpt if reaches else None
    )
    yield from _how_estimates_are_used(inputs_of(case.numbers))
    yield from _read_back(composer)


def _rests_only_on(number: Number, inputs: set[Number]) -> bool:
    own = inputs_of([number])
    return bool(own) and inputs.issuperset(own)


def _how_estimates_are_used(inputs: Sequence[Number]) -> Iterator[Block]:
    if any(isinstance(number.uncertainty, Counts) for number in inputs):
        yield Paragraph(
            "Counts are used with ½ added to each outcome, so that something never yet seen is not called impossible.",
            is_aside=True,
        )
    on_a_limit = [each.uncertainty for each in inputs if each.estimate != each.value]
    is_all_or_none = [isinstance(each, Interval) and bool(each.all_or_none) for each in on_a_limit]
    if any(is_all_or_none):
        yield Paragraph(
            "An interval whose estimate is 0 or 100% leaves its stated share of the probability beyond its other "
            "limit. Its mean is used.",
            is_aside=True,
        )
    if not all(is_all_or_none):
        yield Paragraph(
            "An estimate that sits on one of its limits is taken as the likeliest value. The mean is used, which lies "
            "a sixth of the way to the other limit.",
            is_aside=True,
        )


def _by_row(numbers: Sequence[Number]) -> list[list[Number]]:
    """The probabilities of one row's states or answers go together."""
    groups: dict[object, list[Number]] = defaultdict(list)
    for number in numbers:
        is_a_share = number.role in (Role.STATE_PROBABILITY, Role.ANSWER_PROBABILITY)
        row = (number.identity.owner, number.identity.condition, number.basis) if is_a_share else number
        groups[row].append(number)
    return list(groups.values())


class _Row(NamedTuple):
    number: Text
    as_written: Text
    as_used: Text
    place: Text
    basis: Text


def _row_of_shares(composer: Composer, shares: Sequence[Number]) -> _Row:
    rows, identity = [_row(composer, each) for each in shares], shares[0].identity
    owner = f"{as_written(identity.owner)} "
    states = [each.identity.claim.removeprefix(owner).partition(" ")[2] for each in shares]
    written = [(name(state), " ", row.as_written) for state, row in zip(states, rows, strict=True)]
    bases = (row.basis for each, row in zip(shares, rows, strict=True) if each.is_input)
    return _Row(
        (name(identity.owner), given(identity.condition)),
        joined(written, ", "),
        joined((row.as_used for row in rows), ", "),
        rows[0].place,
        next(bases, rows[0].basis),
    )


def _row(composer: Composer, number: Number) -> _Row:
    case = composer.case
    written = _SPACE_BY_A_WORD.sub("\u00a0", " ".join(number.span.text.split()))
    if isinstance(counts := number.uncertainty, Counts) and number in case.counted_rows:
        written += f" of {figure(counts.total, 15)}"
    return _Row(
        composer.input_headings[number],
        Mark("words", written),
        figure(number.value, 6),
        _place(case, number.span),
        _basis(number),
    )


def _place(case: Case, span: Span) -> Text:
    if span.file not in case.files:
        return "Set from outside"
    return str(span.line) if len(case.files) == 1 else (name(span.file.name), f", {span.line}")


def _basis(number: Number) -> Text:
    if number.basis:
        return words(number.basis)
    has_its_own_input = number.is_input or any(
        each.span.file is number.span.file and number.span.start <= each.span.start < number.span.end
        for each in inputs_of([number])
    )
    return _NO_BASIS if has_its_own_input else _borrowed_basis(number)


def _borrowed_basis(number: Number) -> Text:
    """Of a number that is only a parameter's name, or is worked out from others."""
    parameters = [each for each in number.operands if isinstance(each, Number) and each.parameter]
    if len(number.operands) == len(parameters) == 1 and parameters[0].value == number.value:
        own = parameters[0]
        return ("As for ", name(own.parameter), (": ", words(own.basis)) if own.basis else "")
    used = [each.parameter for each in inputs_of([number]) if each.parameter]
    return ("Follows from ", names(used, 4)) if used else "Follows from the others"


def _read_back(composer: Composer) -> Iterator[Block]:
    alike: dict[tuple[str, Condition, tuple[str, ...]], list[str]] = defaultdict(list)
    for source in composer.case.sources:
        for stage in source.stages:
            for row in stage.rows.rows:
                alike[stage.name, row.condition, _percents(row)].append(source.name)
    sentences = [
        say(
            "{}{}{}: of true claims, says yes to {} and no to {}; of false ones, yes to {} and no to {}.",
            names(sources),
            (", at the stage of ", name(stage)) if stage else "",
            ("," if when.claims else "", given(when)),
            *rates,
        )
        for (stage, when, rates), sources in alike.items()
    ]
    if not sentences:
        return
    yield Heading("The sources’ rates in words")
    yield Paragraph("In each sentence the four are the hit, miss, false alarm and correct rejection rates.")
    if len(sentences) <= MOST_SENTENCES_IN_BODY:
        yield Bullets(sentences)
        return
    yield Bullets(sentences[: MOST_SENTENCES_IN_BODY // 2])
    yield Paragraph(f"These are the first of {len(sentences):,}. The appendix has them all.", is_aside=True)
    composer.appendix += [Heading("The sources’ rates in words"), Bullets(sentences)]


def _percents(row: Clause) -> tuple[str, ...]:
    return tuple(percent(rate, 4) for rate in exact_values(row.cells))
