package io.millrace.images;

import io.millrace.Dataset;
import io.millrace.schema.DataException;
import io.millrace.source.BadRecords;
import java.io.IOException;
import java.util.BitSet;
import java.util.stream.LongStream;

/** Which records of a dataset have a bad image. Each is reported once. */
final class BadImages {
    private final BadRecords report;
    private final Describer describer;
    private final BitSet ids = new BitSet();

    /** Words a fault as its source would: where the file is, and what to do about it. */
    interface Describer {
        String describe(String column, int id, String fault);
    }

    BadImages(BadRecords report, Describer describer) {
        this.report = report;
        this.describer = describer;
    }

    boolean has(int id) {
        return ids.get(id);
    }

    /** Takes a {@link DataException}, which names its place, or else the codec's failure. */
    void add(String column, int id, IOException failure) throws DataException {
        ids.set(id);
        report.add(
                failure instanceof DataException named
                        ? named
                        : new DataException(
                                describer.describe(column, id, "cannot be decoded: " + failure.getMessage()), failure));
    }

    /** Returns a view of the other records, unless bad ones are not to be skipped. */
    Dataset leftOutOf(Dataset data) throws DataException {
        report.check();
        if (ids.isEmpty()) {
            return data;
        }
        if (ids.cardinality() == data.size()) {
            throw new DataException(data.name() + " has no image that can be decoded");
        }
        return data.take(
                LongStream.range(0, data.size()).filter(id -> !has((int) id)).toArray());
    }
}
