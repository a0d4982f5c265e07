"""The whole way from past cases to a case, with the figures of how it does on rows that it has not seen."""

from collections import Counter
from collections.abc import Callable, Iterator

import numpy as np

from cascade.compile.build import build_case
from cascade.diagnostics.messages import CaseError
from cascade.engine.arithmetic import Array
from cascade.model.case import Case
from cascade.syntax.decoding import text_file
from cascade.tables.batch.entries import ANY_OTHER
from cascade.tables.batch.meanings import meanings
from cascade.tables.io.cells import loose_key
from cascade.tables.learn.account import left_out_in_words
from cascade.tables.learn.case_text import CaseText
from cascade.tables.learn.cross_validation import cross_validated, folds_of, trained
from cascade.tables.learn.event_names import EventNames
from cascade.tables.learn.model import Link, Model
from cascade.tables.learn.past_cases import PastCases
from cascade.tables.learn.people import FOLDS
from cascade.tables.learn.readings import warn_of_odd_cells
from cascade.tables.learn.result import Figures, Learnt, LeftOut, Used
from cascade.tables.learn.screening import Screened, screen
from cascade.tables.learn.search import MOST_COLUMNS, Choice
from cascade.tables.learn.truth import FEW_CASES
from cascade.text.phrases import listing

MOST_BACKGROUNDS = 3
# The share of the work that is done once the columns are read, and once the model itself is chosen.
_SCREENED, _TRAINED = 0.3, 0.4


def learn(cases: PastCases, advance: Callable[[float], None] = lambda share: None) -> Learnt:
    """Raises CaseError if the table cannot give a model."""
    screened = screen(cases, lambda share: advance(share * _SCREENED))
    truth = screened.truth
    read = [truth, *screened.background, *screened.findings]
    for sentence in cases.blanked_in({each.position for each in read} | _spoilt(screened)):
        cases.note(sentence)
    folds = folds_of(truth.codes, screened.people)
    _check_can_be_learnt(cases, screened, folds)
    model, choice = trained(screened, np.arange(len(truth.codes)))
    left_out = _left_out(screened, choice)
    if not model.links:
        raise _no_model(cases, screened, left_out)
    advance(_TRAINED)
    figures, chosen = cross_validated(
        screened, folds, lambda share: advance(_TRAINED + share * (1 - _TRAINED))
    )

    links = [*map(Link, model.background), *model.links]
    names = EventNames(cases, [truth.position, *(link.coding.reading.position for link in links)])
    text = CaseText(cases, truth, model, names).text(figures, left_out)
    case = build_case(text_file(text, "learnt.casc"), None)
    renamed = _renamed(cases, case, names, truth.position)
    _warn(cases, screened, model, figures)
    return Learnt(
        text=text,
        case=case,
        truth=truth.heading,
        hypotheses=dict(zip(truth.words, model.cases.tolist(), strict=True)),
        used=[_used(link, model, names, chosen) for link in links],
        left_out=left_out,
        figures=figures,
        renamed=renamed,
        missing=_codes_for_batch(cases, [link.coding.reading.position for link in links]),
        notes=cases.notes,
        warnings=cases.warnings,
    )


def _spoilt(screened: Screened) -> set[int]:
    """The columns that a code for no answer may have emptied."""
    return {at for at, each in screened.left_out.items() if each.reason in ("unusable", "giveaway")}


def _codes_for_batch(cases: PastCases, positions: list[int]) -> list[str]:
    """New rows need not have the columns that the model does without."""
    own = [f"{cases.heading(at)}={code}" for at in positions for code in cases.missing.own.get(at, ())]
    return [*cases.missing.everywhere, *own]


