"""What the recognisers find and the speakers say."""

from typing import NamedTuple


class Number(NamedTuple):
    """Digits as written, so that nothing is rounded. `whole` is empty in `.5`."""

    whole: str
    decimals: str = ""

    @classmethod
    def parse(cls, written: str) -> "Number":
        whole, _, decimals = written.replace(",", "").partition(".")
        return cls(whole, decimals)

    @property
    def size(self) -> float:
        """For comparing, never for saying."""
        return float(f"0{self.whole}.{self.decimals}")


class Noun(NamedTuple):
    """A unit, a currency or a scale."""

    one: str
    many: str
    hindi: str
    hindi_one: str = ""


class Currency(NamedTuple):
    main: Noun
    hundredth: Noun | None = None


class Date(NamedTuple):
    month: int
    days: tuple[int, ...] = ()  # two for a range
    year: int | None = None
    month_first: bool = False


class Clock(NamedTuple):
    hour: int  # 1 to 12
    minute: int = 0
    second: int = 0
    half: str = ""  # "A" or "P", if known
    baje: str = ""  # the Hindi "o'clock" as it was written after the time
