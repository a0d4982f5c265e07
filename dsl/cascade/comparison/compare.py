"""The whole way from two cases to their comparison."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

from cascade.comparison.attribution import Attribution, attribute
from cascade.comparison.differences import Difference, differences_between
from cascade.comparison.entries import SUPPORTING, Entries, Entry, Key, entries_of, reachable
from cascade.comparison.meaning import restated_variables
from cascade.comparison.mixtures import Mixtures, Part
from cascade.comparison.ratios import like_ratios
from cascade.comparison.renaming import renamed, renamings
from cascade.comparison.result import Assessment, Change, Comparison, Side, StandardOutcome
from cascade.comparison.versions import version_outcomes
from cascade.decisions.standards import verdict_on
from cascade.diagnostics.messages import Diagnostic, fault
from cascade.diagnostics.spans import Span
from cascade.disclosure.disclose import Disclosure, disclose
from cascade.inference.compiled import CompiledCase
from cascade.inference.evaluation import evaluate
from cascade.model.case import Case
from cascade.syntax.spelling import name_key, typed_key

_SUBJECTS_IN_ORDER = ("evidence", "input", "structure", "wording")


def compare(old: Side, new: Side) -> tuple[Comparison, list[Diagnostic]]:
    """Only what bears on the two results is compared. Also gives the warnings of what could not be left out.

    Raises CaseError if either case has no result.
    """
    disclosures = [disclose(side.case.complete()) for side in (old, new)]
    old_case, new_case = (each.case for each in disclosures)
    old_statements, new_statements = old_case.statements, new_case.statements

    names, former_names = renamings(old_statements, new_statements), {}
    if names and (in_new_names := renamed(old_case, old_statements, names)):
        former_names = {name_key(new_name): old_name.text for old_name, new_name in names.items()}
        old_case, old_statements = in_new_names, in_new_names.statements

    restated = restated_variables(old_case, new_case)
    before = _assessment(old, disclosures[0], old_case, entries_of(old_case, old_statements, restated))
    after = _assessment(new, disclosures[1], new_case, entries_of(new_case, new_statements, restated))
    differences = differences_between(before.entries, after.entries, former_names)
    ratios = like_ratios(before.evaluation, before.entries, after.evaluation, after.entries)

    mixtures = Mixtures(before.entries, after.entries, [each.pair for each in ratios.new], differences)
    if not mixtures.differences and ratios.have_moved:
        # Even a declaration that no evidence uses can limit the values of an uncertain number.
        mixtures.differences = [each for each in differences if each.subject != "wording"]
        if not mixtures.differences:
            raise fault(
                Span(new_case.files[0], 0, 0),
                "the two cases have different ratios, though the statements behind their evidence are alike",
                "an unused declaration probably limits an uncertain parameter: give it a number of its own",
            )
    attribution = attribute(mixtures, ratios)
    changes = _changes(differences, attribution, before.entries, after.entries)
    comparison = Comparison(
        *ratios,
        tuple(sorted(changes, key=_rank)),
        tuple(_standards(before, after)),
        version_outcomes(ratios),
        attribution.is_exact,
        attribution.error,
        before,
        after,
    )
    return comparison, [warning for each in disclosures for warning in each.warnings]


def _assessment(side: Side, disclosure: Disclosure, case: Case, entries: Entries) -> Assessment:
    digests = side.report.originals if side.report else disclosure.originals
    digests = {name: digests[name] for name in disclosure.originals}
    return Assessment(evaluate(CompiledCase.of(case)), entries, digests, side.report)


def _changes(
    differences: Sequence[Difference], attribution: Attribution, old: Entries, new: Entries
) -> Iterator[Change]:
    parts = {
        part: tuple(None if math.isnan(each) else each for each in column)
        for part, column in zip(attribution.parts, attribution.log10.T.tolist(), strict=True)
    }
    weighed = {each for part in parts for each in part}
    nothing = (0.0,) * len(attribution.log10)
    declared = {
        each.key: each
        for each in differences
        if each.kind != "changed" and each.key.sort in SUPPORTING and each not in weighed
    }
    parts |= {(each,): nothing for each in differences if each not in weighed and each.key not in declared}

    users: dict[Key, list[Part]] = defaultdict(list)
    for part in parts if declared else ():
        for key in _needs(part, old, new) & declared.keys():
            users[key].append(part)
    own: dict[Part, list[Difference]] = defaultdict(list)
    for key, difference in declared.items():
        if len(users[key]) == 1:
            own[users[key][0]].append(difference)
        else:
            yield Change((difference,), nothing, acts_through_others=True)
    for part, log10 in parts.items():
        members = sorted(
            part, key=lambda each: (_SUBJECTS_IN_ORDER.index(each.subject), each.label.casefold())
        )
        yield Change(tuple(members), log10, tuple(own[part]))


def _needs(part: Part, old: Entries, new: Entries) -> set[Key]:
    """The declarations of just one case that the part refers to, directly or through others of them."""
    found: set[Key] = set()
    for difference in part:
        if difference.subject != "wording":
            found |= _needs_on_one_side(difference.old, old, new)
            found |= _needs_on_one_side(difference.new, new, old)
    return found


def _needs_on_one_side(entry: Entry | None, own: Entries, other: Entries) -> set[Key]:
    def unshared(user: Entry) -> list[Key]:
        return [key for key in user.needs if key not in other]

    return reachable(unshared(entry), lambda key: unshared(own[key])) if entry else set()


def _rank(change: Change) -> tuple[object, ...]:
    """The largest first. Rounded, so that no order turns on a float's last bits."""
    # A part with no size comes after any that has one, and before those of 0.
    size = max((1e-9 if each is None else round(abs(each), 9) for each in change.parts), default=0)
    return -size, _SUBJECTS_IN_ORDER.index(change.subject), change.label.casefold(), change.kind


def _standards(before: Assessment, after: Assessment) -> Iterator[StandardOutcome]:
    old, new = ({typed_key(each.text): each for each in side.case.standards} for side in (before, after))
    for key, standard in (old | new).items():
        was, now = old.get(key), new.get(key)
        tests = {
            side.entries[Key("standard", key)].structure["test"] for side in (before, after) if was and now
        }
        yield StandardOutcome(
            standard,
            was and verdict_on(was, before.evaluation.final),
            now and verdict_on(now, after.evaluation.final),
            is_on_a_posterior=any(each.against is None for each in (was, now) if each),
            is_redefined=len(tests) > 1,
        )
