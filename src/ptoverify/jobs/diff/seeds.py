"""The states from which to compare instructions, taken from the runs of proofs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import groupby, zip_longest

from ptoverify.asl.declarations import Function
from ptoverify.asl.errors import AslError
from ptoverify.engine.equivalence import Comparison
from ptoverify.engine.equivalence.likeness import Call, call_of
from ptoverify.engine.equivalence.moments import Moment, moments, typical_moments
from ptoverify.engine.harness import Harness
from ptoverify.jobs.exhibits.entries import proofs_by_id
from ptoverify.jobs.obligations import Obligations, resolve
from ptoverify.jobs.workspace import Workspace
from ptoverify.results import Result, Witness
from ptoverify.smt.effort import units
from ptoverify.spec.headers import ContractHeader
from ptoverify.spec.proofs import Proof
from ptoverify.spec.steps import STEP
from ptoverify.tasks.scheduler import run_tasks

_MOST_BROKEN, _MOST_PROOFS = 6, 3
_TYPICAL_EFFORT = units(6)
# The runs that a proof executed in the old revision.
PassingRuns = Callable[[Proof], list[Witness]]


class Seeds:
    """`suspects` are the mnemonics that a newly broken or inconclusive proof names."""

    def __init__(
        self,
        old: Workspace,
        new: Workspace,
        results: Sequence[Result],
        passing: PassingRuns,
        functions: Mapping[str, Comparison],
    ) -> None:
        self.old, self._passing, proofs = old, passing, proofs_by_id(new)
        hit = [r for r in results if r.change in ("newly broken", "newly inconclusive")]
        self.suspects = {name for r in hit for name in proofs[r.id].header.instructions}
        hit.sort(key=lambda result: not proofs[result.id].header.instructions)
        runs = [
            (harness, result.counterexamples[0])
            for result in _unlike_first(hit)[:_MOST_BROKEN]
            if isinstance(harness := resolve(new, proofs[result.id]), Harness)
        ]
        done = run_tasks(runs, lambda run, _: moments(*run, STEP), 1, new.settings.timeout)
        self.of_broken_proofs = [moment for finished in done for moment in finished.value or ()]
        # The calls that broke a contract, or told a function's two versions apart.
        self._calls = [
            _call(header.function, harness.function, run)
            for harness, run in runs
            if isinstance(header := harness.proof.header, ContractHeader)
        ]
        for name, found in functions.items():
            if found.counterexamples and len(own := new.subject.program.functions(name)) == 1:
                self._calls.append(_call(name, own[0], found.counterexamples[0]))

    def alike(self, mnemonic: str) -> list[Moment]:
        """Legal blocks that make a call like one that is known to differ. Each comes again with
        the rest of such a call's state, of which the solver is not asked."""
        proofs = self._proofs_about(mnemonic) if self._calls else []
        found = next(filter(None, (self._solved(proof, self._calls) for proof in proofs)), [])
        return found + [
            Moment(call.state | moment.state, moment.word)
            for moment in found
            for call in self._calls[:1]
            if call.state
        ]

    def typical(self, mnemonic: str) -> list[list[Moment]]:
        """Few states make a legal block, and each of the instruction's proofs knows one kind."""
        return [*filter(None, map(self._legal_blocks, self._proofs_about(mnemonic)))]

    def _legal_blocks(self, proof: Proof) -> list[Moment]:
        if runs := self._passing(proof):
            harness = resolve(self.old, proof)
            assert isinstance(harness, Harness)
            return [moment for run in runs for moment in moments(harness, run, STEP)[:1]]
        return self._solved(proof, ())

    def _proofs_about(self, mnemonic: str) -> list[Proof]:
        """Those that name fewest other instructions, and execute this one."""
        about = [p for p in self.old.catalogue.default if mnemonic in p.header.instructions]
        about.sort(key=_breadth)
        for _, alike in groupby(about, key=_breadth):
            if found := [*filter(self._executes_words, alike)]:
                return found[:_MOST_PROOFS]
        return []

    def _solved(self, proof: Proof, calls: Sequence[Call]) -> list[Moment]:
        obligations = Obligations(self.old, [proof])
        harness = obligations.harnesses[proof]
        key = self.old.key("typical states", self.old.texts.of(harness.roots), repr(calls))
        if (found := self.old.cache.get(key, list[Moment])) is None:
            facts = (obligations.facts.get(contract) for contract in obligations.contracts[proof])
            contracts, seed = {f.function: f for f in facts if f}, self.old.settings.seed
            found = list(typical_moments(harness, contracts, STEP, _TYPICAL_EFFORT, seed, calls))
            self.old.cache.put(key, found)
        return found

    def _executes_words(self, proof: Proof) -> bool:
        try:
            harness = None if proof.header.expect else resolve(self.old, proof)
        except AslError:
            return False
        return isinstance(harness, Harness) and any(d.name == STEP for d in harness.declarations)


def _unlike_first(results: Sequence[Result]) -> list[Result]:
    """Those with a counterexample, one of each failure in turn. Many proofs can fail alike in a
    set-up that they share, and such runs show nothing of an instruction."""
    by_failure = defaultdict(list)
    for result in results:
        for example in result.counterexamples[:1]:
            by_failure[example.failure.title].append(result)
    return [result for turn in zip_longest(*by_failure.values()) for result in turn if result]


def _breadth(proof: Proof) -> tuple[bool, int]:
    return proof.header.partial, len(proof.header.instructions)


def _call(name: str, entry: Function, run: Witness) -> Call:
    """A contract takes the arguments of its function, so a run of either is a call of that."""
    return call_of(name, [formal.name for formal in entry.signature.inputs], run.inputs, run.state)