def _check_can_be_learnt(cases: PastCases, screened: Screened, folds: Array) -> None:
    truth = screened.truth
    if len(screened.background) > MOST_BACKGROUNDS:
        raise cases.fault(
            f"the priors can depend on {MOST_BACKGROUNDS} columns at most",
            "each one splits the cases further; leave the others as evidence",
            screened.background[-1].position,
        )
    for code, word in enumerate(truth.words):
        if len(np.unique(folds[truth.codes == code])) < 2 or len(np.unique(folds)) < FOLDS:
            raise cases.fault(
                f"the rows where '{truth.heading}' is '{word}' have too few different identifiers to test a model",
                "rows with one identifier are held out together; add cases, or join this outcome to another",
                truth.position,
            )


def _left_out(screened: Screened, choice: Choice) -> list[LeftOut]:
    found, chosen = dict(screened.left_out), {link.coding.reading.position for link in choice.links}
    for reading in screened.findings:
        position, heading = reading.position, reading.heading
        if position in chosen:
            continue
        if position not in choice.informative:
            found[position] = LeftOut(
                heading, "uninformative", f"shows no clear link with '{screened.truth.heading}'"
            )
        elif len(chosen) >= MOST_COLUMNS:
            found[position] = LeftOut(
                heading, "redundant", f"adds less than the {MOST_COLUMNS} that a model may have"
            )
        elif relative := choice.relatives.get(position):
            why = f"is related to '{relative.reading.heading}', and in cross-validation adds nothing more"
            found[position] = LeftOut(heading, "redundant", why)
        else:
            found[position] = LeftOut(heading, "redundant", "adds nothing to the others in cross-validation")
    return [found[position] for position in sorted(found)]


def _no_model(cases: PastCases, screened: Screened, left_out: list[LeftOut]) -> CaseError:
    truth = screened.truth
    causes = "; ".join(left_out_in_words(left_out)[:8]) or "it needs a column for each finding"
    keep = cases.options.spelled("keep", "COLUMN")
    hint = f"{causes}. To have a column regardless, add {keep}" if left_out else causes
    return cases.fault(f"no column of this table helps to tell '{truth.heading}'", hint, truth.position)


def _used(link: Link, model: Model, names: EventNames, chosen: Counter[int]) -> Used:
    coding, reading = link.coding, link.coding.reading
    return Used(
        reading.heading,
        names.of[reading.position],
        tuple(state for state in coding.states if state != ANY_OTHER),
        link.parent.reading.heading if link.parent else None,
        coding in model.background,
        chosen[reading.position],
    )


def _renamed(cases: PastCases, case: Case, names: EventNames, truth: int) -> dict[str, str]:
    """Asks `batch` itself which headings it would not find."""
    found = {(loose_key(spelling), meaning.name) for spelling, meaning in meanings(case)}
    lost = [
        at
        for at, name in names.of.items()
        if at != truth and (loose_key(cases.header[at]), name) not in found
    ]
    renamed = {cases.heading(at): names.of[at] for at in lost}
    if lost:
        flags = " ".join(
            cases.options.spelled("column", f"{heading}={name}") for heading, name in renamed.items()
        )
        cases.warn(
            f"batch will not find {listing([repr(each) for each in renamed], most=8)}: a name cannot be written so",
            f"give it {'columns=learnt.renamed' if cases.options.are_keywords else flags}",
            lost[0],
        )
    return renamed


def _warn(cases: PastCases, screened: Screened, model: Model, figures: Figures) -> None:
    for coding in (*model.background, *(link.coding for link in model.links)):
        warn_of_odd_cells(cases, coding.reading)
    for message, hint in _doubts(screened, model, figures):
        cases.warn(message, hint, screened.truth.position)


def _doubts(screened: Screened, model: Model, figures: Figures) -> Iterator[tuple[str, str]]:
    if figures.may_be_chance:
        yield (
            f"on held-out rows, the model tells '{screened.truth.heading}' no better than chance might",
            "do not rely on it: it needs more cases, or other columns",
        )
    sizes = model.prior_counts.sum(axis=-1)
    if model.background and (fewest := sizes[sizes > 0].min(initial=FEW_CASES)) < FEW_CASES:
        yield (
            f"one of the priors of '{screened.truth.heading}' rests on only {fewest} of the rows",
            "take fewer columns as background, or give them fewer bands",
        )
