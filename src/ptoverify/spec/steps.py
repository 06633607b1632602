"""Each instruction as an ASL function of its fields, which executes it from any state."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ptoverify.asl.outline import Subprogram
from ptoverify.asl.source import Span
from ptoverify.spec.catalogue import joined, word_bits
from ptoverify.spec.forms import WORD_BITS, Form, Pattern
from ptoverify.spec.words import is_operation

# What pto-spec calls the function that executes a word, the command that ends a block, and the
# functions that execute the tile operation of a block that ends.
STEP, STOP, COMMITS = "ExecutePTOInstruction", "BSTOP", "ExecuteBundleTileOperation*"
_TYPE_FIELD, _DECODED_TYPE = "field_DataType", "_BundleOperation.data_type"
_STARTED = """    _BundleActive = TRUE;
    _BundleOperation = DecodeBundleOperationDescriptor(executed_word,
        DecodeCommandForm(executed_word, {length}) as integer {{0..PTO_COMMAND_FORM_COUNT - 1}});
"""


class Step(NamedTuple):
    """The words of one pattern of a form. A tile operation's start its block; `stop` ends it."""

    form: Form
    pattern: Pattern
    stop: Form | None = None

    @property
    def _bits(self) -> list[tuple[str, int]]:
        return word_bits(self.form, self.pattern)

    @property
    def widths(self) -> dict[str, int]:
        """Its function's inputs."""
        found: dict[str, int] = {}
        for name, place in self._bits:
            if name:
                found[name] = max(found.get(name, 0), place + 1)
        return found

    def declaration(self, name: str, step: Subprogram) -> str:
        formals = ", ".join(f"{formal}: bits({width})" for formal, width in self.widths.items())
        started, arguments = "", f"executed_word, {self.form.length}"
        if self.stop:
            started = _STARTED.format(length=self.form.length)
            arguments = f"{self.stop.patterns[0].match}[0 +: {WORD_BITS}], {self.stop.length}"
        result = step.signatures[0].result
        returns = f" => {Span(step.span.source, result.start, result.end).text}" if result else ""
        return f"""func {name}({formals}){returns}
begin
    let executed_word = ZeroExtend{{{WORD_BITS}}}({joined(self._bits)});
{started}    {"return " if result else ""}{step.name}({arguments});
end;
"""

    def word(self, inputs: dict[str, str]) -> int:
        """The word that a run's inputs make."""
        values = {name: int(text, 0) for name, text in inputs.items()}
        bits = (values.get(name, 0) >> place & 1 if name else place for name, place in self._bits)
        return sum(bit << at for at, bit in enumerate(bits))

    def has(self, word: int) -> bool:
        """Whether it executes this word last."""
        mask, match = self.stop.patterns[0] if self.stop else self.pattern
        return word & mask == match

    def state(self, inputs: Mapping[str, str], given: Mapping[str, str]) -> dict[str, str]:
        """That of a run with these inputs, once a tile operation's block has been started."""
        has_type = self.stop and _TYPE_FIELD in inputs
        return {**given, **({_DECODED_TYPE: inputs[_TYPE_FIELD]} if has_type else {})}

    def inputs(self, word: int | None, state: Mapping[str, str]) -> dict[str, str]:
        """Those that make this word; for a tile operation, those that the state has decoded."""
        values = dict.fromkeys(self.widths, 0)
        for at, (name, place) in enumerate(self._bits):
            if name and word and not self.stop:
                values[name] |= (word >> at & 1) << place
        if self.stop and _TYPE_FIELD in values:
            values[_TYPE_FIELD] = int(state.get(_DECODED_TYPE, "0"), 0)
        return {name: hex(value) for name, value in values.items()}


def steps_of(forms: Sequence[Form], stops: Sequence[Form]) -> list[Step]:
    """A tile operation has none if there is no command to end its block."""
    return [
        Step(form, pattern, stops[0] if is_operation(form) else None)
        for form in forms
        for pattern in form.patterns
        if stops or not is_operation(form)
    ]
