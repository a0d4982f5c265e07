"""`cascade.diff`. The package imports it on first use, so that every other command starts sooner."""

import os
import warnings
from dataclasses import dataclass, field
from pathlib import Path

from cascade.api import StrPath, fields_of, load
from cascade.comparison.compare import compare
from cascade.comparison.result import Comparison, Side
from cascade.model.case import Case
from cascade.publishing.documents import write_document
from cascade.publishing.stored_sides import is_report, read_report_side
from cascade.report.addendum.compose import compose_addendum, doubts, summary_sections
from cascade.report.document import unmarked
from cascade.report.notebook import sections_html


@dataclass(frozen=True)
class Diff(Comparison):
    _inputs: tuple[str, ...] = field(default=(), repr=False)

    def write(self, path: StrPath, *, templates: StrPath | None = None, force: bool = False) -> Path:
        """Writes the addendum, in the format that the suffix names. `force` is as for `render`."""
        folder = None if templates is None else Path(templates)
        write_document(compose_addendum(self), Path(path), self._inputs, folder, force=force)
        return Path(path)

    def _repr_html_(self) -> str:
        return sections_html(summary_sections(compose_addendum(self)))


def diff(old: Case | StrPath, new: Case | StrPath) -> Diff:
    """What changed, and what each change did to the ratio. Each side is a case, a .casc file or an HTML report.

    A report that does not verify draws a warning, and is compared by the sources inside it.
    """
    sides, inputs = [], []
    for given in (old, new):
        if not isinstance(given, Case) and is_report(Path(given)):
            sides.append(read_report_side(Path(given)))
            inputs.append(os.fspath(given))
        else:
            sides.append(Side(given if isinstance(given, Case) else load(given)))
            inputs += [file.path for file in sides[-1].case.files]
    comparison, traces = compare(*sides)
    for warning in (*map(unmarked, doubts(comparison)), *map(str, traces)):
        warnings.warn(warning, stacklevel=2)
    return Diff(**fields_of(comparison), _inputs=tuple(inputs))
