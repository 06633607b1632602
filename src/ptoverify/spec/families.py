"""A proof whose header has `forms` is a family: it stands for one proof of each matching form."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

import msgspec

from ptoverify.asl.errors import AslError
from ptoverify.asl.source import Source, Span
from ptoverify.spec.catalogue import builder, inputs, literal
from ptoverify.spec.clauses import Clause
from ptoverify.spec.forms import Form, identifier
from ptoverify.spec.headers import ContractHeader, Headed, ProofHeader


class Members(Source):
    """The text of a family's proofs. Each calls the family's function with its own form."""

    def __init__(self, head: Headed, id_: str, text: str) -> None:
        super().__init__(f"<{id_}>", text)
        self.head, self.id = head, id_


def members_of(
    families: Iterable[Headed], forms: Sequence[Form], clauses: Iterable[Clause]
) -> list[Members]:
    """The members of each family that has any. A fallback gets the forms that no other covers."""
    by_file: dict[str, list[str]] = defaultdict(list)
    for clause in clauses:
        by_file[clause.file].append(clause.id)
    found: list[Members] = []
    covered: set[Form] = set()
    for family in sorted(families, key=lambda family: _header(family).fallback):
        header, formals = _header(family), _formals(family)
        matches = {
            form: match
            for form, match in _matches(family, formals, forms)
            if not (header.fallback and form in covered)
        }
        if header.covers:
            covered.update(matches)
        texts = [
            _member(family, header, formals, form, match, by_file[form.span.source.name])
            for form, match in matches.items()
        ]
        if texts:
            found.append(Members(family, header.id, "\n".join(texts)))
    return found


def _header(family: Headed) -> ProofHeader:
    if isinstance(family.header, ContractHeader) or not isinstance(family.header, ProofHeader):
        raise AslError(family.span, "only a proof can have `forms`")
    return family.header


def _formals(family: Headed) -> dict[str, str]:
    """The name of each argument, and the text of its type."""
    arguments = family.subprogram.signatures[0].arguments
    return {name: Span(family.span.source, t.start, t.end).text for name, t in arguments}


def _matches(
    family: Headed, formals: Mapping[str, str], forms: Iterable[Form]
) -> Iterator[tuple[Form, re.Match[str]]]:
    try:
        pattern = re.compile(_header(family).forms or "")
    except (re.error, RecursionError, OverflowError) as error:
        raise AslError(family.span, f"`forms` is no regular expression: {error}") from None
    for name in pattern.groupindex:
        if formals.get(name) not in ("string", "boolean"):
            message = f"`{family.subprogram.name}` needs a string or boolean for the group `{name}`"
            raise AslError(family.span, message)
    needs_word = "InstructionForm" in formals.values()
    for form in forms:
        if (form.patterns or not needs_word) and (match := pattern.fullmatch(form.mnemonic)):
            yield form, match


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
            # Where the record has no such value the name stays undefined, and the proof is stale.
            value = form.record.get(name.removeprefix("record_"))
            arguments.append(_constant(value) if isinstance(value, str | int) else name)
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


def _constant(value: str | int | None) -> str:
    return str(value).upper() if isinstance(value, int) else literal(value or "")
