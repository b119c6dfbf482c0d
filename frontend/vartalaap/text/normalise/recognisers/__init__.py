"""Each kind of thing is recognised once, whatever the language that will say it."""

from functools import cache

from vartalaap.text.normalise.recognisers import (
    abbreviations,
    codes,
    dates,
    names,
    numbers,
    periods,
    phones,
    quantities,
    slashes,
    symbols,
    times,
    web,
)
from vartalaap.text.normalise.recognisers.rule import Rule

# The first rule that reads a stretch has it, so the narrower patterns come first.
_RULES = (
    slashes.fraction_sign,
    web.password,
    web.mailbox,
    web.link,
    codes.named,
    dates.numeric,
    dates.day_first,
    dates.month_first,
    periods.names,
    periods.until,
    times.time_range,
    times.duration,
    times.time,
    times.military,
    codes.english_name,
    phones.keypad,
    phones.extension,
    phones.masked,
    codes.vehicle,
    periods.years,
    phones.digit_groups,
    dates.short_range,
    dates.short,
    slashes.fraction,
    slashes.slashed,
    numbers.ordinal,
    numbers.decade,
    numbers.dimensions,
    numbers.temperature,
    numbers.paise,
    numbers.height,
    numbers.inch_mark,
    numbers.dotted,
    numbers.ratio,
    quantities.compound_amount,
    quantities.quantity_range,
    quantities.quantity,
    symbols.blood_group,
    names.state,
    names.compass_point,
    abbreviations.period,
    abbreviations.numbering,
    abbreviations.number,
    abbreviations.leading,
    abbreviations.dotted,
    abbreviations.trailing,
    codes.flight,
    codes.alphanumeric,
    codes.booking_letters,
    numbers.bare,
    names.title,
    names.street,
    names.roman_numeral,
    names.dotted_letters,
    names.initial,
    names.hindi_initials,
    slashes.per,
    slashes.per_several,
    slashes.alternative,
    symbols.minus,
    symbols.key,
    symbols.operator,
    symbols.symbol,
)

# The lower-case words that a rule may read even when they stand alone.
ABBREVIATED = abbreviations.WORDS | {"in"}


@cache
def rules_starting_with(character: str) -> tuple[Rule, ...]:
    return tuple(rule for rule in _RULES if rule.first.match(character))
