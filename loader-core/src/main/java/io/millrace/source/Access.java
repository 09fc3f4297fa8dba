package io.millrace.source;

/** How a file's bytes are reached. All three give the same values. */
public enum Access {
    /** Through a memory mapping, with no copy. The default. */
    MAPPED,
    /** By positional reads: for file systems where mapping is slow, and files that others may truncate. */
    POSITIONAL,
    /** From a copy in direct memory, made on opening: CNTK's {@code keepDataInMemory}. */
    IN_MEMORY
}
