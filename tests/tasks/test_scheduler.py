"""The order of tasks, the replacing of workers, and how work is divided and estimated."""

import json
import os
from pathlib import Path
from types import SimpleNamespace

import pytest

from ptoverify.report import terminal
from ptoverify.results import Result
from ptoverify.smt import backend
from ptoverify.tasks import workers
from ptoverify.tasks.scheduler import run_tasks, schedule

from support import cli, header, prove_text, write

NEEDS = {0: [3], 1: [0, 2], 2: [], 3: [2], 4: []}


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_task_starts_after_those_that_it_needs(jobs):
    ended = {}

    def start(task):
        if task == 3:
            ended[task] = 10 + ended[2]
            return None
        return [ended[other] for other in NEEDS[task]]

    for done in schedule([*NEEDS], NEEDS.get, start, lambda _, got, __: 1 + sum(got), jobs, 30):
        ended[done.task] = done.value
    assert ended == {2: 1, 3: 11, 0: 12, 1: 14, 4: 1}


def test_a_worker_is_kept_until_it_retires():
    def work(retires, _):
        if retires:
            workers.retire()
        return os.getpid()

    first, second, third, fourth = (f.value for f in run_tasks([0, 1, 0, 0], work, 1, 30))
    assert first == second != third == fourth


def test_z3_out_of_memory_is_unknown_and_the_next_proof_still_runs(monkeypatch):
    monkeypatch.setattr(backend, "MEMORY_MEGABYTES", 40)
    text = f"""{header("large")}func Large(x: bits(2048), y: bits(2048), z: bits(2048))
    begin assert ((x AND y) + (x OR y)) + (x XOR z) == (x + y) + ((x OR z) - (x AND z)); end;
    {header("small")}func Small(x: integer, y: integer) begin assert x < y || x + 1 > y; end;"""
    ran = prove_text(text, "--jobs", 1)
    assert (ran.status, ran.verdicts) == (3, {"large": "unknown", "small": "proved"})
    assert "memory" in ran.results["large"]["reason"]


@pytest.mark.parametrize(
    ("texts", "cores"),
    [
        (["250000 100000"], 3),
        (["max 100000"], 8),
        (["9900000 100000"], 8),
        (["50000", "100000"], 1),
        (["-1", "100000"], 8),
        ([], 8),
    ],
)
def test_the_default_number_of_workers_keeps_to_the_cpu_quota(monkeypatch, texts, cores):
    files = [write(f"quota{n}", f"{text}\n") for n, text in enumerate(texts)]
    monkeypatch.setattr(workers, "_QUOTAS", ([Path("missing")], files))
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(8), raising=False)
    assert workers.available_cores() == cores


def test_shards_are_balanced_by_the_costs_of_an_earlier_run():
    whole = prove_text("".join(f"{header(n)}func {n}() begin assert TRUE; end;\n" for n in "ABCD"))
    for result in whole.report["results"]:
        result["seconds"] = 9 if result["id"] == "C" else 1
    costs = "--costs", write("costs.json", json.dumps(whole.report))

    def shard(number, *options):
        ran = cli("prove", "all", "--proofs", "proofs.asl", "--shard", f"{number}/2", *options)
        return "".join(ran.results), write(f"{number}{len(options)}.json", json.dumps(ran.report))

    (one, first), (two, second), (plain, other) = shard(1, *costs), shard(2, *costs), shard(2)
    assert (one, two, plain) == ("C", "ABD", "BD")
    assert cli("merge", first, second).verdicts == whole.verdicts
    assert cli("merge", first, other).status == 2


def test_the_estimate_goes_by_the_results_that_took_work(monkeypatch, capsys):
    clock = SimpleNamespace(now=0)
    monkeypatch.setattr(terminal, "time", SimpleNamespace(monotonic=lambda: clock.now))
    with terminal.Terminal().progress() as advance:
        for clock.now, cached in ((1, True), (2, False), (10, False), (600, False), (601, False)):
            advance(Result(id="p", verdict="proved", ok=True, cached=cached), 5)
    estimates = [line.partition("about ")[2] for line in capsys.readouterr().out.splitlines()]
    assert estimates == ["", "", "10 s left", "3 min left", ""]
