"""Standard streams whose failure does not stop a run, which still has its reports to write."""

from __future__ import annotations

import io
import os
import sys
from typing import Any, Literal


class Stream(io.FileIO):
    """`fault` says why something was not written. A reader that has left is no fault."""

    fault: str | None = None

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if not isinstance(error, BrokenPipeError):
                self.fault = error.strerror
            return len(data)


def keep_going(name: Literal["stdout", "stderr"]) -> Stream:
    old = getattr(sys, name)
    stream = Stream(old.fileno(), "w", closefd=False) if old else Stream(os.devnull, "w")
    text = io.TextIOWrapper(
        io.BufferedWriter(stream),
        old.encoding if old else "utf-8",
        "backslashreplace",
        line_buffering=bool(old and (old.line_buffering or old.write_through)),
    )
    setattr(sys, name, text)
    return stream
