"""What the opinion says about each ratio, as data: what the items add, and what would change the conclusion.

The sections only put these into words, so a test can check each claim against another calculation.
"""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property
from typing import Literal, NamedTuple, TypeAlias

from cascade.audit.leave_one_out import TWOFOLD, VISIBLE
from cascade.audit.pairs import NEUTRAL, facing, headline_pairs, ranking
from cascade.audit.sensitivity import Sensitivity
from cascade.audit.turns import Turn
from cascade.decisions.standards import is_met
from cascade.inference.results import Belief, Pair, Ratio
from cascade.model.declarations import Standard
from cascade.report.case.beliefs import rival_in
from cascade.report.case.composer import Composer

# A tipping point that lies outside a number's range ranks as a change of at most this share of the ratio's logarithm.
FAR_TURN = 0.2
# The levels of a doubt. One that weakens leaves next to no support. One that overturns turns a ratio round, or
# changes the leader or a standard.
MOVES, WEAKENS, OVERTURNS = range(3)


class Addition(NamedTuple):
    """What the item at `step` does to a ratio, after those before it; in log10."""

    step: int
    log10: float


class Otherwise(NamedTuple):
    """Where the case would stand without an item or a source, or in a version.

    `subject` is the item's step, or the name of the other two. `flipped` has each standard with whether it is then met.
    """

    kind: Literal["item", "source", "version"]
    subject: int | str
    pair: Pair
    ratio: Ratio
    new_leader: int | None
    flipped: tuple[tuple[Standard, bool], ...]


class Spread(NamedTuple):
    """A ratio, in log10, over the range of one input or, with none, of all that have a stated one."""

    sensitivity: Sensitivity | None
    pair: Pair
    low: float
    high: float


Claim: TypeAlias = Otherwise | Spread | Turn


class Gravity(NamedTuple):
    """Within a `level`, `size` is the share of the ratio's logarithm that is lost; what is gained counts half."""

    level: int
    size: float


class Doubt(NamedTuple):
    claims: "Claims"
    claim: Claim
    gravity: Gravity

    @property
    def is_a_reservation(self) -> bool:
        """Whether the answer would mislead without it."""
        return self.gravity > Gravity(MOVES, 0.5)

    @property
    def subject(self) -> object:
        """The item's step, the name of the source or version, or the number; None for the bounds."""
        claim = self.claim
        return (
            claim.subject if isinstance(claim, Otherwise) else claim.sensitivity and claim.sensitivity.number
        )

    @property
    def kind(self) -> str:
        if isinstance(self.claim, Otherwise):
            return self.claim.kind
        if isinstance(self.claim, Spread):
            return "input" if self.claim.sensitivity else "bounds"
        return "turn"


def gravity_of(now: float | None, then: float | None) -> Gravity:
    """Of a change in log10 of a ratio that faces the hypothesis that it favours."""
    if now is None or then is None or now == then:
        return Gravity(MOVES, 0.0 if now == then else 1.0)
    is_reversed = then < -NEUTRAL and now > NEUTRAL
    if abs(now - then) < VISIBLE and not is_reversed:
        return Gravity(MOVES, 0.0)
    if then > now:
        return Gravity(MOVES, 0.5 if math.isinf(then) else (then - now) / max(then, 1) / 2)
    if is_reversed:
        level = OVERTURNS
    elif then < TWOFOLD <= now:
        level = WEAKENS
    else:
        level = MOVES
    return Gravity(level, 1.0 if math.isinf(now) else round(min((now - then) / max(now, 1), 1e6), 9))


