"""Makes a table such as mixed.csv (tables.py make PATH), or converts one to a synced Arrow file (convert PATH OUT)."""
import json
import os
import sys
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.json
import pyarrow.parquet

READERS = {".csv": pa.csv.read_csv, ".jsonl": pa.json.read_json, ".parquet": pa.parquet.read_table}
random = np.random.default_rng(1)


def vocabulary():
    return np.array(["".join(map(chr, random.integers(97, 123, random.integers(2, 10)))) for _ in range(20_000)], object)


def mixed(rows=6_000_000):
    words = vocabulary()
    return {
        "id": np.arange(rows),
        **{f"i{n}": random.integers(0, 10 ** (n + 2), rows) for n in range(4)},
        **{f"f{n}": random.normal(0, 100, rows).round(4) for n in range(8)},
        "gaps": pa.array(random.random(rows).round(3), mask=random.random(rows) < 0.1),
        "category": words[random.integers(0, 30, rows)],
        "word": random.choice(words, rows),
    }


def wide(rows=50_000):
    return {f"c{n}": random.normal(0, 10, rows).round(3) for n in range(1000)}


def text(rows=600_000):
    words = vocabulary()

    def sentences(most):
        return [
            " ".join(words[random.zipf(1.3, random.integers(most // 3, most)) % len(words)]) + ', "é"' * (row % 9 == 0)
            for row in range(rows)
        ]

    return {"id": np.arange(rows), "title": sentences(8), "body": sentences(160)}


def lists(rows=800_000):
    ends = np.cumsum([0, *random.integers(10, 100, rows)], dtype="int32")
    return {
        "id": np.arange(rows),
        "tokens": pa.ListArray.from_arrays(ends, random.zipf(1.2, ends[-1]).clip(0, 50_000).astype("int32")),
        "embedding": pa.ListArray.from_arrays(np.arange(rows + 1, dtype="int32") * 32, random.normal(0, 1, rows * 32).round(4)),
    }


def times(rows=6_000_000):
    when = pa.array(random.integers(15 * 10**14, 18 * 10**14, rows), pa.timestamp("us"))
    return {"id": np.arange(rows), "when": when, "value": random.normal(0, 10, rows).round(3)}


def make(path):
    table = pa.table({"mixed": mixed, "wide": wide, "text": text, "lists": lists, "times": times}[path.stem]())
    if path.suffix == ".parquet":
        pa.parquet.write_table(table, path)
    elif path.suffix == ".csv":
        pa.csv.write_csv(table, path)
    else:
        with path.open("w", encoding="utf-8") as out:
            for batch in table.to_batches(20_000):
                out.writelines(json.dumps(row, separators=(",", ":"), ensure_ascii=False) + "\n" for row in batch.to_pylist())


def convert(path, output):
    table = READERS[path.suffix](path)
    with output.open("wb") as out:
        with pa.ipc.new_file(out, table.schema) as writer:
            writer.write_table(table)
        out.flush()
        os.fsync(out.fileno())


if __name__ == "__main__":
    {"make": make, "convert": convert}[sys.argv[1]](*map(Path, sys.argv[2:]))
