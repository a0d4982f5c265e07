"""What each number of a case is for, and the identity that tells it from all the others."""

from enum import Enum
from typing import Any, NamedTuple

# A longer condition would make a name unreadable, so the number of the row stands for it.
LONGEST_CONDITION_IN_A_NAME = 500
LONGEST_OTHERWISE_SPELLED_OUT = 32


class Domain(Enum):
    PROBABILITY = "from 0 to 1"
    NOT_NEGATIVE = "0 or more"
    POSITIVE = "more than 0"
    ABOVE_ONE = "more than 1"
    COUNT = "a whole number, 0 or more"
    ANY = "any number"

    def holds(self, value: Any) -> Any:
        """For one number, or for each of an array."""
        match self:
            case Domain.PROBABILITY:
                return (value >= 0) & (value <= 1)
            case Domain.NOT_NEGATIVE:
                return value >= 0
            case Domain.POSITIVE:
                return value > 0
            case Domain.ABOVE_ONE:
                return value > 1
            case Domain.COUNT:
                return (value >= 0) & (value % 1 == 0)
        return value == value


class Role(Enum):
    """The pattern of a number's name, the stem of its symbol in a formula, and the values that it may take.

    The names are part of the language: `set`, `--set` and `sweep` take them, so they may not change.
    """

    PARAMETER = "{owner}", "theta", Domain.ANY
    PRIOR = "the prior of {owner}", "pi", Domain.PROBABILITY
    PRIOR_ODDS = "the prior odds of {owner}", "pi", Domain.NOT_NEGATIVE
    WEIGHT = 'the weight of {claim} in "{owner}"', "w", Domain.NOT_NEGATIVE
    EVENT_PROBABILITY = "the probability of {owner}", "p", Domain.PROBABILITY
    CAUSE = "the probability that {claim} causes {owner}", "p", Domain.PROBABILITY
    OTHER_CAUSES = "the probability that something else causes {owner}", "p", Domain.PROBABILITY
    STATE_PROBABILITY = "the probability that {claim}", "p", Domain.PROBABILITY
    ANSWER_PROBABILITY = "the probability that {claim}", "q", Domain.PROBABILITY

    HIT_RATE = "the hit rate of {owner}", "h", Domain.PROBABILITY
    SENSITIVITY = "the sensitivity of {owner}", "h", Domain.PROBABILITY
    CORRECT = "the rate of correct answers of {owner}", "h", Domain.PROBABILITY
    MISS_RATE = "the miss rate of {owner}", "m", Domain.PROBABILITY
    FALSE_ALARM_RATE = "the false alarm rate of {owner}", "f", Domain.PROBABILITY
    FALSE_POSITIVE_RATE = "the false positive rate of {owner}", "f", Domain.PROBABILITY
    CORRECT_REJECTION_RATE = "the correct rejection rate of {owner}", "c", Domain.PROBABILITY
    SPECIFICITY = "the specificity of {owner}", "c", Domain.PROBABILITY
    POSITIVE_RATIO = "the positive ratio of {owner}", "r", Domain.NOT_NEGATIVE
    NEGATIVE_RATIO = "the negative ratio of {owner}", "r", Domain.NOT_NEGATIVE
    IMPLIED_HIT_RATE = "the implied hit rate of {owner}", "h", Domain.PROBABILITY
    IMPLIED_FALSE_ALARM_RATE = "the implied false alarm rate of {owner}", "f", Domain.PROBABILITY
    RATIO_GAP = "the gap between the two ratios of {owner}", "r", Domain.POSITIVE

    LIKELIHOOD = "the likelihood of {owner}", "l", Domain.NOT_NEGATIVE
    MEASURED = "the measured {owner}", "x", Domain.ANY
    MEASURED_X = "the measured x of {owner}", "x", Domain.ANY
    MEASURED_Y = "the measured y of {owner}", "x", Domain.ANY
    MEASURED_ABOVE = "the value that {owner} is above", "x", Domain.ANY
    MEASURED_BELOW = "the value that {owner} is below", "x", Domain.ANY
    MEAN = "the mean of {owner}", "x", Domain.ANY
    SD = "the sd of {owner}", "x", Domain.POSITIVE
    MEDIAN = "the median of {owner}", "x", Domain.POSITIVE
    FACTOR = "the factor of {owner}", "x", Domain.ABOVE_ONE
    CENTRE_X = "the x of {owner}", "x", Domain.ANY
    CENTRE_Y = "the y of {owner}", "x", Domain.ANY
    CEP = "the cep of {owner}", "x", Domain.POSITIVE
    MEAN_COUNT = "the mean of {owner}", "x", Domain.NOT_NEGATIVE
    RATE = "the rate of {owner}", "q", Domain.PROBABILITY
    TRIALS = "the trials of {owner}", "n", Domain.COUNT

    PAYOFF = "the payoff of {owner}", "u", Domain.ANY
    COST = "the cost of {owner}", "u", Domain.NOT_NEGATIVE
    COST_OF_ASKING = "the cost of asking {claim}", "u", Domain.NOT_NEGATIVE
    RATIO_THRESHOLD = "a standard's threshold", "t", Domain.POSITIVE
    PROBABILITY_THRESHOLD = "a standard's threshold", "t", Domain.PROBABILITY
    JUDGMENT = "a judged probability", "j", Domain.NOT_NEGATIVE

    # A number within a formula, such as the 0.9 of `0.9 * glare`.
    TERM = "the {claim} in {within}", "x", Domain.ANY
    # 0 where a number is the case's own, and 1 where it is a version's.
    CONCESSION = "the concession of {within}", "k", Domain.ANY
    # In a statement that could not be read whole.
    SOME_PROBABILITY = "this probability", "p", Domain.PROBABILITY
    SOME_NUMBER = "this number", "x", Domain.ANY

    def __init__(self, pattern: str, letter: str, domain: Domain) -> None:
        self.pattern = pattern
        self.letter = letter
        self.domain = domain


