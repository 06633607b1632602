"""A proof whose header has `forms` is a family: it stands for one proof of each matching form."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence

import msgspec

from ptoverify.asl.errors import AslError
from ptoverify.asl.source import Source, Span
from ptoverify.spec.catalogue import builder, inputs, literal
from ptoverify.spec.forms import Form, identifier
from ptoverify.spec.headers import ContractHeader, Headed, ProofHeader


class Members(Source):
    """The text of a family's proofs. Each calls the family's function with its own form."""

    def __init__(self, head: Headed, id_: str, text: str) -> None:
        super().__init__(f"<{id_}>", text)
        self.head, self.id = head, id_


def members(
    family: Headed, forms: Sequence[Form], clauses: Mapping[str, list[str]]
) -> Members | None:
    """None if no form matches. `clauses` has the ids of those in each file."""
    header, span, subprogram = family
    assert isinstance(header, ProofHeader) and header.forms is not None
    if isinstance(header, ContractHeader):
        raise AslError(span, "a contract cannot have `forms`")
    try:
        pattern = re.compile(header.forms)
    except (re.error, RecursionError, OverflowError) as error:
        raise AslError(span, f"`forms` is no regular expression: {error}") from None
    formals = {
        name: Span(span.source, type_.start, type_.end).text
        for name, type_ in subprogram.signatures[0].arguments
    }
    for name in pattern.groupindex:
        if formals.get(name) not in ("string", "boolean"):
            message = f"`{subprogram.name}` needs a string or boolean for the group `{name}`"
            raise AslError(span, message)
    needs_word = "InstructionForm" in formals.values()
    texts = [
        _member(family, header, formals, form, match, clauses.get(form.span.source.name, []))
        for form in forms
        if (form.patterns or not needs_word) and (match := pattern.fullmatch(form.mnemonic))
    ]
    return Members(family, header.id, "\n".join(texts)) if texts else None


def _member(
    family: Headed,
    header: ProofHeader,
    formals: Mapping[str, str],
    form: Form,
    match: re.Match[str],
    clauses: list[str],
) -> str:
    own: dict[str, str] = {}
    arguments = []
    for name, type_ in formals.items():
        if type_ == "InstructionForm":
            own |= inputs(form)
            arguments.append(f"{builder(form)}({', '.join(inputs(form))})")
        elif name in match.re.groupindex:
            arguments.append(_constant(bool(match[name]) if type_ == "boolean" else match[name]))
        elif name.startswith("record_"):
            arguments.append(_constant(_recorded(family, form, name.removeprefix("record_"))))
        else:
            own[name] = type_
            arguments.append(name)
    is_alone = len(form.instruction.header.catalog_records) == 1
    suffix = re.sub(r"[^a-z0-9_.]", "-", (form.mnemonic if is_alone else form.id).lower())
    keys = msgspec.to_builtins(header) | {"id": f"{header.id}.{suffix}", "forms": None}
    keys["summary"] = f"{form.assembly or form.mnemonic}: {header.summary}".removesuffix(": ")
    if header.covers:
        keys["requirements"] = [*header.requirements, *clauses]
        keys["instructions"] = [*header.instructions, form.mnemonic]
    name = family.subprogram.name
    return f"""// PTO-PROOF: {json.dumps(keys)}
func {name}_{identifier(form.id)}({", ".join(f"{n}: {t}" for n, t in own.items())})
begin
    {name}({", ".join(arguments)});
end;
"""


def _recorded(family: Headed, form: Form, key: str) -> str | int:
    if not isinstance(value := form.record.get(key), str | int):
        message = f"the record of {form.mnemonic} at {form.span} has no text or number `{key}`"
        raise AslError(family.span, message)
    return value


def _constant(value: str | int | None) -> str:
    return str(value).upper() if isinstance(value, int) else literal(value or "")
