"""What the tests have spoken, and how they judge it."""

import asyncio
import re

import numpy as np

RATE = 24000
# Cut inside an amount and inside a code, as a language model would.
TOKENS = ["Pay", " ₹1,2", "5,000.", "50", " now", ".", " OT", "P", " 48", "29", "."]
WORDS = "".join(TOKENS).split()
READING = "Pay one lakh twenty five thousand rupees and fifty paise now. O T P four eight two nine."
LONG = "Hello there. " + "The van goes past the market and over the bridge. " * 8 + "Goodbye."


def letters(text):
    return re.sub(r"\W", "", text).lower()


def seconds(audio, rate=RATE):
    return len(audio) / 2 / rate


def is_speech(audio):
    return len(audio) > 2000 and np.frombuffer(audio, np.int16).std() > 1000


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.005)
