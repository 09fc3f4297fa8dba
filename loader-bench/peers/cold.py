"""Bytes per second of NumPy's shuffled map from a cold page cache, over a file taken as rows of 788 bytes: cold.py FILE."""
import os
import sys
import time

import numpy as np

from turns import serve

ROW_BYTES, BATCH, MAX_SECONDS = 788, 256, 30


def epoch(_):
    with open(sys.argv[1], "rb") as file:
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
    rows = os.path.getsize(sys.argv[1]) // ROW_BYTES
    order = np.random.default_rng(0).permutation(rows)
    start, done = time.perf_counter(), 0
    x = np.asarray(np.memmap(sys.argv[1], np.uint8, "r", shape=(rows, ROW_BYTES)))
    while done < rows and time.perf_counter() - start < MAX_SECONDS:
        done += len(x[order[done:done + BATCH]])
    return done * ROW_BYTES / (time.perf_counter() - start)


serve(epoch)
