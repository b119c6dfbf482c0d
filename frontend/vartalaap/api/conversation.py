"""What a client has asked for on one socket: the utterances in line, and the drafts it is still writing."""

import asyncio
import time
from collections import deque
from dataclasses import dataclass, field
from typing import Any

from vartalaap.api.http import IDLE_SECONDS
from vartalaap.draft import Draft
from vartalaap.errors import ApiError
from vartalaap.quotas import Holding
from vartalaap.request import (
    MAX_CHARACTERS,
    LiveRequest,
    SocketRequest,
    SpeechRequest,
    parse_speech,
    request_id_in,
)

Fields = dict[str, Any]

# How many stopped drafts are remembered, so that their late messages open no new utterance.
MAX_ABANDONED = 1024
# About what a turn takes in memory: for itself, and at most for each character of its text.
TURN_BYTES = 4096
CHARACTER_BYTES = 6


@dataclass(eq=False)
class Turn:
    request_id: str
    # A refusal waits its turn too, so that answers come in the order of the messages.
    request: SpeechRequest | ApiError
    characters: int = 0
    draft: Draft | None = None
    received_at: float = field(default_factory=time.perf_counter)
    sent_samples: int = 0
    cancelled: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def size(self) -> int:
        return TURN_BYTES + CHARACTER_BYTES * self.characters


class Conversation:
    def __init__(self, holding: Holding) -> None:
        self.holding = holding
        # The first is being answered.
        self.turns: list[Turn] = []
        self._has_turns = asyncio.Event()
        self._has_none = asyncio.Event()
        self._drafts: dict[str, Draft] = {}
        self._abandoned: deque[str] = deque(maxlen=MAX_ABANDONED)

    async def first_turn(self) -> Turn:
        while not self.turns:
            self._has_turns.clear()
            await self._has_turns.wait()
        return self.turns[0]

    async def lull(self) -> None:
        while self.turns:
            self._has_none.clear()
            await self._has_none.wait()

    def request(self, fields: Fields) -> Turn:
        return self._add(fields, SocketRequest)

    def refuse(self, fields: Fields, error: ApiError) -> Turn:
        return self._line_up(Turn(request_id_in(fields), error.bare()))

    def write(self, request_id: str, fields: Fields) -> Turn | None:
        """Takes an `append`, a `flush` or an `end`. Returns the turn that it opens, if any."""
        turn = None
        if request_id in self._abandoned:
            if fields["type"] == "end":
                self._abandoned.remove(request_id)
            return None
        if request_id not in self._drafts:
            if fields["type"] == "flush" and "text" not in fields:
                return None
            turn = self._add(fields | {"text": ""}, LiveRequest)
            turn.draft = self._drafts[request_id] = Draft(IDLE_SECONDS)
        draft = self._drafts[request_id]
        draft.append(fields.get("text", ""))
        if fields["type"] == "flush":
            draft.flush()
        elif fields["type"] == "end":
            self._drafts.pop(request_id).end()
        return turn

    def close(self, turn: Turn) -> None:
        """For a turn whose last event is on its way."""
        self.turns.remove(turn)
        self.holding.add(-turn.size)
        if not self.turns:
            self._has_none.set()
        if turn.draft and self._drafts.get(turn.request_id) is turn.draft:
            del self._drafts[turn.request_id]
            self._abandoned.append(turn.request_id)

    def _add(self, fields: Fields, kind: type[SocketRequest]) -> Turn:
        # A message stream has no room for a container, and always streams.
        downgrade = {"format": "pcm16"} if fields.get("format", "wav") == "wav" else {}
        try:
            request = parse_speech(fields | downgrade | {"stream": True}, kind)
        except ApiError as error:
            return self.refuse(fields, error)
        # A live text has none yet, and may grow to the limit.
        return self._line_up(Turn(request.request_id, request, len(request.text) or MAX_CHARACTERS))

    def _line_up(self, turn: Turn) -> Turn:
        self.turns.append(turn)
        self.holding.add(turn.size)
        self._has_turns.set()
        return turn
