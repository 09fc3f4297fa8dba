package io.millrace.internal.mill;

import org.agrona.concurrent.UnsafeBuffer;

/** One column's values for a block of records, which are numbered from 0. Targets wrap whole arrays. */
interface ColumnInput {
    /** Returns the column's index in the file's schema. */
    int index();

    /** Returns the bytes that a variable value takes in the file. */
    long byteLength(int record);

    /** Returns one of a variable value's sizes. */
    int size(int record, int which);

    /** Writes one value as the file stores it. */
    void copyValue(int record, UnsafeBuffer target, int offset);

    /** Writes the fixed values of records {@code from} to {@code to} (exclusive), {@code stride} bytes apart. */
    default void copyFixed(int from, int to, UnsafeBuffer rows, int offset, int stride) {
        for (int record = from; record < to; record++) {
            copyValue(record, rows, offset + (record - from) * stride);
        }
    }

    /** Returns how many elements the caller has said are missing. */
    default int missingCount() {
        return 0;
    }

    /** Tells whether a value is missing in some record before {@code end}. */
    default boolean hasMissingBefore(int end) {
        return false;
    }
}
