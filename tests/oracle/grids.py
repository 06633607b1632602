"""A specification of loops over a small grid, in the shapes that tile operations have, and in
their near misses: maps that overlap or read what they write, lanes, scans, counters and folds."""

from oracle.claims import headed
from oracle.scope import Function, integers

_CELLS = 16
_MARKS = "array [[2]] of integer {0..3}"
_PLACES = [
    "row * m + column",
    "row * stride + column",
    "column * n + row",
    "row + column",
    "3 * row + column",
    "(row * m + column) DIVRM 2",
    "8 - row * m - column",
    "row",
    "k",
]
_GUARDS = ["row != k", "column < k", "{cell} == 1", "total < 2", "(row + column) MOD 2 == 0"]


class Grid:
    """It stands in for a `Spec`. `k` chooses what is observed."""

    def __init__(self, rng, tag):
        self.rng, self.source = rng, f"Cells{tag}"
        inputs = {"n": integers(0, 3), "m": integers(1, 3), "k": integers(0, 3)}
        top = Function(f"F{tag}", inputs)
        self.check, self.peek = f"Check{tag}", f"Peek{tag}"
        # It leaves the result open by one, so that the function's calls are told apart by their
        # arguments alone.
        self.contract = headed(
            "CONTRACT",
            {"id": f"c.{self.peek}", "function": self.peek},
            f"func About{self.peek}(marks: {_MARKS})",
            [f"let seen = {self.peek}(marks);", "assert (seen - marks[[0]]) IN {0, 1};"],
        )
        top.body = [
            f"var out: Held{tag};",
            f"var marks: {_MARKS};",
            "var strides: array [[4]] of integer {0..3};",
            "strides[[m]] = n; strides[[k]] = m;",
            f"let stride = strides[[{rng.choice('mn')}]];",
            "var total: integer = 0; var other: integer = 0;",
            "var seen = FALSE; var word = '0001';",
        ]
        self.results = []
        before = rng.getstate()
        top.body += self.nest("total")
        if (chance := rng.random()) < 0.3:
            # The same loops again, as a proof states a fold beside the one that it is about.
            rng.setstate(before)
            self.results += ["total - other"] * 3
        top.body += self.nest("other") if chance < 0.7 else []
        top.body.append(f"return {rng.choice(self.results)};")
        self.functions = [top]
        self.text = "\n".join(
            [
                f"var {self.source}: array [[4]] of integer {{0..1}};",
                f"type Held{tag} of record {{data: array [[{_CELLS}]] of integer, "
                f"lanes: array [[{_CELLS}]] of bits(4), tag: integer}};",
                f"func {self.peek}(marks: {_MARKS}) => integer begin return marks[[0]]; end;",
                f"func {self.check}(count: integer {{0..3}}) => boolean begin",
                "    for i = 0 to count do",
                f"        if {self.source}[[i]] == {rng.randrange(2)} then return FALSE; end;",
                "    end;",
                "    return TRUE;",
                "end;\n",
            ]
        )

    def nest(self, accumulator):
        rng = self.rng
        rows = rng.choice(["0 to n - 1", "0 to n - 1", "n - 1 downto 0", "1 to n"])
        columns = rng.choice(["0 to m - 1", "0 to m - 1", "m - 1 downto 0", "row to m - 1"])
        body = " ".join(self.statement(accumulator) for _ in range(rng.choice([1, 1, 2, 3])))
        if rng.random() < 0.3:
            return [f"for row = {rows} do let column = m - 1; {body} end;"]
        return [f"for row = {rows} do for column = {columns} do {body} end; end;"]

    def statement(self, accumulator):
        rng = self.rng
        place, before = rng.choice(_PLACES), rng.choice(_PLACES)
        cell = f"{self.source}[[{rng.choice(['row', 'column', '(row * m + column) MOD 4'])}]]"
        probe = rng.choice(["k", "k * m", "k * m + m - 1", "k * stride", "k + 1"])
        element, lane = f"out.data[[{place}]]", f"out.lanes[[({place}) DIVRM 2]]"
        observed, count = f"out.data[[{probe}]]", [accumulator, "total - other"]
        counts = f"{accumulator} = {accumulator} + 1;"
        mark = "marks[[0]] = (row + column) MOD 4;"
        # Two calls that were wrongly taken to agree would have an even sum.
        odd = [f"if n == 2 && m == 1 then {accumulator} MOD 2 else 0"] * 3
        text, results = rng.choice(
            [
                (f"{element} = {cell} + 1;", [observed, f"{observed} - {self.source}[[k]]"]),
                (f"{element} = row + 2 * column;", [observed]),
                (f"{element} = out.data[[{before}]] + 1;", [observed]),
                (f"out.data[[{accumulator} MOD 4]] = row;", [observed]),
                (
                    f"{lane}[2 * (({place}) MOD 2) +: 2] = ({cell} + 1)[1:0];",
                    ["UInt(out.lanes[[k DIVRM 2]][2 * (k MOD 2) +: 2])", "UInt(out.lanes[[k]])"],
                ),
                (f"{accumulator} = {accumulator} + {rng.choice(['1', 'k', 'row', cell])};", count),
                (f"if {element} == 0 then {element} = 1; {counts} end;", count),
                (f"{accumulator} = row + {cell};", count),
                (f"{accumulator} = 2 * {accumulator} - {cell};", count),
                (f"if {cell} > {accumulator} then {accumulator} = column; end;", count),
                (f"{mark} {accumulator} = {accumulator} + {self.peek}(marks);", odd),
                (f"{element} = {self.peek}(marks) + 1; {mark}", [observed]),
                (f"out.tag = out.tag + {rng.choice(['2', cell])};", ["out.tag"]),
                (f"word = word {rng.choice(['+ 3', '- k', f'OR {cell}[3:0]'])};", ["UInt(word)"]),
                (f"seen = seen || {cell} == 1;", ["if seen then 1 else 0"]),
                (f"if {cell} == 1 then return {rng.choice(['row', accumulator])}; end;", ["k"]),
                (f"if !{self.check}(column) then return 4; end;", [f"{self.source}[[k]]"]),
                (f"assert {cell} == 0 || row < k;", [f"{self.source}[[k]]"]),
            ]
        )
        self.results += results
        if rng.random() < 0.3:
            return f"if {rng.choice(_GUARDS).format(cell=cell)} then {text} end;"
        return text
