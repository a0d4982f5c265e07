"""How many more sources like the one asked would meet a standard.

They are independent of it given a situation: the states of all that its answer depends on. Where its rates are
uncertain they share them, so that each further report also teaches about those rates, and adds less.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from cascade.decisions.standards import ON_THE_EDGE, is_met, margin, met_in
from cascade.engine.arithmetic import LOGARITHMS, Array
from cascade.inference.compiled import CompiledCase, Inquiry
from cascade.inference.evaluation import Evaluation
from cascade.inference.outcomes import normalised
from cascade.inference.variants import Variants
from cascade.model.case import Case
from cascade.model.declarations import Evidence, Potential, Proposition, Standard
from cascade.model.quantities import uncertain_inputs_of

MOST_WITNESSES_TRIED = 10_000
# Each of these is another term of an integral. The first count is tried first, since it is usually enough.
TRIED_WITH_SHARED_RATES = (8, 50)


class Needed(NamedTuple):
    """How many more such sources, all giving `answer`, would meet a standard that is not met now."""

    standard: Standard
    witnesses: int | Literal["too many", "none can", "none found"]
    answer: str
    tried: int = MOST_WITNESSES_TRIED


def witnesses_needed(
    evaluation: Evaluation, variable: int, over: Sequence[int], joint: Array
) -> tuple[Needed, ...]:
    """`joint` is log P(evidence, the variables of `over` | H), the last of them being the answer."""
    case = evaluation.case
    unmet = [standard for standard in case.standards if not is_met(standard, evaluation.final)]
    if not unmet:
        return ()
    situation, axes = case.outer_parents(variable), (case.compared, *over)
    states: dict[int, Array] = dict(zip(axes, np.indices(joint.shape, sparse=True), strict=True))
    rates = _own_rates(evaluation.compiled, situation, variable)
    weights = np.full((len(joint), *rates.shape), -np.inf)
    np.logaddexp.at(
        weights, (states[case.compared], case.combination_of(situation, states), states[variable]), joint
    )
    answers, priors = case.variables[variable].claims, evaluation.outcomes.priors[:, :1]
    needed = [_at_given_rates(standard, answers, weights, rates, priors) for standard in unmet]
    cells = [cell for link in _chain(case, variable) if (table := case.tables[link]) for cell in table.cells]
    if inputs := uncertain_inputs_of(cells):
        elsewhere = uncertain_inputs_of(cell for term in evaluation.compiled.terms() for cell in term.cells)
        return tuple(
            _with_shared_rates(case, variable, each, not set(inputs).isdisjoint(elsewhere)) for each in needed
        )
    return tuple(needed)


def _own_rates(compiled: CompiledCase, situation: Sequence[int], variable: int) -> Array:
    """log P(answer | situation), as (situation, answer).

    No evidence is in it: another report may hang on this source's answer, but not on a further source's.
    """
    case = compiled.case
    later = tuple(item for item in case.known if variable in case.with_ancestors(item.variables))
    over = (*[each for each in situation if each != case.compared], variable)
    joint = compiled.joint(Inquiry((), over=over, forgotten=later))[..., 0]
    axes = [(case.compared, *over).index(each) for each in (*situation, variable)]
    joint = np.moveaxis(joint, axes, range(len(axes)))
    joint = LOGARITHMS.total(
        joint.reshape(math.prod(joint.shape[: len(situation)]), case.sizes[variable], -1), 2
    )
    return np.where(np.isneginf(joint), -np.inf, normalised(joint, 1))


def _at_given_rates(
    standard: Standard, answers: Sequence[str], weights: Array, rates: Array, priors: Array
) -> Needed:
    """In logarithms. `weights` is P(evidence, situation, first answer | H), as (hypothesis, situation, answer)."""
    fewest, in_the_end = None, ""
    for index, answer in enumerate(answers):
        possible = np.isfinite(rates[:, index])
        if not possible.any():
            continue
        pooled, levels = _pooled(weights[:, possible, index], rates[possible, index, None])
        # The result is a mixture of what it would be in each situation, so one of those has to meet the standard.
        pulls = margin(standard, pooled, priors)
        pulls = pulls[np.abs(pulls) > ON_THE_EDGE]
        if not (pulls > 0).any():
            continue
        further = np.arange(fewest[0] - 1 if fewest else MOST_WITNESSES_TRIED)
        after = LOGARITHMS.total(pooled[..., None] + levels * further, 1)
        if len(met := np.flatnonzero(margin(standard, after, priors) > ON_THE_EDGE)):
            fewest = int(met[0]) + 1, answer
            if fewest[0] == 1:
                break
        # In the end, the situation that makes this answer likeliest outweighs all the others.
        if pulls[-1] > 0:
            in_the_end = in_the_end or answer
    if fewest:
        return Needed(standard, *fewest)
    if in_the_end:
        return Needed(standard, "too many", in_the_end)
    # Mixed answers can single out a situation that no one answer does, so the proof has to cover them all.
    distinguishable = _pooled(weights, rates)[0].reshape(len(weights), -1)
    could_help = (margin(standard, distinguishable, priors) > ON_THE_EDGE).any()
    return Needed(standard, "none found" if could_help else "none can", "")


def _pooled(weights: Array, rates: Array) -> tuple[Array, Array]:
    """Adds up the situations that have the same rates, which no answers can tell apart. They come in rising order."""
    _, firsts, kinds = np.unique(rates.round(11), axis=0, return_index=True, return_inverse=True)
    pooled = np.full((len(weights), len(firsts), *weights.shape[2:]), -np.inf)
    np.logaddexp.at(pooled.swapaxes(0, 1), kinds.ravel(), weights.swapaxes(0, 1))
    return pooled, rates[firsts]


def _with_shared_rates(case: Case, variable: int, given: Needed, bears_on_others: bool) -> Needed:
    """Tries again the answer that is best at given rates. What it teaches may also reweigh other evidence."""
    if not given.answer:
        return given._replace(witnesses="none found") if bears_on_others else given
    if given.witnesses == 1:
        return given
    state = case.variables[variable].claims.index(given.answer)
    for most in TRIED_WITH_SHARED_RATES:
        extended, counts = _with_more_sources(case, variable, state, most), np.arange(1, most + 1)
        present = {len(case.evidence) + count: counts >= count for count in counts.tolist()}
        outcomes = CompiledCase(extended).outcomes(Variants(extended, most, present=present))
        if len(enough := counts[met_in(given.standard, outcomes)]):
            return given._replace(witnesses=int(enough[0]))
    return given._replace(witnesses="too many", tried=TRIED_WITH_SHARED_RATES[-1])


def _chain(case: Case, variable: int) -> list[int]:
    """What a source says, and its stages back from there."""
    chain = [variable]
    while stages := [each for each in case.parents[chain[-1]] if case.variables[each].kind == "stage"]:
        chain += stages
    return chain


def _with_more_sources(case: Case, variable: int, state: int, count: int) -> Case:
    """The source that is asked, and copies of it with the very same numbers, all giving this answer."""
    variables, tables, answers = list(case.variables), list(case.tables), [variable]
    chain = _chain(case, variable)
    for _ in range(count - 1):
        copy_of = {link: len(variables) + place for place, link in enumerate(chain)}
        answers.append(copy_of[variable])
        for link in chain:
            table = case.tables[link]
            assert table
            variables.append(case.variables[link])
            tables.append(Potential(tuple(copy_of.get(each, each) for each in table.scope), table.cells))
    reports = [
        Evidence("report", "", "", case.variables[variable].span, Proposition(each, state))
        for each in answers
    ]
    return replace(
        case, variables=tuple(variables), tables=tuple(tables), evidence=(*case.evidence, *reports)
    )
