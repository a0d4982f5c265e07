"""Which columns the search may choose among, and why it may not have the others."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from math import isfinite

import numpy as np

from cascade.diagnostics.messages import CallError, CaseError
from cascade.engine.arithmetic import Array
from cascade.tables.learn.codings import FEWEST_OF_A_WORD
from cascade.tables.learn.cuts import Cuts, SortedValues
from cascade.tables.learn.giveaways import giveaway
from cascade.tables.learn.identifying import (
    FEWEST_PEOPLE,
    is_names_or_prose,
    may_be_a_few_people,
    may_group_rows,
    seems_to_identify,
    sign_of_people,
)
from cascade.tables.learn.past_cases import PastCases
from cascade.tables.learn.people import found_people, stated_people, with_copies
from cascade.tables.learn.readings import Measured, Reading, Worded, read_column
from cascade.tables.learn.result import LeftOut, Reason
from cascade.tables.learn.truth import read_truth


@dataclass
class Screened:
    """Only the rows that have a truth. Columns are given by their positions."""

    truth: Worded
    kept: set[int]
    cuts: dict[int, Cuts]
    findings: list[Reading] = field(default_factory=list)
    background: list[Reading] = field(default_factory=list)
    left_out: dict[int, LeftOut] = field(default_factory=dict)
    people: Array | None = None  # whose each row is, if some have several


def screen(cases: PastCases, advance: Callable[[float], None]) -> Screened:
    options = cases.options
    truth = read_truth(cases, cases.find(options.truth, "truth"))
    rows = np.flatnonzero(truth.is_filled)
    used, ignored, kept, known = (
        cases.find_all(getattr(options, option), option) for option in ("use", "ignore", "keep", "known")
    )
    identifier = [cases.find(options.identifier, "id")] if options.identifier else []
    screened = Screened(truth.only(rows), set(kept), _own_cuts(cases))
    named = {*used, *kept, *known}
    _check_roles(cases, truth.position, {*named, *screened.cuts}, {*ignored, *identifier})

    others = [at for at in range(len(cases.header)) if at != truth.position]
    unwanted = {
        at for at in others if at in ignored or (used and at not in named and at not in screened.cuts)
    }
    readings: dict[int, Reading | None] = {}
    for position in others:
        advance(position / len(cases.header))
        try:
            readings[position] = read_column(cases, position, is_measured=position in screened.cuts)
        except CaseError:
            # One that is not asked for may still show whose each row is, but nothing in it may stop the work.
            if not (position in unwanted or position in identifier or _why_not_read(cases, position, named)):
                raise
    findings = {at: each.only(rows) for at, each in readings.items() if each}
    signs = {
        at: sign_of_people(each, screened.truth, [*findings.values()])
        for at, each in findings.items()
        if at not in named and at not in screened.cuts
    }

    for position in others:
        found: Reading | LeftOut
        if position in identifier:
            found = LeftOut(cases.heading(position), "identifier", "is an identifier")
        elif position in unwanted:
            found = LeftOut(cases.heading(position), "ignored", "was not asked for")
        elif why := _why_not_read(cases, position, named):
            found = LeftOut(cases.heading(position), "unusable", why)
        else:
            sign = signs.get(position, "")
            found = _examined(
                cases, position, readings[position], sign, screened, rows, is_named=position in named
            )
        if not isinstance(found, LeftOut):
            (screened.background if position in known else screened.findings).append(found)
        elif position in kept or position in known:
            raise cases.fault(
                f"'{found.column}' {found.why}", "the model cannot have it; leave it out", position
            )
        else:
            screened.left_out[position] = found
    if identifier:
        people = stated_people(cases, identifier[0], rows)
    else:
        people = found_people(cases, _of_people(readings, signs, screened, rows), rows, screened.truth.codes)
    screened.people = with_copies(cases, people, [*screened.background, *screened.findings], screened.truth)
    return screened


def _check_roles(cases: PastCases, truth: int, wanted: set[int], unwanted: set[int]) -> None:
    if truth in wanted | unwanted:
        raise CallError(f"'{cases.heading(truth)}' is the truth, so it can have no other part")
    if both := wanted & unwanted:
        raise CallError(f"'{cases.heading(min(both))}' cannot be both in the model and left out of it")


def _own_cuts(cases: PastCases) -> dict[int, Cuts]:
    for name, cuts in cases.options.cuts.items():
        if not (len(cuts) and all(map(isfinite, cuts)) and all(low < high for low, high in pairwise(cuts))):
            raise CallError(f"the cuts of '{name}' must be numbers that rise, such as 10 and 15")
    return {cases.find(name, "cuts"): tuple(map(float, cuts)) for name, cuts in cases.options.cuts.items()}


def _examined(
    cases: PastCases,
    position: int,
    whole: Reading | None,
    sign: str,
    screened: Screened,
    rows: Array,
    *,
    is_named: bool,
) -> Reading | LeftOut:
    """A column that the user has named is taken neither for an identifier nor for a giveaway, if it can be used."""
    heading, truth = cases.heading(position), screened.truth

    def left_out(reason: Reason, why: str) -> LeftOut:
        return LeftOut(heading, reason, why)

    if whole is None or (isinstance(whole, Worded) and is_names_or_prose(whole)):
        return left_out("identifier", "holds names, dates or free text")
    reading = whole.only(rows)
    if position in screened.cuts and not reading.is_filled.any():
        raise cases.fault(f"'{heading}' holds no numbers, so it cannot be cut", "give it no cuts", position)
    if not (is_named or position in screened.cuts) and seems_to_identify(whole):
        return left_out("identifier", "seems to be an identifier")
    if sign:
        hint = (
            f"if it is a finding, and its values may be printed, add {cases.options.spelled('keep', heading)}"
        )
        cases.warn(f"'{heading}' seems to say whose each row is, and is left out: it {sign}", hint, position)
        return left_out("identifier", "seems to be an identifier")
    if not reading.is_filled.any():
        return left_out("unusable", "is blank")

    if found := giveaway(reading, truth):
        if found.is_left_out and not is_named:
            hint = f"if it is really known before the truth is, add {cases.options.spelled('keep', heading)}"
            cases.warn(f"'{heading}' gives the answer away, and is left out: it {found.how}", hint, position)
            return left_out("giveaway", f"gives the answer away: it {found.how}")
        hint = "if it is known only once the truth is, the figures are too good: leave it out"
        hint += "" if is_named else f" with {cases.options.spelled('ignore', heading)}"
        cases.warn(f"'{heading}' may give the answer away: it {found.how}", hint, position)
    if why := _why_unusable(reading, truth):
        return left_out("unusable", why)
    cases.find(cases.header[position], "use")  # `batch` could not tell two of one name apart
    return reading


def _why_not_read(cases: PastCases, position: int, named: set[int]) -> str:
    if not cases.header[position].strip():
        return "has no heading"
    # That model may have been learnt from these very rows.
    is_a_result = cases.header[position] in cases.results and position not in named
    return "is a result of an earlier model" if is_a_result else ""


def _why_unusable(reading: Reading, truth: Worded) -> str:
    cells = reading.cells[reading.is_filled]
    if cells.min() == cells.max():
        return "has only one value"
    if (
        isinstance(reading, Measured)
        and reading.sides.any()
        and not SortedValues(reading, truth.codes, len(truth.words)).can_be_cut
    ):
        return "has limits, such as <20 beside >5, that no cut would keep within one band"
    if isinstance(reading, Worded) and (np.bincount(cells) >= FEWEST_OF_A_WORD).sum() < 2:
        return f"has no two values that each come {FEWEST_OF_A_WORD} times"
    if (np.bincount(truth.codes[reading.is_filled]) >= FEWEST_OF_A_WORD).sum() < 2:
        return f"is filled for too few cases of more than one value of '{truth.heading}'"
    return ""


def _of_people(
    readings: Mapping[int, Reading | None], signs: Mapping[int, str], screened: Screened, rows: Array
) -> list[int]:
    """The columns that may say whose each row is, those that were not asked for among them."""

    def is_one(position: int, whole: Reading | None) -> bool:
        if whole is None or signs.get(position):
            return True
        cells = whole.cells[whole.is_filled]
        if seems_to_identify(whole) or (isinstance(whole, Worded) and is_names_or_prose(whole)):
            return len(np.unique(cells)) >= FEWEST_PEOPLE or may_be_a_few_people(
                whole.only(rows), screened.truth
            )
        return position in signs and may_group_rows(whole.only(rows), screened.truth)

    return [position for position, whole in readings.items() if is_one(position, whole)]
