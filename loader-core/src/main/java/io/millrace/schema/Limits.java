package io.millrace.schema;

/** The sizes beyond which Millrace refuses data. */
public final class Limits {
    /** Bytes in one record. */
    public static final int RECORD_BYTES = 1 << 30;
    /** Records in one dataset or epoch. */
    public static final long RECORDS = 1L << 43;
    /** Columns in one dataset. */
    public static final int COLUMNS = 1 << 16;
    /** Axes of one column. */
    public static final int RANK = 32;
    /** Characters in the name of a column. */
    public static final int NAME_LENGTH = 4096;
    /** Bytes in one tensor of a batch. */
    public static final int TENSOR_BYTES = Integer.MAX_VALUE - 1023;

    private Limits() {}
}
