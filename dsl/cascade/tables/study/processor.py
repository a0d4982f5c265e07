"""The paper's Bayesian processor: each run is a column on the engine's batch axis."""

from collections.abc import Sequence

import numpy as np

from cascade.compile.build import build_case
from cascade.engine.arithmetic import LOGARITHMS, Arithmetic, Array
from cascade.inference.beliefs import normalised
from cascade.inference.network import Network
from cascade.inference.terms import Term, terms_of
from cascade.syntax.decoding import text_file
from cascade.tables.study.responses import LIKELIHOOD, Responses


class _Judged:
    """Values the case's findings from the responses. Step 0 is the hypotheses' equal priors."""

    arithmetic: Arithmetic = LOGARITHMS

    def __init__(self, so_far: Array, datum: Array) -> None:
        self._by_step = np.zeros_like(datum), so_far, datum

    def stack(self, terms: Sequence[Term]) -> Array:
        return np.stack([self._by_step[term.step] for term in terms])


def _network(hypotheses: int) -> Network:
    """As in the paper, what one datum leaves is the input for the next."""
    text = "".join(f"hypothesis h{index}\n" for index in range(hypotheses))
    text += "".join(f"finding {name}\n given h0: 1\n otherwise: 1\n" for name in ("so_far", "datum"))
    case = build_case(text_file(text, "processor.casc"), None)
    return Network(case, terms_of(case))


def log_posteriors(responses: Responses) -> Array:
    """(response, hypothesis). Likelihoods are accumulated and direct posteriors only normalised.

    It is nan from where a run's likelihoods have ruled out every hypothesis.
    """
    with np.errstate(divide="ignore"):
        logs = np.log(responses.values).T
    network = _network(len(logs))
    is_processed = responses.kinds == LIKELIHOOD
    current, ends = responses.starts[is_processed], responses.ends[is_processed]
    while (is_open := current < ends).any():
        current, ends = current[is_open] + 1, ends[is_open]
        logs[:, current] = network.tables(_Judged(logs[:, current - 1], logs[:, current]))[-1].values
    return normalised(logs).T
