"""Hypotheses, evidence and numbers in the author's words. A name stands only where there is no description."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from string import ascii_uppercase

from cascade.model.case import Case
from cascade.model.declarations import (
    NO,
    YES,
    Clauses,
    Event,
    Evidence,
    Finding,
    Hypothesis,
    Proposition,
    Question,
    Source,
    Standard,
    Wording,
)
from cascade.model.quantities import Number
from cascade.model.roles import Identity, Role
from cascade.report.charts.labels import shortened
from cascade.report.document import Mark, Text, unmarked
from cascade.report.prose import Declared, name, quoted, say, series, words
from cascade.syntax.spelling import as_written
from cascade.text.figures import figure, percent

LONGEST_HEARSAY_TOLD = 4
# A longer account is given once, and then goes by a letter.
LONGEST_UNLETTERED, LONGEST_ACCOUNT = 50, 600
_OF_TESTS = {
    Role.SENSITIVITY,
    Role.SPECIFICITY,
    Role.POSITIVE_RATIO,
    Role.NEGATIVE_RATIO,
    Role.FALSE_POSITIVE_RATE,
}


class Letters:
    """One series for the whole opinion, so that no two contrasts use a letter differently."""

    def __init__(self) -> None:
        self.accounts: dict[str, tuple[str, Text]] = {}

    def give(self, account: Text) -> str:
        if unmarked(account) not in self.accounts and len(self.accounts) < len(ascii_uppercase):
            self.accounts[unmarked(account)] = f"proposition {ascii_uppercase[len(self.accounts)]}", account
        return self.accounts.get(unmarked(account), ("", ""))[0]


class Plain:
    """`longest` is the number of characters past which a description is cut."""

    def __init__(self, case: Case, longest: int) -> None:
        self._case, self._longest = case, longest
        self._letters: dict[int, str] = {}
        self._tests = {number.identity.owner for number in case.numbers if number.role in _OF_TESTS}

    def letter(self, hypotheses: Sequence[int], letters: Letters) -> None:
        """Gives letters to all of these, if any would read badly in the middle of a sentence."""
        shown = [self._case.hypotheses[each] for each in hypotheses]
        if any(len(each.description) > LONGEST_UNLETTERED or self._is_spelled_out(each) for each in shown):
            self._letters = {each: letters.give(self.account(each)) for each in hypotheses}

    def _is_spelled_out(self, hypothesis: Hypothesis) -> bool:
        return not hypothesis.description and any(
            mark.kind == "words" for mark in _marks(self.condition(hypothesis.wording))
        )

    def quoted(self, text: str) -> Text:
        return quoted(shortened(" ".join(text.split()), self._longest))

    def described(self, description: str, identifier: str) -> Text:
        return self.quoted(description) if description else name(identifier)

    def account(self, index: int) -> Text:
        """A hypothesis in full, to follow 'if'."""
        hypothesis = self._case.hypotheses[index]
        if hypothesis.description or not hypothesis.wording:
            return self._in_full.described(hypothesis.description, hypothesis.name)
        return self._in_full.condition(hypothesis.wording)

    @cached_property
    def _in_full(self) -> "Plain":
        """However tight the room, the accounts are what the answer is about."""
        return Plain(self._case, LONGEST_ACCOUNT)

    def hypothesis(self, index: int) -> Text:
        """As a noun."""
        hypothesis = self._case.hypotheses[index]
        if self._letters.get(index) or hypothesis.description or self._is_spelled_out(hypothesis):
            return self._letters.get(index) or self.account(index)
        only = hypothesis.wording[0] if len(hypothesis.wording) == 1 else None
        if isinstance(only, Proposition) and not self._is_of_the_hypotheses(only):
            return name(self._case.wording(only))
        return quoted(hypothesis.name) if len(hypothesis.wording) > 2 else name(hypothesis.name)

    def supposing(self, index: int) -> Text:
        """To follow 'if', after its first mention."""
        return (self._letters[index], " is true") if self._letters.get(index) else self.account(index)

    def in_a_figure(self, index: int) -> str:
        return unmarked(self.hypothesis(index))

    def _is_of_the_hypotheses(self, proposition: Proposition) -> bool:
        """Those that the file declares as such. A contrast makes an event of them."""
        if contrast := self._case.asks:
            return proposition.variable == contrast.among_variable and not contrast.among[0].wording
        return self._case.variables[proposition.variable].kind == "hypotheses"

    def condition(self, wording: Wording) -> Text:
        return tuple(each if isinstance(each, str) else self.claim(each) for each in wording)

    def claim(self, proposition: Proposition) -> Text:
        """To follow 'if' or 'that'."""
        case, (index, state, holds) = self._case, proposition
        variable = case.variables[index]
        if self._is_of_the_hypotheses(proposition):
            among = case.asks.among if case.asks else case.hypotheses
            hypothesis = among[1 - state if len(among) == 2 and not holds else state]
            own = self.described(hypothesis.description, hypothesis.name)
            return own if holds or len(among) == 2 else (own, " is false")
        if variable.source:
            return self._said(proposition, as_noun=False)
        event = case.event_of[index]
        subject = self.described(event.description, event.name)
        if not variable.is_yes_no:
            return subject, " is " if holds else " is not ", self.state(variable.states[state])
        if proposition.allows(YES):
            return subject if event.description else (subject, " is true")
        return self.quoted(event.denied) if event.denied else (subject, " is false")

    @staticmethod
    def state(state: str) -> Text:
        return name(state.replace("_", " "))

    def source(self, source_name: str) -> Text:
        return self.described(self._case.source_named[source_name].description, source_name)

    def _denied(self, proposition: Proposition) -> tuple[Text, Text] | None:
        """The subject of a claim that would end in 'is false', and what makes it a clause of its own."""
        match self.claim(proposition):
            case (subject, " is false"):
                return subject, "" if any(each.kind == "words" for each in _marks(subject)) else " is true"
        return None

    def _said(self, proposition: Proposition, *, as_noun: bool) -> Text:
        variable = self._case.variables[proposition.variable]
        speaker, question = self.source(variable.source), variable.question
        if not question:
            answer = "" if proposition.holds else "not ", self.state(variable.states[proposition.state])
            return (speaker, " (", answer, ")") if as_noun else (speaker, " answers ", answer)
        chain = [variable]
        while chain[-1].question and (earlier := self._case.variables[chain[-1].question.variable]).source:
            chain.append(earlier)
        if len(chain) > LONGEST_HEARSAY_TOLD:
            # The links between may each affirm or deny, so this says nothing of which way it points.
            origin = f", through {len(chain) - 2:,} others, of what ", self.source(chain[-1].source), " said"
            return ("the word of ", speaker, origin) if as_noun else (speaker, " gives word", origin)
        said = question._replace(holds=question.holds != proposition.allows(NO))
        if variable.source in self._tests:
            result = "negative" if proposition.allows(NO) else "positive"
            is_plain = question.holds and question.variable == self._case.compared and not question.state
            about = "" if is_plain else (" for ", self.claim(question))
            return (speaker, f" ({result}", about, ")") if as_noun else (speaker, f" is {result}", about)
        # After a noun, a closing "is false" would seem to be said of the report itself.
        if as_noun and (denied := self._denied(said)):
            return "the denial by ", speaker, " that ", denied
        if as_noun:
            return "the report of ", speaker, " that ", self.claim(said)
        return speaker, " reports that ", self.claim(said)

    def item(self, item: Evidence) -> Text:
        """As a noun."""
        is_a_position = item.reading.startswith("(")
        reading = item.reading and (
            (" at ", words(item.reading)) if is_a_position else (" (", words(item.reading), ")")
        )
        if not item.proposition:
            finding = next(each for each in self._case.findings if each.name == item.label)
            return "the finding ", self.described(finding.description, finding.name), reading
        if self._case.variables[item.proposition.variable].source:
            return self._said(item.proposition, as_noun=True)
        if denied := self._denied(item.proposition):
            return "the observation ruling out ", denied[0]
        return "the observation that ", self.claim(item.proposition), reading

    def item_in_a_figure(self, item: Evidence) -> tuple[str, str, str]:
        """What it is about, what it showed, and who says so."""
        if not item.proposition:
            return self._words_for(item.label), item.reading, ""
        variable = self._case.variables[item.proposition.variable]
        owner, is_denied = self._words_for(variable.owner), item.proposition.allows(NO)
        if variable.source in self._tests and variable.question:
            return owner, "negative" if is_denied else "positive", ""
        if variable.question:
            subject = unmarked(self.claim(variable.question)).replace("“", "").replace("”", "")
            return subject.removesuffix(" is true"), "no" if is_denied else "yes", owner
        if variable.is_yes_no:
            return owner, "no" if is_denied else "yes", ""
        state = variable.states[item.proposition.state].replace("_", " ")
        return owner, state if item.proposition.holds else f"not {state}", ""

    def _words_for(self, owner_name: str) -> str:
        declared = self._declared.get(owner_name)
        return (declared and declared.description) or owner_name

    def examination(self, subject: int | Finding) -> Text:
        """What is asked or measured, as a noun."""
        if isinstance(subject, Finding):
            return self.described(subject.description, subject.name)
        variable = self._case.variables[subject]
        if not variable.source:
            event = self._case.event_of[subject]
            return self.described(event.description, event.name)
        is_plain = not variable.question or variable.question.variable == self._case.compared
        if is_plain and (variable.source in self._tests or not variable.question):
            return self.source(variable.source)
        assert variable.question
        return self.source(variable.source), " on whether ", self.claim(variable.question)

    def result(self, variable_index: int, state: int) -> Text:
        variable = self._case.variables[variable_index]
        if not (variable.question or variable.is_yes_no):
            return self.state(variable.states[state])
        return (("positive", "negative") if variable.source in self._tests else ("yes", "no"))[state]

    def question(self, question: Question) -> Text:
        subject = question.finding or question.variable
        assert subject is not None
        return self.examination(subject)

    def action(self, action_name: str) -> Text:
        return next(
            self.described(each.description, each.name)
            for each in self._case.actions
            if each.name == action_name
        )

    def requirement(self, standard: Standard) -> Text:
        side = "above" if standard.is_above else "below"
        if standard.against is not None:
            pair = self.hypothesis(0), self.hypothesis(standard.against)
            return say(f"a ratio {side} {figure(standard.threshold, 8)} for {{}} against {{}}", *pair)
        of = series(list(map(self.hypothesis, standard.of)), 3, "or")
        return say(f"a probability {side} {percent(standard.threshold, 8)} for {{}}", of)

    def number(self, number: Number) -> Text:
        if number.parameter and number.description:
            return "the figure for ", self.quoted(number.description)
        if number.parameter:
            return "the figure ", name(number.parameter)
        return self._identity(number.identity)

    def _identity(self, identity: Identity) -> Text:
        if identity.role is Role.PARAMETER:
            return name(identity.owner)
        owner, whose = self._declared.get(identity.owner), self.owner(identity.owner)
        text = say(
            identity.role.pattern.replace("the prior of", "the prior probability of"),
            owner=(whose, " (", name(identity.stage), ")") if identity.stage else whose,
            claim=self._claim_of(identity, owner, whose),
            within=self._identity(identity.within) if identity.within else "",
        )
        return text, self._when(identity, owner)

    def owner(self, owner_name: str) -> Text:
        declared = self._declared.get(owner_name)
        return self.described(declared.description if declared else "", owner_name)

    @cached_property
    def _declared(self) -> dict[str, Declared]:
        case = self._case
        among = case.asks.among if case.asks else case.hypotheses
        declared: list[Declared] = [*case.events, *case.sources, *case.profiles, *case.findings, *among]
        return {each.name: each for each in reversed(declared)}

    def _claim_of(self, identity: Identity, owner: object, whose: Text) -> Text:
        if isinstance(owner, Event) and identity.role is Role.CAUSE:
            causes = zip(owner.causes, owner.cause_wordings, strict=True)
            return next(
                (self.condition(own) for cause, own in causes if cause.identity == identity), identity.claim
            )
        rest = identity.claim.removeprefix(as_written(identity.owner) + " ")
        if identity.role in (Role.STATE_PROBABILITY, Role.ANSWER_PROBABILITY) and rest != identity.claim:
            return whose, " ", words(rest.replace("_", " "))
        return words(identity.claim)

    def _when(self, identity: Identity, owner: object) -> Text:
        condition = identity.condition
        if not condition.claims:
            return ""
        clauses = (row for rows in _rows_of(owner) for row in rows.rows if row.condition == condition)
        if wording := next((each.wording for each in clauses), ()):
            return " (given ", self.condition(wording), ")"
        return (
            " (in all other cases)" if condition.is_otherwise else (" (given ", name(condition.claims), ")")
        )


def _rows_of(owner: object) -> Iterable[Clauses]:
    if isinstance(owner, Source):
        return owner.all_rows
    return [owner.rows] if isinstance(owner, Event | Finding) and owner.rows else []


def _marks(text: Text) -> Iterator[Mark]:
    if isinstance(text, Mark):
        yield text
    elif not isinstance(text, str):
        for part in text:
            yield from _marks(part)
