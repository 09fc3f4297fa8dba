"""Writes the files in this folder with pyarrow, Polars and Hugging Face's datasets. Run it here."""
import shutil
from decimal import Decimal

import datasets
import numpy as np
import polars
import pyarrow as pa
import pyarrow.parquet


def write(name, table, new=pa.ipc.new_file, **options):
    with new(name, table.schema, options=pa.ipc.IpcWriteOptions(**options)) as out:
        out.write_table(table, max_chunksize=2)


# Every column of this can be read in place.
plain = pa.table({
    "id": pa.array([1, 2, 2**64 - 1], pa.uint64()),
    "half": pa.array(np.array([0.5, -1, 2], "f2")),
    "real": pa.array([1.5, None, 3], pa.float32()),
    "flag": [True, False, True],
    "name": pa.array(["größe", None, ""], pa.large_string()),
    "blob": [b"\x00\xff", b"", b"a"],
    "at": pa.array([0, 1, 253402300799999], pa.timestamp("ms", "Europe/Oslo")),
    "day": pa.array([0, -1, 19783], pa.date32()),
    "took": pa.array([1, 2, 3], pa.duration("us")),
    "tokens": pa.array([[1, 2, 3], [], [65535]], pa.list_(pa.uint16())),
    "even": pa.array([[1, None], [3, 4], [5, 6]], pa.large_list(pa.float64())),
    "frames": pa.array([[[1, 2]], [], [[3, 4], [5, 6]]], pa.list_(pa.list_(pa.int8()))),
    "words": [["a", "bc"], [], ["d"]],
    "point": [{"x": 1.0, "y": "a"}, {"x": 2.0, "y": "b"}, {"x": 3.0, "y": "c"}],
})
write("plain.arrow", plain)
write("plain.arrows", plain, pa.ipc.new_stream)
write("plain-legacy.arrows", plain, pa.ipc.new_stream, use_legacy_format=True, metadata_version=pa.ipc.MetadataVersion.V4)
write("plain-lz4.feather", plain, compression="lz4")
write("plain-zstd.feather", plain, compression="zstd")
pyarrow.parquet.write_table(plain, "plain.parquet")

# Only the first column of this can.
mixed = pa.table({
    "n": [1, 2, 3],
    "count": pa.array([1, None, 3], pa.int32()),
    "big": [2**53 + 1, None, -1],
    "at": pa.array([None, 1, 2], pa.timestamp("ns")),
    "flag": [True, None, False],
    "nothing": pa.nulls(3),
    "kind": pa.array(["on", None, "off"]).dictionary_encode(),
    "price": pa.array([Decimal("1.50"), None, Decimal("-0.01")], pa.decimal128(9, 2)),
    "huge": pa.array([Decimal(10**40), Decimal(0), Decimal(-1)], pa.decimal256(50, 0)),
    "code": pa.array([b"ab", b"cd", None], pa.binary(2)),
    "tokens": [[1, None], None, []],
    "grid": [[[1], [2]], [[3, 4]], []],
    "ragged": [[[1], [2, 3]], [None], None],
    "who": [{"name": "a", "at": {"x": 1}}, None, {"name": None, "at": None}],
    "turns": [[{"role": "user", "n": 1}, {"role": "bot", "n": 2}], [], [{"role": "user", "n": None}]],
    "tags": pa.array([[("a", 1)], [], [("b", 2), ("c", 3)]], pa.map_(pa.string(), pa.int8())),
})
write("mixed.arrow", mixed)
write("mixed-lz4.arrows", mixed, pa.ipc.new_stream, compression="lz4")
pyarrow.parquet.write_table(mixed, "mixed.parquet")

# What Parquet has no like of.
write("layouts.arrow", pa.table({
    "view": pa.array(["short", None, "more than twelve bytes"], pa.string_view()),
    "windows": pa.ListViewArray.from_arrays([2, 0, 1], [1, 3, 0], [7, 8, 9]),
    "runs": pa.RunEndEncodedArray.from_arrays([2, 3], ["a", "b"]),
    "labels": pa.ListArray.from_arrays([0, 2, 2, 3], pa.array(["x", "y", "x"]).dictionary_encode()),
    "pairs": pa.DictionaryArray.from_arrays(pa.array([1, 1, 0], pa.uint8()), pa.array([[1.5], [2.5, 3.5]])),
    "tensor": pa.FixedShapeTensorArray.from_numpy_ndarray(np.arange(6, dtype="i1").reshape(3, 2, 1)),
    "vector": [{"type": 1, "size": None, "indices": None, "values": [1.0, 2, 3]},
               {"type": 0, "size": 3, "indices": [2], "values": [7.0]},
               {"type": 0, "size": 3, "indices": [], "values": []}],
}))
write("deltas.arrows", pa.table({"kind": pa.chunked_array([
    pa.DictionaryArray.from_arrays(indices, values) for indices, values in (([0], ["a"]), ([1, 0], ["a", "b"]), ([0], ["c"]))
])}), pa.ipc.new_stream, emit_dictionary_deltas=True)
write("union.arrow", pa.table({
    "either": pa.UnionArray.from_sparse(pa.array([0, 1], pa.int8()), [pa.array([1, 2]), pa.array(["a", "b"])]),
    "span": pa.array([(1, 2, 3), (4, 5, 6)], pa.month_day_nano_interval()),
    "n": [1, 2],
}))

polars.DataFrame({
    "name": ["a", "a name of many more bytes"],
    "kind": polars.Series(["on", "off"], dtype=polars.Categorical),
    "tokens": [[1], [2, 3]],
    "wide": polars.Series([-1, 2**100], dtype=polars.Int128),
}).write_ipc("polars.ipc", compression="lz4")

shutil.rmtree("saved", ignore_errors=True)
features = datasets.Features({
    "text": datasets.Value("string"),
    "label": datasets.ClassLabel(names=["cat", "dog"]),
    "input_ids": datasets.List(datasets.Value("int32")),
    "grid": datasets.Array2D((2, 1), "uint8"),
})
rows = {"text": ["a", "b", "c"], "label": [1, 0, 1], "input_ids": [[1, 2], [3, 4], [5]], "grid": [[[1], [2]]] * 3}
datasets.Dataset.from_dict(rows, features).save_to_disk("saved", num_shards=2)
