"""What the gate hands to the judges, who have an environment of their own."""

from typing import NamedTuple

# One clip's score is so unsteady that the worst of 47 voices would show little but chance. So the voices
# that are furthest from the teacher after the first sentences go on to say all that there are.
FIRST_SENTENCES, ALL_SENTENCES = 9, 30
FURTHEST_VOICES = 12


class Pair(NamedTuple):
    """One sentence, in two files."""

    voice: str
    language: str
    number: int
    said: str
    ours: str
    teachers: str
