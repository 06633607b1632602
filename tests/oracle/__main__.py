"""The long run: `PYTHONPATH=tests python -m oracle --programs 20000 --jobs 2 --seed 1`."""

import argparse
import math
import os
import random
import sys
import tempfile
import traceback
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from oracle import cases, product
from oracle.parsers import fuzz_with_damage
from oracle.trial import SECONDS, Tally, Wrong, trial

SHARES = {"prove": 0.55, "check": 0.32, "diff": 0.12, "mutate": 0.01}
_PROGRAMS_FOR_A_ROUND_OF_DAMAGE = 40


def _options():
    parser = argparse.ArgumentParser("python -m oracle", description=__doc__)
    add = parser.add_argument
    add("--programs", type=int, default=1000)
    add("--jobs", type=int, default=1, help="processes")
    add("--seed", type=int, default=0)
    add("--timeout", type=float, default=SECONDS, help="CPU seconds for one verdict")
    add("--only", nargs="+", choices=[*SHARES, "parsers"], default=[*SHARES, "parsers"])
    add("--released", action="store_true", help="for f371741: no contracts, its own thresholds")
    add("--out", type=Path, help="the folder for wrong and refused programs [a temporary one]")
    return parser.parse_args()


def _plan(options):
    """Each batch as its job, its number and its size, with the jobs spread evenly."""
    shares = {job: share for job, share in SHARES.items() if job in options.only}
    batches = []
    for job, share in shares.items():
        count, size = math.ceil(options.programs * share / sum(shares.values())), cases.BATCH[job]
        batches += [
            (n / count, job, n // size, min(size, count - n)) for n in range(0, count, size)
        ]
    if "parsers" in options.only:
        rounds = math.ceil(options.programs / _PROGRAMS_FOR_A_ROUND_OF_DAMAGE)
        batches += [(n / rounds, "parsers", n, 1) for n in range(rounds)]
    return [batch[1:] for batch in sorted(batches)]


def _work(options, batch):
    """A fault of the oracle's own fails the run, but does not end it."""
    started = sum(os.times()[:4])
    try:
        tally = _tally(options, *batch)
    except Exception as error:
        tally = Tally(wrong=[Wrong(f"{error!r}\n{traceback.format_exc()}", [], {})])
    return tally, sum(os.times()[:4]) - started


def _tally(options, job, number, size):
    rng = random.Random(f"{options.seed} {job} {number}")
    if job == "parsers":
        tally = fuzz_with_damage(rng)
    else:
        drawn = cases.batch(job, rng, size, not options.released)
        if options.released:
            tally = trial(drawn, options.timeout)
        else:
            from oracle.thresholds import counting  # It reaches into today's engine.

            with counting(rng) as counts:
                tally = trial(drawn, options.timeout)
            tally.fired.update(counts.read())
    return tally


def _save(folder, label, found):
    for position, wrong in enumerate(found):
        place = folder / f"{label}-{position}"
        product.write(place, wrong.files | {"what.txt": wrong.heading})
        print(f"{place}: {wrong.what.strip().splitlines()[0]}", flush=True)


def main():
    options = _options()
    folder = options.out or Path(tempfile.mkdtemp(prefix="oracle-"))
    plan, tallies, seconds = _plan(options), defaultdict(Tally), Counter()
    with tempfile.TemporaryDirectory() as cache, ProcessPoolExecutor(options.jobs) as pool:
        os.environ["PTOVERIFY_CACHE"] = cache
        finished = (pool.map if options.jobs > 1 else map)(partial(_work, options), plan)
        for (job, number, _), (tally, spent) in zip(plan, finished, strict=True):
            tallies[job].add(tally)
            seconds[job] += spent
            _save(folder, f"wrong-{job}-{number}", tally.wrong)
            _save(folder, f"refused-{job}-{number}", tally.refusals)
    for job, tally in tallies.items():
        verdicts = ", ".join(
            f"{count} {verdict}" for verdict, count in tally.verdicts.most_common()
        )
        print(
            f"{job}: {tally.programs} programs, {seconds[job] / tally.programs:.3f} CPU s each, "
            f"{tally.decided:.1%} decided, {len(tally.wrong)} wrong\n    {verdicts}"
        )
    fired = Counter()
    for tally in tallies.values():
        fired.update(tally.fired)
    print("fired:", ", ".join(f"{name} {count}" for name, count in fired.items()))
    return int(any(tally.wrong for tally in tallies.values()))


if __name__ == "__main__":
    sys.exit(main())
