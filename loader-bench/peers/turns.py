"""Takes turns as a contender: for each line of seconds on standard input, prints a rate for each way of working."""
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np


def serve(*ways):
    """Each way is a function from seconds to a rate."""
    for line in sys.stdin:
        print(*(way(float(line) / len(ways)) for way in ways), flush=True)


def shuffled(rows, batch, *steps):
    """A thread for each step, which makes one batch from an array of ids. The permutation's time counts pro rata."""
    start = time.perf_counter()
    order = np.random.default_rng(0).permutation(rows)
    per_row = (time.perf_counter() - start) / rows
    shares = np.array_split(order, len(steps))
    places = [0] * len(steps)

    def work(thread, end):
        share, step, at, done = shares[thread], steps[thread], places[thread], 0
        while not done or time.perf_counter() < end:
            at = at if at + batch <= len(share) else 0
            step(share[at:at + batch])
            at += batch
            done += batch
        places[thread] = at
        return done

    def way(seconds):
        start = time.perf_counter()
        with ThreadPoolExecutor(len(steps)) as pool:
            done = sum(pool.map(work, range(len(steps)), [start + seconds] * len(steps)))
        return done / (time.perf_counter() - start + per_row * done)

    return way


def timed(job):
    """A job that returns how much it did."""

    def way(_):
        start = time.perf_counter()
        return job() / (time.perf_counter() - start)

    return way
