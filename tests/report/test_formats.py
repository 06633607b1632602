import json
import re
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from support import cli, header, write

FILES = {"html": "r.html", "junit": "r.xml", "sarif": "r.sarif", "markdown": "r.md"}
ALL = [word for name, file in FILES.items() for word in (f"--{name}", file)]
SPEC = """// NDF-BEGIN: PTO-X
// ndf: kind=contract level=L1 layer=tile status=accepted
// Every index MUST fit. NOTE
// NDF-END: PTO-X
constant LAST = 3;
var Bank: array [[4]] of integer;
func Fetch(index: integer {0..9}) => integer
begin
    if index > LAST then return 0; end;
    return Bank[[index]]; // NOTE
end;
"""
BROKEN = SPEC.replace("LAST = 3", "LAST = 4")
TOTAL = "func Total(n: integer {0..9}) begin - = Fetch(n); end;\n"
PROOFS = (
    header("p.total", requirements=["PTO-X"], summary="Fetching never fails")
    + TOTAL
    + header("p.again")
    + TOTAL.replace("Total", "Again")
    + header("p.holds", bounds=["one digit"])
    + "func Holds(n: integer {0..9}) begin assert n < 10; end;\n"
    + header("p.empty")
    + "func Empty() begin Assume(FALSE); end;\n"
    + header("p.absent", when="PTO-Y")
    + "func Absent() begin pass; end;\n"
)
HOSTILE = (
    "<script>alert(1)</script><img src=x onerror=y> ]]> &amp; [a](1) ![i](b) @name #1 ``` ` | **b**"
    " [red]x[/red] {0} {{ 7 * 7 }} \x1b[2J \x00 \u202e \uffff ##[error]e ##vso[task.complete]"
)


def proved(spec=BROKEN, proofs=PROOFS):
    write("spec/a unit.asl", spec)
    return cli("prove", "all", "--spec", "spec", "--proofs", write("p.asl", proofs), *ALL)


def compared(old, new, proofs=PROOFS):
    write("old/a unit.asl", old)
    write("spec/a unit.asl", new)
    return cli("diff", "old", "spec", "--proofs", write("p.asl", proofs), *ALL)


def read(name):
    return Path(FILES[name]).read_text(encoding="utf-8")


def cases():
    found = ElementTree.parse(FILES["junit"]).iter("testcase")
    return {c.get("name"): next((e.tag for e in c if e.tag != "system-out"), None) for c in found}


def sarif():
    return json.loads(read("sarif"))["runs"][0]["results"]


