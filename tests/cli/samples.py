"""Small inputs for the tests of the command line."""

import json

import support

PROVE = "prove all --proofs proofs --jobs 1"
AUDIT = "audit --spec spec --proofs proofs --jobs 1"


def expect(status, line):
    """Gives all that the command printed."""
    ran = support.cli(*line.split(), report=False)
    assert ran.status == status, ran.out + ran.err
    return ran.out + ran.err


def write(name, *parts):
    support.write(name, "\n".join(parts))


def proof(name, claim="x < 4", form="// PTO-PROOF: %s", inputs="x: integer {0..3}", **keys):
    header = form % json.dumps({"id": f"demo.{name}", **keys})
    return f"{header}\nfunc Proof_{name}({inputs})\nbegin\n    assert {claim};\nend;\n"


def function(name, value):
    return f"func {name}(x: integer {{0..3}}) => integer\nbegin\n    return {value};\nend;\n"


def clause(id_="PTO-DEMO-001", text="It MUST hold.", marker="// NDF-%s:"):
    metadata = "// ndf: kind=contract level=L1 layer=state status=accepted"
    return f"{marker % 'BEGIN'} {id_}\n{metadata}\n// {text}\n{marker % 'END'} {id_}\n"


def audited(text="It MUST hold."):
    write("spec/unit.asl", clause(text=text), function("Square", "x * x"))
    write("proofs/p.asl", proof("square", "Square(x) != 5", requirements=["PTO-DEMO-001"]))
