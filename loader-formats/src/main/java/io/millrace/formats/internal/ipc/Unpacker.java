package io.millrace.formats.internal.ipc;

import io.millrace.ReadOptions;
import io.millrace.formats.internal.RangeStream;
import io.millrace.formats.internal.Task;
import io.millrace.formats.internal.arrays.ArraySet;
import io.millrace.formats.internal.ipc.ArrowArray.Range;
import io.millrace.source.DataFile;
import io.millrace.source.OrderedTasks;
import io.millrace.source.TemporaryFile;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.flatbuf.BodyCompression;
import org.apache.arrow.flatbuf.CompressionType;
import org.apache.commons.compress.compressors.zstandard.ZstdCompressorInputStream;
import org.jspecify.annotations.Nullable;

/** Decompresses the buffers of a file into a temporary one, where they can then be read as those of any other. */
final class Unpacker {
    private static final int PLAIN = -1;
    /** What zstd reaches on a run of one byte. */
    private static final int MAX_RATIO = 1 << 15;

    private static final int ALIGNMENT = 64;
    private static final int BLOCK_BYTES = 1 << 18;
    private static final int TASK_BYTES = 4 << 20;

    private final DataFile file;
    private final List<Move> moves = new ArrayList<>();
    private long end;

    private record Move(Range from, int codec, Range to) {}

    Unpacker(DataFile file) {
        this.file = file;
    }

    /** Returns where a buffer will be. A compressed one starts with its plain length, or -1 if it is plain after all. */
    Range add(Range stored, @Nullable BodyCompression compression) throws IOException {
        if (compression == null || stored.bytes() == 0) {
            return add(stored, PLAIN, stored.bytes());
        }
        long bytes = file.read(stored.position(), Long.BYTES).getLong();
        Range content = new Range(stored.position() + Long.BYTES, stored.bytes() - Long.BYTES);
        boolean known = compression.codec() == CompressionType.LZ4_FRAME || compression.codec() == CompressionType.ZSTD;
        if (!known || content.bytes() < 0 || bytes < PLAIN || bytes / MAX_RATIO > content.bytes()) {
            throw new IllegalArgumentException(misfit(stored, bytes));
        }
        return bytes == PLAIN ? add(content, PLAIN, content.bytes()) : add(content, compression.codec(), bytes);
    }

    /** Returns a file with all the buffers, which goes away when it is closed. */
    DataFile run(ReadOptions options) throws IOException {
        Task task = new Task(options.progress(), "Unpacking", file.path(), end);
        try (TemporaryFile plain = new TemporaryFile(options.temporaryFolder())) {
            try (OrderedTasks<Long> tasks = new OrderedTasks<>(file.path().toString(), task::reach)) {
                for (int first = 0, next = 0; first < moves.size(); first = next) {
                    long start = moves.get(first).to().position();
                    while (next < moves.size() && moves.get(next).to().position() < start + TASK_BYTES) {
                        next++;
                    }
                    List<Move> some = moves.subList(first, next);
                    tasks.submit(worker -> unpack(some, plain.path()));
                }
                tasks.finish();
            }
            task.finish();
            return plain.open(options.access());
        }
    }

    private Range add(Range from, int codec, long bytes) {
        if (bytes == 0) {
            return new Range(0, 0);
        }
        Range to = new Range((end + ALIGNMENT - 1) & -ALIGNMENT, bytes);
        moves.add(new Move(from, codec, to));
        end = to.position() + bytes;
        return to;
    }

    /** Returns how far the temporary file has got. */
    private long unpack(List<Move> some, Path target) throws IOException {
        byte[] block = new byte[BLOCK_BYTES];
        try (RandomAccessFile out = new RandomAccessFile(target.toFile(), "rw")) {
            for (Move move : some) {
                out.seek(move.to().position());
                long left = move.to().bytes();
                try (InputStream in = open(move)) {
                    for (int count;
                            (count = ArraySet.read(file.path().toString(), in, block)) > 0 && (left -= count) >= 0; ) {
                        out.write(block, 0, count);
                    }
                }
                if (left != 0) {
                    throw IpcFile.damaged(file, misfit(move.from(), move.to().bytes()), null);
                }
            }
            return out.getFilePointer();
        }
    }

    private InputStream open(Move move) throws IOException {
        InputStream stored = new BufferedInputStream(
                new RangeStream(file, move.from().position(), move.from().bytes()),
                (int) Math.min(BLOCK_BYTES, move.from().bytes() + 1));
        return switch (move.codec()) {
            case CompressionType.LZ4_FRAME -> new Lz4Frames(stored);
            case CompressionType.ZSTD -> new ZstdCompressorInputStream(stored);
            default -> stored;
        };
    }

    private static String misfit(Range stored, long bytes) {
        return "the buffer at byte " + stored.position() + " does not unpack to the " + bytes + " bytes that it claims";
    }
}
