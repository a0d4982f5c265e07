"""Seeded random cases that mix every construct of the language.

Variables are drawn causes first, so there is never a cycle; the declarations are then shuffled.
"""

from dataclasses import dataclass, field
from fractions import Fraction
from itertools import product
from math import prod
from random import Random

from oracle import measurements
from oracle.claims import UNCONDITIONAL, Claim, Partition, partition
from oracle.model import Datum, Model, Node
from oracle.spelling import SharingSpeller, Speller, quoted

HYPOTHESES = "the hypotheses"
YES_NO = ("true", "false")
HIT_WORDS = [("hit rate", False), ("sensitivity", False), ("miss rate", True)]
ALARM_WORDS = [
    ("false alarm rate", False),
    ("false positive rate", False),
    ("specificity", True),
    ("correct rejection rate", True),
]


def generate(
    seed: int, *, worlds: int = 150, densities: bool = True, includes: bool = True, sharing: str = ""
) -> Model:
    """Draw the case with this seed.

    It stops growing once its joint distribution has `worlds` entries. With `includes=False` its `text`
    stands alone. About one case in ten is impossible on purpose, which `enumeration.solve` tells.
    With `sharing`, as "counts" or "others", its tables hold uncertain numbers; without, they hold their means.
    """
    return _Author(Random(seed), densities, includes, sharing).write(worlds)


@dataclass
class _Source:
    name: str
    stages: list[tuple[Partition, list[tuple[Fraction, Fraction]]]]
    two_values_only: bool
    subjects: set[str] = field(default_factory=set)


