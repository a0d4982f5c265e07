"""Claims about the hypotheses, as `expect`, `standard`, `judged` and `contrast` lines make them."""

from cascade.compile.draft import Draft
from cascade.compile.hypotheses import Hypotheses
from cascade.diagnostics.messages import fault
from cascade.diagnostics.spans import Span
from cascade.model.declarations import Proposition
from cascade.syntax.tree import Claim


def require_priors(hypotheses: Hypotheses, span: Span, what: str) -> None:
    if hypotheses.priors == "none":
        raise fault(
            span,
            f"{what} needs priors, and the hypotheses have none",
            "give each hypothesis a 'prior' line; without priors there are only ratios",
        )


def resolve_conclusion(draft: Draft, claim: Claim, hypotheses: Hypotheses) -> Proposition:
    """A claim, where a state of the compared event may also stand alone, as results name it."""
    keys = hypotheses.positions.by_key
    is_bare = not claim.speakers and not claim.verb and draft.names.kind_of(claim.subject) is None
    if is_bare and claim.subject.key in keys:
        return Proposition(hypotheses.variable, keys[claim.subject.key], not claim.denied)
    return draft.variables.resolve(claim)


def states_meant(proposition: Proposition, hypotheses: Hypotheses) -> tuple[int, ...]:
    if proposition.holds:
        return (proposition.state,)
    return tuple(filter(proposition.allows, range(len(hypotheses.each))))


def alternative(draft: Draft, claim: Claim | None, span: Span, hypotheses: Hypotheses) -> int:
    """Which hypothesis a ratio is against."""
    first, second = (hypothesis.name for hypothesis in hypotheses.each[:2])
    hint = f"write it as in: ratio against {second}"
    if claim is None:
        if len(hypotheses.each) > 2:
            raise fault(span, "with more than two hypotheses, a ratio must say which it is against", hint)
        return 1
    proposition = resolve_conclusion(draft, claim, hypotheses)
    meant = states_meant(proposition, hypotheses)
    if proposition.variable != hypotheses.variable or len(meant) > 1 or meant == (0,):
        raise fault(claim.span, f"a ratio is of '{first}' against one of the other hypotheses", hint)
    return meant[0]
