"""`contrast` statements: two conditions that exclude each other, and the weights that they may need."""

from functools import partial

from cascade.compile.conditions import Grid, claims_in, members, wording_of
from cascade.compile.draft import Draft
from cascade.compile.expect_lines import contrast_names
from cascade.compile.hypotheses import Hypotheses
from cascade.compile.hypothesis_claims import resolve_conclusion
from cascade.compile.names import distinct
from cascade.diagnostics.messages import already_reported, fault
from cascade.model.declarations import Contrast, Hypothesis, Potential, Proposition
from cascade.model.quantities import ONE, ZERO, Number
from cascade.model.roles import Identity, Role
from cascade.syntax import tree
from cascade.text.phrases import listing

# Each has its own evaluation, derivation and audit.
MOST_CONTRASTS = 20


def read_contrasts(draft: Draft, hypotheses: Hypotheses) -> list[Contrast]:
    written = draft.names.statements["contrast"]
    with draft.log:
        distinct(contrast_names(draft), "contrast")
        if len(written) > MOST_CONTRASTS:
            hint = f"a case may have up to {MOST_CONTRASTS}"
            raise fault(written[MOST_CONTRASTS].head.span, "there are too many contrasts", hint)
    return draft.read_each(written[:MOST_CONTRASTS], partial(_read_contrast, draft, hypotheses))


def _read_contrast(draft: Draft, hypotheses: Hypotheses, statement: tree.Statement) -> Contrast:
    _, head, span, _ = statement.head
    assert isinstance(head, tree.Contrast)
    claims = [claim for side in head.sides for claim in claims_in(side)]
    meant = draft.read_all(claims, lambda claim: resolve_conclusion(draft, claim, hypotheses))
    resolved = dict(zip(claims, meant, strict=True))
    grid = Grid(resolved, draft.variables, head.name)
    first, second = map(grid.holds, head.sides)
    for side, holds in zip(head.sides, (first, second), strict=True):
        if not holds:
            raise fault(
                side.span, "this side can never hold", "if any one claim is enough, join them with 'or'"
            )
    if first & second and not _are_apart_by_definition(draft, head, resolved):
        raise fault(
            head.sides[0].span.to(head.sides[1].span),
            f"both sides of this contrast hold when {grid.cases(first & second, 1)[0]}",
            "the sides must exclude each other: narrow one with 'and not …'",
        )
    if statement.damaged:
        raise already_reported()
    cells = [ZERO] * (2 * grid.size)
    for side_index, holds in enumerate((first, second & ~first)):
        for combination in members(holds):
            cells[2 * combination + side_index] = ONE
    wordings = [wording_of(side, resolved.__getitem__) for side in head.sides]
    one, other = (
        Hypothesis(draft.variables.text_of(wording), "", None, side.span, wording)
        for side, wording in zip(head.sides, wordings, strict=True)
    )
    weights = _read_weights(draft, hypotheses, head.name, statement)
    return Contrast(head.name.text, (one, other), Potential(grid.parents, tuple(cells)), weights, span)


def _are_apart_by_definition(
    draft: Draft, head: tree.Contrast, claims: dict[tree.Claim, Proposition]
) -> bool:
    """As `both = a and b` is from `first_only = a and not b`."""
    resolved, definitions, waiting = dict(claims), {}, list(claims.values())
    written = {
        draft.variables.events.get(each.declaration.name.key): each
        for each in draft.names.statements["event"]
    }
    while waiting:
        variable = waiting.pop().variable
        if variable in written and variable not in definitions:
            name, _, condition = written[variable].declaration
            if isinstance(condition, tree.Claim | tree.Compound):
                if name.key not in draft.events:
                    raise already_reported()
                itself = tree.Claim((), name, "", None, False, name.span)
                definitions[variable] = itself, condition
                parts = {claim: draft.variables.resolve(claim) for claim in (itself, *claims_in(condition))}
                resolved |= parts
                waiting += parts.values()
    if not definitions:
        return False
    grid = Grid(resolved, draft.variables, head.name)
    both = grid.holds(head.sides[0]) & grid.holds(head.sides[1])
    for itself, condition in definitions.values():
        both &= ~(grid.holds(itself) ^ grid.holds(condition))
    return not both


def _read_weights(
    draft: Draft, hypotheses: Hypotheses, contrast: tree.Name, statement: tree.Statement
) -> tuple[Number | None, ...]:
    if not (lines := statement.each(tree.Weights)):
        return ()
    (entries,), line = lines[0]
    distinct([name for name, _ in entries], "hypothesis")
    if (table := draft.tables.get(hypotheses.variable)) and table.scope[:-1]:
        message = "the compared event has causes, so the model gives the weights of its states"
        raise fault(line.span, message, "remove this line")
    weights: dict[int, Number] = {}
    for name, share in entries:
        if name.key not in hypotheses.positions.by_key:
            names = listing([each.name for each in hypotheses.each], most=8)
            raise fault(name.span, f"'{name.text}' is not a hypothesis", f"weights are for {names}")
        if isinstance(share, tree.Rest):
            raise fault(share.span, "weights have no total, so there is no 'rest'", "give a number")
        state = hypotheses.positions.by_key[name.key]
        identity = Identity(Role.WEIGHT, contrast.text, claim=hypotheses.each[state].name)
        weights[state] = draft.numbers.read(share, identity, line.basis)
    if len(weights) < 2 or not any(each.value for each in weights.values()):
        hint = "give two or more, not all 0, as in: weights brother 1, stranger 99"
        raise fault(line.span, "weights say how hypotheses stand to each other", hint)
    return tuple(map(weights.get, range(len(hypotheses.each))))