class _Author:
    def __init__(self, random: Random, densities: bool, includes: bool, sharing: str) -> None:
        self.random, self.densities, self.includes = random, densities, includes
        self.features: set[str] = set()
        extremes = random.choice([0, 0, 0.1, 0.45])
        self.speller = (
            SharingSpeller(random, self.features, extremes, sharing)
            if sharing
            else Speller(random, self.features, extremes)
        )
        self.nodes: dict[str, Node] = {}
        self.claims: dict[str, list[Claim]] = {}
        self.sources: list[_Source] = []
        self.declarations: list[str] = []
        self.hypothesis_lines: list[str] = []
        self.depth: dict[str, int] = {}  # of each statement: 1 first-hand, more for hearsay
        self.retold: set[str] = set()
        self.known: dict[str, frozenset[int]] = {}
        self.priors: tuple[Fraction, ...] | None = None
        self.has_densities = False
        self.count = 0

    def write(self, worlds: int) -> Model:
        random = self.random
        compared = random.random() < 0.3
        target, hypotheses = self._compare() if compared else self._hypotheses()
        self._event([target])
        self._statement()
        moves = [self._event, self._event, *[self._statement] * 5, self._scale, self._bare_event]
        for _ in range(random.randint(0, 7)):
            if prod(len(node.states) for node in self.nodes.values()) < worlds:
                random.choice(moves)()
        evidence = self._evidence(target)
        text, includes = self._assemble([text for text, _ in evidence])
        return Model(
            text=text,
            includes=includes,
            nodes=tuple(self.nodes.values()),
            target=target,
            hypotheses=hypotheses,
            compared=compared,
            priors=self.priors,
            known=self.known,
            evidence=tuple(datum for _, datum in evidence),
            has_densities=self.has_densities,
            features=frozenset(self.features),
        )

    def _name(self, *stems: str) -> str:
        self.count += 1
        return f"{self.random.choice(stems)}{self.count}"

    def _add(self, name: str, states: tuple[str, ...], kind: str, rows: Partition, values: list) -> None:
        table = {key: tuple(values[row]) for key, row in rows.row_of.items()}
        self.nodes[name] = Node(name, states, rows.parents, table, kind)

    def _rows(self, chance: float, among: list[str] | None = None) -> Partition:
        if not self.claims or self.random.random() >= chance:
            return UNCONDITIONAL
        among = among or self.random.sample(
            list(self.claims), min(len(self.claims), self.random.randint(1, 3))
        )
        rows = partition([claim for node in among for claim in self.claims[node]], self.random)
        for word in (" and ", " or ", "not ", "(", "otherwise", " says ", " answers "):
            if any(word in heading for heading in rows.headings):
                self.features.add(f"condition with {word.strip()}")
        return rows

    def _hypotheses(self) -> tuple[str, tuple[str, ...]]:
        random = self.random
        names = tuple(self._name("h", "guilty") for _ in range(random.choice([2, 2, 3, 4])))
        style = random.choice(["no priors", "priors", "priors", "odds"])
        self.features.add(style)
        details = [""] * len(names)
        if style == "priors":
            texts, values = self.speller.shares(len(names))
            details, self.priors = [f"\n  prior {text}" for text in texts], tuple(values)
        elif style == "odds":
            weights = [random.randint(1, 9) for _ in names]
            details = [f"\n  prior odds {weight}" for weight in weights]
            self.priors = tuple(Fraction(weight, sum(weights)) for weight in weights)
        self.hypothesis_lines = [
            f"hypothesis {name}{detail}" for name, detail in zip(names, details, strict=True)
        ]
        self._add(HYPOTHESES, names, "hypotheses", UNCONDITIONAL, [[Fraction(1, len(names))] * len(names)])
        self.claims[HYPOTHESES] = [
            Claim(HYPOTHESES, len(names), i, (name, name.upper()), (f"not {name}",))
            for i, name in enumerate(names)
        ]
        return HYPOTHESES, names

    def _compare(self) -> tuple[str, tuple[str, ...]]:
        for _ in range(self.random.randint(0, 2)):
            self._event()
        name = self._event()
        node = self.nodes[name]
        self.features.add("compare with causes" if node.parents else "compare")
        self.declarations.append(f"compare {name}")
        return name, (name, f"not {name}") if node.states == YES_NO else node.states

    def _states(self) -> tuple[str, ...]:
        return tuple(
            self.random.sample(["blue", "green", "normal", "12+", "rot"], self.random.choice([2, 3, 3]))
        )

    def _event(self, causes: list[str] | None = None) -> str:
        rows = self._rows(1 if causes else 0.75, causes)
        name = self._name("e", "at-scene", "证据", "Müller")
        if self.random.random() < 0.65:
            states = YES_NO
            drawn = [(text, (p, 1 - p)) for text, p in (self.speller.probability() for _ in rows.headings)]
        else:
            self.features.add("states")
            states = self._states()
            # The first row fixes the order of the states, which matters under `compare`.
            drawn = [self.speller.row(states, shuffled=i > 0) for i in range(len(rows.headings))]
        lines = [
            f"  {heading or 'probability '}{text}"
            for heading, (text, _) in zip(rows.headings, drawn, strict=True)
        ]
        lines[0] = lines[0].replace("probability counts", "counts")
        if self.random.random() < 0.2:
            lines[0] += self.random.choice([" ", "\n  "]) + 'basis "Exhibit #12, p. 4"'
        self.declarations.append("\n".join([f'event {name} "Described"', *lines]))
        self._add(name, states, "event", rows, [values for _, values in drawn])
        self._event_claims(name, states)
        return name

    def _event_claims(self, name: str, states: tuple[str, ...]) -> None:
        if states == YES_NO:
            self.claims[name] = [Claim(name, 2, 0, (name, name.upper()), (f"not {name}",))]
            return
        self.claims[name] = [
            Claim(
                name,
                len(states),
                i,
                (f"{name} is {state}",),
                (f"{name} is not {state}", f"not {name} is {state}"),
            )
            for i, state in enumerate(map(quoted, states))
        ]

    def _bare_event(self) -> None:
        """An event without numbers, which must then be known."""
        self.features.add("event without numbers")
        name = self._name("band")
        states = self.random.choice([YES_NO, self._states()])
        listed = "" if states == YES_NO else "\n  states " + ", ".join(map(quoted, states))
        self.declarations.append(f"event {name}{listed}")
        self._add(name, states, "event", UNCONDITIONAL, [[Fraction(1, len(states))] * len(states)])
        self._event_claims(name, states)
        self._know(name, states != YES_NO or self.random.random() < 0.5)

    def _know(self, node: str, truth: bool) -> None:
        self.features.add("known")
        claim = self.random.choice(self.claims[node])
        self.known[node] = claim.states(truth)
        self.declarations.append(f"known {claim.words(self.random, truth)}")

    def _rates(self, two_values: bool) -> tuple[str, tuple[Fraction, Fraction]]:
        random, speller = self.random, self.speller
        style = random.random()
        if style < 0.2 and two_values:
            self.features.add("either way")
            text, value = speller.probability()
            return f"correct {text} either way", (value, 1 - value)
        if style > 0.85:
            self.features.add("ratios")
            alarm, hit = (Fraction(tenths, 10) for tenths in sorted(random.sample(range(1, 10), 2)))
            positive, negative = speller.exact(hit / alarm), speller.exact((1 - hit) / (1 - alarm))
            return f"positive ratio {positive}, negative ratio {negative}", (hit, alarm)
        parts, values = [], []
        for words, complement in (random.choice(HIT_WORDS), random.choice(ALARM_WORDS)):
            self.features.add(words)
            text, value = speller.probability()
            parts.append(f"{words} {text}")
            values.append(1 - value if complement else value)
        random.shuffle(parts)
        return ", ".join(parts), (values[0], values[1])

    def _source(self, two_values: bool) -> _Source:
        name = self._name("w", "source", "证人")
        count = self.random.choice([1, 1, 1, 1, 2, 2, 3])
        lines, stages = [f"source {name}"], []
        for index in range(count):
            if count > 1:
                self.features.add("stages")
                lines.append(f"  stage {('observation', 'memory', 'veracity')[index]}")
            rows = self._rows(0.4)
            if rows.parents:
                self.features.add("conditional reliability")
            # Only the first stage sees the subject; whether it has two values is the caller's to say.
            drawn = [self._rates(two_values) for _ in rows.headings]
            for heading, (text, _) in zip(rows.headings, drawn, strict=True):
                split = not heading and self.random.random() < 0.5
                lines.append(f"  {heading}" + (text.replace(", ", "\n  ") if split else text))
            stages.append((rows, [rates for _, rates in drawn]))
        self.declarations.append("\n".join(lines))
        self.sources.append(_Source(name, stages, any("either way" in line for line in lines)))
        return self.sources[-1]

    def _statement(self) -> None:
        random = self.random
        subject = random.choice(list(self.claims))
        if self.depth and random.random() < 0.15:
            subject = list(self.depth)[-1]
        claim = random.choice(self.claims[subject])
        free = [
            s
            for s in self.sources
            if subject not in s.subjects and (claim.size == 2 or not s.two_values_only)
        ]
        if free and random.random() < 0.3:
            self.features.add("several subjects")
            source = random.choice(free)
        else:
            source = self._source(claim.size == 2)
        source.subjects.add(subject)
        name = self._name("said")
        before, size, state = subject, claim.size, claim.state
        for index, (rows, rates) in enumerate(source.stages):
            last = index == len(source.stages) - 1
            sizes = {before: size} | {parent: len(self.nodes[parent].states) for parent in rows.parents}
            table = {}
            for states in product(*map(range, sizes.values())):
                world = dict(zip(sizes, states, strict=True))
                hit, alarm = rates[rows.row_of[tuple(world[parent] for parent in rows.parents)]]
                yes = hit if world[before] == state else alarm
                table[states] = (yes, 1 - yes)
            before, size, state = name if last else f"{name}_{index}", 2, 0
            self.nodes[before] = Node(before, YES_NO, tuple(sizes), table, "statement" if last else "stage")
        affirmed = tuple(f"{source.name} says {words}" for words in claim.affirmed)
        denied = (*(f"{source.name} says {words}" for words in claim.denied), f"not {affirmed[0]}")
        self.claims[name] = [Claim(name, 2, 0, affirmed, denied)]
        self.depth[name] = self.depth.get(subject, 0) + 1
        self.retold.add(subject)
        self.features.add(f"testimony at depth {min(self.depth[name], 3)}")

    def _scale(self) -> None:
        self.features.add("scale source")
        rows = self._rows(1)
        source, name = self._name("examiner"), self._name("said")
        answers = ("identification", "inconclusive", "<5")[: self.random.randint(2, 3)]
        drawn = [self.speller.row(answers, shuffled=True) for _ in rows.headings]
        lines = [f"  {heading}{text}" for heading, (text, _) in zip(rows.headings, drawn, strict=True)]
        self.declarations.append("\n".join([f"source {source}", *lines]))
        self._add(name, answers, "statement", rows, [values for _, values in drawn])
        self.claims[name] = [
            Claim(name, len(answers), i, (f"{source} answers {answer}",), (f"not {source} answers {answer}",))
            for i, answer in enumerate(map(quoted, answers))
        ]
        self.depth[name] = 1

    def _evidence(self, target: str) -> list[tuple[str, Datum]]:
        random = self.random
        items = []
        for name, claims in self.claims.items():
            if name == target or name in self.known:
                continue
            spoken = name in self.depth
            chance = random.random()
            if not spoken and chance > 0.85:
                self._know(name, random.random() < 0.6)
            if (name in self.retold or chance > 0.9) if spoken else chance > 0.15:
                continue
            claim, truth = random.choice(claims), random.random() < 0.6
            keyword = "report" if spoken else "observed"
            label = self._name("item") if random.random() < 0.3 else None
            self.features.update([keyword, "label"] if label else [keyword])
            text = f"{keyword} {claim.words(random, truth)}" + (f" as {label}" if label else "")
            weights = {(state,): Fraction(state in claim.states(truth)) for state in range(claim.size)}
            items.append((text, Datum(label, (name,), weights)))
        items += [self._finding() for _ in range(random.choice([0, 0, 1, 2]) or not items)]
        random.shuffle(items)
        return items

    def _finding(self) -> tuple[str, Datum]:
        rows = self._rows(1)
        while True:
            kind, lines, drawn = measurements.finding(self.speller, len(rows.headings))
            if self.densities or not lines:
                break
        self.features.add(f"finding: {kind}")
        self.has_densities |= bool(lines)
        name = self._name("datum")
        lines += [heading + text for heading, (text, _) in zip(rows.headings, drawn, strict=True)]
        weights = {key: drawn[row][1] for key, row in rows.row_of.items()}
        return "\n  ".join([f"finding {name}", *lines]), Datum(name, rows.parents, weights)

    def _assemble(self, evidence: list[str]) -> tuple[str, dict[str, str]]:
        random = self.random
        free = self.declarations + [
            f"parameter {name} = {text}" for name, (text, _) in self.speller.parameters.items()
        ]
        random.shuffle(free)
        includes = {}
        if random.random() < 0.15 and self.includes:
            self.features.add("include")
            half = len(free) // 2
            includes["part.casc"] = "\n".join(free[:half]) + "\n"
            free = [*free[half:], 'include "part.casc"']
        # Hypotheses and evidence keep their own order wherever they fall among the rest.
        queues = [queue for queue in (free, self.hypothesis_lines, evidence) if queue]
        turns = [iterator for queue in queues for iterator in [iter(queue)] * len(queue)]
        random.shuffle(turns)
        return "".join(next(turn) + random.choice(["\n", "\n\n", "  # remark\n"]) for turn in turns), includes
