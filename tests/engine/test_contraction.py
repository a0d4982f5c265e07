"""The engine against numpy's einsum, on random tables with exact zeros."""

import math
from itertools import combinations

import numpy as np
import pytest

from cascade.engine.arithmetic import LOGARITHMS, OBJECTS
from cascade.engine.contraction import Factor, backward, forward, products_without_each
from cascade.engine.junction_tree import JunctionTree
from cascade.engine.ordering import TooDenseError, elimination_order
from cascade.engine.plan import make_plan


def problem(seed):
    random = np.random.default_rng(seed)
    sizes = random.integers(2, 4, 7).tolist()
    scopes = [(0,)] + [
        tuple(sorted(random.permutation(7)[: random.integers(0, 4)].tolist())) for _ in range(8)
    ]
    tables = [random.choice(9, [*(sizes[variable] for variable in scope), 3]) for scope in scopes]
    return sizes, scopes, tables


def einsum(scopes, tables, keep):
    operands = [part for table, scope in zip(tables, scopes, strict=True) for part in (table, [*scope, 9])]
    return np.einsum(*operands, [*keep, 9])


def logs(table):
    with np.errstate(divide="ignore"):
        return np.log(table)


@pytest.mark.parametrize("seed", range(25))
def test_forwards_in_integers_and_in_logarithms(seed):
    sizes, scopes, tables = problem(seed)
    plan, expected = make_plan(scopes, sizes, (0,)), einsum(scopes, tables, (0,))
    whole = forward(plan, [Factor(table.astype(object)) for table in tables], OBJECTS)[-1].values
    assert whole.tolist() == expected.tolist()
    floats = forward(plan, [Factor(logs(table)) for table in tables], LOGARITHMS)[-1].values
    np.testing.assert_allclose(np.exp(floats), expected, rtol=1e-12)


@pytest.mark.parametrize("seed", range(25))
def test_backwards_gives_the_product_of_all_other_tables(seed):
    sizes, scopes, tables = problem(seed)
    plan = make_plan(scopes, sizes, (0,))
    made = forward(plan, [Factor(logs(table)) for table in tables], LOGARITHMS, keep_all=True)
    slopes = backward(plan, made, np.zeros((sizes[0], 3)), range(len(tables)), LOGARITHMS)
    for index, scope in enumerate(scopes):
        others = [np.ones_like(table) if i == index else table for i, table in enumerate(tables)]
        np.testing.assert_allclose(np.exp(slopes[index]), einsum(scopes, others, scope), rtol=1e-12)


def test_leaving_out_a_zero_brings_the_rest_back():
    found = products_without_each(logs(np.array([[2.0], [0.0], [5.0]])), LOGARITHMS)
    np.testing.assert_allclose(np.exp(found), [[0], [10], [0]])


def test_long_running_products_do_not_drift():
    stack = np.full((100_000, 1), math.log(0.1))
    assert LOGARITHMS.running_products(stack, [100_000])[0, 0] == pytest.approx(
        1e5 * math.log(0.1), abs=1e-10
    )


def test_the_cost_of_a_chain_is_linear():
    plan = make_plan([(i, i + 1) for i in range(1000)], [2] * 1001, (0,))
    assert plan.largest == 4 and plan.cells <= 8 * 1000


def test_a_clique_is_refused_with_its_variables():
    with pytest.raises(TooDenseError) as raised:
        make_plan([(0, 1), *combinations(range(1, 41), 2), (40, 41)], [2] * 42, (0,))
    assert set(raised.value.variables) - {0} == set(range(1, 41))


@pytest.mark.parametrize("seed", range(40))
def test_a_junction_tree_gives_the_chance_of_any_observations(seed):
    random = np.random.default_rng(seed)
    sizes = random.integers(2, 5, 9).tolist()
    scopes = [(each,) for each in range(9)]
    scopes += [tuple(sorted(random.permutation(9)[: random.integers(2, 4)].tolist())) for _ in range(7)]
    tables = [random.choice(30, [sizes[variable] for variable in scope]) / 10 for scope in scopes]
    joint = np.einsum(*[part for each in zip(tables, scopes, strict=True) for part in each], range(9))
    tree = JunctionTree(make_plan(scopes, sizes, (0,)), [Factor(logs(table)[..., None]) for table in tables])
    totals = joint.reshape(sizes[0], -1).sum(axis=1)
    for count in range(9):
        states = {each: random.integers(sizes[each]) for each in 1 + random.permutation(8)[:count]}
        matching = joint[tuple(states.get(each, slice(None)) for each in range(9))]
        expected = matching.reshape(sizes[0], -1).sum(axis=1)
        np.testing.assert_allclose(tree.chances(states) * totals, expected, rtol=1e-12)


def test_a_junction_tree_gives_no_answer_that_underflow_may_have_spoilt():
    rare = Factor(np.array([[[0.0], [-900.0]], [[0.0], [-901.0]]]))
    tree = JunctionTree(make_plan([(0, 1)], [2, 2], (0,)), [rare])
    assert tree.chances({1: 1}) is None
    assert tree.chances({1: 0}).tolist() == [1, 1]


@pytest.mark.parametrize("seed", range(20))
def test_least_fill_always_takes_a_variable_that_adds_least(seed):
    random = np.random.default_rng(seed)
    sizes = random.integers(2, 5, 18).tolist()
    scopes = [tuple(sorted(random.permutation(18)[:3].tolist())) for _ in range(20)]
    links, left = {pair for scope in scopes for pair in combinations(scope, 2)}, set().union(*scopes)

    def missing(variable):
        near = sorted(each for each in left if tuple(sorted((each, variable))) in links)
        return set(combinations(near, 2)) - links

    for chosen in elimination_order(scopes, [1] * 20, sizes, (), "least fill", 2**40):
        fills = {each: sum(sizes[one] * sizes[other] for one, other in missing(each)) for each in left}
        assert fills[chosen] == min(fills.values())
        links |= missing(chosen)
        left.remove(chosen)
    assert not left