RATES = frozenset(
    {Role.HIT_RATE, Role.SENSITIVITY, Role.CORRECT, Role.MISS_RATE, Role.FALSE_ALARM_RATE}
    | {Role.FALSE_POSITIVE_RATE, Role.CORRECT_REJECTION_RATE, Role.SPECIFICITY}
)
IMPLIED_RATES = frozenset({Role.IMPLIED_HIT_RATE, Role.IMPLIED_FALSE_ALARM_RATE})
RATIOS = frozenset({Role.POSITIVE_RATIO, Role.NEGATIVE_RATIO})
# Beliefs do not rest on these.
UTILITIES = frozenset({Role.PAYOFF, Role.COST, Role.COST_OF_ASKING})
# These are not weights: twice a mean, or twice the 0.9 of a formula, is no modest change.
MAGNITUDES = frozenset(
    {Role.MEASURED, Role.MEASURED_X, Role.MEASURED_Y, Role.MEASURED_ABOVE, Role.MEASURED_BELOW}
    | {Role.MEAN, Role.SD, Role.MEDIAN, Role.FACTOR, Role.CENTRE_X, Role.CENTRE_Y, Role.CEP, Role.TERM}
)


class Condition(NamedTuple):
    """When a row applies, in the language's own words, and which row of its statement it is."""

    claims: str = ""
    row: int = 0
    is_otherwise: bool = False

    @property
    def is_all_other_cases(self) -> bool:
        return self.is_otherwise and len(self.claims) > LONGEST_OTHERWISE_SPELLED_OUT

    @property
    def suffix(self) -> str:
        if self.is_all_other_cases:
            return " in all other cases"
        if len(self.claims) > LONGEST_CONDITION_IN_A_NAME:
            return f" in row {self.row + 1}"
        return f" given {self.claims}" if self.claims else ""


def whose(owner: str, stage: str) -> str:
    return f"{owner} ({stage})" if stage else owner


class Identity(NamedTuple):
    """The same in every version of a case, wherever the number is written and whatever its value."""

    role: Role
    owner: str = ""  # the parameter, hypothesis, event, source, finding or action
    condition: Condition = Condition()
    stage: str = ""
    claim: str = ""  # the state, answer or question; of a term, its text
    within: "Identity | None" = None
    occurrence: int = 1  # tells apart terms of one formula that are written alike

    @property
    def whose(self) -> str:
        return whose(self.owner, self.stage)

    @property
    def name(self) -> str:
        claim = self.claim if self.occurrence == 1 else f"{self.claim} (no. {self.occurrence})"
        within = self.within.name if self.within else ""
        return self.role.pattern.format(owner=self.whose, claim=claim, within=within) + self.condition.suffix

    @property
    def spelled_out(self) -> "Identity":
        """With the cases that an `otherwise` leaves, which also serves as its name."""
        within = self.within and self.within.spelled_out
        return self._replace(condition=self.condition._replace(is_otherwise=False), within=within)

    @property
    def label(self) -> str:
        """The name as a heading or an axis gives it."""
        return self.name.removeprefix("the ")
