"""The `ptoverify` process: its interrupts, its streams and its exit status.

It imports nothing large before `main` is ready for an interrupt.
"""

from __future__ import annotations

import gc
import os
import signal
import sys
from collections.abc import Callable, Sequence
from types import FrameType
from typing import NoReturn

INTERRUPTED = 130


def run(arguments: Sequence[str] | None = None) -> int:
    """Runs a command line, and gives its exit status."""
    import click

    from ptoverify.asl.errors import InputError
    from ptoverify.cli.program import program

    try:
        return program.main(arguments, "ptoverify", standalone_mode=False) or 0
    except click.ClickException as error:
        error.show()
        return 2
    except InputError as error:
        _complain(f"error: {error}")
        return 2
    except Exception as error:
        if _is_interrupt(error):
            _complain("interrupted")
            return INTERRUPTED
        if isinstance(error, OSError) and error.filename:
            _complain(f"error: {error.filename}: {error.strerror}")
            return 2
        if os.environ.get("PTOVERIFY_DEBUG"):
            raise
        _complain(f"ptoverify failed: {error!r} (set PTOVERIFY_DEBUG=1 for the traceback)")
        return 4


def _is_interrupt(error: BaseException | None) -> bool:
    """Click turns one into another error, and so does Python while it builds a class."""
    while error is not None and not isinstance(error, KeyboardInterrupt):
        error = error.__cause__ or error.__context__
    return error is not None


def _complain(message: str) -> None:
    from ptoverify.asl.visible import inert

    print(inert(message), file=sys.stderr, flush=True)


def _leave_at_once(*_: object) -> NoReturn:
    os._exit(INTERRUPTED)


def _on_interrupt(handler: Callable[[int, FrameType | None], object]) -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        # A shell starts a background job with SIGINT ignored.
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, handler)


def _repeat_lost_interrupt(lost: sys.UnraisableHookArgs) -> None:
    """One that lands in a finaliser cannot be raised there."""
    if isinstance(lost.exc_value, KeyboardInterrupt):
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        signal.setitimer(signal.ITIMER_REAL, 0.01)
    else:
        sys.__unraisablehook__(lost)


def main() -> NoReturn:
    _on_interrupt(_leave_at_once)
    # Trees and terms are millions of small objects that live long; collecting often is wasted.
    gc.set_threshold(200_000, 50, 100)
    from ptoverify.cli.streams import keep_going

    output = keep_going("stdout")
    keep_going("stderr")
    sys.unraisablehook = _repeat_lost_interrupt
    try:
        # From here on there may be workers to stop, and results to write.
        _on_interrupt(signal.default_int_handler)
        status = run()
        _on_interrupt(_leave_at_once)
    except BaseException as error:
        if not _is_interrupt(error):
            raise
        status = INTERRUPTED
    sys.stdout.flush()
    if output.fault:
        _complain(f"error: standard output cannot be written: {output.fault}")
        status = status or 2
    gc.freeze()
    sys.exit(status)
