"""`reach`: for each place that can fail, a program that fails there or a proof that none does."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from msgspec import Struct

from ptoverify.asl.declarations import Function
from ptoverify.asl.graph import reachable
from ptoverify.asl.source import Span
from ptoverify.engine.reach.exclusion import Exclusion
from ptoverify.engine.reach.induction import is_small
from ptoverify.engine.reach.places import places_in
from ptoverify.engine.reach.retiring import never_retires
from ptoverify.engine.reach.searching import Searcher
from ptoverify.jobs.check.functions import Functions
from ptoverify.jobs.reach.examples import program_example
from ptoverify.jobs.reach.invariants import Purpose, all_invariants, induct
from ptoverify.jobs.reach.machines import applicable, is_framed, machine_key, machine_of, started
from ptoverify.jobs.reach.reports import basis
from ptoverify.jobs.workspace import Progress, Workspace, quiet
from ptoverify.results import NOT_TYPE_CHECKED, Counterexample, Location, Report, Result, location
from ptoverify.smt.effort import Budget
from ptoverify.tasks.scheduler import run_tasks

T = TypeVar("T")
S = TypeVar("S")
# The default --timeout. It is what one search may take, and a proof about one function or one form
# gets this share of its effort.
SEARCH_SECONDS, _PROOF_SHARE = 500.0, 1 / 125
# A large machine is searched with so many seeds.
_SEARCHES = 2
_UNDECIDED = "no program is known to fail here, and no proof that none does"


class _Excluded(Struct):
    """A place of one function by its number, with the names of its guards and their invariants."""

    number: int
    guards: list[str]
    invariants: list[str]


class _Searched(Struct):
    examples: list[Counterexample] = []
    # The words of a program whose last word has the form of that id, and is accepted.
    retired: dict[str, list[str]] = {}


def reach(workspace: Workspace, selectors: Sequence[str], progress: Progress = quiet) -> Report:
    """The places of the selected functions, and of all that those call for a step.

    `details` has the results of the `invariants`, and for `all` whether the `forms` retire.
    """
    return _Reach(workspace, selectors, progress).run()


class _Reach:
    def __init__(self, workspace: Workspace, selectors: Sequence[str], progress: Progress) -> None:
        self.workspace, self.settings, self.progress = workspace, workspace.settings, progress
        self.system = system = machine_of(workspace)
        started(system)
        self.is_whole = "all" in selectors
        subject = workspace.subject
        program = workspace.catalogue.program if subject.kind == "none" else subject.program
        chosen = Functions(subject, program).select(selectors)
        self.called = set(system.functions)
        below = reachable(function for function in chosen if function in self.called)
        self.kinds: dict[Span, str] = {}
        self.named: dict[Span, Function] = {}
        for function in (f for f in dict.fromkeys([*chosen, *below]) if not f.in_library):
            for place, kind in places_in(function).items():
                self.kinds[place] = kind
                self.named.setdefault(place, function)
        self.text = machine_key(workspace, system)
        self.allowed = int(self.settings.effort * _PROOF_SHARE)
        self.proof_seconds = max(self.settings.timeout / 8, 5)
        self.errors: list[str] = []

    def run(self) -> Report:
        invariants = applicable(all_invariants(self.workspace))
        self.proved = induct(self.workspace, self.system, invariants, invariants, Purpose.REACH)
        results = {place: self._result(place) for place in self.kinds}
        self._exclude(results)
        left = [place for place, result in results.items() if result.verdict == "unknown"]
        searched = list(self._search(left))
        listed = self._with_programs(results, [e for own in searched for e in own.examples])
        details: dict[str, Any] = {
            "reset": self.system.reset.name if self.system.reset else None,
            "step": self.system.step.name,
            "basis": basis(self.workspace.subject),
            "invariants": [
                {"id": r.id, "verdict": r.verdict, "summary": r.summary}
                for r in self.proved.results
            ],
        }
        if self.is_whole and self.system.forms:
            details["forms"] = self._forms(
                {k: v for own in searched for k, v in own.retired.items()}
            )
        self.errors += [str(r.reason) for r in self.proved.results if r.verdict == "error"]
        if self.errors:
            listed.append(Result(id="reach", verdict="error", ok=False, reason=self.errors[0]))
        order = ("error", "reached", "unknown", "unreachable")
        listed.sort(key=lambda result: order.index(result.verdict))
        return self.workspace.report("reach", listed, details=details)

    def _result(self, place: Span) -> Result:
        where = location(self.named[place].name, place)
        return Result(
            id=f"{where.function}:{where.line}:{where.column}",
            verdict="unknown",
            ok=False,
            reason=_UNDECIDED,
            location=where,
            details={"kind": self.kinds[place]},
        )

    def _each(
        self,
        tasks: dict[str, T],
        work: Callable[[T, Callable[[S], None]], S],
        type_: type[S],
        seconds: float,
    ) -> Iterator[tuple[T, S | None]]:
        """Each task under the text that its key is made from, from the cache or from a worker."""
        cache, pending = self.workspace.cache, []
        facts = repr((self.settings.effort, list(self.proved.facts.values())))
        for text, task in tasks.items():
            key = self.workspace.key("reach", self.text, facts, text)
            if (stored := cache.get(key, type_)) is None:
                pending.append((key, task))
            else:
                yield task, stored
        for finished in run_tasks(
            pending, lambda pair, tell: work(pair[1], tell), self.settings.jobs, seconds
        ):
            key, task = finished.task
            if finished.status == "done":
                cache.put(key, finished.value)
            elif finished.status == "crashed":
                self.errors.append(finished.detail)
            yield task, finished.value

    # Proofs

    def _exclude(self, results: dict[Span, Result]) -> None:
        """A place in a shared text, such as a type's, is ruled out wherever it is evaluated."""
        facts = self.proved.facts
        steadiness = {function: function in self.proved.steady for function in facts}
        framed = is_framed(self.workspace, self.system)
        exclusion = Exclusion(self.system, steadiness, self.settings.seed, framed)
        owned: dict[Function, list[Span]] = {}
        owners: dict[Span, set[Function]] = defaultdict(set)
        for function in dict.fromkeys([*self.system.functions, *exclusion.starting]):
            for place in places_in(function):
                if place in results and not function.in_library:
                    owned.setdefault(function, []).append(place)
                    owners[place].add(function)

        def work(owner: Function, _: object) -> list[_Excluded]:
            allowed = self.allowed * (4 if is_small(self.system) else 1)
            found = exclusion.of(owner, owned[owner], Budget(allowed))
            return [
                _Excluded(
                    owned[owner].index(place),
                    [function.name for function in excluded.guards],
                    [facts[function] for function in excluded.invariants],
                )
                for place, excluded in found.items()
            ]

        for place in results.keys() - owners.keys():
            self._unreachable(results[place])
        tasks = {f"{f.span} {f.node.role} {[(p.start, p.end) for p in owned[f]]}": f for f in owned}
        for owner, found in self._each(tasks, work, list[_Excluded], self.proof_seconds):
            for excluded in found or ():
                place = owned[owner][excluded.number]
                owners[place].discard(owner)
                result = results[place]
                result.details.setdefault("guards", []).extend(excluded.guards)
                result.details.setdefault("invariants", []).extend(excluded.invariants)
                if not owners[place]:
                    self._unreachable(result)
            self.progress(results[owned[owner][0]], len(tasks))

    def _unreachable(self, result: Result) -> None:
        result.verdict, result.ok, result.reason = "unreachable", True, None
        guards = result.details.setdefault("guards", [])
        used, written = result.details.setdefault("invariants", []), self.proved.results
        result.lemmas = [invariant.id for invariant in written if invariant.id in used]
        result.summary = f"ruled out in {', '.join(guards)}" if guards else "no step calls it"
        result.notes = [NOT_TYPE_CHECKED]

    def _forms(self, retired: dict[str, list[str]]) -> list[dict[str, Any]]:
        system, invariants = self.system, list(self.proved.facts)
        forms = [f for f in system.forms if f.length in system.lengths and f.length <= system.width]
        tasks = {f"form {form.id}": form for form in forms if form.id not in retired}
        never = dict(
            self._each(
                tasks,
                lambda form, _: never_retires(system, form, invariants, Budget(self.allowed)),
                bool,
                self.proof_seconds,
            )
        )
        verdicts = {form: "never" if proved else "unknown" for form, proved in never.items()}
        return [
            {
                "id": form.id,
                "mnemonic": form.mnemonic,
                "verdict": verdicts.get(form, "retires"),
                "program": retired.get(form.id),
            }
            for form in forms
        ]

    # Programs

    def _search(self, places: list[Span]) -> Iterator[_Searched]:
        system, settings = self.system, self.settings

        def work(number: int, tell: Callable[[_Searched], None]) -> _Searched:
            def searched() -> _Searched:
                for place, program in searcher.found.items():
                    if place not in examples or examples[place][0] is not program:
                        examples[place] = program, program_example(system, program)
                retired = searcher.explorer.retired.items()
                return _Searched(
                    [example for _, example in examples.values() if example],
                    {form.id: [*map(system.write, words)] for form, words in retired},
                )

            examples: dict[Span, tuple[object, Counterexample | None]] = {}
            seed = _SEARCHES * settings.seed + number
            searcher = Searcher(system, places, (), seed, lambda: tell(searched()))
            searcher.explorer.asks_forms = self.is_whole
            searcher.run(Budget(settings.effort))
            return searched()

        count = 1 if is_small(system) or not places else _SEARCHES
        asked = repr([(str(place), place.start, place.end) for place in places])
        tasks = {f"search {number} {self.is_whole} {asked}": number for number in range(count)}
        if places or (self.is_whole and system.forms):
            found = dict(self._each(tasks, work, _Searched, settings.timeout))
            yield from filter(None, map(found.get, range(count)))

    def _with_programs(
        self, results: dict[Span, Result], examples: list[Counterexample]
    ) -> list[Result]:
        """The results, with an id each and the shortest program for each place that has one."""
        by_place = {_place_of(r.location): r for r in results.values() if r.location}
        listed = list(results.values())
        for example in sorted(examples, key=lambda example: len(example.program or ())):
            failure = example.failure
            if (result := by_place.get(_place_of(failure))) is None and self.is_whole:
                id_ = f"{failure.function}:{failure.line}:{failure.column}"
                result = Result(id=id_, verdict="unknown", ok=False, location=failure)
                listed.append(by_place.setdefault(_place_of(failure), result))
            if result is None or result.counterexamples:
                continue
            result.counterexamples, result.details["kind"] = [example], failure.kind
            if result.verdict == "unreachable":
                result.verdict, result.reason = "error", "a program fails where none was proved to"
            else:
                result.verdict, result.reason = "reached", None
            result.ok, result.notes = False, []
        seen: dict[str, int] = defaultdict(int)
        for result in listed:
            seen[result.id] += 1
            if seen[result.id] > 1:
                result.id += f"#{seen[result.id]}"
        return listed


def _place_of(place: Location) -> tuple[str, int, int, int]:
    return place.file, place.line, place.column, place.length
