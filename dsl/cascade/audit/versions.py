"""Each version beside the base case, with the gap in log Λ split among the disagreements.

The split is Shapley's: each disagreement's effect, averaged over every order in which they could be conceded.
So the parts add up, and do not depend on the order in which they are written.
"""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np

from cascade.audit.pairs import FIRST_PAIR, in_file_order, span_for
from cascade.audit.shapley import MOST_EXACT, exact_parts, sampled_parts, usual_pairs
from cascade.compile.revisions import within_version
from cascade.decisions.standards import is_met
from cascade.diagnostics.messages import CaseError
from cascade.diagnostics.spans import Span
from cascade.engine.arithmetic import Array
from cascade.inference.compiled import CompiledCase
from cascade.inference.evaluation import Evaluation, evaluate
from cascade.inference.results import Belief, Pair, Ratio
from cascade.inference.variants import Variants
from cascade.model.case import Version
from cascade.model.quantities import Number
from cascade.model.roles import Identity, Role


class Disagreement(NamedTuple):
    """An input with its two numbers, or evidence that is left out or added.

    `parts` are in log10, for each ratio whose gap can be split.
    """

    kind: Literal["set", "exclude", "add"]
    name: str
    numbers: tuple[Number, Number] | None
    parts: Mapping[Pair, float]

    @property
    def part(self) -> float | None:
        return self.part_for(FIRST_PAIR)

    def part_for(self, pair: Pair) -> float | None:
        found = self.parts.get(in_file_order(pair))
        return None if found is None else span_for(pair, found, found)[0]


class VersionResult(NamedTuple):
    """`error` is the largest standard error of a part: 0 if they are exact."""

    version: Version
    belief: Belief
    standards_met: tuple[bool, ...]
    disagreements: tuple[Disagreement, ...]
    error: float

    def to_dict(self, pairs: Sequence[Pair]) -> dict[str, Any]:
        return self.belief.labelled(self.version.name).to_dict() | {
            "name": self.version.name,
            "parts": [
                {
                    "name": each.name,
                    "kind": each.kind,
                    "log10": each.part,
                    "by_pair": list(map(each.part_for, pairs)),
                }
                for each in self.disagreements
            ],
            "exact": len(self.disagreements) <= MOST_EXACT,
            "error": self.error,
        }


def version_result(base: Evaluation, version: Version, pairs: Sequence[Pair], seed: int) -> VersionResult:
    with within_version(version.name):
        belief = evaluate(CompiledCase.of(version.case)).final
    disputed = sorted(version.disputed, key=lambda identity: identity.name.casefold())
    points = [
        Disagreement("set", each.label, (base.case.identified[each], version.case.identified[each]), {})
        for each in disputed
    ]
    points += [Disagreement("exclude", label, None, {}) for label, _ in _exclusions(version)]
    points += [Disagreement("add", item.label, None, {}) for item in version.additions]
    parts, error = _parts(base, version, disputed, pairs, seed)
    split = {
        pair: own
        for pair, own in zip(pairs, parts.tolist(), strict=True)
        if _adds_up(sum(own), base.final.between(pair), belief.between(pair))
    }
    disagreements = (
        each._replace(parts={pair: own[place] for pair, own in split.items()})
        for place, each in enumerate(points)
    )
    met = tuple(is_met(standard, belief) for standard in version.case.standards)
    return VersionResult(version, belief, met, tuple(disagreements), error if split else 0.0)


def _adds_up(gap: float, start: Ratio, end: Ratio) -> bool:
    if start.log10 is None or end.log10 is None:
        return False
    return abs(gap - (end.log10 - start.log10)) < 1e-6 + 3 * (start.error + end.error)


def _exclusions(version: Version) -> list[tuple[str, tuple[Span, ...]]]:
    return sorted(version.exclusions, key=lambda each: each[0])


@np.errstate(invalid="ignore")
def _parts(
    base: Evaluation, version: Version, disputed: list[Identity], pairs: Sequence[Pair], seed: int
) -> tuple[Array, float]:
    """As (pair, disagreement); nan where some mixture of the two cases is invalid."""
    # The items of each point about evidence, and whether conceding it brings them in.
    items = [(spans, False) for _, spans in _exclusions(version)]
    items += [((item.span,), True) for item in version.additions]
    count = len(disputed) + len(items)
    try:
        compiled = CompiledCase(version.blend()) if disputed or version.additions else base.compiled
    except CaseError:
        return np.full((len(pairs), count), np.nan), 0.0
    step_of = {item.span: step for step, item in enumerate(compiled.case.evidence, 1)}
    concessions = [compiled.case.identified.get(Identity(Role.CONCESSION, within=each)) for each in disputed]

    def ratios(conceded: Array) -> Array:
        """`conceded` is (disagreement, column)."""
        values = {
            number: chosen.astype(float)
            for number, chosen in zip(concessions, conceded, strict=False)
            if number
        }
        present: dict[int, Array] = {}
        for (spans, is_added), chosen in zip(items, conceded[len(disputed) :], strict=True):
            steps = map(step_of.__getitem__, spans)
            present |= {step: (chosen == is_added) & present.get(step, True) for step in steps}
        return compiled.outcomes(Variants(compiled.case, conceded.shape[1], values, present=present)).between(
            pairs
        )

    if count <= MOST_EXACT:
        return exact_parts(ratios, count), 0.0
    return sampled_parts(ratios, count, usual_pairs(count), seed)
