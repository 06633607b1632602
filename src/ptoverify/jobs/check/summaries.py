"""What is known of one function once it is examined, and that as data for workers and the cache."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from msgspec import Struct

from ptoverify.asl.declarations import Function
from ptoverify.asl.source import Span
from ptoverify.encode.events import Place
from ptoverify.encode.plan import Fact
from ptoverify.engine.behaviour import Behaviour
from ptoverify.jobs.check.functions import Functions
from ptoverify.results import Witness

# The kind of a place that stands for all that a function reaches, where nothing is proved of it.
GAP = "gap"


@dataclass
class Summary:
    """The places at which a call may fail, and why they are not ruled out. Some have a witness."""

    live: dict[Place, str] = field(default_factory=dict)
    witnesses: dict[Place, Witness] = field(default_factory=dict)
    # The live places that the solver had no time for.
    hard: set[Place] = field(default_factory=set)
    # The state invariants that must hold at a call for any of this to be true of it.
    invariants: list[Fact] = field(default_factory=list)
    contracts: list[str] = field(default_factory=list)
    result: tuple[int | None, int | None] = (None, None)
    # The effort of encoding it with all that it calls, and its longest chain of calls.
    cost: int = 0
    height: int = 0
    # It may fail at places that it does not list, and that its callees do not either.
    blind: bool = False
    seconds: float = 0.0
    cached: bool = False
    error: str | None = None

    @property
    def is_partial(self) -> bool:
        return any(place.what == GAP for place in self.live)


class Spot(Struct, frozen=True, array_like=True):
    """A place in terms that an edit elsewhere leaves alone.

    That is its offsets in a function or, with no function, in the file of that number. With no
    `end`, `start` counts the function's own live places instead.
    """

    function: str
    what: str
    start: int
    end: int | None
    file: int = 0


class Coverage(Struct):
    """The open places with why each is and whether it is hard, and the callees passed over."""

    open: list[tuple[Spot, str, bool]]
    passed_over: list[str]
    contracts: list[str]


class Stored(Struct):
    """An examination's findings. `places` are those that the behaviour's failures stand for."""

    witnesses: list[tuple[Spot, Witness]] = []
    coverage: list[Coverage] = []
    gap: str | None = None
    needed: list[str] = []
    result: tuple[int | None, int | None] = (None, None)
    cost: int = 0
    behaviour: Behaviour | None = None
    places: list[Spot] = []
    # Whether it was proved safe without opening any body that has a contract.
    modular: bool = False


class Spots:
    """Turns places into spots and back."""

    def __init__(self, functions: Functions) -> None:
        self.functions = functions
        self.by_name = {name: function for function, name in functions.names.items()}
        layers = functions.program.layers()
        self._sources = [file.source for layer in layers for file in layer.outlines]

    def spot(self, place: Place, counted: Mapping[Function, list[Place]] = {}) -> Spot:
        """`counted` has the functions whose live places are counted."""
        source, start, end = place.span
        if (owner := self.functions.owner(place.span)) is None:
            return Spot("", place.what, start, end, self._sources.index(source))
        name, origin = self.functions.names[owner], owner.span.start
        if place in counted.get(owner, ()):
            return Spot(name, place.what, counted[owner].index(place), None)
        return Spot(name, place.what, start - origin, end - origin)

    def place(self, spot: Spot, counted: Mapping[Function, list[Place]] = {}) -> Place:
        if not spot.function:
            return Place(spot.what, Span(self._sources[spot.file], spot.start, spot.end or 0))
        owner = self.by_name[spot.function]
        if spot.end is None:
            return counted[owner][spot.start]
        source, origin, _ = owner.span
        return Place(spot.what, Span(source, origin + spot.start, origin + spot.end))
