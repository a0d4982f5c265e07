"""A table of ratings -> the raters' rates, how well they are known, and whether the raters are independent."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
from scipy import special

from cascade.diagnostics.messages import Diagnostic
from cascade.engine.arithmetic import Array
from cascade.inference.results import SCHEMA
from cascade.model.declarations import NO, YES
from cascade.tables.fit.identification import identifiable_part, refuse_chance_agreement, unidentified
from cascade.tables.fit.independence import Independence, check_independence
from cascade.tables.fit.latent_classes import (
    HALF,
    Solution,
    Tallies,
    expectation_maximisation,
    most_likely,
    with_truth,
)
from cascade.tables.fit.ratings import LONG_COLUMNS, Options, Ratings, read_ratings
from cascade.tables.fit.standard_errors import Precision
from cascade.tables.io.reading import TableFile
from cascade.tables.io.records import Records
from cascade.text.figures import percent
from cascade.text.phrases import listing

CONFIDENCE = 0.95
MOST_PAIRS_NAMED = 5


@dataclass(frozen=True, eq=False)
class Fit:
    path: Path
    options: Options
    ratings: Ratings
    best: Solution  # of maximum likelihood
    tallies: Tallies  # what the declarations rest on, once ½ is added to each
    inflation: Array  # (class, rater): how many of these items are worth one whose truth is known
    independence: Independence
    notes: tuple[str, ...]
    warnings: tuple[Diagnostic, ...]

    @property
    def is_yes_no(self) -> bool:
        return self.ratings.scale.is_yes_no and self.ratings.classes.is_yes_no

    @property
    def items(self) -> int:
        return int(self.ratings.weights.sum())

    def yes_logits(self, state: int, rater: int) -> tuple[float, float, float]:
        """The rate of yeses in one class, and the limits of its interval."""
        yes, no = self.tallies.answers[state, rater] + HALF
        estimate = float(np.log(yes / no))
        error = np.sqrt(self.inflation[state, rater] * (1 / yes + 1 / no))
        # Wilson's interval, written in logits. Wald's is far too wide for a rate near 0 or 1.
        reach = 2 * float(np.arcsinh(special.ndtri((1 + CONFIDENCE) / 2) * error / 2))
        return estimate, estimate - reach, estimate + reach

    def effective_counts(self, state: int, rater: int) -> list[int]:
        """The counts that would tell as much, had the truth been known."""
        counts = (self.tallies.answers[state, rater] + HALF) / self.inflation[state, rater] - HALF
        return [max(0, round(count)) for count in counts.tolist()]

    def to_dict(self) -> dict[str, Any]:
        ratings, tallies = self.ratings, self.best.tallies
        classes, prevalence = ratings.classes.answers, tallies.prevalence.tolist()

        def described(rates: list[list[float]]) -> dict[str, Any]:
            if self.is_yes_no:
                return {"hit": rates[YES][YES], "false_alarm": rates[NO][YES]}
            rows = [dict(zip(ratings.scale.answers, row, strict=True)) for row in rates]
            return {"given": dict(zip(classes, rows, strict=True))}

        return {
            "schema": SCHEMA,
            "items": self.items,
            "prevalence": prevalence[YES]
            if ratings.classes.is_yes_no
            else dict(zip(classes, prevalence, strict=True)),
            "log_likelihood": self.best.log_likelihood,
            "sources": dict(
                zip(ratings.raters, map(described, tallies.rates.swapaxes(0, 1).tolist()), strict=True)
            ),
            "independence": {
                "holds": self.independence.holds,
                "agreements": [each._asdict() for each in self.independence.agreements],
                "unanimity": [each._asdict() for each in self.independence.unanimity],
            },
            "warnings": [warning.to_dict() for warning in self.warnings],
        }


def fit(path: Path, options: Options, *, encoding: str = "utf-8", sheet: str = "") -> Fit:
    """Raises CaseError for a table that cannot be read or cannot identify the rates."""
    expected = [*LONG_COLUMNS, *filter(None, (options.truth, options.weight))]
    records = Records(TableFile(path, expected, encoding=encoding, sheet=sheet))
    ratings = identifiable_part(records, read_ratings(records, options))
    if ratings.truth is None:
        best, rival = most_likely(ratings)
        refuse_chance_agreement(records, ratings, best)
        if rival:
            records.warn(
                f"another set of rates fits about as well: log-likelihood {rival.log_likelihood:.3f} against "
                f"{best.log_likelihood:.3f}, with the prevalence {prevalence_in_words(ratings, rival)}",
                "the table has too few items to choose between them, and the uncertainty written does not span both",
            )
        smoothed = expectation_maximisation(ratings, best.tallies, extra=HALF)
        try:
            precision = Precision(ratings, smoothed)
        except np.linalg.LinAlgError:
            raise unidentified(
                records, "many sets of rates fit equally well", "add raters or items"
            ) from None
        covariance, inflation = precision.covariance, precision.inflation
    else:
        best = smoothed = with_truth(ratings)
        covariance, inflation = None, np.ones(ratings.shape[:2])
    if not (best.has_converged and smoothed.has_converged):
        records.warn(
            "the fit was still moving when it stopped", "the table barely identifies the rates; add raters"
        )
    if any(repeaters := ratings.looks.max(axis=0).toarray().ravel() > 1):
        records.warn(
            f"repeated ratings by {listing(list(compress(ratings.raters, repeaters)), most=8)} count as independent",
            "if a rater could remember an item, the rates are less certain than they look; keep only the first",
        )
    independence = check_independence(ratings, best, smoothed, covariance)
    _warn_of_dependence(records, independence)
    notes, warnings = tuple(records.notes), tuple(records.warnings)
    return Fit(path, options, ratings, best, smoothed.tallies, inflation, independence, notes, warnings)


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