class Claims:
    """For the case's own hypotheses, or for one contrast."""

    def __init__(self, composer: Composer) -> None:
        self.composer, self.case = composer, composer.case
        self.final = final = composer.evaluation.final
        self.pairs = [facing(pair, final) for pair in headline_pairs(final)]
        self.leader = ranking(final)[0]
        # The opinion is drafted many times over, and asks again each time.
        self.additions, self.contrary = cache(self._additions), cache(self._contrary)

    def _additions(self, pair: Pair) -> list[Addition]:
        """They add up to the ratio. Once a side is ruled out, the later items add nothing."""
        evaluation, found, before = self.composer.evaluation, [], 0.0
        for step, belief in enumerate(evaluation.steps, 1):
            after = belief.between(pair).log10
            if after is None or math.isinf(before):
                found.append(Addition(step, 0.0))
                continue
            found.append(Addition(step, after - before))
            before = after
        return found

    def _contrary(self, pair: Pair) -> list[Addition]:
        """The items that point the other way, in their turn or given all the rest, the weightiest first.

        Those that barely do are passed over, unless there are no others.
        """
        now, without = self.final.between(pair).log10, self.composer.audit.without
        found = []
        for step, log10 in self.additions(pair):
            others = without[step - 1].belief.between(pair).log10 if without else None
            pull = 0 if now is None or others is None or now == others else now - others
            if (weight := min(log10, pull)) < -NEUTRAL:
                found.append(Addition(step, weight))
        found.sort(key=lambda each: round(each.log10, 9))
        return [each for each in found if each.log10 <= -VISIBLE] or found[:1]

    @cached_property
    def _further_pairs(self) -> list[Pair]:
        """While the evidence favours the first hypothesis over all others, each of its ratios is part of the answer."""
        is_best = all((ratio.log10 or 0) > NEUTRAL for ratio in self.final.ratios)
        return [
            pair
            for pair in self.composer.audit.pairs
            if is_best and not pair.first and pair not in self.pairs
        ]

    @cached_property
    def _now(self) -> dict[Pair, float | None]:
        """log10 of each ratio that is part of the answer."""
        return {pair: self.final.between(pair).log10 for pair in (*self.pairs, *self._further_pairs)}

    def _gravest(self, changed: Mapping[Pair, Sequence[float | None]]) -> tuple[Gravity, Pair]:
        """Of some values for log10 of each ratio. Among the further pairs, only a reversal counts."""
        found = []
        for pair, ends in changed.items():
            gravity = max([gravity_of(self._now[pair], end) for end in ends])
            found.append(
                (gravity if pair in self.pairs or gravity.level == OVERTURNS else Gravity(MOVES, 0.0), pair)
            )
        return max(found, key=lambda each: each[0])

    @cached_property
    def doubts(self) -> list[Doubt]:
        """All that would visibly change the conclusion, the gravest first."""
        found = [*self._otherwise(), *self._spreads(), *self._turns()]
        return sorted(
            (each for each in found if any(each.gravity)), key=lambda each: each.gravity, reverse=True
        )

    def _otherwise(self) -> Iterator[Doubt]:
        audit, evidence = self.composer.audit, self.case.evidence
        if len(evidence) > 1:
            for step, omission in enumerate(audit.without, 1):
                yield self._doubt("item", step, omission.belief)
        voices = [source for item in evidence for source in set(item.sources)]
        repeated = {source for source, count in Counter(voices).items() if count > 1}
        for belief in audit.without_sources:
            if belief.label in repeated:
                yield self._doubt("source", belief.label, belief)
        for view in audit.versions:
            yield self._doubt("version", view.version.name, view.belief, view.standards_met)

    def _doubt(
        self,
        kind: Literal["item", "source", "version"],
        subject: int | str,
        belief: Belief,
        met: tuple[bool, ...] | None = None,
    ) -> Doubt:
        ratios = {pair: belief.between(pair) for pair in self._now}
        gravity, pair = self._gravest({pair: [ratio.log10] for pair, ratio in ratios.items()})
        standards = self.case.standards
        outcomes = zip(standards, met or [is_met(each, belief) for each in standards], self._met, strict=True)
        flipped = tuple((standard, then) for standard, then, now in outcomes if then != now)
        new_leader = self._new_leader(belief)
        if flipped or new_leader is not None:
            gravity = gravity._replace(level=OVERTURNS)
        return Doubt(self, Otherwise(kind, subject, pair, ratios[pair], new_leader, flipped), gravity)

    @cached_property
    def _met(self) -> list[bool]:
        return [is_met(each, self.final) for each in self.case.standards]

    def _new_leader(self, belief: Belief) -> int | None:
        """One that only ties with the present leader has not replaced it."""
        if len(self.case.hypotheses) == 2:
            return None
        logs, leader = belief.posterior.logs if belief.posterior else belief.likelihoods, ranking(belief)[0]
        return leader if logs[leader] > logs[self.leader] + NEUTRAL else None

    def _spreads(self) -> Iterator[Doubt]:
        audit, pairs = self.composer.audit, list(self._now)
        moving = [each for each in audit.inputs if each.is_in_use]
        for sensitivity in moving:
            yield from self._spread(sensitivity, {pair: sensitivity.swing_for(pair) for pair in pairs})
        if sum(each.is_stated and any(map(each.reach, pairs)) for each in moving) > 1:
            limits = {pair: audit.bounds_for(pair) for pair in pairs}
            yield from self._spread(
                None, {pair: each and (each.low, each.high) for pair, each in limits.items()}
            )

    def _spread(
        self, sensitivity: Sensitivity | None, spans: dict[Pair, tuple[float, float] | None]
    ) -> Iterator[Doubt]:
        if known := {pair: span for pair, span in spans.items() if span}:
            gravity, pair = self._gravest(known)
            yield Doubt(self, Spread(sensitivity, pair, *known[pair]), gravity)

    def _turns(self) -> Iterator[Doubt]:
        rivals = set(map(rival_in, self._now)) - {None}
        for turn in self.composer.turns:
            target = turn.target
            if target.wording or target.rival is not None or target.against in rivals:
                distance = turn.distance
                nearness = round(1 / (1 + min(distance, 1e9)), 9)
                is_near = turn.is_inside or distance <= 1
                yield Doubt(
                    self,
                    turn,
                    Gravity(OVERTURNS, nearness) if is_near else Gravity(MOVES, 2 * FAR_TURN * nearness),
                )


def chosen(ranked: list[Doubt], most: int) -> list[Doubt]:
    """Up to two of a kind that overturn the conclusion; then the gravest of each other kind; then a second of some."""
    seen: Counter[tuple[Claims, str]] = Counter()
    priorities, subjects = {}, set()
    for place, doubt in enumerate(ranked):
        # What has been said of one ratio is not said again of another, unless it overturns that one.
        if (doubt.kind, doubt.subject) in subjects and not doubt.gravity.level:
            continue
        subjects.add((doubt.kind, doubt.subject))
        seen[doubt.claims, doubt.kind] += 1
        turn = seen[doubt.claims, doubt.kind]
        if turn == 1 or (turn == 2 and (doubt.gravity.level or isinstance(doubt.claim, Otherwise))):
            priorities[place] = not doubt.gravity.level, turn
    return [ranked[place] for place in sorted(sorted(priorities, key=priorities.__getitem__)[:most])]
