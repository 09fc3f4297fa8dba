package io.millrace.formats.parquet;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridDecoder;

/**
 * A data page, ready to be decoded.
 *
 * @param entries how many levels it has of each kind
 * @param repetitions for each entry, the depth of the list that it continues; 0 starts a row
 * @param definitions for each entry, how much of its path is neither null nor empty
 * @param values a value for each entry that is fully defined
 */
record Page(int entries, Levels repetitions, Levels definitions, ValuesReader values) {
    /** Decodes a page's levels of one kind. */
    @FunctionalInterface
    interface Levels {
        void read(int[] levels, int count) throws IOException;

        /** Decodes run-length coded levels up to {@code max}. If that is 0, none are stored. */
        static Levels of(int max, ByteBuffer bytes) {
            if (max == 0) {
                return (levels, count) -> Arrays.fill(levels, 0, count, 0);
            }
            RunLengthBitPackingHybridDecoder decoder = new RunLengthBitPackingHybridDecoder(
                    BytesUtils.getWidthFromMaxInt(max), ByteBufferInputStream.wrap(bytes));
            return (levels, count) -> {
                for (int i = 0; i < count; i++) {
                    levels[i] = decoder.readInt();
                }
            };
        }
    }
}
