"""What a generated case means: a joint distribution, and the evidence about it."""

from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

# Keyed by the state numbers of the parents, in order.
Table = dict[tuple[int, ...], tuple[Fraction, ...]]


@dataclass(frozen=True)
class Node:
    name: str
    states: tuple[str, ...]
    parents: tuple[str, ...]
    table: Table
    kind: str  # "hypotheses", "event", "statement" or "stage"


@dataclass(frozen=True)
class Datum:
    """One item of evidence, as its likelihood for each combination of states of `scope`."""

    label: str | None  # None where the text gives no label
    scope: tuple[str, ...]
    likelihood: dict[tuple[int, ...], Fraction]


@dataclass(frozen=True)
class Model:
    text: str
    includes: dict[str, str]  # file name to contents
    nodes: tuple[Node, ...]  # causes first
    target: str  # the node whose states are the hypotheses
    hypotheses: tuple[str, ...]
    compared: bool
    priors: tuple[Fraction, ...] | None  # as written, so None under `compare`
    known: dict[str, frozenset[int]]
    evidence: tuple[Datum, ...]
    has_densities: bool
    features: frozenset[str]  # the constructs that the text uses

    def write(self, folder: Path) -> Path:
        """Write the case and what it includes into `folder`, and return the path of the case."""
        for name, text in {**self.includes, "case.casc": self.text}.items():
            (folder / name).write_text(text, encoding="utf-8")
        return folder / "case.casc"


@dataclass(frozen=True)
class Answer:
    likelihoods: tuple[Fraction | float, ...]  # P(evidence | H, K) for each hypothesis
    posterior: tuple[Fraction | float, ...] | None
    events: dict[str, dict[str, Fraction | float]] | None


class ImpossibleBackground(Exception):
    """What is known cannot be so under some hypothesis."""


class ImpossibleEvidence(Exception):
    """No hypothesis that is still open allows the evidence."""
