"""What an audit is about: the clauses, the proofs and claims that apply, and what is amiss."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from ptoverify.asl.errors import InputError
from ptoverify.asl.source import Source
from ptoverify.jobs.audit.records import Finding
from ptoverify.jobs.workspace import Workspace
from ptoverify.spec.clauses import Clause, other_identities, read_clauses
from ptoverify.spec.coverage import NAME, Claim, coverage_files, read_coverage
from ptoverify.spec.files import bundled
from ptoverify.spec.proofs import Proof
from ptoverify.spec.subject import nearest


class Scope:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        catalogue = workspace.catalogue
        own = [file.source for file in catalogue.program.outlines]
        self.sources = [*workspace.subject.sources, *own]
        found = read_clauses(self.sources)
        self.clauses, self._malformed, self.doubled = found.by_id, found.problems, found.doubled
        self.proofs = catalogue.select(["all"]) if catalogue.default else self._fitting_suites()
        self.coverage_sources: list[Source] = []
        # A user's entries for a clause take the place of the bundled ones.
        self.claims = self._claims(self._bundled_coverage()) | self._claims(
            [Source.read(path) for path in coverage_files(workspace.settings.proofs)]
        )

    def _fitting_suites(self) -> list[Proof]:
        """For a copy of a bundled model: the suites that cite its clauses."""
        others = self.workspace.catalogue.others
        cited = {p.folder for p in others if self.clauses.keys() & set(p.header.requirements)}
        suites = {name for name in cited if (bundled("models") / name).is_dir()}
        return [proof for proof in others if proof.folder in suites]

    def _bundled_coverage(self) -> list[Source]:
        user, folder = self.workspace.catalogue.program, bundled("proofs")
        suites = sorted({proof.folder for proof in self.proofs if proof.book.program is not user})
        return [
            Source.read(folder / suite / NAME, f"proofs/{suite}/{NAME}")
            for suite in suites
            if (folder / suite / NAME).is_file()
        ]

    def _claims(self, sources: list[Source]) -> dict[str, list[Claim]]:
        self.coverage_sources += sources
        found: dict[str, list[Claim]] = {}
        for source in sources:
            for claim in read_coverage(source):
                found.setdefault(claim.entry.id, []).append(claim)
        return found

    def select(self, patterns: Sequence[str], layers: Sequence[str]) -> list[Clause]:
        known = [*self.clauses, *self.claims]
        if not known and not self._malformed:
            raise InputError(f"{self.workspace.subject.name} has no NDF clause")
        for pattern in patterns:
            if not any(_matches(id_, [pattern]) for id_ in known):
                raise InputError(f"no clause matches `{pattern}`{nearest(pattern, known)}")
        chosen = [
            clause
            for id_, clause in sorted(self.clauses.items())
            if _matches(id_, patterns) and (not layers or clause.metadata.get("layer") in layers)
        ]
        if layers and not chosen:
            counts = Counter(
                clause.metadata.get("layer", "none") for clause in self.clauses.values()
            )
            have = ", ".join(f"{layer} ({count})" for layer, count in sorted(counts.items()))
            raise InputError(f"no chosen clause is in that layer; the layers in use are {have}")
        return chosen

    def findings(self, patterns: Sequence[str], lemmas: set[str]) -> Iterator[Finding]:
        """All that is amiss without running anything. A lemma need not cite a clause."""
        for file, line, message in self._malformed:
            yield Finding(file=file, line=line, message=message)
        yield from self._dangling()
        for id_, (claim, *others) in self.claims.items():
            optional = any(each.entry.optional for each in (claim, *others))
            if id_ not in self.clauses and not optional and _matches(id_, patterns):
                message = f"{id_} is covered here, but the specification no longer has it"
                yield Finding(file=claim.file, line=claim.line, message=message)
        for proof in self.proofs:
            header, messages = proof.header, []
            if header.when is None or header.when in self.clauses:
                messages = [
                    f"the proof {proof.id} cites {id_}, which is no clause of this revision"
                    + nearest(id_, self.clauses)
                    for id_ in header.requirements
                    if id_ not in self.clauses
                ]
            if not header.requirements and not patterns and proof.id not in lemmas:
                messages = [f"the proof {proof.id} cites no clause"]
            for message in messages:
                file, line = proof.span.source.name, proof.span.line
                yield Finding(file=file, line=line, message=message, fails=False)

    def _dangling(self) -> Iterator[Finding]:
        unknown = [
            (clause, target)
            for clause in self.clauses.values()
            for target in dict.fromkeys(clause.references)
            if target not in self.clauses
        ]
        others = other_identities(self.sources) if unknown else set()
        for clause, target in unknown:
            if target not in others:
                message = f"{clause.id} refers to {target}, which does not exist"
                yield Finding(file=clause.file, line=clause.line, message=message)


def _matches(id_: str, patterns: Sequence[str]) -> bool:
    return not patterns or any(p == "all" or fnmatchcase(id_, p.upper()) for p in patterns)
