"""The paper's Bayesian processor: what one datum leaves is the prior for the next."""

import numpy as np

from cascade.engine.arithmetic import Array
from cascade.inference.outcomes import normalised
from cascade.tables.study.responses import LIKELIHOOD, Responses


def log_posteriors(responses: Responses) -> Array:
    """(response, hypothesis). Likelihoods are accumulated from the priors, and direct posteriors only normalised.

    It is nan from where a run's likelihoods have ruled out every hypothesis.
    """
    with np.errstate(divide="ignore"):
        logs = np.log(responses.values).T
    is_processed = responses.kinds == LIKELIHOOD
    current, ends = responses.starts[is_processed], responses.ends[is_processed]
    logs[:, current] += responses.log_priors[:, None]
    while (is_open := current < ends).any():
        current, ends = current[is_open] + 1, ends[is_open]
        logs[:, current] += logs[:, current - 1]
    return normalised(logs).T
