"""`standard`, `action`, `cost` and `judged`: what is concluded or decided, none of which is evidence."""

from fractions import Fraction
from functools import partial

from cascade.compile.budget import Resource
from cascade.compile.draft import Draft
from cascade.compile.exact_values import total_of
from cascade.compile.hypotheses import Hypotheses
from cascade.compile.hypothesis_claims import alternative, require_priors, resolve_conclusion, states_meant
from cascade.diagnostics.messages import already_reported, fault
from cascade.diagnostics.spans import Span
from cascade.model.declarations import Action, Judgment, Standard
from cascade.model.quantities import Number
from cascade.model.roles import Identity, Role
from cascade.syntax import tree
from cascade.syntax.spelling import name_key
from cascade.text.phrases import listing


def read_conclusions(draft: Draft, hypotheses: Hypotheses) -> tuple[list[Standard], list[Action]]:
    declared = draft.names.statements
    standards = draft.read_each(declared["standard"], partial(_read_standard, draft, hypotheses))
    seen: dict[str, Span] = {}
    for statement in declared["standard"]:
        _, standard, span, _ = statement.head
        if not isinstance(standard, tree.Standard):
            continue
        earlier = seen.setdefault(name_key(" ".join(standard.text.split())), span)
        if earlier is not span:
            first = (earlier, "first here")
            draft.log.add(fault(span, "two standards have the same name", "tell them apart in words", first))
    return standards, draft.read_each(declared["action"], partial(_read_action, draft, hypotheses))


def _meant(draft: Draft, claim: tree.Claim, hypotheses: Hypotheses, what: str) -> tuple[int, ...]:
    proposition = resolve_conclusion(draft, claim, hypotheses)
    if proposition.variable != hypotheses.variable:
        names = listing([each.name for each in hypotheses.each], "or", most=6)
        raise fault(claim.span, f"{what} is about the hypotheses", f"name {names}")
    return states_meant(proposition, hypotheses)


def _read_standard(draft: Draft, hypotheses: Hypotheses, statement: tree.Statement) -> Standard:
    _, standard, span, _ = statement.head
    assert isinstance(standard, tree.Standard)
    text, of_ratio, claim, is_above, written = standard
    if not text.strip():
        raise fault(span, "this standard has no name", 'give it one, as in "Beyond reasonable doubt"')
    against, states = None, tuple[int, ...]()
    if of_ratio:
        against = alternative(draft, claim, span, hypotheses)
        subject = f"ratio against {hypotheses.each[against].name}"
    else:
        assert claim
        require_priors(hypotheses, span, "a standard on a probability")
        states = _meant(draft, claim, hypotheses, "a standard")
        subject = " or ".join(hypotheses.each[state].name for state in states)
        draft.budget.spend(Resource.WORDING, len(subject), span)
    role = Role.RATIO_THRESHOLD if of_ratio else Role.PROBABILITY_THRESHOLD
    threshold = draft.numbers.fixed(written, role)
    wording = f"{subject} {'above' if is_above else 'below'} {' '.join(written.span.text.split())}"
    return Standard(" ".join(text.split()), against, states, is_above, threshold.value, wording, threshold)


def _read_action(draft: Draft, hypotheses: Hypotheses, statement: tree.Statement) -> Action:
    name, description, _ = statement.declaration
    require_priors(hypotheses, name.span, "an action")
    written = statement.each(tree.Row)
    if statement.damaged:
        raise already_reported()
    if not written:
        raise fault(name.span, f"'{name.text}' has no payoffs", "add rows such as: given ill: -5")
    coverage = draft.coverage(written, name)

    def read_row(position: int) -> tuple[Number]:
        (_, _, body), line = written[position]
        if not isinstance(body, tree.Expression):
            raise fault(
                line.span, "a row of an action needs one number, its payoff", "write it as in: given ill: -5"
            )
        identity = Identity(Role.PAYOFF, name.text, coverage.conditions[position])
        return (_of_ordinary_size(draft.numbers.read(body, identity, line.basis)),)

    cells = draft.read_all(range(len(written)), read_row)
    return Action(name.text, description, coverage.with_cells(cells, [line.span for _, line in written]))


def _of_ordinary_size(number: Number) -> Number:
    ends = number.uncertainty.ends if number.uncertainty else ()
    if max(map(abs, (number.value, *ends))) > 10**100:
        raise fault(number.span, f"{number.name} is too large", "keep it within 1e100")
    return number


def read_cost(draft: Draft, statement: tree.Statement, identity: Identity) -> Number | None:
    costs = [draft.numbers.read(cost.value, identity, line.basis) for cost, line in statement.each(tree.Cost)]
    return _of_ordinary_size(costs[0]) if costs else None


def read_judgment(
    draft: Draft, judged: tree.Judged, span: Span, step: int, hypotheses: Hypotheses
) -> Judgment:
    if not judged.assessor:
        raise fault(span, "this judgment does not say whose it is", 'name them, as in: judged by "Jury": …')
    weights: dict[int, Fraction] = {}
    for claim, value in judged.opinions:
        state, *others = _meant(draft, claim, hypotheses, "a judgment")
        if others or state in weights:
            raise fault(
                claim.span, "a judgment gives one number for each hypothesis", "name each of them once"
            )
        weights[state] = draft.numbers.fixed(value, Role.JUDGMENT).value
    missing = [each.name for state, each in enumerate(hypotheses.each) if state not in weights]
    if missing:
        raise fault(
            span, f"this judgment leaves out {listing(missing, most=6)}", "give a number for every hypothesis"
        )
    total = total_of(list(weights.values()), span)
    if not total:
        raise fault(span, "this judgment gives every hypothesis 0", "at least one must be more than 0")
    probabilities = tuple(weights[state] / total for state in sorted(weights))
    return Judgment(" ".join(judged.assessor.split()), step, probabilities, span)
