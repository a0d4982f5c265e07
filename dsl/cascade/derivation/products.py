"""A noisy-or as a person writes it: 1 − ∏(1 − pᵢ), in place of the chain of tables that floats need.

One link stands for the choice between the 1 and the product, and the event's own table holds the minus sign
(Díez and Galán's factorisation). Each cause is then summed out alone.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from cascade.inference.network import Network
from cascade.inference.terms import Term, restricted, settled_by
from cascade.model.case import Case
from cascade.model.gates import NoisyOr
from cascade.model.quantities import ONE, ZERO, combine

# The state of that link which stands for the product.
UNMOVED = 1


def as_products(case: Case, terms: Sequence[Term]) -> list[Term]:
    """The same sum. The steps of the terms are those of the case's own evidence."""
    tables = {term.table_of for term in terms}
    chained = {gate.variable: gate for gate in case.gates.values() if gate.links[-1] in tables}
    links = {link for gate in chained.values() for link in gate.links}
    settled, found = settled_by(case, case.known), []
    for term in terms:
        if term.table_of in chained:
            found += [restricted(case, each, settled) for each in _signed(chained[term.table_of], term.step)]
        elif term.table_of not in links:
            found.append(term)
    return found


def _signed(gate: NoisyOr, step: int) -> Iterator[Term]:
    choice, variable = gate.links[-1], gate.variable
    for scope, failures in gate.failures:
        yield Term((choice, *scope), [*[ONE] * len(failures), *failures], 0, variable)
    by_state = [(ONE, combine("negative", gate.no_leak))] * 2
    by_state[gate.unmoved] = ZERO, gate.no_leak
    if step:  # evidence that it has been moved, which has been folded into its table
        yield Term((choice,), by_state[1 - gate.unmoved], step, variable)
    else:
        yield Term((variable, choice), [*by_state[0], *by_state[1]], 0, variable)


def with_products_first(network: Network) -> Network:
    """Sums out the independent causes of an event, then takes its 1 − ∏, and only then sums over the event."""
    case, order = network.case, network.plan.order
    if not case.gates:
        return network
    neighbours: dict[int, set[int]] = defaultdict(set)
    for scope in network.folding.scopes:
        for variable in scope:
            neighbours[variable].update(each for each in scope if each not in (variable, case.compared))
    choices = case.gate_by_last_link.keys()
    alone = {
        each
        for each in order
        if len(neighbours[each]) == 1 and neighbours[each] <= choices and each not in case.gates
    }
    order, summed = sorted(order, key=lambda each: each not in alone), set(order)
    for gate in case.gates.values():
        event, choice = gate.variable, gate.links[-1]
        if event in summed and choice in summed and order.index(event) < order.index(choice):
            order.remove(event)
            order.insert(order.index(choice) + 1, event)
    if order == network.plan.order:
        return network
    return Network(case, network.terms, hidden_sizes=network.sizes[len(case.sizes) :], order=order)


def claim_of(case: Case, variable: int, state: int) -> str:
    """What a state stands for in a sum."""
    if gate := case.gate_by_last_link.get(variable):
        event = case.variables[gate.variable]
        return event.claims[gate.unmoved] if state == UNMOVED else f"{event.name} is left open"
    return case.variables[variable].claims[state]


def subject_of_sum(case: Case, variable: int) -> str:
    if gate := case.gate_by_last_link.get(variable):
        return f"the parts or causes of {case.variables[gate.variable].name}"
    return case.variables[variable].name
