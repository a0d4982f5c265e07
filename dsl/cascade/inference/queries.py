"""What if this were observed too, or that number were another? One more query on a compiled case, in floats."""

from collections.abc import Mapping, Sequence

import numpy as np

from cascade.diagnostics.messages import CallError
from cascade.inference.compiled import CompiledCase, Inquiry
from cascade.inference.observing import Observer
from cascade.inference.open_claims import Claimed, OpenClaims
from cascade.inference.outcomes import Outcomes
from cascade.inference.results import Belief
from cascade.inference.terms import open_measurement
from cascade.inference.variants import Measurements, Variants
from cascade.model.declarations import Evidence, Finding
from cascade.model.quantities import Number

# Findings that the case leaves open, each with one measurement.
Measured = Sequence[tuple[Finding, Measurements]]


def query(
    compiled: CompiledCase,
    claims: Sequence[str],
    values: Mapping[Number, float],
    measured: Measured = (),
    label: str = "",
) -> Belief:
    """Raises CallError for a claim that is not open, or that is impossible, and for an invalid value."""
    case = compiled.case
    open_claims = compiled.kept.get("open claims", lambda: OpenClaims(case))
    observer = compiled.kept.get("observer", lambda: Observer(compiled, open_claims.variables))
    claimed = open_claims.read(claims)
    outcomes = None if values or measured or claimed.denials else observer.outcomes(claimed.states)
    outcomes = outcomes or _integrated(compiled, claimed, values, measured)
    label = label or " and ".join(claims)
    if outcomes.is_evidence_impossible[0]:
        raise CallError(f"with the case's evidence, this is impossible under every hypothesis: {label}")
    return outcomes.beliefs(case, [label])[0]


def _integrated(
    compiled: CompiledCase, claimed: Claimed, values: Mapping[Number, float], measured: Measured
) -> Outcomes:
    case, states, variables = compiled.case, claimed.states, sorted(claimed.states)
    variant = Variants(
        case,
        values={number: np.array([value]) for number, value in values.items()},
        answers={step: np.array([states[variable]]) for step, variable in enumerate(variables, 1)},
        measurements={step: each for step, (_, each) in enumerate(measured, len(variables) + 1)},
    )
    for number, _ in variant.faults:
        raise CallError(f"with these values, {number.name} is not {number.role.domain.value}")
    findings = tuple(open_measurement(finding) for finding, _ in measured)
    observed = Inquiry.observing(case, variables).extra
    denied = tuple(
        Evidence("observed", "", "", case.variables[each.variable].span, each) for each in claimed.denials
    )
    outcomes = compiled.outcomes(variant, Inquiry(extra=observed + findings + denied))
    if compiled.reweighted and np.isnan(outcomes.weights).any():
        raise CallError(
            "with this, the contrast depends on weights that neither priors nor a 'weights' line give"
        )
    if measured and np.isnan(outcomes.weights).any():
        raise CallError("a measurement is too far from its distribution to compute; check its unit")
    if outcomes.is_background_impossible.any():
        raise CallError("with these values, what is known is impossible under some hypothesis")
    return outcomes
