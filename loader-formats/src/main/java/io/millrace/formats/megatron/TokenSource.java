package io.millrace.formats.megatron;

import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.Remedy;
import io.millrace.schema.Schema;
import io.millrace.source.DataFile;
import io.millrace.source.Fingerprint;
import io.millrace.source.Source;
import io.millrace.source.Spans;
import java.io.IOException;

/** A record for each sequence. The index stays in its mapping, so the heap holds nothing per record. */
final class TokenSource implements Source {
    private final String name;
    private final TokenIndex index;
    private final DataFile tokens;
    private final Schema schema;

    TokenSource(String name, TokenIndex index, DataFile tokens) throws IOException {
        this.name = name;
        this.index = index;
        this.tokens = tokens;
        schema = Schema.of(Column.of("tokens", index.type(), Column.VARIABLE));
        checkPair();
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public long size() {
        return index.sequences();
    }

    @Override
    public long fingerprint() throws IOException {
        return new Fingerprint()
                .add(index.file().sampledHash())
                .add(tokens.sampledHash())
                .value();
    }

    @Override
    public void locate(int column, Spans spans, int from, int to) throws IOException {
        Spans lengths = slots(spans, index.lengthPosition(0), Integer.BYTES, from, to);
        for (int entry = from; entry < to; entry++) {
            spans.setSize(entry, 0, lengths.buffer(entry).getInt(lengths.offset(entry)));
        }
        Spans starts = slots(spans, index.startPosition(0), Long.BYTES, from, to);
        for (int entry = from; entry < to; entry++) {
            long start = starts.buffer(entry).getLong(starts.offset(entry));
            spans.place(entry, start);
            if (start < 0 || start > tokens.size() - spans.byteLength(entry)) {
                throw outside(spans.id(entry), start, spans.byteLength(entry));
            }
        }
        tokens.resolve(spans, from, to);
    }

    @Override
    public double meanRecordBytes() {
        return (double) tokens.size() / Math.max(size(), 1);
    }

    @Override
    public void readAhead(long from, long to) throws IOException {
        if (from < to) {
            index.file().readAhead(index.lengthPosition(from), (to - from) * Integer.BYTES);
            index.file().readAhead(index.startPosition(from), (to - from) * Long.BYTES);
            long start = index.start(from);
            tokens.readAhead(start, index.end(to - 1) - start);
        }
    }

    @Override
    public void close() throws IOException {
        try (tokens) {
            index.file().close();
        }
    }

    /** Finds each entry's slot in one of the index's arrays, and brings them all into the cache. */
    private Spans slots(Spans spans, long arrayPosition, int slotBytes, int from, int to) throws IOException {
        Spans slots = spans.index(slotBytes);
        for (int entry = from; entry < to; entry++) {
            slots.place(entry, arrayPosition + spans.id(entry) * slotBytes);
        }
        index.file().resolve(slots, from, to);
        slots.touch(from, to, 1);
        return slots;
    }

    /** Some sequence must end where the tokens do. An empty one does not count, since it fits any size of token. */
    private void checkPair() throws IOException {
        checkNoOverflow();
        long furthest = 0;
        for (long sequence = size() - 1; sequence >= 0; sequence--) {
            long end = index.end(sequence);
            furthest = end == index.start(sequence) ? furthest : Math.max(furthest, end);
            if (furthest >= tokens.size()) {
                break;
            }
        }
        if (furthest != tokens.size()) {
            throw new DataException(tokens.path() + " has " + tokens.size() + " bytes but the sequences of "
                            + index.file().path() + " end at byte " + furthest
                            + "; if one is cut short or they are no pair, copy both again; if the writer numbers types its own way,"
                            + " as DeepSpeed does, name the type with the setting " + TokenIndex.TYPE)
                    .proposing(Remedy.GIVE_SETTING);
        }
    }

    /** Some writers added the offsets up in 32 bits. The last sequence then ends a multiple of 4 GiB too soon. */
    private void checkNoOverflow() throws IOException {
        long start = size() == 0 ? 0 : index.start(size() - 1);
        long lacking = size() == 0 ? 0 : tokens.size() - index.end(size() - 1);
        if (start == (int) start && lacking > 0 && (int) lacking == 0) {
            throw new DataException(index.file().path()
                    + ": its offsets overflowed at 2^31 when it was written, so the last sequence claims to start at byte "
                    + start + " and not " + (start + lacking) + "; " + tokens.path()
                    + " looks whole, so build the index again with 64-bit offsets");
        }
    }

    private DataException outside(long sequence, long start, int bytes) {
        return new DataException(index.file().path() + ": sequence " + sequence + " claims " + bytes + " bytes at byte "
                + start + " of " + tokens.path() + ", which has " + tokens.size()
                + "; the index looks damaged, so restore it from a copy");
    }
}
