"""Reads a command's output through a pipe, or Arrow files with pyarrow.

    ipc.py stream COMMAND...     the command's Arrow stream, in bytes of arrays
    ipc.py once COMMAND...       the same for a whole run of the command, from its first batch to its last
    ipc.py bytes COMMAND...      the command's output as it is
    ipc.py take FILE BATCH       shuffled batches of a mapped file, in records
    ipc.py read FILE             a whole file, in records
    ipc.py make FILE CSV CODEC   writes a table
"""
import subprocess
import sys
import time

import pyarrow as pa
import pyarrow.csv

from turns import serve, shuffled, timed

PIPE_BYTES = 1 << 20


def piped(command, sizes):
    """The command only works while its pipe is being emptied, and ends when that closes."""
    pieces = sizes(subprocess.Popen(command, stdout=subprocess.PIPE, pipesize=PIPE_BYTES).stdout)

    def way(seconds):
        start, done = time.perf_counter(), 0
        while time.perf_counter() < start + seconds:
            done += next(pieces)
        return done / (time.perf_counter() - start)

    return way


def arrays(pipe):
    return (batch.get_total_buffer_size() for batch, _ in pa.ipc.open_stream(pipe).iter_batches_with_custom_metadata())


def once(command):
    with subprocess.Popen(command, stdout=subprocess.PIPE, pipesize=PIPE_BYTES) as process:
        batches = arrays(process.stdout)
        next(batches)
        return timed(lambda: sum(batches))(0)


def read(path):
    return pa.ipc.open_file(pa.memory_map(path)).read_all()


def main(action, *words):
    if action == "stream":
        serve(piped(words, arrays))
    elif action == "once":
        serve(lambda _: once(words))
    elif action == "bytes":
        serve(piped(words, lambda pipe: iter(lambda: len(pipe.read(PIPE_BYTES)), 0)))
    elif action == "take":
        table = read(words[0]).combine_chunks()  # Taking from many chunks is far slower.
        serve(*(shuffled(len(table), int(words[1]), *[table.take] * threads) for threads in (1, 2)))
    elif action == "read":
        serve(timed(lambda: len(read(words[0]))))
    else:
        table = pyarrow.csv.read_csv(words[1]).combine_chunks()
        with pa.ipc.new_file(words[0], table.schema, options=pa.ipc.IpcWriteOptions(compression=words[2])) as file:
            file.write_table(table, max_chunksize=1 << 16)


if __name__ == "__main__":
    main(*sys.argv[1:])
