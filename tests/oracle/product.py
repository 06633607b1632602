"""The one place where the oracle runs ptoverify: through its command line, in this process."""

import contextlib
import io
import json
import tempfile
import traceback
from pathlib import Path
from typing import NamedTuple

from ptoverify.cli.main import run


class Answer(NamedTuple):
    status: int
    report: dict | None
    complaint: str


def ptoverify(arguments, files):
    """Runs a command in a folder that holds only these files."""
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        write(Path(), files)
        report, errors = Path("answer.json"), io.StringIO()
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(errors):
            try:
                status = run([*arguments, "--json", str(report)])
            except Exception:  # PTOVERIFY_DEBUG lets a crash through.
                status = 4
                traceback.print_exc()
        written = json.loads(report.read_text()) if report.exists() else None
        return Answer(status, written, errors.getvalue().strip())


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def command(job, files, seconds):
    """The arguments for a job on the files of some cases."""
    subject = ["old", "spec"] if job == "diff" else ["all", "--spec", "spec"]
    proofs = ["--proofs", "proofs"] * any(name.startswith("proofs/") for name in files)
    return [job, *subject, *proofs, "--no-cache", "--jobs", "1", "--timeout", str(seconds)]
