"""How the uncertain numbers are drawn."""

from typing import NamedTuple

DRAWS = 10_000
MOST_DRAWS = 1_000_000
SEED = 0


class Sampling(NamedTuple):
    draws: int = DRAWS
    seed: int = SEED


USUAL_SAMPLING = Sampling()
