"""What a comparison of two cases found, and its JSON."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from cascade.audit.sampling import USUAL_SAMPLING
from cascade.comparison.differences import Difference, Kind, Subject
from cascade.comparison.entries import Entries
from cascade.comparison.ratios import Weighing
from cascade.comparison.versions import VersionOutcome
from cascade.decisions import standards
from cascade.inference.evaluation import Evaluation
from cascade.inference.results import SCHEMA, Pair, json_log
from cascade.model.case import Case
from cascade.model.declarations import Standard

if TYPE_CHECKING:
    from cascade.audit.moments import Position


class ReportCheck(NamedTuple):
    """What `verify` says of a report that a case was read from."""

    name: str
    digest: str
    verdict: Literal["verified", "differs", "not vouched for"]
    why_not_vouched_for: str
    superseded_ratios: tuple[str, ...]  # that it printed before uncertain numbers were integrated
    originals: Mapping[str, str]  # each source's SHA-256, as the report gives it


class Side(NamedTuple):
    """A case to compare, with the check of the `report` that it came from, if it did."""

    case: Case
    report: ReportCheck | None = None


class Assessment(NamedTuple):
    """One side as it is compared: cut down to what bears on its result."""

    evaluation: Evaluation
    entries: Entries
    digests: Mapping[str, str]
    report: ReportCheck | None

    @property
    def case(self) -> Case:
        return self.evaluation.case

    @property
    def decision(self) -> "Position":
        from cascade.audit.moments import position

        return position(self.evaluation, "", len(self.case.evidence))

    def interval(self, weighing: Weighing) -> tuple[float, float] | None:
        """The 95% interval that its own report would give, in log10."""
        from cascade.audit.dependence import Dependence
        from cascade.audit.intervals import intervals

        evaluation = next(
            each for each in (self.evaluation, *self.evaluation.contrasts) if each.case is weighing.case
        )
        pair = Pair(weighing.first, weighing.other)
        # Intervals are drawn only for the ratios of the first hypothesis.
        if not evaluation.case.is_uncertain or 0 not in pair:
            return None
        drawn = intervals(Dependence(evaluation), USUAL_SAMPLING, with_slopes=True)
        return drawn.between(pair) if drawn else None

    def to_dict(self) -> dict[str, Any]:
        report, changes = self.report, self.case.changes
        return {
            "files": dict(self.digests),
            "version": changes.version or None,
            "settings": list(changes.settings),
            "report": report and {"name": report.name, "sha256": report.digest, "verdict": report.verdict},
        }


class Change(NamedTuple):
    """One part of the gap: a difference, or several that need each other.

    `parts` are in log10, one for each ratio that is compared, and None where the gap has no finite parts.
    `declared` are those that only this change brings in or leaves unused. One that several use is a change of its
    own, which `acts_through_others`.
    """

    differences: tuple[Difference, ...]
    parts: tuple[float | None, ...]
    declared: tuple[Difference, ...] = ()
    acts_through_others: bool = False

    def __repr__(self) -> str:
        return f"Change(kind={self.kind!r}, label={self.label!r}, log10={self.log10!r})"

    @property
    def kind(self) -> Kind:
        kinds = {each.kind for each in self.differences}
        return kinds.pop() if len(kinds) == 1 else "changed"

    @property
    def subject(self) -> Subject:
        subjects = {each.subject for each in self.differences}
        return subjects.pop() if len(subjects) == 1 else "structure"

    @property
    def label(self) -> str:
        return "; ".join(each.label for each in self.differences)

    @property
    def log10(self) -> float | None:
        """Of the first ratio."""
        return self.parts[0] if self.parts else None

    def to_dict(self) -> dict[str, Any]:
        members = (*self.differences, *self.declared)
        return {
            "kind": self.kind,
            "subject": self.subject,
            "label": self.label,
            "log10": json_log(self.log10),
            "parts": list(map(json_log, self.parts)),
            "members": [
                {"kind": each.kind, "subject": each.subject, "label": each.label} for each in members
            ],
        }


class StandardOutcome(NamedTuple):
    """A verdict is None in a case that does not have the standard."""

    standard: Standard
    old: standards.Verdict | None
    new: standards.Verdict | None
    is_on_a_posterior: bool
    is_redefined: bool

    def to_dict(self) -> dict[str, Any]:
        return {"name": self.standard.text, "old": self.old, "new": self.new, "redefined": self.is_redefined}


@dataclass(frozen=True)
class Comparison:
    """`old` and `new` are the ratios that both cases give, in step. `error` is a part's largest standard error."""

    old: tuple[Weighing, ...] = field(repr=False)
    new: tuple[Weighing, ...] = field(repr=False)
    only_old: tuple[Weighing, ...] = field(repr=False)
    only_new: tuple[Weighing, ...] = field(repr=False)
    changes: tuple[Change, ...]
    standards: tuple[StandardOutcome, ...] = field(repr=False)
    versions: tuple[VersionOutcome, ...] = field(repr=False)
    is_exact: bool = field(repr=False)
    error: float = field(repr=False)
    before: Assessment = field(repr=False)
    after: Assessment = field(repr=False)

    @property
    def a_version_has_moved(self) -> bool:
        return any(each.has_moved for each in self.versions)

    def to_dict(self) -> dict[str, Any]:
        sides = {"old": self.before, "new": self.after}
        return {
            "schema": SCHEMA,
            "old": [each.to_dict() for each in self.old],
            "new": [each.to_dict() for each in self.new],
            "changes": [each.to_dict() for each in self.changes],
            "exact": self.is_exact,
            "error": self.error,
            "only_old": [each.to_dict() for each in self.only_old],
            "only_new": [each.to_dict() for each in self.only_new],
            "posterior": {name: side.evaluation.final.to_dict()["posterior"] for name, side in sides.items()},
            "standards": [each.to_dict() for each in self.standards],
            "versions": [each.to_dict() for each in self.versions],
            "best": {name: list(side.decision.best) for name, side in sides.items()},
            "sources": {name: side.to_dict() for name, side in sides.items()},
        }
