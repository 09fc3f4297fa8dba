package io.millrace.formats.arrow;

import io.millrace.source.Spans;
import java.io.IOException;

/** A field between a column's rows and its elements, which turns slices of itself into slices of its items. */
interface Level {
    /** Goes down for entries {@code from} to {@code to} (exclusive), and sets the sizes of the axes that vary here. */
    void descend(Slices slices, Spans spans, int from, int to) throws IOException;

    /** Returns the item at which a list starts. */
    long start(int batch, long list) throws IOException;

    /** Reads ahead what finds the items of some lists. */
    default void readAhead(int batch, long from, long to) throws IOException {}

    /** Lists of one size, whose items start at some place in each record batch. */
    final class Fixed implements Level {
        private final int size;
        private final long[] firsts;

        Fixed(int size, long[] firsts) {
            this.size = size;
            this.firsts = firsts;
        }

        @Override
        public void descend(Slices slices, Spans spans, int from, int to) {
            for (int entry = from; entry < to; entry++) {
                slices.starts[entry] = start(slices.batches[entry], slices.starts[entry]);
                slices.ends[entry] = start(slices.batches[entry], slices.ends[entry]);
            }
        }

        @Override
        public long start(int batch, long list) {
            return firsts[batch] + list * size;
        }
    }

    /** A list for each row, whose size is that of the first axis. */
    final class Variable implements Level {
        private final Offsets offsets;

        Variable(Offsets offsets) {
            this.offsets = offsets;
        }

        @Override
        public void descend(Slices slices, Spans spans, int from, int to) throws IOException {
            offsets.follow(slices, spans, from, to);
            for (int entry = from; entry < to; entry++) {
                spans.setSize(entry, 0, slices.count(entry));
            }
        }

        @Override
        public long start(int batch, long list) throws IOException {
            return offsets.start(batch, list);
        }

        @Override
        public void readAhead(int batch, long from, long to) throws IOException {
            offsets.readAhead(batch, from, to);
        }
    }
}
