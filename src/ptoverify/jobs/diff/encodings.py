"""The instructions whose records give them other words, or read their words differently."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from ptoverify.asl.errors import AslError
from ptoverify.spec.forms import Form
from ptoverify.spec.subject import Subject
from ptoverify.spec.words import (
    TooManyWordsError,
    differing_words,
    forms_by_mnemonic,
    is_operation,
    layout,
    reading,
)


class Word(Struct):
    """A word, and the forms that assign it in each revision, with their fields."""

    word: str
    length: int
    old: list[str]
    new: list[str]


class Recoding(NamedTuple):
    verdict: str
    reason: str | None = None
    words: Sequence[Word] = ()


class Encodings:
    """`fault` says why the old revision's records cannot be read. A new fault is the user's."""

    def __init__(self, old: Subject, new: Subject) -> None:
        self.old: dict[str, list[Form]] = {}
        self.new: dict[str, list[Form]] = {}
        self.fault: str | None = None
        try:
            was = old.forms
        except AslError as error:
            self.fault, was = str(error), None
        try:
            self.new = forms_by_mnemonic(new.forms)
        except AslError:
            if was is not None:
                raise
        self.old = self.new if was is None else forms_by_mnemonic(was)
        self._records = [] if self.fault else [_records(subject) for subject in (old, new)]

    def changes(self) -> dict[str, Recoding]:
        found = {mnemonic: self._change(mnemonic) for mnemonic in self.new | self.old}
        return {mnemonic: change for mnemonic, change in found.items() if change}

    def with_other_records(self) -> list[str]:
        """A record says more than the encoding, and a generated decoder is made from all of it."""
        if not self._records:
            return []
        old, new = self._records
        return [mnemonic for mnemonic in new if mnemonic in old and old[mnemonic] != new[mnemonic]]

    def _change(self, mnemonic: str) -> Recoding | None:
        old, new = self.old.get(mnemonic), self.new.get(mnemonic)
        if old is not None and new is not None and layout(old) == layout(new):
            return None
        try:
            words = [self._word(mnemonic, *word) for word in differing_words(old or [], new or [])]
        except TooManyWordsError:
            return Recoding("unknown", "its encoding was edited, and no word was found to show how")
        if old is None or new is None:
            return Recoding("added" if old is None else "removed", words=words)
        return Recoding("different", "its encoding changed", words) if words else None

    def _word(self, mnemonic: str, word: int, length: int) -> Word:
        """A word that starts a block is also a command's, so only its own kind of form is named."""
        own = (self.new.get(mnemonic) or self.old[mnemonic])[0]
        old, new = (
            [
                spelled(form, word)
                for forms in side.values()
                for form in forms
                if (form.length, is_operation(form)) == (length, is_operation(own))
                and form.assigns(word)
            ]
            for side in (self.old, self.new)
        )
        return Word(word=hexadecimal(word, length), length=length, old=old, new=new)


def _records(subject: Subject) -> dict[str, object]:
    return {header.mnemonic: header.catalog_records for header, _ in subject.instructions}


def hexadecimal(word: int, length: int) -> str:
    return f"0x{word:0{-(-length // 4)}x}"


def spelled(form: Form, word: int) -> str:
    fields = ", ".join(f"{name}={value}" for name, value in reading(form, word).items())
    return f"{form.mnemonic} {fields}".rstrip()
