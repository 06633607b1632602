"""The code that a pto-spec checkout generates: its decoder, and the functions of its tests."""

from __future__ import annotations

import os
import re
import subprocess
import sys
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from ptoverify.asl.errors import InputError
from ptoverify.asl.source import Source, read_text
from ptoverify.spec.files import cache_folder, digest, save

GENERATOR = "scripts/generate-asl-decoders"
DECODER = "build/decoders.asl"
# What the decoder is made from, apart from the units: the generator's code, and its data.
_CODE, _DATA = (GENERATOR, "scripts/*.py"), ("spec/catalog/*",)
TOOLS = (*_CODE, *_DATA)
# Without -B, make may keep a decoder that is older than one of these.
REMEDY = "pass --generate, or run `make -B build` in the checkout"
# A name as the generator spells it, such as `Decode{prefix}Form`. One that is nearly all fields
# would fit any name.
_FIELD = re.compile(r"\{[^{}\n]*\}")
_TEMPLATE = re.compile(rf"(func )?((?:\w|{_FIELD.pattern})+)(\(?)")
_LEAST_LETTERS = 5


class Generator:
    """Finds generated code that fits a checkout's units; with `allowed`, it may also make it."""

    def __init__(self, root: Path, units: Sequence[Source], allowed: bool) -> None:
        self.root, self.units, self.allowed = root, units, allowed
        # Names that another revision's units declare, and so are not the generator's.
        self.handwritten: set[str] = set()

    def _tools(self, patterns: Sequence[str] = TOOLS) -> list[Path]:
        found = (path for pattern in patterns for path in self.root.glob(pattern))
        return sorted(path for path in found if path.is_file())

    def _files(self, patterns: Sequence[str]) -> dict[str, bytes]:
        return {p.relative_to(self.root).as_posix(): p.read_bytes() for p in self._tools(patterns)}

    @property
    def code(self) -> dict[str, bytes]:
        return self._files(_CODE)

    @property
    def data(self) -> dict[str, bytes]:
        return self._files([*_DATA, "specification.toml"])

    def on_data_of(self, other: Generator, scratch: Path) -> Source | None:
        """The decoder that this generator makes of another checkout, none of whose code is run."""
        units = {unit.name: unit.text.encode() for unit in other.units}
        for name, content in (units | other.data | self.code).items():
            save(scratch / name, content)
        try:
            return Generator(scratch, other.units, allowed=True).output("decoder", DECODER)
        except InputError as error:
            raise InputError(str(error).replace(f"{scratch}{os.sep}", "")) from None

    def folder(self) -> Path:
        """Where the output for exactly these inputs is kept."""
        inputs = [*self.units, *(Source.read(path, path.name) for path in self._tools())]
        return cache_folder() / "generated" / digest(t for s in inputs for t in (s.name, s.text))

    def decoder(self) -> Source | None:
        built = self.root / DECODER
        if built.is_file():
            inputs = [*self._tools(), *(unit.path for unit in self.units if unit.path)]
            status = built.stat()
            if status.st_size and all(path.stat().st_mtime <= status.st_mtime for path in inputs):
                return Source.read(built, DECODER)
        return self.output("decoder", DECODER)

    def output(self, kind: str, name: str) -> Source | None:
        """What the generator prints for `--kind`, if it is cached or may be made."""
        if not self.allowed and not (cache_folder() / "generated").is_dir():
            return None
        path = self.folder() / f"{kind}.asl"
        if (cached := _unsealed(path, name)) or not self.allowed:
            return cached
        text = self.run(kind)
        save(path, f"{text}// {digest([text])}\n")
        return Source(name, text, path)

    def run(self, kind: str) -> str:
        if not (self.root / GENERATOR).is_file():
            raise InputError(f"{self.root / GENERATOR}: not found, so nothing can be generated")
        command = [sys.executable, "-B", GENERATOR]
        if kind != "decoder":
            command += ["--kind", kind]
        done = subprocess.run(
            command, cwd=self.root, capture_output=True, stdin=subprocess.DEVNULL, check=False
        )
        if done.returncode:
            last = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise InputError(
                f"{self.root / GENERATOR}: failed with status {done.returncode}: {last}"
            )
        return done.stdout.decode(errors="replace").rstrip("\n") + "\n"

    def may_declare(self, name: str) -> bool:
        """Whether a name that the units lack could be a generated one."""
        return name not in self.handwritten and bool(self._names.fullmatch(name))

    @cached_property
    def _names(self) -> re.Pattern[str]:
        script = self.root / GENERATOR
        found = _TEMPLATE.findall(read_text(script)) if script.is_file() else ()
        # What the generator only calls is declared elsewhere.
        words = {word for declared, word, called in found if declared or not called}
        spellings = map(_FIELD.split, words)
        return re.compile(
            "|".join(".+".join(p) for p in spellings if len("".join(p)) >= _LEAST_LETTERS)
        )


def _unsealed(path: Path, name: str) -> Source | None:
    """A cached file, unless it is missing or no longer matches the hash on its last line."""
    try:
        text, _, seal = read_text(path).rpartition("// ")
    except InputError:
        return None
    return Source(name, text, path) if seal.strip() == digest([text]) else None
