package io.millrace.formats.preview;

import io.millrace.Dataset;
import io.millrace.schema.Column;
import java.util.stream.LongStream;

/** Chooses the records that statistics are of. Encoded images store none, and decoding them all would take long. */
final class Measured {
    static final int IMAGES = 32;

    private Measured() {}

    /** Returns all records, or for an encoded column some that are evenly spread. */
    static Dataset records(Dataset data, Column column) {
        return !column.isEncoded() || data.size() <= IMAGES
                ? data
                : data.take(LongStream.range(0, IMAGES)
                        .map(sample -> data.size() * sample / IMAGES)
                        .toArray());
    }
}
