"""What each verdict claims, held against the enumeration.

Each function here takes one result of a report, and gives the reason why it is wrong, or None.
"""

import re
from collections import defaultdict

from oracle.enumeration import plain, state_of
from ptoverify.asl import types


def of_proof(enumeration, result, verdict=None):
    proof, verdict = enumeration.proofs[result["id"]], verdict or result["verdict"]
    if verdict == "proved":
        return _first_failure(enumeration.runs(proof))
    if verdict == "vacuous" and not enumeration.is_vacuous(proof):
        return "runs reach every assertion"
    if verdict == "refuted":
        return _unconfirmed(enumeration, result, lambda _: proof)
    return None


def _first_failure(runs):
    return next((f"a run fails: {run}" for run in runs if run.fails), None)


def _unconfirmed(enumeration, result, entry):
    if not result["counterexamples"]:
        return "there is no counterexample"
    names = [variable.name for variable in enumeration.variables]
    for example in result["counterexamples"]:
        function = entry(example)
        if function.signature.parameters:
            continue
        if len(set(names)) < len(names):
            # The witness's state does not say which variable of that name it means.
            arguments = enumeration.arguments(function, example)
            runs = [run for run in enumeration.runs(function) if run.arguments == arguments]
        else:
            try:
                runs = [enumeration.replay(function, example)]
            except ValueError as error:
                return f"the counterexample does not fit: {error}"
        if not any(run.fails for run in runs):
            return f"the counterexample does not fail: {runs[0]}"
    return None


def of_check(enumeration, result):
    function, verdict = enumeration.function_at(result["location"]), result["verdict"]
    if verdict == "alarm":
        return _unconfirmed(enumeration, result, lambda e: enumeration.function_at(e["stack"][0]))
    if function.signature.parameters:
        return None
    if verdict in ("safe", "trivial"):
        return _first_failure(_errors(enumeration, function))
    if verdict == "guarded":
        return _unguarded(enumeration, function)
    return None


def _errors(enumeration, function):
    return [run for run in enumeration.runs_under_invariants(function) if run.fails]


def _unguarded(enumeration, function):
    """A place at which the function fails alone must not fail under an outermost caller."""
    functions = enumeration.spec.all_functions()
    called = {used for caller in functions for used in caller.uses if used is not caller}
    if function not in called:
        return "it has no caller"
    places = {run.place for run in _errors(enumeration, function)}
    for caller in functions:
        if caller not in called and not caller.signature.parameters:
            for run in _errors(enumeration, caller):
                if run.place in places and any(f.function is function for f in run.stack):
                    return f"it fails under {caller.name}: {run}"
    return None


def of_comparison(old, new, result):
    function = new.function_at(result["location"])
    if result["verdict"] in ("added", "removed"):
        return "both revisions have it"
    if result["verdict"] == "equivalent":
        overloads = function.program.functions(function.name)
        return next(filter(None, (_difference(old, new, other) for other in overloads)), None)
    if result["verdict"] == "different":
        # A result is about all the overloads of a name, and its witness about one of them.
        examples = result["counterexamples"]
        function = new.function_at(examples[0]["failure"]) if examples else function
        return _no_difference(old, new, function, result)
    return None


def _counterpart(enumeration, function):
    def signature(f):
        return f.name, [types.describe(formal.type) for formal in f.signature.inputs]

    functions = enumeration.spec.all_functions() + enumeration.program.all_functions()
    return next(f for f in functions if signature(f) == signature(function))


def _by_name(state):
    return tuple(sorted((variable.name, plain(value)) for variable, value in state.items()))


def _outcome(run):
    if run.kind:
        return "cast" if run.kind == "constraint" else run.kind
    return plain(run.result), _by_name(run.after)


def _difference(old, new, function):
    """A start from which the sets of outcomes differ."""
    if function.signature.parameters:
        return None
    pairs = [(side, _counterpart(side, function)) for side in (old, new)]
    names = {variable.name for _, f in pairs for variable in state_of([f])}
    outcomes = defaultdict(lambda: (set(), set()))
    for position, (side, f) in enumerate(pairs):
        for run in side.runs(f, [v for v in side.variables if v.name in names]):
            outcomes[plain(run.arguments), _by_name(run.before)][position].add(_outcome(run))
    for start, (was, now) in outcomes.items():
        if was != now:
            return f"{function.name} from {start} gave {was}, and now gives {now}"
    return None


def _no_difference(old, new, function, result):
    if function.signature.parameters:
        return None
    if not result["counterexamples"]:
        return "no input tells the two apart"
    example = result["counterexamples"][0]
    try:
        was, now = (side.replay(_counterpart(side, function), example) for side in (old, new))
    except ValueError:
        # A choice that only one side can make.
        return None if _difference(old, new, function) else "every outcome is the same"
    # The executor does not tell what was thrown, which may be the difference.
    if _outcome(was) == _outcome(now) != "exception":
        return f"both run alike: {now}"
    return None


def mutated(text, result):
    location, details = result["location"], result["details"]
    lines = text.splitlines(keepends=True)
    start = len("".join(lines[: location["line"] - 1])) + location["column"] - 1
    # The report puts the edited text on one line.
    before = re.compile(r"\s+".join(map(re.escape, details["before"].split()))).match(text, start)
    assert before, f"{result['id']} edits text that is not there"
    return text[:start] + details["after"] + text[before.end() :]


def of_mutant(original, mutant, result):
    """The specification has one proof, which holds."""
    (proof,), verdict = mutant.proofs.values(), result["verdict"]
    function = original.function_at(result["location"])
    if verdict == "killed":
        if result["counterexamples"]:
            return _unconfirmed(mutant, result, lambda _: proof)
        return None if mutant.is_vacuous(proof) else "the proof is not vacuous, and no run is given"
    if failure := _first_failure(mutant.runs(proof)):
        return failure
    if verdict == "survived":
        return _no_difference(original, mutant, function, result)
    only_for_callers = "calls it" in result["reason"]
    return _difference(original, mutant, proof if only_for_callers else function)
