"""The engines behind a URL as they come and go, and which of them gets the next utterance.

gRPC's own balancers would not do: they look a name up again only when a connection breaks, and they
choose an engine for each stream, knowing nothing of other frontends.
"""

import asyncio
import random
import socket
from collections.abc import Container
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urlsplit

from vartalaap.engine.replica import Instance, Replica
from vartalaap.ports import host_and_port

LOOK_UP_EVERY_SECONDS = 2.0
SURVEY_POLL_SECONDS = 0.01


class Supply(NamedTuple):
    """Of the engines that take work, over all frontends."""

    engines: int
    slots: int
    # The slots that no other worker holds, and those that we still hold on engines that are going.
    left_to_us: int


class Fleet:
    def __init__(self, addresses: str) -> None:
        # What each name last stood for. One that cannot be looked up keeps its engines while they answer.
        self._found: dict[str, set[str]] = {name: set() for name in addresses.split(",")}
        self._replicas: dict[str, Replica] = {}
        # Engines that the names no longer list. They finish what they have.
        self._leaving: dict[str, Replica] = {}
        self._is_looked_up = self._is_surveyed = False
        self._following = asyncio.create_task(self._follow())

    async def surveyed(self) -> None:
        """Waits only at the start, until an engine has reported or all have failed to."""
        while not self._is_surveyed:
            if self._up() or (
                self._is_looked_up and all(each.has_failed for each in self._replicas.values())
            ):
                self._is_surveyed = True
            else:
                await asyncio.sleep(SURVEY_POLL_SECONDS)

    def answering(self) -> list[Instance]:
        return [
            instance
            for replica in self._up()
            if not any(instance.is_doubted for instance in replica.instances)
            for instance in replica.instances
        ]

    def least_loaded(self, failed: Container[str], even_if_going: bool) -> Instance | None:
        """Ties are broken by chance, or all frontends would choose alike."""
        replicas = self._up() or (self._going() if even_if_going else [])
        return min(
            (each for replica in replicas for each in replica.instances if each.address not in failed),
            key=lambda each: (each.is_doubted, each.load, random.random()),
            default=None,
        )

    def supply(self) -> Supply:
        replicas = self._up()
        instances = [instance for replica in replicas for instance in replica.instances]
        slots = sum(each.slots for each in instances)
        finishing = sum(replica.own_streams for replica in self._going())
        return Supply(len(replicas), slots, slots - sum(each.others for each in instances) + finishing)

    async def aclose(self) -> None:
        self._following.cancel()
        await asyncio.wait([self._following])
        await asyncio.gather(*(each.aclose() for each in [*self._replicas.values(), *self._leaving.values()]))

    def _up(self) -> list[Replica]:
        """Each once, though it may have two addresses, as `localhost` has."""
        return list({each.identity: each for each in self._replicas.values() if each.is_up}.values())

    def _going(self) -> list[Replica]:
        """Those that drain or are no longer listed, but still speak."""
        draining = [each for each in self._replicas.values() if not each.is_up]
        return [each for each in [*draining, *self._leaving.values()] if each.has_reported]

    async def _follow(self) -> None:
        while True:
            await asyncio.gather(*map(self._look_up, self._found))
            self._is_looked_up = True
            for address in self._replicas.keys() - set().union(*self._found.values()):
                self._leaving[address] = self._replicas.pop(address)
            for address in list(self._leaving):
                if not self._leaving[address].own_streams:
                    await self._leaving.pop(address).aclose()
            await asyncio.sleep(LOOK_UP_EVERY_SECONDS)

    async def _look_up(self, name: str) -> None:
        with suppress(OSError):
            self._found[name] = {name} if name.startswith("unix:") else await resolve(name)
        for address in self._found[name] - self._replicas.keys():
            self._replicas[address] = (
                self._leaving.pop(address) if address in self._leaving else Replica(address)
            )


async def resolve(name: str) -> set[str]:
    parts = urlsplit(f"//{name}")
    records = await asyncio.to_thread(socket.getaddrinfo, parts.hostname, parts.port, type=socket.SOCK_STREAM)
    return {host_and_port(str(host), int(port)) for *_, (host, port, *_) in records}
