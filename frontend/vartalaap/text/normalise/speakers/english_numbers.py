"""English number words."""

from vartalaap.text.normalise.patterns import listed

SMALL = listed("""
    zero one two three four five six seven eight nine
    ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen
""")
TENS = listed("twenty thirty forty fifty sixty seventy eighty ninety")

Scales = tuple[tuple[int, str], ...]
_SHARED: Scales = ((1000, "thousand"), (100, "hundred"))
WESTERN: Scales = ((10**12, "trillion"), (10**9, "billion"), (10**6, "million"), *_SHARED)
INDIAN: Scales = ((10**7, "crore"), (10**5, "lakh"), *_SHARED)

_IRREGULAR_ORDINALS = {
    "one": "first",
    "two": "second",
    "three": "third",
    "five": "fifth",
    "eight": "eighth",
    "nine": "ninth",
    "twelve": "twelfth",
}


def cardinal(value: int, scales: Scales = INDIAN) -> str:
    if value < 20:
        return SMALL[value]
    if value < 100:
        head, rest = TENS[value // 10 - 2], value % 10
    else:
        size, name = next(scale for scale in scales if value >= scale[0])
        head, rest = f"{cardinal(value // size, scales)} {name}", value % size
    return f"{head} {cardinal(rest, scales)}" if rest else head


def ordinal(value: int, scales: Scales = INDIAN) -> str:
    *head, last = cardinal(value, scales).split()
    regular = last[:-1] + "ieth" if last.endswith("y") else last + "th"
    return " ".join([*head, _IRREGULAR_ORDINALS.get(last, regular)])


def last_pair(value: int) -> str:
    """The end of a year, a door number or a time: "oh five", "forty two"."""
    return f"oh {SMALL[value]}" if value < 10 else cardinal(value)


def in_pairs(value: int) -> str:
    """1974 as "nineteen seventy four", 204 as "two oh four"."""
    if value < 100 or value % 1000 == 0:
        return cardinal(value)
    head, tail = divmod(value, 100)
    return f"{cardinal(head)} {last_pair(tail) if tail else 'hundred'}"


def year(value: int) -> str:
    return cardinal(value) if 2000 <= value < 2010 else in_pairs(value)
