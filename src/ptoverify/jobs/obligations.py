"""What some proofs oblige us to prove: themselves, and the lemmas and contracts that they use."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from functools import cache

from ptoverify.asl.declarations import Function
from ptoverify.asl.errors import AslError, UndefinedError
from ptoverify.asl.graph import Component, closure, component, cycles
from ptoverify.encode.plan import Fact
from ptoverify.engine.contracts import by_function, contract_of
from ptoverify.engine.harness import Harness, prepare
from ptoverify.jobs.workspace import Workspace
from ptoverify.results import Result, location
from ptoverify.spec.headers import ContractHeader
from ptoverify.spec.proofs import Proof, ProofBook, may_use
from ptoverify.spec.subject import nearest

_MOST_PLACES = 5
_PARTIAL = "only the runs in which the specification itself does not fail"


def described(proof: Proof, verdict: str, reason: str | None = None) -> Result:
    header = proof.header
    return Result(
        id=header.id,
        verdict=verdict,
        ok=verdict in ("skipped", "listed", "passed"),
        summary=header.summary,
        requirements=header.requirements,
        bounds=[*header.bounds, *([_PARTIAL] if header.partial else [])],
        reason=reason,
        location=location(proof.written.name, proof.written.span),
    )


def resolve(workspace: Workspace, proof: Proof) -> Harness | Result:
    """The proof ready to run, or the result that says why it cannot be."""
    header = proof.header
    if proof.is_skipped:
        lacks = header.when is not None and header.when not in proof.book.program.clauses
        why = f"lacks {header.when}" if lacks else f"has {header.unless}"
        return described(proof, "skipped", f"this revision {why}")
    if header.forms is not None:
        forms = workspace.subject.forms
        if header.fallback:
            return described(proof, "skipped", "each form that it matches has a proof of its own")
        why = f"{proof.span}: none of this revision's {len(forms)} forms matches its `forms`"
        return described(proof, "stale", why)
    try:
        if isinstance(header, ContractHeader):
            contract_of(proof)
        return prepare(proof)
    except UndefinedError as error:
        if wanting := workspace.subject.needs_decoder(error):
            result = described(proof, "unknown", wanting)
            result.details["needs_decoder"] = True
            return result
        if error.span.source in workspace.subject.sources:
            raise
        drift = error.message + _declared_as(workspace, error.name)
        result = described(proof, "stale", f"{error.span}: {drift}")
        result.details["drift"] = {"name": error.name, "at": str(error.span), "message": drift}
        return result


def _declared_as(workspace: Workspace, name: str) -> str:
    """The end of a message about a call that no longer fits."""
    headings = [
        " ".join(p.span._replace(end=p.body_start - len("begin")).text.split())
        for file in workspace.subject.outlines
        for p in file.subprograms
        if p.name == name
    ]
    return f"; this revision has `{'` and `'.join(headings)}`" if headings else ""


def _join_drift(results: Iterable[Result]) -> None:
    """Gives one reason to all the proofs that one changed name stops, so that it is told once."""
    by_name = defaultdict(list)
    for result in results:
        if drift := result.details.get("drift"):
            by_name[drift["name"]].append(result)
    for stopped in by_name.values():
        first = stopped[0].details["drift"]
        others = list({result.details["drift"]["at"]: None for result in stopped})[1:]
        more = (
            f" (also at {', '.join(others[:_MOST_PLACES])}{', ...' * (len(others) > _MOST_PLACES)})"
        )
        for result in stopped:
            result.reason = f"{first['at']}: {first['message']}{more * bool(others)}"


class Contracts:
    """Those of some contracts that fit this revision, proved or not.

    Of two about one function, the later is used: the user's come last.
    """

    def __init__(self, candidates: tuple[Proof, ...]) -> None:
        self.facts: dict[Proof, Fact] = {}
        for proof in candidates:
            try:
                self.facts |= {} if proof.is_skipped else {proof: contract_of(proof)}
            except UndefinedError:
                continue
        for book in {proof.book for proof in candidates}:
            by_function(fact for proof, fact in self.facts.items() if proof.book is book)
        self._about = {fact.function: proof for proof, fact in self.facts.items()}
        self._nearest = cache(self._nearest_below)

    def met_by(self, roots: Sequence[Function]) -> list[Proof]:
        """Those that a run of these functions meets before any other contract."""
        if not self.facts:
            return []
        return list({p: None for root in roots for p in self._nearest(component(root))})

    def _nearest_below(self, cycle: Component) -> list[Proof]:
        found: dict[Proof, None] = {}
        for inner in cycle.below:
            own = [self._about[member] for member in inner.members if member in self._about]
            whole = len(own) == len(inner.members)
            found |= dict.fromkeys(own if whole else [*own, *self._nearest(inner)])
        return list(found)

    def needed_by(self, harness: Harness) -> list[Proof]:
        proof = harness.proof
        behind = [self.facts[proof].function] if proof in self.facts else []

        def stated_with(contract: Proof) -> list[Proof]:
            """Those on the functions that a contract's own text calls."""
            fact = self.facts[contract]
            calls = [f for f in fact.statements[0].body.footprint.calls if f is not fact.function]
            opened = [f for f in calls if f not in self._about]
            return [*(self._about[f] for f in calls if f in self._about), *self.met_by(opened)]

        met = closure(self.met_by([*harness.roots, *behind]), stated_with)
        return [other for other in met if other is not proof]


def _candidates(proof: Proof, users: ProofBook) -> tuple[Proof, ...]:
    books = dict.fromkeys(filter(None, (proof.book.library, proof.book, users)))
    found = [contract for book in books for contract in book.contracts]
    for pattern in proof.header.contracts or ():
        if not any(fnmatchcase(contract.id, pattern) for contract in found):
            hint = nearest(pattern, (contract.id for contract in found))
            raise AslError(proof.span, f"no contract matches `{pattern}`{hint}")
    return tuple(contract for contract in found if contract is proof or may_use(proof, contract))


class Obligations:
    """`order` has the chosen proofs, and then the lemmas and contracts that they lead to.

    Each is in `harnesses`, or in `settled` if it cannot be run.
    """

    def __init__(self, workspace: Workspace, chosen: Sequence[Proof]) -> None:
        self.harnesses: dict[Proof, Harness] = {}
        self.settled: dict[Proof, Result] = {}
        self.contracts: dict[Proof, list[Proof]] = {}
        self.facts: dict[Proof, Fact] = {}
        chosen_from = cache(Contracts)

        def add(proof: Proof) -> list[Proof]:
            if isinstance(ready := resolve(workspace, proof), Result):
                self.settled[proof] = ready
                return []
            self.harnesses[proof] = ready
            known = chosen_from(_candidates(proof, workspace.catalogue.book))
            self.contracts[proof] = known.needed_by(ready)
            self.facts |= {proof: known.facts[proof]} if proof in known.facts else {}
            return self.leans_on(proof)

        self.order = closure(chosen, add)
        _join_drift(self.settled.values())
        # A contract is never used where its own proof may lean on the user.
        for members in cycles(self.order, self.leans_on):
            for proof in members if len(members) > 1 else ():
                self.contracts[proof] = [c for c in self.contracts[proof] if c not in members]
        self.circular = {
            proof
            for members in cycles(self.order, self.leans_on)
            for proof in members
            if len(members) > 1 or proof in self.leans_on(proof)
        }

    def lemmas(self, proof: Proof) -> list[Proof]:
        return self.harnesses[proof].lemmas if proof in self.harnesses else []

    def leans_on(self, proof: Proof) -> list[Proof]:
        return [*self.lemmas(proof), *self.contracts.get(proof, ())]
