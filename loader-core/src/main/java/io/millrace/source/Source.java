package io.millrace.source;

import io.millrace.schema.Schema;
import io.millrace.schema.Statistics;
import java.io.Closeable;
import java.io.IOException;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.IntSupplier;
import java.util.function.ObjIntConsumer;

/**
 * Records whose values can be found by id: a file in some format, or a view of other sources. Many threads call it at
 * once. A format implements the abstract methods; the rest add speed or knowledge where the format has it.
 */
public interface Source extends Closeable {
    /** The index of a hidden int32 scalar column, present if the schema {@linkplain Schema#hasNominalLengths has it}. */
    int NOMINAL_LENGTH = -1;

    /** Returns what messages call this source: usually its path. */
    String name();

    Schema schema();

    /** Returns the number of records. */
    long size();

    /** Returns a hash of the content, never of a path or a time. Checkpoints store it, so it must not change. */
    long fingerprint() throws IOException;

    /**
     * Finds a column's values for entries {@code from} to {@code to} (exclusive) of {@code spans}, whose ids are in
     * range. It must not allocate per entry. {@link Spans} describes the steps.
     */
    void locate(int column, Spans spans, int from, int to) throws IOException;

    /**
     * Returns how many bytes after (or, if negative, before) one fixed column's value another's starts, if that is the
     * same in every record. Such columns are then located together, as one span that starts at the first of them.
     */
    default OptionalInt distance(int column, int other) {
        return OptionalInt.empty();
    }

    /**
     * Returns the record after a run, from {@code id} on, whose values of a column follow one another in one buffer and
     * need no more verifying. Locating the first then shows them all.
     */
    default long runEnd(int column, long id) throws IOException {
        return id + 1;
    }

    /** Returns the mean bytes of a record's values, framing left out, so that it is the same in every format. */
    default double meanRecordBytes() throws IOException {
        return size() == 0 ? 0 : (double) RecordBytes.total(this) / size();
    }

    /** Returns the records at which the file's own chunks start. */
    default RangeIndex chunks() throws IOException {
        return RangeIndex.of(0, size());
    }

    /** Returns a numeric column's statistics, if they are stored and exact. */
    default Optional<Statistics> statistics(int column) throws IOException {
        return Optional.empty();
    }

    /** Returns a numeric column's statistics within one of the {@link #chunks}, if they are stored and exact. */
    default Optional<Statistics> statistics(int column, int chunk) throws IOException {
        return Optional.empty();
    }

    /** Names the data in the file that no column shows. A copy would lose it, so one needs its columns chosen. */
    default Set<String> leftOut() {
        return Set.of();
    }

    /**
     * Tells whether a column has missing values. NaN stands for them in a float column, and the type's {@link
     * io.millrace.schema.ElementType#reserved} value in an integer one.
     */
    default boolean marksMissing(int column) {
        return false;
    }

    /**
     * Names the whole files that a column's values come from, each with the column's index there. One-hot widths follow
     * these, so all views of the same files are encoded alike.
     */
    default void origins(int column, ObjIntConsumer<Source> origins) {
        origins.accept(this, column);
    }

    /** Brings records {@code from} to {@code to} (exclusive) into memory, in large reads, as they are needed soon. */
    default void readAhead(long from, long to) throws IOException {}

    /** Tells whether records may have to come over a network. Those that are located together then come side by side. */
    default boolean isRemote() {
        return false;
    }

    /** Checks every stored checksum and reports each damaged place. */
    default void verify(Consumer<String> damage) throws IOException {}

    /** Tells whether every value of a column can be read once {@link #verify} has found nothing. */
    default boolean verifies(int column) {
        return false;
    }

    /** Reports, in a fixed order, the number of shards in each dataset folder that this source reads. */
    default void shardCounts(IntConsumer counts) {}

    /**
     * Returns this source as it was when its folders had the given {@link #shardCounts}. The result shares this
     * source's files and is not closed.
     */
    default Source asOf(IntSupplier shardCounts) throws IOException {
        return this;
    }
}
