"""Evidence or background that cannot be true -> an error that names the lines in conflict."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from cascade.diagnostics.messages import CaseError, fault
from cascade.engine.arithmetic import Array
from cascade.inference.network import Network
from cascade.inference.terms import terms_of
from cascade.inference.variants import Variants
from cascade.model.case import Case
from cascade.model.declarations import Evidence
from cascade.text.phrases import listing

MOST_LINES_NAMED = 12


def impossible_background(variant: Variants, hypothesis: int) -> CaseError:
    case = variant.case
    name = case.hypotheses[hypothesis].name
    culprits = _culprits(variant, case.known, (), lambda ruled_out: ruled_out[hypothesis])
    if not culprits:
        return fault(
            case.hypotheses[hypothesis].span,
            f"the model gives '{name}' a probability of 0, so no evidence can be weighed under it",
            "a hypothesis has to be possible: give it a probability above 0, however small",
        )
    return _conflict(
        case,
        culprits,
        f"what is known is impossible under the hypothesis '{name}'",
        "background must be possible under every hypothesis; if it tells against one, make it 'observed'",
    )


def impossible_evidence(variant: Variants, possible: Sequence[bool]) -> CaseError:
    """`possible` marks the hypotheses whose prior is not 0."""
    case = variant.case

    def rules_all_out(ruled_out: Array) -> Any:
        return ruled_out[list(possible)].all(axis=0)

    culprits = _culprits(variant, case.evidence, case.known, rules_all_out)
    if case.known:
        culprits += _culprits(variant, case.known, culprits, rules_all_out)
    which = "every hypothesis" if all(possible) else "every hypothesis whose prior is above 0"
    return _conflict(
        case,
        culprits,
        f"the evidence is impossible under {which}",
        "a probability of exactly 0 or 1 leaves no room for a mistake: soften one, or remove one of these lines",
    )


def _culprits(
    variant: Variants,
    items: Sequence[Evidence],
    granted: Sequence[Evidence],
    is_impossible: Callable[[Array], Any],
) -> list[Evidence]:
    """Items that conflict, none of which can be spared: each run finds the one that completes a conflict."""
    case, found = variant.case, list[Evidence]()
    while len(found) < MOST_LINES_NAMED:
        given = [*granted, *found]
        network = Network(case, terms_of(case, [*given, *items], ()), in_sequence=True)
        logs = network.log_sequence(variant, range(len(given), len(given) + len(items) + 1))
        first = int(is_impossible(np.isneginf(logs)).argmax())
        if first == 0:
            break
        found.append(items[first - 1])
        items = items[: first - 1]
    return found


def _conflict(case: Case, culprits: list[Evidence], what: str, hint: str) -> CaseError:
    last, *others = culprits
    named = listing([f"'{item.wording}' ({case.place(item.span)})" for item in reversed(culprits)])
    related = ((item.span, "in conflict with this") for item in reversed(others))
    verb = {0: "cannot be so", 1: "conflict"}.get(len(others), "cannot all be so")
    return fault(last.span, f"{what}: {named} {verb}", hint, *related)
