"""NAME=VALUE, from a command or a program: the number that it names, and the value that it gives."""

from collections.abc import Sequence

from cascade.compile.budget import Budget
from cascade.compile.draft import Draft
from cascade.compile.expressions import is_constant
from cascade.compile.numbers import Setting
from cascade.diagnostics.messages import CallError, CaseError, Log
from cascade.model.case import Case
from cascade.model.quantities import Number, inputs_of
from cascade.model.roles import Role
from cascade.syntax import tree
from cascade.syntax.decoding import text_file
from cascade.syntax.parser import parse_file
from cascade.syntax.spelling import input_key, name_key
from cascade.syntax.tree import Expression
from cascade.text.phrases import listing
from cascade.text.suggestions import suggestion


def numbers_set(settings: Sequence[str], case: Case) -> dict[Number, Setting]:
    """Raises CallError."""
    return {
        number_to_move(case, target.text): Setting(value, line.basis)
        for (target, value), line in map(parsed_setting, settings)
    }


def parsed_setting(setting: str) -> tuple[tree.Setting, tree.Line]:
    log = Log()
    try:
        parsed = parse_file(text_file(f"version given\nset {setting}", "--set"), log)
        log.finish()
    except CaseError as error:
        raise CallError(
            f"cannot read the setting {setting!r} as NAME=VALUE: {error.diagnostics[0].message}"
        ) from None
    if len(parsed) > 1 or len(parsed[0].details) > 1:
        raise CallError(f"cannot read the setting {setting!r}: give one NAME=VALUE")
    return parsed[0].each(tree.Setting)[0]


def held_values(settings: Sequence[str], case: Case) -> dict[Number, float]:
    """Settings as plain values, for a case that is not read again. Raises CallError."""
    values = {}
    for number, setting in numbers_set(settings, case).items():
        if not is_constant(setting.value) or not case.powers.isdisjoint(inputs_of([number])):
            raise CallError(
                f"only a plain number that is no power can be set here; "
                f"for {number.name}, give `settings` to load or parse"
            )
        if number.role is Role.ANSWER_PROBABILITY and not number.is_input:
            raise CallError(
                f"the rest of its row has to follow {number.name}; give `settings` to load or parse"
            )
        values[number] = plain_value(setting.value)
    return values


def plain_value(expression: Expression) -> float:
    """Of a constant. Raises CallError."""
    log = Log()
    try:
        return float(Draft((), log, Budget()).numbers.fixed(expression, Role.SOME_NUMBER).value)
    except CaseError as error:
        raise CallError(f"cannot read {expression.span.text!r}: {error.diagnostics[0].message}") from None
    except OverflowError:
        raise CallError(f"{expression.span.text!r} is too large") from None


def read_plain_number(text: str) -> float:
    """In any form that the language has. Raises CallError."""
    (_, value), _ = parsed_setting(f"value={text}")
    if not is_constant(value):
        raise CallError(f"{text!r} is not a plain number")
    return plain_value(value)


class UnknownInputError(Exception):
    """Carries a message and a hint."""


def settable_number(case: Case, name: str) -> Number:
    number = case.number_named(name)
    if number is None:
        owned = [each.label for each in case.identified if name_key(each.owner) == name_key(name)]
        labels = owned or [identity.label for identity in case.identified]
        hint = f"it has {listing([repr(each) for each in labels], most=6) or 'none'}"
        if shared := _shared_rates_hint(case, name):
            hint = shared
        elif not owned:
            hint = suggestion(
                input_key(name), {key: each.identity.label for key, each in case.numbers_by_key.items()}, hint
            )
        raise UnknownInputError(f"the case has no parameter or input '{name}'", hint)
    if number.operands and number.operands[0].operator == "rest":
        raise UnknownInputError(f"{number.name} is what the others leave", "set one of those instead")
    return number


def _shared_rates_hint(case: Case, name: str) -> str:
    words = input_key(name).split()
    for source in case.sources:
        if source.profiles and name_key(source.name) in words:
            profile = source.profiles[0]
            labels = [repr(each.label) for each in case.identified if each.owner == profile]
            return f"'{source.name}' shares the numbers of the profile '{profile}': {listing(labels, most=4)}"
    return ""


def number_to_move(case: Case, name: str) -> Number:
    """By the name that the audit prints. Raises CallError."""
    try:
        return settable_number(case, name)
    except UnknownInputError as error:
        raise CallError("; ".join(error.args)) from None
