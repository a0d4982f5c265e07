"""`expect` lines -> the range of values that round to what was written."""

from fractions import Fraction

from cascade.compile.draft import Draft
from cascade.compile.hypotheses import Hypotheses
from cascade.compile.hypothesis_claims import alternative, require_priors, resolve_conclusion
from cascade.diagnostics.messages import already_reported, fault
from cascade.diagnostics.spans import Span
from cascade.model.declarations import Expectation
from cascade.syntax.numerals import read_numeral
from cascade.syntax.tree import Contrast, Expect, Name, Numeral, Operation
from cascade.text.suggestions import suggestion


def read_expectation(
    draft: Draft, expect: Expect, span: Span, step: int, hypotheses: Hypotheses
) -> Expectation:
    expected = expect.expected
    word = expected if isinstance(expected, str) else ""
    low, high = (None, None) if isinstance(expected, str) else _range(expected)
    against = probability_of = contrast = None
    if expect.contrast:
        against, contrast = 1, _contrast(draft, expect.contrast)
    elif expect.of_ratio:
        against = alternative(draft, expect.claim, span, hypotheses)
    else:
        assert expect.claim
        require_priors(hypotheses, span, "a probability")
        probability_of = resolve_conclusion(draft, expect.claim, hypotheses)
    return Expectation(step, against, probability_of, low, high, word, expect.at_estimates, span, contrast)


def contrast_names(draft: Draft) -> list[Name]:
    heads = (each.head.content for each in draft.names.statements["contrast"])
    return [head.name for head in heads if isinstance(head, Contrast)]


def _contrast(draft: Draft, name: Name) -> int:
    names = contrast_names(draft)
    keys = [each.key for each in names]
    if name.key in keys:
        return keys.index(name.key)
    if draft.names.unreadable_kinds & {"contrast", "include"}:
        raise already_reported()
    example = f'declare it as in: contrast "{name.text}": accused against not accused'
    hint = suggestion(name.key, {each.key: each.text for each in names}, example)
    raise fault(name.span, f"there is no contrast '{name.text}'", hint)


def _range(expected: Numeral | Operation) -> tuple[Fraction, Fraction]:
    if isinstance(expected, Numeral):
        value, unit = read_numeral(expected)
        return value - unit / 2, value + unit / 2
    one_in = expected.operator == "in"
    (above, _), (below, unit) = (
        read_numeral(operand, counting=one_in)
        for operand in expected.operands
        if isinstance(operand, Numeral)
    )
    if not below:
        raise fault(expected.span, "this divides by zero", "write 'infinity' for a ratio without limit")
    # A fraction of whole numbers is exact; in `1 in 50` and `1/10.6` the last number is the rounded one.
    slack = unit / 2 if one_in or unit < 1 else 0
    return above / (below + slack), above / (below - slack)
