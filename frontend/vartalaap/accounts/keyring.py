"""The keys in use, held in memory so that checking one needs no trip to the database."""

import time

import sqlalchemy as sa

from vartalaap.accounts.keys import Key, digest_of, live_keys
from vartalaap.accounts.trips import Errands

TRUSTED_S = 1.5  # how long a revoked key can go on working, even if `refresh` fails
FORGOTTEN_S = 3600.0


class Keyring:
    def __init__(self, engine: sa.Engine) -> None:
        self._errands = Errands(engine)
        self._checked: dict[str, tuple[Key, float]] = {}
        self._last_used: dict[str, float] = {}

    def recall(self, secret: str) -> Key | None:
        """The key, if the database vouched for it a moment ago."""
        digest, now = digest_of(secret), time.monotonic()
        key, checked_at = self._checked.get(digest, (None, 0.0))
        if key is None or now - checked_at > TRUSTED_S:
            return None
        self._last_used[digest] = now
        return key

    async def look_up(self, secret: str) -> Key | None:
        digest = digest_of(secret)
        if key := (await self._check([digest])).get(digest):
            self._last_used[digest] = time.monotonic()
        return key

    async def refresh(self) -> None:
        """Checks the keys in use again, ahead of the requests that will bring them."""
        horizon = time.monotonic() - FORGOTTEN_S
        self._last_used = {digest: at for digest, at in self._last_used.items() if at > horizon}
        self._checked = {digest: seen for digest, seen in self._checked.items() if digest in self._last_used}
        if self._checked:
            await self._check(list(self._checked))

    async def _check(self, digests: list[str]) -> dict[str, Key]:
        asked_at = time.monotonic()
        live = await self._errands.run(live_keys, digests)
        for digest in digests:
            if digest in live:
                self._checked[digest] = (live[digest], asked_at)
            else:
                self._checked.pop(digest, None)
        return live
