"""The first ratio on each party's version, before and now. A report quotes those figures, so a change in one shows."""

from typing import Any, NamedTuple

from cascade.comparison.ratios import LikeRatios, Weighing
from cascade.compile.revisions import within_version
from cascade.inference.compiled import CompiledCase
from cascade.inference.evaluation import evaluate
from cascade.inference.results import Pair, Ratio
from cascade.model.case import Version
from cascade.syntax.spelling import name_key


class VersionOutcome(NamedTuple):
    """A ratio is None in a case that does not have the version."""

    version: Version
    old: Ratio | None
    new: Ratio | None

    @property
    def has_moved(self) -> bool:
        return self.old is None or self.new is None or not self.old.is_alike(self.new)

    def to_dict(self) -> dict[str, Any]:
        old, new = (each and each.to_dict() for each in (self.old, self.new))
        return {"name": self.version.name, "old": old, "new": new}


def version_outcomes(ratios: LikeRatios) -> tuple[VersionOutcome, ...]:
    """Empty if either case is itself taken as a version has it. Raises CaseError if a version is impossible."""
    if not ratios.new or any(each.case.changes.version for each in (ratios.old[0], ratios.new[0])):
        return ()
    old, new = (
        {name_key(each.name): each for each in side[0].case.versions} for side in (ratios.old, ratios.new)
    )
    return tuple(
        VersionOutcome(
            version, _ratio_on(old.get(key), ratios.old[0]), _ratio_on(new.get(key), ratios.new[0])
        )
        for key, version in (old | new).items()
    )


def _ratio_on(version: Version | None, weighing: Weighing) -> Ratio | None:
    if version is None:
        return None
    with within_version(version.name):
        return evaluate(CompiledCase.of(version.case)).final.between(Pair(weighing.first, weighing.other))
