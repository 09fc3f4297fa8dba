package io.millrace.images.codec;

import java.nio.ByteOrder;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * Cuts a rectangle out of a JPEG scan that has restart markers, without decoding it. Reusable, for one thread.
 *
 * <p>A scan codes the image in units of a few blocks, row by row. Markers divide it into intervals of so many
 * units, and an interval decodes alike wherever it stands. So those that cover a rectangle make the scan of a smaller
 * image. Rows can be left out with any interval, and columns with one that divides a row.
 */
final class Intervals {
    private static final int FIRST_MARKER = 0xFFD0;
    private static final int MARKER_NUMBERS = 8;
    private static final int END_OF_IMAGE = 0xFFD9;
    private static final long LOW_BITS = 0x0101_0101_0101_0101L;
    private static final long HIGH_BITS = LOW_BITS << 7;

    /** What a marker costs, in blocks of 8 x 8 samples. Measured: more slows crops, less only adds bytes. */
    private static final double MARKER_BLOCKS = 0.75;

    final Range columns = new Range();
    final Range rows = new Range();

    // Where each interval starts, which is just after the marker that ends the one before.
    private int[] starts = new int[1];

    /** The units that are wanted along one axis. */
    static final class Range {
        private int unit;
        private int size;
        private int first;
        private int end;

        /** Takes a unit's and the image's size, and the pixels that are wanted, which may reach outside the image. */
        void cover(int unitPixels, int imagePixels, int from, int to) {
            unit = unitPixels;
            size = imagePixels;
            first = Math.max(0, from) / unit;
            end = ImageFile.reduced(Math.min(size, to), unit);
        }

        int firstPixel() {
            return first * unit;
        }

        int pixels() {
            return Math.min(size, end * unit) - firstPixel();
        }

        private int units() {
            return ImageFile.reduced(size, unit);
        }

        private void widenToMultiplesOf(int step) {
            first -= first % step;
            end = Math.min(units(), ImageFile.reduced(end, step) * step);
        }
    }

    /**
     * Returns the interval to give an image, which divides its rows. In each row, a crop decodes about one interval more
     * than it needs, and that is weighed against the cost of the row's markers.
     */
    static int best(int unitsPerRow, int blocksPerUnit) {
        int best = unitsPerRow;
        for (int interval = unitsPerRow - 1; interval > 0; interval--) {
            // Of two intervals, the shorter costs less if their product exceeds this.
            if (unitsPerRow % interval == 0 && interval * best > MARKER_BLOCKS * unitsPerRow / blocksPerUnit) {
                best = interval;
            }
        }
        return best;
    }

    /**
     * Widens the ranges to whole intervals, and moves those to the start of the scan's data. Returns the file's new
     * length. That is the old one if all intervals are wanted or a marker is amiss, and then nothing has been moved.
     * The buffer must have room for eight bytes past the file.
     */
    int cut(UnsafeBuffer file, int data, int length, int interval) {
        int across = columns.units();
        int rowStep = 1; // from one row that starts an interval to the next
        while (rowStep * across % interval != 0 && rowStep < rows.units()) {
            rowStep++;
        }
        rows.widenToMultiplesOf(rowStep);
        columns.widenToMultiplesOf(across % interval == 0 ? interval : across);
        int all = ImageFile.reduced(rows.units() * across, interval);
        int needed = ImageFile.reduced((rows.end - 1) * across + columns.end, interval);
        boolean whole = columns.pixels() == columns.size && rows.pixels() == rows.size;
        if (whole || !find(file, data, length, needed, all)) {
            return length;
        }
        int to = data;
        int kept = 0;
        for (int row = rows.first; row < rows.end; row += rowStep) {
            int lastRow = Math.min(rows.end, row + rowStep) - 1;
            int first = (row * across + columns.first) / interval;
            int end = ImageFile.reduced(lastRow * across + columns.end, interval);
            int shift = starts[first] - to;
            file.putBytes(to, file, starts[first], starts[end] - starts[first]);
            for (int next = first + 1; next <= end; next++) {
                to = starts[next] - shift;
                file.putChar(to - Short.BYTES, marker(kept++), ByteOrder.BIG_ENDIAN);
            }
        }
        file.putChar(to - Short.BYTES, (char) END_OF_IMAGE, ByteOrder.BIG_ENDIAN);
        return to;
    }

    /** Finds the bounds of the first {@code needed} intervals. Returns false unless their markers come in order. */
    private boolean find(UnsafeBuffer file, int data, int length, int needed, int all) {
        if (needed >= starts.length) {
            starts = new int[2 * needed];
        }
        starts[0] = data;
        for (int interval = 0; interval < needed; interval++) {
            int end = nextMarker(file, starts[interval], length);
            int expected = interval == all - 1 ? END_OF_IMAGE : marker(interval);
            if (end >= length || file.getChar(end, ByteOrder.BIG_ENDIAN) != expected) {
                return false;
            }
            starts[interval + 1] = end + Short.BYTES;
        }
        return true;
    }

    /** Finds a byte of 0xFF whose successor has its high bit set. Among coded data, that successor is always zero. */
    private static int nextMarker(UnsafeBuffer file, int from, int length) {
        for (int at = from; at < length; at += Long.BYTES) {
            long word = file.getLong(at, ByteOrder.LITTLE_ENDIAN);
            long successors = file.getLong(at + 1, ByteOrder.LITTLE_ENDIAN);
            // Adding one carries into a byte's high bit only if the other seven are set.
            long hits = ((word & ~HIGH_BITS) + LOW_BITS) & word & successors & HIGH_BITS;
            if (hits != 0) {
                return at + Long.numberOfTrailingZeros(hits) / Byte.SIZE;
            }
        }
        return length;
    }

    private static char marker(int interval) {
        return (char) (FIRST_MARKER + interval % MARKER_NUMBERS);
    }
}
