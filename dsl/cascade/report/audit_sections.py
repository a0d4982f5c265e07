"""The sections that `cascade audit` prints and the report includes."""

from cascade.report.sections.decisions import decisions
from cascade.report.sections.opinion import opinion
from cascade.report.sections.robustness import robustness

AUDIT_SECTIONS = (("How robust it is", robustness), ("Range of opinion", opinion), ("Decisions", decisions))
