package io.millrace.formats.internal.table;

import io.millrace.schema.Limits;
import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a text file into runs of lines, which threads can read apart. A line ends with a line feed, or with a carriage
 * return and one. A lone carriage return ends lines only in a file that starts with no line feed in sight.
 */
public final class LineReader implements Closeable {
    private static final int SIGHT_BYTES = 1 << 20;

    private final TextPieces pieces;
    private byte ending;

    /** Takes a line without its ending, and its number from 1. */
    public interface Listener {
        void accept(long line, int from, int to);
    }

    /** Some whole lines, which are read once, on any thread. */
    public record Lines(TextPieces.Piece piece, byte ending) {
        public void forEach(Listener listener) {
            try (piece) {
                long line = piece.firstLine();
                for (int from = 0, end; from < piece.length(); from = end + 1) {
                    end = Bytes.indexOf(piece.bytes(), ending, from, piece.length());
                    listener.accept(line++, from, end > from && piece.bytes()[end - 1] == '\r' ? end - 1 : end);
                }
            }
        }
    }

    public LineReader(Request request) throws IOException {
        pieces = new TextPieces(
                TextFile.open(request),
                1,
                this::cut,
                Limits.RECORD_BYTES,
                line -> request.fault(line, "the line has more than the limit of 1 GiB"));
    }

    /** Returns the next lines, or null at the end. */
    public @Nullable Lines next() throws IOException {
        TextPieces.Piece piece = pieces.next();
        return piece == null ? null : new Lines(piece, ending == 0 ? (byte) '\n' : ending);
    }

    /** Returns how much of the file has been read, from 0 to 1. */
    public double share() {
        return pieces.share();
    }

    @Override
    public void close() throws IOException {
        pieces.close();
    }

    private int cut(byte[] bytes, int length, boolean last) {
        if (ending == 0 && Bytes.indexOf(bytes, (byte) '\n', 0, length) < length) {
            ending = '\n';
        } else if (ending == 0
                && (last || length > SIGHT_BYTES)
                && Bytes.indexOf(bytes, (byte) '\r', 0, length) < (last ? length : length - 1)) {
            ending = '\r';
        }
        int end = ending == 0 ? 0 : length;
        while (end > 0 && !last && bytes[end - 1] != ending) {
            end--;
        }
        return end;
    }
}
