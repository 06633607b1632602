"""A checkout in small: four words, two tile operations, and a generator of their decoder."""

import json
import subprocess
from pathlib import Path

from support import header, write

GENERATOR = """import json, pathlib
pathlib.Path(__file__).with_name("ran").touch()
pathlib.Path("specification.toml").read_text()
arms = ""
units = "".join(path.read_text() for path in sorted(pathlib.Path("asl").glob("*.asl")))
for line in (line for line in units.splitlines() if line.startswith("// PTO-INSTRUCTION")):
    for record in json.loads(line.partition(":")[2])["catalog_records"]:
        for part in record.get("encoding", []):
            test = f"(word[7:0] AND {part['mask']}[7:0]) == {part['match']}[7:0]"
            arms += f"if {test} then return {record['number']}; end; "
print("constant PTO_COMMAND_FORM_COUNT = 4;")
print("func DecodeCommandForm(word: bits(64), length: integer) => integer")
print("begin " + arms + "return 4; end;")
"""
MODEL = """var _Sum: bits(8);
var _Cell: bits(8);
var _BundleActive: boolean;
var _BundleOperation: bits(1);
func Widened(amount: bits(4)) => bits(8) begin return ZeroExtend{8}(amount); end;
func Apply(subtracts: boolean, amount: bits(4))
begin
    if subtracts then
        _Sum = _Sum - Widened(amount);
    else
        _Sum = _Sum + Widened(amount);
    end;
end;
func Doubled(cell: bits(8)) => bits(8) begin return cell + cell; end;
func ExecuteBundleTileOperation()
begin
    _Cell = if _BundleOperation == '0' then Doubled(_Cell) else NOT _Cell;
end;
func DecodeBundleOperationDescriptor(word: bits(64), form: integer) => bits(1)
begin
    return word[0];
end;
func ExecutePTOInstruction(word: bits(64), length: integer) => boolean
begin
    case DecodeCommandForm(word, length) of
        when 0 => Apply(FALSE, word[3:0]);
        when 1 => Apply(TRUE, word[3:0]);
        when 2 => (_BundleActive, _BundleOperation) = (TRUE, word[0]);
        when 3 => if _BundleActive then ExecuteBundleTileOperation(); end; _BundleActive = FALSE;
        otherwise => return FALSE;
    end;
    return TRUE;
end;
"""
CLAUSE = """// NDF-BEGIN: PTO-SUM-001
// ndf: kind=contract level=L1 layer=state status=accepted
// ADD MUST add its amount.
// NDF-END: PTO-SUM-001
"""
ADDS = header("sum.adds", instructions=["ADD"], requirements=["PTO-SUM-001"]) + (
    """func Adds(amount: bits(4))
begin
    let before = _Sum;
    - = ExecutePTOInstruction(Zeros{56} :: '0001' :: amount, 8);
    assert _Sum == before + UInt(amount);
end;
"""
)


def field(name, width, at=0, **more):
    pieces = [{"instruction_lsb": at, "value_lsb": 0, "width": width}]
    return {"name": name, "width": width, "pieces": pieces, **more}


def encoded(mask, match, *fields, **more):
    part = {"mask": f"{mask:#04x}", "match": f"{match:#04x}", "width_bits": 8}
    return {"encoding": [part], "fields": list(fields), **more}


def page(mnemonic, *records):
    keys = {"mnemonic": mnemonic, "surface": "block", "catalog_records": list(records)}
    return f"// PTO-INSTRUCTION: {json.dumps(keys)}\n"


PAGES = (
    page("ADD", encoded(0xF0, 0x10, field("Amount", 4), number=0))
    + page("SUB", encoded(0xF0, 0x20, field("Amount", 4), number=1))
    + page("BSTART", encoded(0xFE, 0x30, field("Function", 1), number=2))
    + page("BSTOP", encoded(0xFF, 0x40, number=3))
    + page("TDOUBLE", {"command_mnemonic": "BSTART", "function": 0})
    + page("TNOT", {"command_mnemonic": "BSTART", "function": 1})
)


def checkout(root):
    """It has its own suites, so that none of the bundled proofs is loaded."""
    files = {
        "specification.toml": "",
        "scripts/generate-asl-decoders": GENERATOR,
        "asl/model.asl": CLAUSE + MODEL,
        "asl/pages.asl": PAGES,
        "proofs/suites.toml": "version = 1\n",
        "proofs/sum/adds.asl": ADDS,
    }
    for name, text in files.items():
        write(Path(root, name), text)


def edit(file, old, new):
    text = Path(file).read_text()
    assert text.count(old) == 1, f"{old!r} stands {text.count(old)} times in {file}"
    write(file, text.replace(old, new))


def git(line, folder="."):
    command = ["git", "-C", folder, "-c", "user.name=A", "-c", "user.email=a@example.org"]
    done = subprocess.run([*command, *line.split()], check=True, capture_output=True, text=True)
    return done.stdout.strip()


def commit(folder="."):
    for line in ("init -q -b main", "add -A", "commit -qm change"):
        git(line, folder)
