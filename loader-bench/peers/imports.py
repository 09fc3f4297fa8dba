"""Reads a table with pyarrow or a folder of photos with Pillow (imports.py read PATH), or makes one (make PATH SOURCE)."""
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pyarrow.csv
import pyarrow.json
import pyarrow.parquet
from PIL import Image

from turns import serve, timed

READERS = {".csv": pyarrow.csv.read_csv, ".jsonl": pyarrow.json.read_json, ".parquet": pyarrow.parquet.read_table}


def make_photos(folder):
    random = np.random.default_rng(7)
    for number in range(600):
        smooth = Image.fromarray(random.integers(0, 256, (30, 40, 3), np.uint8)).resize((500, 375), Image.BICUBIC)
        (folder / str(number % 3)).mkdir(parents=True, exist_ok=True)
        smooth.save(folder / str(number % 3) / f"{number}.jpg", quality=90)


def read_photos(folder):
    def decode(path):
        return np.asarray(Image.open(path).convert("RGB").resize((224, 224), Image.BILINEAR))

    with ThreadPoolExecutor(2) as pool:
        return sum(1 for _ in pool.map(decode, folder.glob("*/*.jpg")))


def main(action, path, source=None):
    if action == "read":
        serve(timed(lambda: len(READERS[path.suffix](path)) if path.suffix else read_photos(path)))
    elif path.suffix:
        pyarrow.parquet.write_table(pyarrow.csv.read_csv(source), path)
    else:
        make_photos(path)


if __name__ == "__main__":
    main(sys.argv[1], *map(Path, sys.argv[2:]))
