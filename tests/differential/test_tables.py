"""A known value skips the tests that it cannot pass, and no other."""

import pytest

from support import cli, write

ARMS = "\n".join(
    f"    if form == {n % 7} && wide == {'TRUE' if n % 3 else 'FALSE'} then total = total + {2**n};"
    f" form = (form + {n % 2}) MOD 7; end;"
    for n in range(20)
)
SPEC = f"""
func Decode(start: integer {{0..6}}, wide: boolean) => integer
begin
    var form: integer = start;
    var total: integer = 0;
{ARMS}
    return total;
end;
"""


def decode(form, wide):
    total = 0
    for n in range(20):
        if form == n % 7 and wide == bool(n % 3):
            total, form = total + 2**n, (form + n % 2) % 7
    return total


@pytest.mark.parametrize(("offset", "verdict"), [(0, "proved"), (1, "refuted")])
def test_a_list_of_if_statements_gives_what_a_walk_through_them_gives(offset, verdict):
    claims = "\n".join(
        f"assert Decode({form}, wide) == (if wide then {decode(form, True)}"
        f" else {decode(form, False) + offset * (form == 6)});"
        for form in range(7)
    )
    proof = f'// PTO-PROOF: {{"id": "p"}}\nfunc P(wide: boolean)\nbegin\n{claims}\nend;\n'
    ran = cli("prove", "all", "--spec", write("spec.asl", SPEC), "--proofs", write("p.asl", proof))
    assert [result["verdict"] for result in ran.report["results"]] == [verdict]
