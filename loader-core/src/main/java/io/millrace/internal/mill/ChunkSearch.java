package io.millrace.internal.mill;

import io.millrace.schema.Limits;
import io.millrace.source.DataFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the chunks of a file that has no footer, by following their heads and searching past those that are damaged. */
final class ChunkSearch {
    private static final int SEARCH_BYTES = 1 << 20;

    private final DataFile file;
    private final FileLayout layouts;

    private record Head(long position, long firstRecord, ChunkEntry entry) {}

    ChunkSearch(DataFile file, FileLayout layouts) {
        this.file = file;
        this.layouts = layouts;
    }

    /** Returns the chunks from a position on, in order. */
    List<FoundChunk> from(long start) throws IOException {
        List<FoundChunk> found = new ArrayList<>();
        long position = start;
        long record = 0;
        for (Head head = next(position, record); head != null; head = next(position, record)) {
            ChunkEntry between = head.position() > position ? bridge(position, record, head) : null;
            if (between != null) {
                found.add(new FoundChunk(file, layouts, position, record, between));
            }
            found.add(new FoundChunk(file, layouts, head.position(), head.firstRecord(), head.entry()));
            position = head.position() + head.entry().totalBytes();
            record = head.firstRecord() + head.entry().records();
        }
        return found;
    }

    /** Returns the first intact head that can follow {@code record} records that end at a position. */
    private @Nullable Head next(long position, long record) throws IOException {
        Head head = headAt(position);
        if (head != null && head.firstRecord() >= record) {
            return head;
        }
        // A value may itself hold a file of this format, whose heads come between its two magic numbers.
        boolean nested = false;
        for (long at = position; at < file.size(); at += SEARCH_BYTES) {
            ByteBuffer bytes = file.read(at, Math.min(SEARCH_BYTES + Long.BYTES - 1, file.size() - at));
            for (int offset = 0; offset + Long.BYTES <= bytes.limit(); offset++) {
                long word = bytes.getLong(offset);
                if (word == Frames.FILE_MAGIC) {
                    nested = startsFile(at + offset);
                }
                head = word == Frames.CHUNK_MAGIC && !nested ? headAt(at + offset) : null;
                if (head != null && head.firstRecord() > record) {
                    return head;
                }
            }
        }
        return null;
    }

    private boolean startsFile(long magicPosition) throws IOException {
        return magicPosition + Frames.SCHEMA_OFFSET <= file.size()
                && Frames.isKnown(file.read(magicPosition + Frames.VERSION_OFFSET, Integer.BYTES)
                        .getInt());
    }

    private @Nullable Head headAt(long position) throws IOException {
        if (position + Frames.ALIGNMENT > file.size()) {
            return null;
        }
        ByteBuffer start = file.read(position, Frames.PAGE_TABLE_OFFSET);
        long firstRecord = start.getLong(Frames.FIRST_RECORD_OFFSET);
        ChunkEntry entry =
                new ChunkEntry(start.getInt(Frames.RECORDS_OFFSET), start.getInt(Frames.BODY_LENGTH_OFFSET), 0);
        boolean intact = start.getLong(0) == Frames.CHUNK_MAGIC
                && firstRecord <= Limits.RECORDS
                && entry.canHoldItsRecords(layouts)
                && position + Frames.headBytes(entry.bodyBytes()) <= file.size()
                && Frames.isIntact(file.read(position, Frames.headBytes(entry.bodyBytes())));
        return intact ? new Head(position, firstRecord, entry) : null;
    }

    /** Works out a chunk with a damaged head from its neighbours, if what is left of the head confirms the result. */
    private @Nullable ChunkEntry bridge(long position, long record, Head next) throws IOException {
        long gap = next.position() - position;
        long records = next.firstRecord() - record;
        if (gap > Integer.MAX_VALUE || records > Integer.MAX_VALUE) {
            return null;
        }
        int bodyBytes = (int) gap - Frames.headBytes((int) gap);
        if (bodyBytes + Frames.headBytes(bodyBytes) < gap) {
            bodyBytes += Frames.ALIGNMENT;
        }
        ChunkEntry entry = new ChunkEntry((int) records, bodyBytes, 0);
        if (!entry.canHoldItsRecords(layouts)) {
            return null;
        }
        ByteBuffer head = file.read(position, Frames.headBytes(bodyBytes));
        return head.getInt(Frames.RECORDS_OFFSET) == records
                        || Frames.isIntact(head.putInt(Frames.RECORDS_OFFSET, (int) records))
                ? entry
                : null;
    }
}
