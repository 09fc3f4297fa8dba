"""Writes the files in this folder with libraries of their formats. Run it here."""
import sqlite3

import h5py
import numpy as np
import pyarrow as pa
import pyarrow.feather
import safetensors.numpy
from tensorboardX.record_writer import RecordWriter

for name, start in ("plain.h5", 0), ("matlab.mat", 512):
    with h5py.File(name, "w", userblock_size=start) as file:
        file["x"] = np.arange(3)
safetensors.numpy.save_file({"x": np.arange(3)}, "model.safetensors")
records = RecordWriter("train.tfrecord")
records.write(b"mill,race")
records.close()
pyarrow.feather.write_feather(pa.table({"x": [1, 2]}), "old.feather", version=1)
with sqlite3.connect("table.db") as base:
    base.executescript("pragma page_size = 512; create table t (x)")
