"""Refusing a table that cannot tell the rates. A fit would still return numbers, and they would be arbitrary."""

from itertools import compress

import numpy as np
from scipy import special
from scipy.sparse.csgraph import connected_components

from cascade.diagnostics.messages import CaseError
from cascade.engine.arithmetic import Array
from cascade.tables.fit.latent_classes import Solution, one_class_log_likelihood, tallied, with_truth
from cascade.tables.fit.ratings import Ratings
from cascade.tables.fit.standard_errors import MOST_PARAMETERS, parameter_count
from cascade.tables.io.records import Records
from cascade.text.phrases import counted, listing

FEWEST_RATERS = 3
CHANCE_LEVEL = 0.01
_GIVE_TRUTH = "name a column of true answers with --truth"


def unidentified(records: Records, reason: str, remedy: str) -> CaseError:
    return records.fault(f"this table cannot identify the rates: {reason}", f"{_GIVE_TRUTH}, or {remedy}")


def identifiable_part(records: Records, ratings: Ratings) -> Ratings:
    """Without the raters whose rates it cannot tell, who are named in a warning."""
    if ratings.truth is None:
        kept, reason = _tied_to_a_panel(records, ratings), "no shared item links them to a panel of three"
        if parameter_count(ratings.of_raters(kept)) > MOST_PARAMETERS:
            message = f"there are more than {MOST_PARAMETERS:,} rates to fit together"
            raise records.fault(message, f"{_GIVE_TRUTH}, or keep only the busiest raters")
    else:
        answers = with_truth(ratings).tallies.answers
        kept, reason = answers.sum(axis=2).min(axis=0) > 0, "they did not rate items of every kind"
        if len(answers) < 2 or not kept.any():
            raise records.fault(
                "this table cannot identify the rates: nobody rated items of every kind",
                "a rater needs items where the claim is true and items where it is false, or of every grade",
            )
    if not kept.all():
        left_out = listing(list(compress(ratings.raters, ~kept)), most=8)
        records.warn(f"left out {left_out}: {reason}", "this table cannot identify their rates")
    return ratings if kept.all() else ratings.of_raters(kept)


def _tied_to_a_panel(records: Records, ratings: Ratings) -> Array:
    if len(ratings.raters) < FEWEST_RATERS:
        reason = f"it has {counted(len(ratings.raters), 'rater')} and no truth"
        raise unidentified(
            records, reason, "add raters: with fewer than three, many sets of rates fit equally well"
        )
    present = (ratings.looks > 0).astype(float)
    # A rater who always gives one answer tells nothing about the others.
    varies = (tallied(ratings, np.ones((len(ratings.weights), 1))).answers[0] > 0).sum(axis=1) > 1
    in_a_panel = (present.T @ (present @ varies.astype(float) >= FEWEST_RATERS) > 0) & varies
    if not in_a_panel.any():
        reason = "no item was rated by three raters whose answers vary"
        raise unidentified(records, reason, "have three raters rate the same items")
    telling = present.multiply(varies).tocsr()
    _, groups = connected_components(telling.T @ telling, directed=False)
    anchored = np.isin(groups, groups[in_a_panel])
    tied: Array = present.T @ (present @ anchored.astype(float)) > 0
    return tied


def refuse_chance_agreement(records: Records, ratings: Ratings, best: Solution) -> None:
    """Without the truth, agreement is all that shows what the items are."""
    _, raters, answers = ratings.shape
    gain = max(0, 2 * (best.log_likelihood - one_class_log_likelihood(ratings)))
    if special.chdtrc(parameter_count(ratings) - raters * (answers - 1), gain) > CHANCE_LEVEL:
        raise unidentified(records, "the raters agree no more than chance could explain", "add more items")
