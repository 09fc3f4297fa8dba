"""Shuffled batches of one field or view of fine-tuning, click logs or audio, from memory: fields.py NAME."""
import sys

import numpy as np

from turns import serve, shuffled

random = np.random.default_rng(7)


def starts_of(lengths):
    return np.concatenate([[0], np.cumsum(lengths)])


def counts():
    values = random.integers(0, 5000, (500_000, 13)).astype(np.float32)
    values[random.random(values.shape) < 0.2] = np.nan
    return values


def ids():
    return random.integers(0, 10_000, (500_000, 26)).astype(np.uint64) * np.uint64(1_000_003)


def documents():
    lengths = np.clip(204 / np.exp(0.32) * np.exp(0.8 * random.standard_normal(2_000_000)), 1, 2040).astype(np.int64)
    return lengths, starts_of(lengths), random.integers(0, 50_000, lengths.sum(), np.uint16)


def masked():
    lengths, starts, tokens = documents()

    def step(index):
        own = lengths[index]
        padded = np.zeros((len(index), own.max()), np.int64)
        for row, first, length in zip(padded, starts[index].tolist(), own.tolist()):
            row[:length] = tokens[first:first + length]
        return padded, np.arange(own.max()) < own[:, None], own

    return len(lengths), 64, step


def record_windows():
    lengths, starts, tokens = documents()
    counts = lengths // 64
    firsts = np.repeat(starts[:-1] - 64 * starts_of(counts)[:-1], counts) + 64 * np.arange(counts.sum())
    windows = np.lib.stride_tricks.sliding_window_view(tokens, 64)
    return len(firsts), 512, lambda index: windows[firsts[index]].astype(np.int64)


def sample_by():
    """The draws of an epoch are made beforehand, and their time is not counted."""
    values, labels = random.random((8_000_000, 32), np.float32), random.integers(0, 10, 8_000_000, np.int32)
    draws = np.repeat(np.arange(len(labels)), random.multinomial(len(labels), labels / labels.sum()))
    vectors = np.eye(10, dtype=np.float32)

    def step(index):
        ids = draws[index]
        return values.take(ids, 0), vectors.take(labels[ids], 0)

    return len(labels), 1024, step


def next_tokens():
    lengths = random.integers(32, 1024, 100_000)
    starts = starts_of(lengths)
    tokens = random.integers(0, 50_000, starts[-1], np.uint16)
    trained = np.concatenate([np.arange(length) // 100 % 2 == 1 for length in lengths])

    def step(index):
        labels = np.full((len(index), lengths[index].max()), -100, np.int64)
        for row, first, end in zip(labels, starts[index] + 1, starts[index + 1]):
            np.copyto(row[:end - first], tokens[first:end], where=trained[first:end])
        return labels

    return len(lengths), 64, step


def log1p():
    values = counts()
    return len(values), 1024, lambda index: np.log1p(np.fmax(values.take(index, 0), 0))


def is_missing():
    values = counts()
    return len(values), 1024, lambda index: np.isnan(values.take(index, 0))


def hashed():
    values = ids()

    def step(index):
        x = values.take(index, 0)
        x += np.uint64(0xE220A8397B1DCDAF)
        x ^= x >> np.uint64(30)
        x *= np.uint64(0xBF58476D1CE4E5B9)
        x ^= x >> np.uint64(27)
        x *= np.uint64(0x94D049BB133111EB)
        x ^= x >> np.uint64(31)
        x %= np.uint64(1_000_003)
        return x

    return len(values), 1024, step


def integer_categories():
    import pyarrow as pa
    import pyarrow.compute as pc

    values = ids()
    known = pa.array(np.unique(values))
    return len(values), 1024, lambda index: pc.index_in(values.take(index, 0).ravel(), known)


def multi_hot():
    lengths = random.integers(0, 9, 2_000_000)
    starts = starts_of(lengths)
    tags = random.integers(0, 256, starts[-1], np.int32)

    def step(index):
        own = lengths[index]
        places = np.repeat(starts[index] - starts_of(own)[:-1], own) + np.arange(own.sum())
        vectors = np.zeros((len(index), 256), np.float32)
        vectors[np.repeat(np.arange(len(index)), own), tags[places]] = 1
        return vectors

    return len(lengths), 1024, step


def excerpt():
    lengths = random.integers(80_000, 240_000, 1024)
    starts = starts_of(lengths)
    audio = random.integers(-30_000, 30_000, starts[-1], np.int16)

    def step(index):
        crops = np.empty((len(index), 16_000), np.float32)
        for row, first in zip(crops, starts[index] + random.integers(0, lengths[index] - 15_999)):
            np.multiply(audio[first:first + 16_000], np.float32(1 / 32_768), out=row)
        return crops

    return len(lengths), 32, step


rows, batch, step = globals()[sys.argv[1].replace("-", "_")]()
serve(shuffled(rows, batch, step), shuffled(rows, batch, step, step))
