"""The proofs that a change can reach, run in both revisions and sorted by what became of them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from difflib import SequenceMatcher

from msgspec.structs import replace

from ptoverify.asl.declarations import ClauseQuestion, Declaration
from ptoverify.asl.errors import AslError, InputError
from ptoverify.asl.lexer import tokenize
from ptoverify.solve.workers import run_tasks
from ptoverify.spec.proofs import Proof
from ptoverify.verify.edits import Edits, Index
from ptoverify.verify.harness import Harness
from ptoverify.verify.prove import described, prove, resolve
from ptoverify.verify.results import INCONCLUSIVE, Change, Counterexample, Failure, Result
from ptoverify.verify.runs import Runner, account
from ptoverify.verify.workspace import Progress, Workspace


class ProofDiff:
    def __init__(self, old: Workspace, new: Workspace, edits: Edits) -> None:
        self.old, self.new, self.edits = old, new, edits
        catalogue = old.catalogue
        self.earlier = {proof.id: proof for proof in (*catalogue.others, *catalogue.default)}

    def run(self, proofs: Sequence[Proof], progress: Progress, strict: bool) -> list[Result]:
        texts = [[(s.name, s.text) for s in side.subject.sources] for side in (self.old, self.new)]
        reached = [*filter(self._is_reached, proofs)] if strict or texts[0] != texts[1] else []
        after = prove(self.new, reached, progress)
        wanted = [self.earlier[r.id] for r in after if not r.details.get("needs_decoder")]
        unusable = {p.id: r for p in wanted if isinstance(r := self._before(p), Result)}
        before = prove(self.old, [proof for proof in wanted if proof.id not in unusable], progress)
        was = {result.id: result for result in before} | unusable
        results = {proof.id: _untouched(proof) for proof in proofs}
        for result in after:
            old = was.get(result.id, result)
            result.before = old.verdict
            result.counterexamples = [self._judged(c, old) for c in result.counterexamples]
            result.change = _change(old, result)
            results[result.id] = result
        return list(results.values())

    def _before(self, proof: Proof) -> Harness | Result:
        """A fault in the old revision must not stop the change that mends it."""
        try:
            return resolve(self.old, proof)
        except AslError as error:
            return described(proof, "stale", str(error))

    def _is_reached(self, proof: Proof) -> bool:
        new = resolve(self.new, proof)
        if isinstance(new, Result) and new.details.get("needs_decoder"):
            return True
        old = self._before(self.earlier[proof.id])
        if isinstance(old, Result) or isinstance(new, Result):
            return True
        if any(lemma.header.when or lemma.header.unless for lemma in new.lemmas):
            return True
        clauses = [side.subject.clauses.by_id for side in (self.old, self.new)]
        return any(
            (declaration.name in clauses[0]) != (declaration.name in clauses[1])
            if isinstance(declaration, ClauseQuestion)
            else declaration.name in self.edits.edited
            for declaration in self._all_under(new) + self._all_under(old)
        )

    def _all_under(self, harness: Harness) -> list[Declaration]:
        """All that a proof depends on, with the hints of the lemmas that it uses."""
        side = (
            self.new if harness.proof.book.program.parent is self.new.subject.program else self.old
        )
        found, lemmas = list(harness.declarations), list(harness.lemmas)
        for lemma in lemmas:
            if isinstance(inner := resolve(side, lemma), Harness):
                found += inner.declarations
                lemmas += [other for other in inner.lemmas if other not in lemmas]
        return found

    def _judged(self, example: Counterexample, old: Result) -> Counterexample:
        new = example.failure
        known = any(
            self._same_place(failure, new) and _code(failure) == _code(new)
            for failure in (other.failure for other in old.counterexamples)
        )
        if not known and old.verdict not in ("proved", "skipped", "stale"):
            failure = self._fails_before(old.id, example)
            known = failure is not None and self._same_place(failure, new)
        if known:
            return example
        stack = (frame.function for frame in reversed(example.stack))
        blamed = self.edits.passed_through(dict.fromkeys((*stack, *example.functions)))
        return replace(example, new_place=True, blamed=blamed)

    def _fails_before(self, id_: str, example: Counterexample) -> Failure | None:
        """How the same input fails in the old revision, if it does."""

        def work(harness: Harness, _: Callable[[Failure | None], None]) -> Failure | None:
            try:
                failure = Runner(harness.function, harness.plan.lemmas).run(example).failure
            except InputError:
                return None
            return account(failure)[0] if failure else None

        if not isinstance(harness := self._before(self.earlier[id_]), Harness):
            return None
        (finished,) = run_tasks([harness], work, 1, self.old.settings.timeout)
        return finished.value

    def _same_place(self, old: Failure, new: Failure) -> bool:
        """Lines move, so a place is told by where it falls among its function's tokens."""
        if (old.kind, old.function) != (new.kind, new.function):
            return False
        was, now = _among_tokens(self.edits.old, old), _among_tokens(self.edits.new, new)
        if was is None or now is None:
            return (old.file, old.line, old.column) == (new.file, new.line, new.column)
        for tag, start, end, other_start, other_end in SequenceMatcher(
            None, was[0], now[0], autojunk=False
        ).get_opcodes():
            if start <= was[1] < end:
                moved = now[1] - other_start == was[1] - start
                return moved if tag == "equal" else other_start <= now[1] < other_end
        return False


def _code(failure: Failure) -> str:
    return "".join(failure.source[failure.column - 1 :][: failure.length].split())


def _among_tokens(index: Index, failure: Failure) -> tuple[list[str], int] | None:
    """The tokens of the declaration that fails, and the position of the first that does."""
    for _, span in index.by_name.get(failure.function, ()):
        source = span.source
        if source.name == failure.file and span.line <= failure.line <= source.line_of(span.end):
            tokens, offset = tokenize(*span), source.line_start(failure.line) + failure.column - 1
            return tokens.texts, sum(start < offset for start in tokens.starts)
    return None


def _untouched(proof: Proof) -> Result:
    return replace(described(proof, "unaffected"), ok=True, change="unaffected")


def _change(old: Result, new: Result) -> Change:
    if new.details.get("needs_decoder"):
        return "not run"
    if new.verdict == "skipped":
        return "unaffected" if old.verdict == "skipped" else "newly skipped"
    if new.ok:
        return "unaffected" if old.ok else "fixed"
    if new.verdict in (*INCONCLUSIVE, "error"):
        if any(example.new_place for example in new.counterexamples):
            return "newly inconclusive"
        return "still inconclusive" if old.verdict in INCONCLUSIVE else "newly inconclusive"
    if old.ok or any(example.new_place for example in new.counterexamples):
        return "newly broken"
    if new.verdict == "proved" != old.verdict:
        return "newly broken"
    # A search for further places that was cut short may have missed a new one.
    return "newly inconclusive" if new.reason and not old.reason else "still failing"
