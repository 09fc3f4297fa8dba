package io.millrace.internal.cache;

/** The bytes of a file from {@code start} to {@code end} (exclusive). */
public record ByteRange(long start, long end) {}
