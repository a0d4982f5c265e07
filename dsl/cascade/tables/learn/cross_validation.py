"""The whole of the learning, done on some rows; and how it fares on the others."""

from collections import Counter
from collections.abc import Callable

import numpy as np

from cascade.engine.arithmetic import Array
from cascade.tables.learn.codings import Coding, codings_of
from cascade.tables.learn.model import Model
from cascade.tables.learn.people import FOLDS
from cascade.tables.learn.result import Figures
from cascade.tables.learn.screening import Screened
from cascade.tables.learn.search import Choice, search
from cascade.tables.validation.calibration import calibration_line
from cascade.tables.validation.levels import Levels
from cascade.tables.validation.probabilities import brier_of_shares, brier_score, leaders, log_odds
from cascade.tables.validation.roc import mean_auc

# More rows would hardly change the choice. The counts come from all of them.
ROWS_SEARCHED = 8000


def trained(screened: Screened, rows: Array) -> tuple[Model, Choice]:
    searched = rows[_searched(screened.truth.codes[rows])]
    truth = screened.truth.codes[searched]
    background, findings = (
        [codings_of(each, searched, truth, screened.cuts.get(each.position, ())) for each in readings]
        for readings in (screened.background, screened.findings)
    )
    causes: list[Coding] = [codings[0] for codings in background if codings]
    choice = search(findings, causes, screened.kept, searched, truth)
    return Model(causes, choice.links, rows, screened.truth.codes[rows]), choice


def _shuffled(count: int) -> Array:
    """numpy keeps `RandomState` the same in every release."""
    return np.random.RandomState(0).permutation(count)


def _searched(truth: Array) -> Array:
    """A sample in the table's own shares, but with enough of a rare hypothesis to choose by."""
    if len(truth) <= ROWS_SEARCHED:
        return np.arange(len(truth))
    order, cases = _shuffled(len(truth)), np.bincount(truth)
    wanted = np.maximum(cases * ROWS_SEARCHED // len(truth), ROWS_SEARCHED // (4 * len(cases)))
    return np.sort(np.concatenate([order[truth[order] == each][:count] for each, count in enumerate(wanted)]))


def folds_of(truth: Array, people: Array | None = None) -> Array:
    """Dealt in turn within each hypothesis, a person at a time. A person counts under their rarest truth."""
    people = np.arange(len(truth)) if people is None else people
    rarity = np.bincount(truth).argsort(kind="stable").argsort()
    strata = np.full(people.max() + 1, len(rarity))
    np.minimum.at(strata, people, rarity[truth])
    folds: Array = np.lexsort((_shuffled(len(strata)), strata)).argsort() % FOLDS
    return folds.take(people)


def cross_validated(
    screened: Screened, folds: Array, advance: Callable[[float], None]
) -> tuple[Figures, Counter[int]]:
    """Also in how many folds each column was chosen."""
    truth, chosen = screened.truth.codes, Counter[int]()
    log_chances = np.empty((len(screened.truth.words), len(truth)))
    for fold in range(FOLDS):
        model, _ = trained(screened, np.flatnonzero(folds != fold))
        log_chances[:, folds == fold] = model.log_posteriors(np.flatnonzero(folds == fold))
        chosen.update(
            each.reading.position for each in (*model.background, *(link.coding for link in model.links))
        )
        advance((fold + 1) / FOLDS)
    return _figures(log_chances, truth), chosen


def _figures(log_chances: Array, truth: Array) -> Figures:
    odds, has_two = log_odds(log_chances), len(log_chances) == 2
    return Figures(
        folds=FOLDS,
        auc=mean_auc(enumerate(odds[:1] if has_two else odds), truth),
        brier=brier_score(np.exp(log_chances), truth),
        brier_without_evidence=brier_of_shares(np.bincount(truth) / len(truth)),
        accuracy=float((leaders(log_chances) == truth).mean()),
        calibration_slope=calibration_line(Levels.of(odds[0], truth == 0)).slope if has_two else None,
        confidence=float(np.exp(log_chances.max(axis=0)).mean()),
    )
