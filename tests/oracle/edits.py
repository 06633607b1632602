"""Edits that make a new revision of a specification. Some keep its meaning, and most nearly do."""

import re

_OPPOSITES = {"<": "<=", "<=": "<", ">": ">=", ">=": ">", "==": "<=", "!=": ">", "+": "-", "-": "+"}
# Only an indented line is edited, so the types of parameters and globals stay as they are.
_REWRITES = [
    (r"(?<=[ (.])\d+(?=[ ;)}])", lambda m, rng: str(abs(int(m[0]) + rng.choice([-1, 1])))),
    (r"(?<= )([<>]=?|[=!]=|[+-])(?= )", lambda m, rng: _OPPOSITES[m[0]]),
    (r" <= (\d+)\)", lambda m, rng: f" < {int(m[1]) + 1})"),
    (r" > (\d+)\b", lambda m, rng: f" >= {int(m[1]) + 1}"),
    (r"\((\w+) \+ (\w+)\)", lambda m, rng: f"({m[2]} + {m[1]})"),
    (r"\b(\w+) = \1 \+ (.*?);", lambda m, rng: f"{m[1]} = ({m[2]}) + {m[1]};"),
    (r"(?<=return )(.*?);", lambda m, rng: f"({m[1]}) * 2 DIV 2;"),
    (r"(?<=looplimit )\d+", lambda m, rng: str(int(m[0]) + rng.choice([-1, 1]))),
    (r"(ARBITRARY: integer \{\d\.\.)(.*)\}", lambda m, rng: f"{m[1]}{m[2]} + 1}}"),
]


def edited(rng, text):
    """The text after one edit. It may be no program any more."""
    lines = text.split("\n")
    overloads = [n for n, line in enumerate(lines) if line.startswith("func Rank")][:2]
    limited = [n for n, line in enumerate(lines) if "recurselimit" in line]
    simple = [n for n, line in enumerate(lines) if re.match(r" +\S+ = .*;$", line)]
    if overloads and rng.random() < 0.5:
        first, second = overloads
        for offset in range(rng.choice([1, 4])):
            a, b = first + offset, second + offset
            lines[a], lines[b] = lines[b], lines[a]
    elif limited and rng.random() < 0.2:
        at = rng.choice(limited)
        lines[at] = lines[at][:-1] + str(int(lines[at][-1]) % 4 + 1)
    elif simple and rng.random() < 0.15:
        at = rng.choice(simple)
        lines[at - 1], lines[at] = lines[at], lines[at - 1]
    else:
        code = [n for n, line in enumerate(lines) if re.match(r" +[^ /]", line)]
        sites = [
            ([(n, match) for n in code for match in re.finditer(pattern, lines[n])], rewrite)
            for pattern, rewrite in _REWRITES
        ]
        matches, rewrite = rng.choice([site for site in sites if site[0]])
        at, match = rng.choice(matches)
        lines[at] = lines[at][: match.start()] + rewrite(match, rng) + lines[at][match.end() :]
    return "\n".join(lines)
