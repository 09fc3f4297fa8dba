"""Shuffled batches of sparse rows and of text categories, from memory: features.py csr|dense|categories."""
import sys

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import scipy.sparse

from turns import serve, shuffled

random = np.random.default_rng(7)
if sys.argv[1] == "categories":
    rows, batch, names = 4_000_000, 1024, pa.array([f"city {i}" for i in range(1000)])
    texts = names.take(random.integers(0, 1000, rows))

    def step(index):
        return pc.index_in(texts.take(index), names)
else:
    rows, batch = 2_000_000, 256
    indices = (50 * np.arange(20) + random.integers(0, 50, (rows, 20))).astype(np.int32).ravel()
    starts = np.arange(0, 20 * rows + 1, 20, dtype=np.int32)
    matrix = scipy.sparse.csr_array((random.random(20 * rows, np.float32), indices, starts), (rows, 1000))

    def step(index):
        return matrix[index].toarray() if sys.argv[1] == "dense" else matrix[index]

serve(shuffled(rows, batch, step), shuffled(rows, batch, step, step))
