package io.millrace.cli;

import io.millrace.Condition;
import io.millrace.Cursor;
import io.millrace.Dataset;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import io.millrace.source.Source;
import io.millrace.source.Spans;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.LongUnaryOperator;

/** The records that pass every {@code --where}. A filter numbers them afresh, but users know them by the file's ids. */
record Selection(Dataset whole, Optional<Condition> condition) {
    /** A column that holds each record's id. */
    private record Ids(long size) implements Source {
        static final String COLUMN = "\0id";
        static final Schema SCHEMA = Schema.of(Column.of(COLUMN, ElementType.INT64));

        @Override
        public String name() {
            return "ids";
        }

        @Override
        public Schema schema() {
            return SCHEMA;
        }

        @Override
        public long fingerprint() {
            return size;
        }

        @Override
        public void locate(int column, Spans spans, int from, int to) throws IOException {
            for (int entry = from; entry < to; entry++) {
                spans.allocate(entry).putLong(spans.id(entry));
            }
        }

        @Override
        public void close() {}
    }

    Dataset records() throws IOException {
        return condition.isEmpty() ? whole : whole.where(condition.get());
    }

    /** Returns what turns an id among the {@link #records} into one of the whole dataset. */
    LongUnaryOperator wholeIds() throws IOException {
        if (condition.isEmpty()) {
            return LongUnaryOperator.identity();
        }
        Cursor ids = Dataset.join(List.of(whole, Dataset.of(new Ids(whole.size()))))
                .where(condition.get())
                .cursor();
        return id -> ids.moveTo(id).value(Ids.COLUMN).getLong(0);
    }
}
