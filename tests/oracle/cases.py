"""A case is one program for one command: a specification, its proofs, and for `diff` its past."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from hypothesis import strategies as st

from oracle.annotations import annotation
from oracle.claims import Claim, headed
from oracle.edits import edited
from oracle.enumeration import Enumeration, TooManyRunsError, state_of
from oracle.grids import Grid
from oracle.ledgers import Ledger
from oracle.scope import Function, Place, integers, without_markers
from oracle.specs import Spec
from oracle.statements import Statements
from ptoverify.asl.declarations import reach
from ptoverify.asl.errors import InputError

# How many programs one command is given. Starting it costs more than most programs do.
BATCH = {"prove": 16, "check": 16, "diff": 8, "mutate": 1}
# A loop of this many iterations is summarised under the default thresholds.
_FAR = {"prove": 70, "check": 20, "diff": 20, "mutate": 5}
# What a lemma or an abstract function may not have.
_EFFECTS = ("state", "sums", "arbitrary", "exceptions")
# A claim quotes results, and repeated squaring gives some that the front end does not read.
_OVERLONG_NUMBER = re.compile(r"\d{4000}")


@dataclass
class Case:
    job: str
    tag: str
    spec: str
    proofs: dict = field(default_factory=dict)
    old_spec: str | None = None

    @property
    def spec_name(self):
        return f"spec{self.tag}.asl"

    @property
    def files(self):
        files = {f"proofs/{name}": text for name, text in self.proofs.items()}
        files[f"spec/{self.spec_name}"] = self.spec
        return files | ({f"old/{self.spec_name}": self.old_spec} if self.old_spec else {})

    def enumerate(self, spec):
        return Enumeration({self.spec_name: spec}, self.proofs)

    @cached_property
    def new(self):
        return self.enumerate(self.spec)

    @cached_property
    def old(self):
        return self.enumerate(self.old_spec)


class _UnsuitableError(Exception):
    """The program that was drawn does not lend itself to the job."""


class _Builder:
    def __init__(self, job, rng, tag, contracts):
        self.job, self.rng, self.tag, self.with_contracts = job, rng, tag, contracts

    def draw(self, **keys):
        self.spec = Spec(self.rng, self.tag, _FAR[self.job], **keys)
        self.top, self.helpers = self.spec.functions[-1], {}

    @cached_property
    def enumeration(self):
        return Enumeration({"spec.asl": self.spec.text}, self.helpers)

    def case(self, text):
        proofs, own = dict(self.helpers), f"proofs{self.tag}.asl"
        if text:
            proofs[own] = proofs.get(own, "") + text
        if any(_OVERLONG_NUMBER.search(text) for text in proofs.values()):
            raise _UnsuitableError
        proofs = {name: without_markers(text) for name, text in proofs.items()}
        return Case(self.job, self.tag, without_markers(self.spec.text), proofs)

    def claim(self, function, truth=0.5):
        claim = Claim(self.rng, self.enumeration, function, self.rng.random() < truth)
        if not claim.rows and self.rng.random() < 0.9:
            raise _UnsuitableError
        return claim

    def reaches(self, function):
        return reach([self.enumeration.program.function(function.name)])

    def says(self, function, word):
        return any(word in declaration.text for declaration in self.reaches(function))

    def contracts(self, share):
        if not self.with_contracts or self.rng.random() >= share:
            return ""
        chosen = [
            f for f in self.spec.functions if self.rng.random() < (0.3 if f is self.top else 0.8)
        ]
        return "".join(self.claim(f, 0.7).contract() for f in chosen if not self.says(f, "throw"))

    # Proofs

    def prove(self):
        kinds = {
            self.direct: 50,
            self.partial: 10,
            self.by_lemma: 9,
            self.by_abstraction: 12,
            self.annotated: 22,
            self.two_files: 2,
            self.of_a_ledger: 5,
            self.of_a_grid: 20,
        }
        return self.case(self.rng.choices([*kinds], [*kinds.values()])[0]())

    def direct(self):
        self.draw()
        claim, chance = self.claim(self.top), self.rng.random
        steps = ["Split(n);"] * (chance() < 0.06)
        steps += [f"Cover(n == {self.rng.randint(0, 4)});"] * (chance() < 0.06)
        body = claim.body(steps, framed=chance() < 0.15, inline=chance() < 0.15)
        return claim.proof(f"Claim{self.tag}", body) + self.contracts(0.45)

    def partial(self):
        """It assumes nothing, so it meets each run that fails in the specification."""
        self.draw()
        claim = self.claim(self.top)
        if self.rng.random() < 0.7:
            claim.assumptions = []
        body = claim.body(framed=self.rng.random() < 0.3)
        called = {declaration.name for declaration in self.reaches(self.top)}
        throwing = {f.name for f in self.spec.functions if self.says(f, "throw")}
        hidden = [
            name
            for name in (f.name for f in self.spec.functions[:-1])
            if name in called - throwing and self.rng.random() < 0.4
        ]
        return claim.proof(f"Claim{self.tag}", body, partial=True, hidden=hidden) + self.contracts(
            0.3
        )

    def of_a_ledger(self):
        self.spec, self.helpers = Ledger(self.rng, self.tag), {}
        claim = self.claim(self.spec.functions[0])
        return claim.proof(f"Claim{self.tag}", claim.body())

    def of_a_grid(self):
        self.spec, self.helpers = Grid(self.rng, self.tag), {}
        if self.rng.random() < 0.5:
            self.helpers[f"proofs{self.tag}.asl"] = self.spec.functions[0].text + "\n"
        else:
            self.spec.text += self.spec.functions[0].text
        claim = self.claim(self.spec.functions[0])
        peeks = self.with_contracts and self.spec.peek in self.spec.functions[0].text
        return claim.proof(f"Claim{self.tag}", claim.body()) + (self.spec.contract if peeks else "")

    def lemma(self, function):
        claim, name = self.claim(function, 0.8), f"About{function.name}"
        return name, claim, claim.proof(name, claim.body(count=self.rng.choice([1, 2, 3])))

    def by_lemma(self):
        self.draw(unwanted=_EFFECTS)
        about = self.rng.choice(
            [f for f in self.spec.functions if f.parameters == self.top.parameters]
        )
        (name, lemma, text), claim = self.lemma(about), self.claim(self.top)
        use = f"{name}({', '.join(about.parameters)});"
        steps = [*lemma.assumptions[self.rng.random() < 0.2 :], use]
        return text + claim.proof(f"Claim{self.tag}", claim.body(steps)) + self.contracts(0.15)

    def by_abstraction(self):
        wanted = ["recursion"] * (self.rng.random() < 0.3)
        self.draw(wanted=wanted, unwanted=_EFFECTS, sizes=[1, 2, 2])
        hidden = self.spec.functions[0]
        alike = [f for f in self.spec.functions if f.parameters == hidden.parameters]
        lemmas = [self.lemma(function) for function in alike if self.rng.random() < 0.85]
        if not lemmas:
            raise _UnsuitableError
        claim, abstract = self.claim(self.top), {hidden.name: [name for name, _, _ in lemmas]}
        body = claim.body()
        if self.rng.random() < 0.4 and lemmas[-1][1].function is self.top:
            # Few claims follow from a lemma that was drawn apart from them, but its own does.
            body = [line.strip() for line in lemmas[-1][2].strip().split("\n")[3:-1]]
        proof = claim.proof(f"Claim{self.tag}", body, abstract=abstract)
        return "".join(text for _, _, text in lemmas) + proof

    def annotated(self):
        wanted = self.rng.choice([["for"], ["while"], ["while", "limits"]])
        self.draw(wanted=wanted, unwanted=["arbitrary"], sizes=[1, 1, 2])
        name, inline = f"Claim{self.tag}", self.rng.random() < 0.3
        reached = {declaration.name for declaration in self.reaches(self.top)}
        loops = [loop for f in self.spec.functions if f.name in reached for loop in f.loops]
        if not loops:
            raise _UnsuitableError
        texts = {}
        for number, loop in enumerate(
            self.rng.sample(loops, min(len(loops), self.rng.randint(1, 2)))
        ):
            owner = name if inline and loop.function == self.top.name else loop.function
            label = f"SoFar{number}{self.tag}"
            texts[label] = annotation(self.rng, self.spec, self.top, loop, label, owner)
        claim = self.claim(self.top)
        body = claim.body(["let ghost: integer = n;"], self.rng.randrange(2), inline=inline)
        return "".join(texts.values()) + claim.proof(name, body, invariants=list(texts))

    def two_files(self):
        """Each file of proofs has a variable of its own, and both give it the same name."""
        self.draw(unwanted=_EFFECTS, sizes=[1])
        place, parts = Place(f"Own{self.tag}", integers(0, 2)), []
        for name, file in (("Theirs", "other"), ("Ours", "proofs")):
            part = Function(name + self.tag, self.top.parameters)
            part.body = Statements(self.spec, part, [place]).body(self.rng.randrange(2))
            part.body[-1] = part.body[-1].replace(";", f" + {place.text};")
            declaration = f"var {place.text}: {place.domain.text};"
            self.helpers[f"{file}{self.tag}.asl"] = f"{declaration}\n\n{part.text}\n"
            parts.append(part.call)
        both = Function(f"Gap{self.tag}", self.top.parameters)
        both.body = [f"return {' - '.join(parts)};"]
        self.helpers[f"proofs{self.tag}.asl"] += both.text + "\n"
        claim = self.claim(both)
        return claim.proof(f"Claim{self.tag}", claim.body())

    # The other jobs

    def check(self):
        under_invariant = self.rng.random() < 0.3
        self.draw(wanted=["state", "edges"] * under_invariant, sizes=[1, 2, 2, 3, 3])
        return self.case((self.invariant() if under_invariant else "") + self.contracts(0.25))

    def invariant(self):
        """It holds in the initial state, where all is zero."""
        numbers = [place for place in self.spec.places if place.domain.low is not None]
        if not numbers:
            raise _UnsuitableError
        first, second = (self.rng.choice(numbers) for _ in range(2))
        a, b = (
            place.text.format(self.rng.randrange(place.length or 1)) for place in (first, second)
        )
        condition = self.rng.choice(
            [f"{a} < {first.domain.high}"] * 3 + [f"{a} <= {b}", f"{a} == 0"]
        )
        signature = f"readonly func Holds{self.tag}() => boolean"
        return headed(
            "INVARIANT", {"id": f"i.Holds{self.tag}"}, signature, [f"return {condition};"]
        )

    def diff(self):
        self.draw(wanted=["arbitrary"] * (self.rng.random() < 0.1))
        text = ""
        if self.rng.random() < 0.3:
            claim = self.claim(self.top, 0.8)
            text = claim.proof(f"Claim{self.tag}", claim.body()) + self.contracts(0.6)
        case = self.case(text)
        case.old_spec, case.spec = case.spec, edited(self.rng, case.spec)
        try:
            case.new  # noqa: B018
        except InputError:
            raise _UnsuitableError from None
        return case

    def mutate(self):
        wanted = ["recursion"] * (self.rng.random() < 0.4)
        self.draw(wanted=wanted, unwanted=["far", "branches", "while", "overloads"], sizes=[1, 2])
        claim = self.claim(self.top, 1)
        case = self.case(claim.proof(f"Claim{self.tag}", claim.body()))
        proof = case.new.proofs[f"p.Claim{self.tag}"]
        if len(case.spec) > 450 or any(run.fails for run in case.new.runs(proof)) or not claim.rows:
            raise _UnsuitableError
        return case


def build(job, rng, tag, contracts=True):
    """A case whose runs are few and short enough to execute."""
    while True:
        try:
            case = getattr(_Builder(job, rng, tag, contracts), job)()
            for proof in case.new.proofs.values():
                case.new.runs(proof)
            for function in case.new.spec.all_functions() if job == "check" else ():
                if not function.signature.parameters:
                    case.new.runs(function, state_of([function, *case.new.invariants]))
            return case
        except (_UnsuitableError, TooManyRunsError):
            continue


def batch(job, rng, size=None, contracts=True):
    return [build(job, rng, f"_{number}", contracts) for number in range(size or BATCH[job])]


def batches(job, contracts=True):
    """The strategy. Hypothesis draws only the seed: a batch makes more choices than it records."""
    return st.randoms(use_true_random=True).map(lambda rng: batch(job, rng, contracts=contracts))
