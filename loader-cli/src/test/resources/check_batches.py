# Follows the Python of the manual, and checks it against what PythonTest has saved from the library.
import json
import signal

assert len(list(rest)) == 2 * 10 - 6
assert table.num_rows == 600 and table["image"].type == pa.list_(pa.list_(pa.uint8(), 28), 28)
table.validate(full=True)

PLAIN = ["web.mill", "--field", "id=id", "--field", "x:int64=pad(tokens,-1)", "--batch-size", 1499, "--seed", 7, "--epochs", 2]
PACKED = ["web.mill", "books.mill", "--weights", "1,4", "--pack", "16,0", "--field", "x:int64=tokens", "--batch-size", 300,
          "--seed", 7, "--epochs", 2]


def seen(batches):
    return [(list(batch["x"].shape), batch["x"].flatten().tolist(), batches.checkpoint) for batch in batches]


def stream(*options):
    output = subprocess.run(Batches(*options).command, stdout=subprocess.PIPE, check=True).stdout
    for batch in pa.ipc.open_stream(output):
        batch.validate(full=True)
        yield batch


def raises(kind, action):
    try:
        action()
    except kind:
        return True
    return False


for name, options, world in ("plain", PLAIN, 3), ("packed", PACKED, 2):
    lines = [json.loads(line) for line in open(name + ".jsonl")]
    expected = [(line["shape"], line["x"], line["checkpoint"]) for line in lines]
    rank = [*options, "--rank", world - 1, "--world-size", world]
    assert len(expected) > 4 and seen(Batches(*rank)) == expected, name
    ids = [batch["ids"] if name == "plain" else batch["ids"].flatten() for batch in stream(*rank)]
    assert [column.to_pylist() for column in ids] == [line["ids"] for line in lines], name
    Path("state").write_text(expected[1][2])
    assert seen(Batches(*rank, "--resume", "state")) == expected[2:], name

# The checkpoint of three ranks resumes on two, whose parts make up the batches of one.
Path("state").write_text(json.loads(open("plain.jsonl").readline())["checkpoint"])
whole, *parts = [[batch["id"].tolist() for batch in Batches(*PLAIN, "--resume", "state", "--rank", rank, "--world-size", world)]
                 for rank, world in ((0, 1), (0, 2), (1, 2))]
assert len(whole) == 5 and [sorted(a + b) for a, b in zip(*parts)] == [sorted(ids) for ids in whole]

# Neither ragged lists nor a stream that stops early pass in silence.
assert raises(pa.ArrowInvalid, lambda: tensor(pa.array([[1], [2, 3, 4]])))
with subprocess.Popen(Batches("web.mill", "--batch-size", 1, "--epochs", 10**6).command, stdout=subprocess.PIPE) as process:
    reader = pa.ipc.open_stream(process.stdout)
    reader.read_next_batch()
    process.send_signal(signal.SIGKILL)
    assert raises((pa.ArrowInvalid, OSError), reader.read_all)
assert raises(pa.ArrowInvalid, lambda: list(Batches("web.mill", "--no-shuffle", "--batch-size", 100, "--field", "x:uint8=id")))

print("checked")
