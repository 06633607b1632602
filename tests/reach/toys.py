"""Small machines, written and generated."""

import json
from random import Random

from support import cli, write

STACK = """
type Mode of enumeration {Idle, Armed};
type Status of enumeration {Done, Rejected};
var _Mode: Mode;
var _Depth: integer;
var _Key: bits(16);
var _Stack: array [[6]] of bits(8);
var _Even: integer;
func Reset() begin _Mode = Idle; _Depth = 0; _Key = Zeros{16}; _Even = 0; end;
// NDF-BEGIN: PTO-ROOM-001
// ndf: kind=contract level=L1 layer=state status=accepted
// A push MUST be rejected when the stack is full.
// NDF-END: PTO-ROOM-001
readonly func HasRoom() => boolean begin return _Depth <= 6; end;
func Push(value: bits(8)) begin _Stack[[_Depth]] = value; _Depth = _Depth + 1; end;
func Fire() begin assert _Key != 0xbeef[15:0]; end;
func Armour() begin assert _Mode == Armed; end;
func Parity() begin assert _Even != 7; end;
func Unused(x: integer) begin assert x > 0; end;
func Step(word: bits(32)) => Status
begin
    case word[31:28] of
        when '0001' => if !HasRoom() then return Rejected; end; Push(word[7:0]);
        when '0010' => if _Depth == 0 then return Rejected; end; _Depth = _Depth - 1;
        when '0011' => _Mode = Armed; _Key = word[15:0] XOR 0x1234[15:0];
        when '0100' => if _Mode == Idle then return Rejected; end; Armour(); Fire(); Parity();
        when '0101' => _Even = _Even + 2;
        otherwise => return Rejected;
    end;
    return Done;
end;
"""
MENDED = STACK.replace("_Depth <= 6", "_Depth < 6")
NAMES = ("--reset", "Reset", "--step", "Step")


def invariant(id_, condition, **keys):
    header = json.dumps({"id": id_, **keys})
    return (
        f"// PTO-INVARIANT: {header}\nfunc Is_{id_}() => boolean begin return {condition}; end;\n"
    )


def form(mnemonic, opcode, field="imm", width=4, length=8):
    """The header of a form with four bits of opcode at the top, and one field at the bottom."""
    piece = {"instruction_lsb": 0, "value_lsb": 0, "width": width}
    mask, match = hex(0xF << length - 4), hex(opcode << length - 4)
    record = {
        "asm": f"{mnemonic} {field}",
        "encoding": [{"mask": mask, "match": match, "width_bits": length}],
        "fields": [{"name": field, "width": width, "pieces": [piece]}],
    }
    header = {"mnemonic": mnemonic, "catalog_records": [record]}
    return f"// PTO-INSTRUCTION: {json.dumps(header)}\n"


def run(command, *arguments, spec=STACK, proofs=None, names=NAMES):
    given = ["--proofs", write("proofs.asl", proofs)] if proofs else []
    return cli(command, *arguments, "--spec", write("spec.asl", spec), *given, *names, "--jobs", 1)


def by_function(ran):
    return {id_.partition(":")[0]: verdict for id_, verdict in ran.verdicts.items()}


def generated(seed):
    """A machine of 512 states and 16 words, and some claims about it."""
    random = Random(seed)

    def number():
        return random.choice(["_A", "_B", "_A", "_B", "UInt(word[0])", str(random.randrange(8))])

    def state_test():
        variable, relation = random.choice("AB"), random.choice(["!=", "<=", ">=", "=="])
        flags = ["_On", "!_On", f"_Mode != M{random.randrange(4)}", "_A <= _B"]
        return random.choice([f"_{variable} {relation} {random.randrange(8)}"] * 4 + flags)

    def claim():
        return " || ".join(state_test() for _ in range(random.choice((1, 2, 2, 3))))

    def statement(depth=0):
        variable = random.choice(["_A", "_B"])
        match random.randrange(9 if depth < 2 else 7):
            case 0:
                return f"{variable} = ({variable} + {random.randint(1, 2)}) as Small;"
            case 1 | 2:
                total = f"({number()} + {number()}) MOD {random.choice((4, 8))}"
                return f"{variable} = ({total}) as Small;"
            case 3:
                return f"_On = {state_test()};"
            case 4:
                return f"_Mode = M{random.randrange(4)};"
            case 5:
                return f"assert {claim()};"
            case 6:
                return f"Look({number()} - {random.randrange(2)});"
        return f"if {state_test()} then {statement(depth + 1)} {statement(depth + 1)} end;"

    arms = "\n".join(f"when '{n:03b}' => {statement()}\n{statement()}" for n in range(6))
    spec = f"""type Small of integer {{0..7}};
type Mode of enumeration {{M0, M1, M2, M3}};
var _A: Small; var _B: Small; var _On: boolean; var _Mode: Mode;
var _Table: array [[{random.randint(5, 8)}]] of boolean;
func Look(at: integer) begin - = _Table[[at]]; end;
func Reset() begin _A = {random.randrange(3)}; _B = {random.randrange(3)}; end;
func Step(word: bits(4)) begin case word[3:1] of
{arms}
otherwise => pass; end; end;
"""
    return spec, [claim() for _ in range(4)]
