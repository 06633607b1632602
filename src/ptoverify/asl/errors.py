"""Errors that describe the user's input, as opposed to faults of ptoverify."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ptoverify.asl.source import Span


class InputError(Exception):
    """Input that cannot be used. The message says what is wrong and where."""


class AslError(InputError):
    """A syntax, name or type error in ASL text."""

    def __init__(self, span: Span, message: str) -> None:
        super().__init__(f"{span}:{span.column}: {message}")
        self.span = span
        self.message = message


class UndefinedError(AslError):
    """The text names a function, signature, type, field or variable that the program lacks."""

    def __init__(self, span: Span, name: str, message: str) -> None:
        super().__init__(span, message)
        self.name = name


class LimitError(InputError):
    """A size that only appears at run time is past one of the limits."""

    def __init__(self, message: str, span: Span | None = None) -> None:
        super().__init__(f"{span}: {message}" if span else message)
        self.placed = span is not None
