"""The subject: the specification that a command is about."""

from __future__ import annotations

import difflib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Literal

from ptoverify.asl.declarations import Global
from ptoverify.asl.errors import InputError, UndefinedError
from ptoverify.asl.outline import Outline, outline
from ptoverify.asl.program import Evaluator, Program, library
from ptoverify.asl.source import Source
from ptoverify.spec.clauses import Clauses, read_clauses
from ptoverify.spec.comments import refuse_mistyped
from ptoverify.spec.files import asl_files, bundled, read_sources
from ptoverify.spec.forms import Form, read_forms
from ptoverify.spec.generated import DECODER, REMEDY, Generator
from ptoverify.spec.instructions import Instruction, read_instructions
from ptoverify.spec.revision import commit_of, is_modified

MANIFEST = "specification.toml"
Kind = Literal["checkout", "bundled", "files", "none"]


@dataclass
class Subject:
    """Kind `files` is a directory or one file; with `none`, the proofs are the whole program."""

    name: str
    kind: Kind
    outlines: list[Outline]
    evaluate: Evaluator
    config: Mapping[str, str] = field(default_factory=dict)
    path: Path | None = None
    commit: str | None = None
    generator: Generator | None = None
    # Whether the units differ from those of the commit.
    modified: bool = False

    @property
    def sources(self) -> list[Source]:
        return [file.source for file in self.outlines]

    @cached_property
    def clauses(self) -> Clauses:
        return read_clauses(self.sources)

    @cached_property
    def instructions(self) -> list[Instruction]:
        found = read_instructions(self.sources)
        headed = {instruction.span.source for instruction in found}
        for source in self.sources:
            if source not in headed and '"mnemonic"' in source.text:
                refuse_mistyped(source, "PTO-INSTRUCTION")
        return found

    @cached_property
    def forms(self) -> list[Form]:
        return read_forms(self.instructions)

    @cached_property
    def program(self) -> Program:
        return Program(self.outlines, library(self.evaluate), self.evaluate, config=self.config)

    @property
    def lacks_decoder(self) -> bool:
        return self.kind == "checkout" and all(source.name != DECODER for source in self.sources)

    def layer(
        self, sources: Sequence[Source], proofs: bool = False, helpers: Program | None = None
    ) -> Program:
        """Some more files, over the specification."""
        clauses = {*self.clauses.by_id, *read_clauses(sources).by_id} if proofs else ()
        outlines = [outline(source) for source in sources]
        return Program(
            outlines,
            self.program,
            self.evaluate,
            config=self.config,
            clauses=clauses,
            proofs=proofs,
            helpers=helpers,
        )

    def edited(self, source: Source) -> Subject:
        """The same subject with new text for the file of that name."""
        files = [
            outline(source) if file.source.name == source.name else file for file in self.outlines
        ]
        return replace(self, outlines=files)

    def needs_decoder(self, error: UndefinedError) -> str | None:
        """The reason to give for a name that is missing only because the decoder is."""
        if not self.lacks_decoder:
            return None
        if any(layer.declares(error.name) for layer in self.program.layers()):
            return None
        if self.generator:
            is_generated = self.generator.may_declare(error.name)
        else:
            is_generated = error.span.source in self.sources
        if not is_generated:
            return None
        return f"{error.span}: `{error.name}` is in the generated decoder: {REMEDY}"

    def check_config(self, *layers: Program) -> None:
        """Refuses an override that names no `config`, or does not fit it."""
        data = [declaration for program in (self.program, *layers) for declaration in program.data]
        configs = [d for d in data if isinstance(d, Global) and d.node.keyword == "config"]
        for name in self.config:
            overridden = [config for config in configs if config.name == name]
            if not overridden:
                hint = nearest(name, (config.name for config in configs))
                raise InputError(f"there is no config `{name}`{hint}")
            for config in overridden:
                config.resolve()


def nearest(word: str, choices: Iterable[str]) -> str:
    """The end of a message that suggests what was meant, if anything is close."""
    folded = {choice.casefold(): choice for choice in choices}
    close = difflib.get_close_matches(word.casefold(), list(folded), n=1)
    return f"; did you mean `{folded[close[0]]}`?" if close else ""


def enclosing_checkout() -> Path | None:
    here = Path.cwd()
    return next((folder for folder in (here, *here.parents) if (folder / MANIFEST).is_file()), None)


def load_subject(
    spec: Path | None,
    evaluate: Evaluator,
    *,
    proofs: Sequence[Path] = (),
    config: Mapping[str, str] | None = None,
    generate: bool = False,
) -> Subject:
    """Files that are also among `proofs` are not part of the subject."""
    config = config or {}
    spec = spec or enclosing_checkout()
    if spec is None and proofs:
        return Subject(", ".join(map(str, proofs)), "none", [], evaluate, config)
    if spec is None:
        models = bundled("models")
        return Subject(
            "bundled models",
            "bundled",
            [*map(outline, read_sources(models, models.parent))],
            evaluate,
            config,
        )
    checkout = (spec / MANIFEST).is_file()
    units = read_sources(spec / "asl" if checkout else spec, spec if spec.is_dir() else spec.parent)
    if others := {file.resolve() for path in proofs for file in asl_files(path)}:
        units = [unit for unit in units if unit.path and unit.path.resolve() not in others]
    if not units and not others:
        raise InputError(f"{spec}: there is no `.asl` file in it")
    generator = Generator(spec, units, generate) if checkout else None
    decoder = generator.decoder() if generator else None
    outlines = [outline(source) for source in units]
    if decoder:
        outlines.append(outline(decoder))
    if not checkout:
        # Upstream's CI parses a checkout; anything else may never have been parsed at all.
        parse_fully(outlines)
    name = spec.resolve().name
    kind: Kind = "checkout" if checkout else "files"
    commit = commit_of(spec)
    modified = commit is not None and is_modified(spec, commit, units, "asl/" if checkout else "")
    return Subject(name, kind, outlines, evaluate, config, spec, commit, generator, modified)


def parse_fully(outlines: Iterable[Outline]) -> None:
    for file in outlines:
        for subprogram in file.subprograms:
            subprogram.parse()
