package io.millrace.spark;

import io.millrace.Dataset;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;

/** One of a shard's {@code parts} runs of chunks. Only the task that opens the shard learns which chunks those are. */
record ChunkRun(ShardFile shard, int part, int parts) implements Serializable {
    List<Dataset.Chunk> chunks(Dataset opened) throws IOException {
        List<Dataset.Chunk> all = opened.chunks();
        long count = all.size();
        return all.subList((int) (count * part / parts), (int) (count * (part + 1) / parts));
    }
}
