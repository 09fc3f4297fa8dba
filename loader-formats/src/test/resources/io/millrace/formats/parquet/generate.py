"""Writes the Parquet files beside it. Needs numpy and pyarrow."""

from base64 import b64encode
from decimal import Decimal
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pyarrow.parquet.encryption as encryption


def write(name, columns, store_schema=False, **options):
    pq.write_table(pa.table(columns), Path(__file__).with_name(name + ".parquet"), store_schema=store_schema, **options)


def ends(name):
    return np.array([np.iinfo(name).min, np.iinfo(name).max], name)


write("types", {
    **{sign + "int" + bits: ends(sign + "int" + bits) for sign in ("", "u") for bits in ("8", "16", "32", "64")},
    "float16": np.array([-1.5, 65504], "float16"),
    "float32": np.array([0.1, np.nan], "float32"),
    "float64": [0.1, -np.inf],
    "bool": [True, False],
    "text": ["007", "Zoë"],
    "category": pa.array(["b", "a"]).dictionary_encode(),
    "bytes": [b"\xff\x00", b""],
    "price": pa.array([Decimal("-12.34"), Decimal("0.10")], pa.decimal128(9, 2)),
    "whole": pa.array([Decimal(2**53 + 1), Decimal(1)], pa.decimal128(20, 0)),
    "precise": pa.array([Decimal("0.123456789012345678"), Decimal(1)], pa.decimal128(38, 18)),
    "instant": pa.array([1700000000123456789, -1], pa.timestamp("ns", "UTC")),
    "day": pa.array([19000, -1], pa.date32()),
})
write("nulls", {
    "int": pa.array([1, None], pa.int8()),
    "float": pa.array([None, 2.5], pa.float32()),
    "bool": [True, None],
    "text": [None, "NA"],
    "nothing": pa.nulls(2),
    "large": [2**53 + 1, None],
})
write("nested", {
    "fixed": pa.array([[1, 2], [3, 4], [5, 6]], pa.list_(pa.float32(), 2)),
    "large": pa.array([[1], [], None], pa.large_list(pa.uint16())),
    "holes": [[1, None], None, [3, 4]],
    "matrix": [[[1, 2], [3, 4]], [], [[5, 6]]],
    "words": [["a", "b"], ["c"], []],
    "point": [{"x": 1, "tag": {"name": "p"}}, {"x": 2, "tag": None}, {"x": 3, "tag": {"name": "q"}}],
    "turns": [[{"role": "a"}, {"role": "b"}], [], [{"role": "c"}]],
    "counts": pa.array([[("k", 1)], [], [("l", 2), ("m", 3)]], pa.map_(pa.string(), pa.int32())),
    "ragged": [[[1]], [[1], [2, 3]], []],
})
write("int96", {"instant": pa.array([1700000000123456789, -1], pa.timestamp("ns"))},
      use_deprecated_int96_timestamps=True)
write("empty", {"x": pa.array([], pa.int16())})

rows = range(300)
paged = {
    "id": list(rows),
    "word": ["w" + str(row % 7) for row in rows],
    "half": [None if row == 299 else row / 2 for row in rows],
    "list": [[row] * (row % 3) for row in rows],
}
small = dict(row_group_size=200, data_page_size=64, write_batch_size=64, write_statistics=False)
for codec in ("none", "snappy", "gzip", "lz4", "brotli"):
    write(codec, paged, compression=codec, write_page_checksum=codec == "none", **small)
write("zstd", paged, compression="zstd", data_page_version="2.0", use_dictionary=False, **small,
      column_encoding={"id": "DELTA_BINARY_PACKED", "word": "DELTA_BYTE_ARRAY", "half": "BYTE_STREAM_SPLIT"})

write("durations", {
    "span": pa.array([{"name": "a", "took": 1}], pa.struct([("name", pa.string()), ("took", pa.duration("ms"))])),
    "laps": pa.array([[2, 3]], pa.list_(pa.duration("s"))),
    "count": [4],
    "wait": pa.array([5], pa.duration("ns")),
}, store_schema=True)

write("bool-runs", {"x": [row < 1500 or row % 3 == 0 for row in range(3000)]}, compression="none", data_page_version="2.0")
write("no-structs", {"x": [[]]})
write("structs", {"x": [[{"a": 1}]]})
write("int96-far", {"t": pa.array([1, 253402214400000000, None], pa.timestamp("us"))}, use_deprecated_int96_timestamps=True)


class PlainKeys(encryption.KmsClient):
    def wrap_key(self, key, name):
        return b64encode(key)


settings = encryption.EncryptionConfiguration(footer_key="k", column_keys={"k": ["x"]}, plaintext_footer=True)
keys = encryption.CryptoFactory(lambda connection: PlainKeys())
write("encrypted", {"x": [1]}, encryption_properties=keys.file_encryption_properties(encryption.KmsConnectionConfig(), settings))
