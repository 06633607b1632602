"""`run` against the transcripts of ASLRef's own tests. Pass `-s` to see the figures."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from support import cli

_COMMAND = re.compile(r"^  \$ aslref ([\w.+-]+\.asl)\n((?:  (?!\$ ).*\n)*)", re.MULTILINE)
_HERE_FILE = re.compile(r"^  \$ cat ?> ?(\S+) <<EOF\n((?:  >.*\n)*?)  > EOF\n", re.MULTILINE)
# A diagnostic: its place and the quoted source, then its message, which may be wrapped.
_DIAGNOSTIC = re.compile(
    r"(?:File \S+, line .*\n(?:(?!ASL |File ).*\n)*?)?ASL "
    r"(?:Warning:(?:.*\n)*?.*\.\n(?:Continuing.*\n)?|(?P<error>\w+) error:.*\n(?:  .*\n)*)"
)


@dataclass
class Transcript:
    path: Path
    outcome: str
    status: int
    output: str


def _transcript(path, lines):
    text = re.sub(r"(?m)^  ", "", lines)
    status = re.search(r"(?m)^\[(\d+)\]\n\Z", text)
    text = text[: status.start()] if status else text
    error = next(filter(None, (match["error"] for match in _DIAGNOSTIC.finditer(text))), None)
    outcome = {None: "returns", "Dynamic": "fails"}.get(error, "rejected")
    return Transcript(path, outcome, int(status[1]) if status else 0, _DIAGNOSTIC.sub("", text))


def transcripts(folder):
    """Each run of one ASL1 file with the default options."""
    for script in sorted([*folder.glob("*.t/run.t"), *filter(Path.is_file, folder.glob("*.t"))]):
        text = script.read_text()
        for command in _COMMAND.finditer(text):
            path = script.parent / command[1]
            for here in _HERE_FILE.finditer(text, 0, command.start()):
                if here[1] == command[1]:
                    path = Path(f"{script.parent.name}-{script.name}-{here[1]}")
                    path.write_text(re.sub(r"(?m)^  > ?", "", here[2]).replace("\\\\", "\\"))
            if path.exists():
                yield _transcript(path, command[2])


def _as_in_a_transcript(output):
    """A transcript does not tell a last newline from the gap before the next command."""
    return output.rstrip("\n")


def test_programs_print_and_end_as_in_aslref(aslref_tests):
    counts, different = Counter(), []
    for expected in transcripts(aslref_tests):
        ran = cli("run", expected.path, "--timeout", 20)
        counts[expected.outcome] += 1
        if expected.outcome == "rejected":
            counts["rejected here too"] += ran.report is None
            counts["failing here at run time"] += ran.report is not None and ran.status == 1
            continue
        result = ran.report and ran.report["results"][0]
        stopped = bool(result and (result["counterexamples"] or "no `func main" in ran.err))
        same_end = result and (ran.status, stopped) == (
            expected.status,
            expected.outcome == "fails",
        )
        if not same_end or _as_in_a_transcript(ran.out) != _as_in_a_transcript(expected.output):
            different.append(f"{expected.path}: {expected.outcome}, here {ran.status} {ran.err}")
    executed = counts["returns"] + counts["fails"]
    print(dict(counts), f"{executed - len(different)} of {executed} agree", *different, sep="\n")
    assert executed >= 480
    assert len(different) <= executed * 0.02
