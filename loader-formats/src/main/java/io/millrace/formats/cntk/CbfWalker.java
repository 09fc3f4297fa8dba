package io.millrace.formats.cntk;

import io.millrace.formats.internal.unindexed.IndexBuilder;
import io.millrace.formats.internal.unindexed.IndexedSource;
import io.millrace.formats.internal.unindexed.Placement;
import io.millrace.formats.internal.unindexed.WordReader;
import io.millrace.schema.Column;
import io.millrace.schema.Limits;
import io.millrace.source.DataFile;
import io.millrace.source.RangeIndex;
import io.millrace.source.Source;
import io.millrace.source.ValueLayout;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Builds the table of contents of a CBF file, checking that every record lies within its chunk. */
final class CbfWalker {
    private static final int[] NO_SIZES = {};

    private final DataFile file;
    private final CbfHeader header;
    private final WordReader words;
    private final IndexBuilder nominalLengths = new IndexBuilder(0);
    private final StreamWalker[] streams;
    private long valueBytes;

    private final class StreamWalker {
        final String name;
        final ValueLayout layout;
        final int[] sizes;
        final IndexBuilder index;

        StreamWalker(Column column) {
            name = column.name();
            layout = new ValueLayout(column);
            sizes = new int[layout.sizeCount()];
            index = new IndexBuilder(sizes.length);
        }

        /** Adds the stream's records in one chunk, and returns where they end. */
        long walk(int chunk, long start, long end, long sequences) throws IOException {
            long at = start;
            for (long sequence = 0; sequence < sequences; sequence++) {
                for (int which = 0; which < sizes.length; which++) {
                    sizes[which] = (int) words.unsignedInt(at); // The header follows, so this is within the file.
                    at += Integer.BYTES;
                }
                long bytes = layout.byteLength(sizes, 0);
                if (bytes > Math.min(end - at, Limits.RECORD_BYTES)) {
                    throw CbfHeader.damaged(
                            file,
                            "in chunk " + chunk + ", stream \"" + name + "\" of sequence " + sequence + " at byte " + at
                                    + " passes " + (bytes > end - at ? "the chunk's end" : "the limit of 1 GiB"));
                }
                index.add(at, sizes);
                valueBytes += bytes;
                at += bytes;
            }
            return at;
        }
    }

    private CbfWalker(DataFile file) throws IOException {
        this.file = file;
        header = CbfHeader.read(file);
        words = new WordReader(file);
        streams = header.schema().columns().stream().map(StreamWalker::new).toArray(StreamWalker[]::new);
    }

    static Source index(DataFile file) throws IOException {
        return new CbfWalker(file).walk();
    }

    private Source walk() throws IOException {
        WordReader table = new WordReader(file);
        long[] firstSequences = new long[header.chunks() + 1];
        for (int chunk = 0; chunk < header.chunks(); chunk++) {
            long entry = header.tablePosition() + (long) chunk * CbfHeader.CHUNK_ENTRY_BYTES;
            long start = table.signedLong(entry);
            long sequences = table.unsignedInt(entry + Long.BYTES);
            long end = chunk + 1 < header.chunks()
                    ? table.signedLong(entry + CbfHeader.CHUNK_ENTRY_BYTES)
                    : header.position();
            walkChunk(chunk, start, end, sequences);
            firstSequences[chunk + 1] = firstSequences[chunk] + sequences;
        }
        List<Placement> placements = new ArrayList<>();
        placements.add(new Placement(nominalLengths.build(), 0));
        for (StreamWalker stream : streams) {
            placements.add(new Placement(stream.index.build(), 0));
        }
        return new IndexedSource(file, header.schema(), placements, RangeIndex.of(firstSequences), valueBytes);
    }

    private void walkChunk(int chunk, long start, long end, long sequences) throws IOException {
        long leastBytes = sequences * Integer.BYTES * (1 + streams.length);
        if (start < CbfHeader.PREFIX_BYTES || end < start || end > header.position() || leastBytes > end - start) {
            throw CbfHeader.damaged(
                    file,
                    "chunk " + chunk + " claims " + sequences + " sequences in bytes " + start + " to " + end
                            + ", where the data ends at " + header.position());
        }
        long at = start;
        for (long sequence = 0; sequence < sequences; sequence++) {
            nominalLengths.add(at, NO_SIZES);
            at += Integer.BYTES;
        }
        for (StreamWalker stream : streams) {
            at = stream.walk(chunk, at, end, sequences);
        }
    }
}
