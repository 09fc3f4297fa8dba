package io.millrace.formats.internal.table;

import io.millrace.schema.DataException;
import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Cuts a text file into pieces of whole records, which threads can parse apart. For one thread. */
public final class TextPieces implements Closeable {
    private static final int FIRST_BYTES = 256 << 10;
    private static final int USUAL_BYTES = 1 << 20;
    private static final int MAX_USUAL_BYTES = 8 << 20;

    /** Keeps the work per piece and column small beside the work per cell, however wide the table is. */
    private static final int LEAST_LINES = 512;

    private final TextFile file;
    private final Cutter cutter;
    private final int maxBytes;
    private final LongFunction<DataException> tooLong;
    private final Queue<byte[]> spare = new ConcurrentLinkedQueue<>();
    private byte[] buffer = {};
    private int filled;
    private int wanted = FIRST_BYTES;
    private long line;
    private boolean ended;

    /** Finds where records end. */
    public interface Cutter {
        /**
         * Returns where the last whole record ends among some bytes that start with one, or 0 if none does.
         *
         * @param last whether the file ends there, so that all of the bytes become the piece unless it says otherwise
         */
        int cut(byte[] bytes, int length, boolean last) throws IOException;
    }

    /** Some whole records, as UTF-8 at the start of an array. Closing it, on any thread, gives the array back. */
    @SuppressWarnings("ArrayRecordComponent") // Pieces are never compared.
    public record Piece(byte[] bytes, int length, long firstLine, Queue<byte[]> spare) implements AutoCloseable {
        @Override
        public void close() {
            spare.add(bytes);
        }
    }

    /**
     * Takes over a file, which stands at the start of a record.
     *
     * @param maxBytes the most that one record may take
     * @param tooLong words the refusal of a record that takes more, given its line
     */
    public TextPieces(TextFile file, long firstLine, Cutter cutter, int maxBytes, LongFunction<DataException> tooLong) {
        this.file = file;
        this.cutter = cutter;
        this.maxBytes = maxBytes;
        this.tooLong = tooLong;
        line = firstLine;
    }

    /** Returns the next piece, or null at the end. */
    public @Nullable Piece next() throws IOException {
        int end = 0;
        for (int size = Math.max(wanted, filled); end == 0; size = (int) Math.min(2L * size, maxBytes)) {
            fill(size);
            if (ended && filled == 0) {
                return null;
            }
            end = cutter.cut(buffer, filled, ended);
            if (end == 0 && ended) {
                end = filled;
            } else if (end == 0 && filled >= maxBytes) {
                throw tooLong.apply(line);
            }
        }
        Piece piece = new Piece(buffer, end, line, spare);
        int lines = Bytes.lines(buffer, 0, end);
        line += lines;
        wanted = (int) Math.max(USUAL_BYTES, Math.min(MAX_USUAL_BYTES, (long) end / (lines + 1) * LEAST_LINES));
        filled -= end;
        byte[] free = spare.poll();
        int needed = ended ? filled : Math.max(wanted, filled);
        buffer = free != null && free.length >= needed ? free : new byte[needed + needed / Byte.SIZE];
        System.arraycopy(piece.bytes(), end, buffer, 0, filled);
        return piece;
    }

    /** Returns how much of the file has been read, from 0 to 1. */
    public double share() {
        return file.share();
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private void fill(int size) throws IOException {
        if (!ended) {
            buffer = buffer.length < size ? Arrays.copyOf(buffer, size) : buffer;
            filled += file.readNBytes(buffer, filled, size - filled);
            ended = filled < size;
        }
    }
}