class Page(HTMLParser):
    def __init__(self):
        super().__init__()
        self.tags, self.attributes, self.text = set(), [], ""
        self.feed(read("html"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data


def test_junit_has_a_case_for_each_proof():
    proved()
    assert cases() == {
        "p.total": "failure", "p.again": "failure", "p.holds": None, "p.empty": "error",
        "p.absent": "skipped",
    }  # fmt: skip
    root = ElementTree.parse(FILES["junit"]).getroot()
    assert [root.get(name) for name in ("tests", "failures", "errors", "skipped")] == list("5211")
    assert "n = 4" in root.find(".//failure").text
    assert "bound: one digit" in root.find(".//system-out").text


def test_sarif_has_one_result_at_the_failing_line():
    proved()
    failure, vacuous = sarif()
    assert (failure["ruleId"], failure["level"], vacuous["level"]) == ("index", "error", "warning")
    assert failure["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "spec/a%20unit.asl"},
        "region": {"startLine": 10, "startColumn": 12, "endLine": 10, "endColumn": 25},
    }
    assert failure["properties"] == {"results": ["p.total", "p.again"], "requirements": ["PTO-X"]}
    steps = failure["codeFlows"][0]["threadFlows"][0]["locations"]
    assert [step["location"]["message"]["text"] for step in steps] == ["Total", "Fetch"]
    proved("\n\n" + BROKEN)
    assert sarif()[0]["partialFingerprints"] == failure["partialFingerprints"]
    proved(SPEC, header("p.total") + TOTAL)
    assert sarif() == []


def test_the_page_has_the_clause_the_source_and_the_calls_and_needs_no_other_file():
    proved()
    page = Page()
    for text in ("2 of 5 proofs failed.", "Every index MUST fit.", "Fetch(index=4)", "one digit"):
        assert text in page.text
    assert "<mark>Bank[[index]]</mark>" in read("html")
    assert "if index > LAST then return 0; end;" in page.text
    assert not page.tags & {"script", "link", "img", "iframe"}
    assert all(value[0] == "#" for name, value in page.attributes if name in ("href", "src"))


def test_markdown_has_the_line_and_the_input():
    ran = proved()
    assert read("markdown").startswith("## ptoverify prove: 2 of 5 proofs failed.")
    assert ">    10 |     return Bank[[index]];" in read("markdown")
    assert "n = 4" in read("markdown")
    assert "return Bank[[index]];" in ran.out


def test_markdown_fits_in_a_comment():
    asserts = "".join(f"assert n != {n}; // {'x' * 700}\n" for n in range(30))
    proved(SPEC, header("p.many") + f"func Many(n: integer {{0..99}}) begin\n{asserts}end;")
    assert 50_000 < len(read("markdown").encode()) < 65_536
    assert MarkdownIt().parse(read("markdown"))[-2].content.startswith("This summary is cut short")


def test_in_a_diff_only_what_is_new_fails():
    compared(SPEC, BROKEN)
    assert [name for name, tag in cases().items() if tag == "failure"] == ["p.total", "p.again"]
    first = sarif()[0]
    assert (first["level"], first["baselineState"]) == ("error", "new")
    fails, changed = first["relatedLocations"]
    assert changed["message"]["text"] == "LAST changed" and "Fetch" in fails["message"]["text"]
    assert first["locations"][0]["physicalLocation"] == changed["physicalLocation"]
    for text in (read("markdown"), Page().text):
        assert "constant LAST = 4;" in text and "returns 0" in text and "breaks 2 proofs" in text
    assert compared(BROKEN, BROKEN.replace("return 0", "return 1")).status == 0
    assert not {"failure", "error"} & set(cases().values())
    assert [(r["level"], r["baselineState"]) for r in sarif()] == [("note", "unchanged")]


@pytest.mark.parametrize("command", ["prove", "diff"])
def test_text_from_a_specification_stays_text(command):
    summary = f"{HOSTILE}\n::error::x\n```\n# Heading"
    picture = {"kind": "bytes", "size": "8", "marks": {summary: "n"}}
    proofs = header(
        "p.total",
        requirements=["PTO-X", summary],
        summary=summary,
        bounds=[summary],
        picture=picture,
    )
    spec = (
        BROKEN.replace("NOTE", HOSTILE)
        .replace("return Bank[[index]]", "return Bank[[index]][3:0\n]\n::'1' ")
        .replace("=> integer", "=> bits(5)")
        .replace("return 0", "return Zeros{5}")
    )
    write("spec/::error::<b>`[x].asl", f"func Other() begin assert FALSE; end; // {HOSTILE}")
    proofs += TOTAL + header("p.other") + "func Calls() begin Other(); end;"
    ran = proved(spec, proofs) if command == "prove" else compared(SPEC, spec, proofs)
    assert ran.status == 1 and "[red]x[/red]" in ran.out
    for text in (ran.out, *map(read, FILES)):
        assert not re.search(r"(?m)[\x00\x1b\u202e\uffff]|^\s*::|##\w*\[", text)
    page = Page()
    assert "<script>alert(1)</script>" in page.text and "{{ 7 * 7 }}" in page.text
    assert not page.tags & {"script", "img"} and "onerror" not in dict(page.attributes)
    assert "]]> &amp;" in ElementTree.parse(FILES["junit"]).find(".//failure").text
    for result in sarif():
        assert not re.search(r"(?<!\\)[\[\]]|(?<!\{)\{\d", result["message"]["text"])
    blocks = MarkdownIt("commonmark").enable("table").parse(read("markdown"))
    tokens = [token for block in blocks for token in (block, *(block.children or ()))]
    assert not {token.type for token in tokens} & {
        "html_block",
        "html_inline",
        "link_open",
        "image",
    }
    assert not [t for t in tokens if t.type == "text" and re.search("[@#<`]|Heading", t.content)]
    assert any("@name" in token.content for token in tokens if token.type == "code_inline")


def test_check_tells_a_new_alarm_from_the_baseline():
    write("spec/unit.asl", BROKEN)
    assert cli("check", "all", "--spec", "spec", *ALL).status == 1
    assert (cases(), sarif()[0]["level"]) == ({"Fetch": "failure"}, "error")
    cli("check", "all", "--spec", "spec", "--write-baseline", "known.json")
    assert cli("check", "all", "--spec", "spec", "--baseline", "known.json", *ALL).status == 0
    assert (cases(), sarif()[0]["level"]) == ({"Fetch": "skipped"}, "note")


def test_a_failing_test_program_is_shown_in_its_source():
    write("spec/unit.asl", SPEC)
    main = "func main() => integer begin\nlet n = Fetch(1);\nassert n == 1;\nreturn 0; end;"
    write("spec/t.asl", f'// PTO-TEST: {{"id":"T"}}\n{main}')
    assert cli("test", "all", "--spec", "spec", *ALL).status == 1
    assert cases() == {"T": "failure"} and "let n = Fetch(1);" in Page().text


def test_a_file_that_cannot_be_written_does_not_cost_the_others():
    write("taken", "")
    ran = cli("prove", "all", "--proofs", write("p.asl", SPEC + PROOFS), *ALL, "--junit", "taken/x")
    assert ran.status == 2 and "taken/x: cannot be written" in ran.err
    assert ran.report and read("html")


def test_no_format_is_imported_unless_it_is_asked_for():
    write("p.asl", SPEC + header("p.total") + TOTAL)
    script = (
        "import sys; from ptoverify.cli.main import run; run(sys.argv[1:]); print(*sys.modules)"
    )
    command = [sys.executable, "-c", script, "prove", "all", "--proofs", "p.asl"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert "ptoverify.cli.outputs" in loaded
    assert not [name for name in loaded if re.search("jinja2|formats|exhibits", name)]
