"""A table of ratings -> the raters' rates, how well they are known, and whether the raters are independent."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np

from cascade.engine.arithmetic import Array
from cascade.inference.results import SCHEMA
from cascade.model.declarations import NO, YES
from cascade.tables.fit.identification import identifiable_part, refuse_chance_agreement, unidentified
from cascade.tables.fit.independence import Independence, check_independence
from cascade.tables.fit.intervals import with_interval
from cascade.tables.fit.latent_classes import (
    HALF,
    Solution,
    Tallies,
    expectation_maximisation,
    most_likely,
    with_truth,
)
from cascade.tables.fit.options import FitOptions
from cascade.tables.fit.panel import Panel, panel_of, refuse_mixed_scales
from cascade.tables.fit.ratings import Ratings
from cascade.tables.fit.standard_errors import Precision
from cascade.tables.fit.track_record import read_ratings
from cascade.tables.io.records import Records
from cascade.text.figures import percent
from cascade.text.phrases import listing

MOST_PAIRS_NAMED = 5


@dataclass(frozen=True, eq=False)
class RatingsFit:
    path: Path
    options: FitOptions
    ratings: Ratings
    best: Solution  # of maximum likelihood
    tallies: Tallies  # what the declarations rest on, once ½ is added to each
    inflation: Array  # (class, rater): how many of these items are worth one whose truth is known
    independence: Independence
    # About every rate. They name no rater, since a report withholds those it does not use.
    doubts: tuple[str, ...]
    panel: Panel | None

    def is_yes_no(self, rater: int) -> bool:
        return self.ratings.raters[rater].scale.is_yes_no and self.ratings.classes.is_yes_no

    def is_counted(self, rater: int) -> bool:
        """Whether its rates are plain counts of separate items."""
        return bool(self.ratings.is_verified.all() and (self.inflation[:, rater] == 1).all())

    @cached_property
    def verified_items(self) -> int:
        return int(self.ratings.weights @ self.ratings.is_verified)

    @cached_property
    def items(self) -> int:
        return int(self.ratings.weights.sum())

    def _counts(self, state: int, rater: int) -> Array:
        counts: Array = self.tallies.answers[state, rater, list(self.ratings.raters[rater].places)]
        return counts

    def yes_rate(self, state: int, rater: int) -> str:
        """The rate of yeses in one class, as the language reads it."""
        if self.is_counted(rater):
            counts = self.effective_counts(state, rater)
            return f"{counts[YES]} of {sum(counts)}"
        yes, no = (self._counts(state, rater) + HALF).tolist()
        return with_interval(yes, no, float(self.inflation[state, rater]))

    def effective_counts(self, state: int, rater: int) -> list[int]:
        """The counts that would tell as much, had the truth been known."""
        counts = (self._counts(state, rater) + HALF) / self.inflation[state, rater] - HALF
        return [max(0, round(count)) for count in counts.tolist()]

    def _named_rates(self, rater: int, answers: Sequence[str], rates: Array) -> dict[str, Any]:
        """`rates` are by class and answer."""
        rows = rates.tolist()
        if self.is_yes_no(rater):
            return {"hit": rows[YES][YES], "false_alarm": rows[NO][YES]}
        named = [dict(zip(answers, row, strict=True)) for row in rows]
        return {"given": dict(zip(self.ratings.classes.answers, named, strict=True))}

    def _profile(self, panel: Panel) -> dict[str, Any]:
        return {
            "name": self.options.profile,
            "design_effect": dict(zip(self.ratings.classes.answers, panel.inflation.tolist(), strict=True)),
            **self._named_rates(0, panel.answers, panel.rates),
        }

    def to_dict(self) -> dict[str, Any]:
        ratings, tallies = self.ratings, self.best.tallies
        shares, rates = tallies.prevalence.tolist(), tallies.rates
        prevalence = dict(zip(ratings.classes.answers, shares, strict=True))
        return {
            "schema": SCHEMA,
            "items": self.items,
            "items_with_truth": self.verified_items,
            "prevalence": shares[YES] if ratings.classes.is_yes_no else prevalence,
            "log_likelihood": self.best.log_likelihood,
            "sources": {
                rater.name: self._named_rates(index, rater.scale.answers, rates[:, index, list(rater.places)])
                for index, rater in enumerate(ratings.raters)
            },
            "independence": {
                "holds": self.independence.holds,
                "agreements": [each._asdict() for each in self.independence.agreements],
                "unanimity": [each._asdict() for each in self.independence.unanimity],
            },
            **({"profile": self._profile(self.panel)} if self.panel else {}),
        }


def fit_ratings(records: Records, options: FitOptions) -> RatingsFit:
    ratings = read_ratings(records, options)
    if options.profile:
        refuse_mixed_scales(records, ratings)
    ratings = identifiable_part(records, ratings, as_a_panel=bool(options.profile))
    if ratings.is_verified.all():
        best = smoothed = with_truth(ratings)
        covariance, inflation, doubts = None, np.ones(ratings.shape[:2]), {}
    else:
        best, rival = most_likely(ratings)
        if not ratings.is_verified.any():
            refuse_chance_agreement(records, ratings, best)
        smoothed = expectation_maximisation(ratings, best.tallies, extra=HALF)
        try:
            precision = Precision(ratings, smoothed)
        except np.linalg.LinAlgError:
            raise unidentified(
                records, "many sets of rates fit equally well", "add raters or items"
            ) from None
        covariance, inflation = precision.covariance, precision.inflation
        if rival:
            inflation = inflation + _distance(smoothed.tallies, rival.tallies)
        doubts = _doubts(ratings, best, smoothed, rival)
    for message, hint in doubts.items():
        records.warn(message, hint)
    inflation = inflation + _allowance_for_repeats(records, ratings)
    independence = check_independence(ratings, best, smoothed, covariance)
    _warn_of_dependence(records, independence)
    panel = panel_of(ratings, smoothed, covariance) if options.profile else None
    path = records.table.path
    return RatingsFit(
        path, options, ratings, best, smoothed.tallies, inflation, independence, tuple(doubts), panel
    )


def _distance(own: Tallies, rival: Tallies) -> Array:
    """(class, rater): what an even chance that the rival is right adds to the inflation."""
    own, rival = own.plus(HALF), rival.plus(HALF)
    middle = np.where(own.offered, (own.rates + rival.rates) / 2, 1)
    chi_square = own.answers.sum(axis=2) * ((own.rates - rival.rates) ** 2 / middle).sum(axis=2)
    distance: Array = chi_square / (own.offered.sum(axis=1) - 1) / 2
    return distance


def _doubts(ratings: Ratings, best: Solution, smoothed: Solution, rival: Solution | None) -> dict[str, str]:
    """Messages, with their hints."""
    doubts = {}
    if rival:
        message = (
            f"another set of rates fits about as well: log-likelihood {rival.log_likelihood:.3f} against "
            f"{best.log_likelihood:.3f}, with the prevalence {prevalence_in_words(ratings, rival)}"
        )
        doubts[message] = (
            "the table has too few items to choose, so the uncertainty written is widened for both"
        )
    if not (best.has_converged and smoothed.has_converged):
        doubts["the fit was still moving when it stopped"] = (
            "the table barely identifies the rates; add raters"
        )
    if ratings.looks.max() > 1:
        doubts["a rater's repeated ratings count as independent in finding what the items truly are"] = (
            "a rater who could remember an item looks too good; if so, keep only the first rating"
        )
    return doubts


def _allowance_for_repeats(records: Records, ratings: Ratings) -> Array:
    """For each rater: the inflation that makes an item count once, however often it was rated."""
    extra: Array = ratings.looks_per_item - 1
    if repeaters := list(compress(ratings.names, extra > 0)):
        names = listing(repeaters, most=8)
        records.note(f"Some items have several ratings by {names}. The uncertainty counts each item once.")
    return extra


def prevalence_in_words(ratings: Ratings, solution: Solution) -> str:
    shares = [percent(Fraction(share)) for share in solution.tallies.prevalence.tolist()]
    if ratings.classes.is_yes_no:
        return shares[YES]
    return listing(
        [f"{share} '{state}'" for state, share in zip(ratings.classes.answers, shares, strict=True)]
    )


def _warn_of_dependence(records: Records, independence: Independence) -> None:
    pairs = sorted(
        filter(independence.is_significant, independence.agreements), key=lambda pair: -abs(pair.z)
    )
    findings = [
        f"{each.observed:,} items are unanimously '{each.answer}' where {each.expected:,.0f} are expected"
        for each in independence.unanimity
        if independence.is_significant(each)
    ]
    findings += [
        f"{listing(pair.raters) or 'all together they'} agree {'more' if pair.z > 0 else 'less'} "
        f"than their rates explain (z = {pair.z:.1f})"
        for pair in pairs[:MOST_PAIRS_NAMED]
    ]
    if len(pairs) > MOST_PAIRS_NAMED:
        findings.append(f"{len(pairs) - MOST_PAIRS_NAMED:,} more tests fail too")
    if findings:
        records.warn(
            f"the raters are not independent, so Assumption 2 fails: {'; '.join(findings)}",
            "taken together as they stand, their reports will get the wrong weight, and rates fitted without the "
            "truth may be biased. Model what they share, or rely on one of them",
        )
