"""The examinations that earlier runs made, and the keys under which they are kept."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

import msgspec
from msgspec.structs import replace

from ptoverify.asl import types
from ptoverify.asl.declarations import Declaration, Function
from ptoverify.asl.graph import effects
from ptoverify.encode.events import Place
from ptoverify.encode.plan import Fact
from ptoverify.engine.behaviour import Behaviour, is_same
from ptoverify.jobs.check.briefs import Brief
from ptoverify.jobs.check.summaries import Coverage, Spot, Spots, Stored
from ptoverify.jobs.workspace import Workspace
from ptoverify.spec.files import digest
from ptoverify.tasks.fingerprints import Fingerprints, interface_of


class Memory:
    """A function whose behaviour is known stands in its callers' keys as that, and not as its text.

    So an edit that is proved to leave the behaviour alone leaves the callers in the cache.
    """

    def __init__(
        self,
        workspace: Workspace,
        spots: Spots,
        allowed: int,
        invariants: Sequence[Fact],
        contracts: Mapping[Function, Fact],
    ) -> None:
        self.workspace, self.spots = workspace, spots
        self._behaviours: dict[Declaration, str] = {}
        self._counted: dict[Function, list[Place]] = {}
        interfaces: dict[Declaration, str] = {f: interface_of(f) for f in contracts}
        self._whole = Fingerprints(instead=self._behaviours.get)
        self._modular = Fingerprints(instead=lambda d: interfaces.get(d) or self._behaviours.get(d))
        statements = [statement for fact in contracts.values() for statement in fact.statements]
        facts = [*(fact.function for fact in invariants), *statements]
        ids = [fact.id for fact in (*invariants, *contracts.values())]
        # Asked for apart, since the functions that these reach may not have been examined yet.
        behind = Fingerprints(instead=interfaces.get).of(facts)
        self._setting = digest([str(allowed), *ids, behind])
        self._has_contracts = bool(contracts)

    def keys(self, function: Function, brief: Brief, outside_contracts: list[Spot]) -> list[str]:
        """For any findings; and, if there are contracts, for those that are `modular`."""
        name = self.spots.functions.names[function]

        def key(text: str, brief: Brief) -> str:
            asked, hard, *wanted = (
                [*map(self._count, spots)] for spots in (brief.asked, brief.hard, *brief.wanted)
            )
            counted = replace(brief, asked=asked, hard=hard, wanted=wanted)
            told = msgspec.json.encode(counted).decode()
            return self.workspace.key("check", name, self._setting, text, told)

        # The seeds only save work, and a stored witness is executed again before it is shown.
        brief = replace(brief, seeds=[])
        keys = [key(self._whole.of([function]), brief)]
        if self._has_contracts:
            first = replace(brief, asked=outside_contracts, hard=[], wanted=[], stages=[])
            keys.append(key(self._modular.of([function]), first))
        return keys

    def get(self, keys: Sequence[str]) -> Stored | None:
        stored = next(filter(None, (self.workspace.cache.get(key, Stored) for key in keys)), None)
        return _respelt(stored, self._uncount) if stored else None

    def put(self, keys: Sequence[str], stored: Stored) -> None:
        key = keys[-1] if stored.modular else keys[0]
        self.workspace.cache.put(key, _respelt(stored, self._count))

    def _count(self, spot: Spot) -> Spot:
        return self.spots.spot(self.spots.place(spot), self._counted)

    def _uncount(self, spot: Spot) -> Spot:
        return self.spots.spot(self.spots.place(spot, self._counted))

    def learn(self, function: Function, stored: Stored) -> None:
        """Notes a function's behaviour, under the name of an earlier one if the two are alike."""
        signature, behaviour = function.signature, stored.behaviour
        types_ = [*(formal.type for formal in signature.inputs), signature.result]
        if behaviour is None or any(map(types.open_sizes, types_)):
            return
        functions, places = self.spots.functions, [*map(self.spots.place, stored.places)]
        self._counted[function] = [p for p in places if functions.owner(p.span) is function]
        labels = [repr(self._count(spot)) for spot in stored.places]
        reads = sorted(f"{v.label}{v.type!r}" for v in effects(function).reads if v.mutable)
        key = self.workspace.key(
            "behaviour", functions.names[function], repr(types_), *labels, *reads
        )
        earlier = self.workspace.cache.get(key, Behaviour)
        if earlier is None or not is_same(earlier, behaviour):
            self.workspace.cache.put(key, behaviour)
            earlier = behaviour
        self._behaviours[function] = digest([key, msgspec.json.encode(earlier).decode()])


def _respelt(stored: Stored, change: Callable[[Spot], Spot]) -> Stored:
    return replace(
        stored,
        witnesses=[(change(spot), witness) for spot, witness in stored.witnesses],
        coverage=[
            Coverage(
                [(change(at), why, hard) for at, why, hard in c.open], c.passed_over, c.contracts
            )
            for c in stored.coverage
        ],
        places=[*map(change, stored.places)],
    )
