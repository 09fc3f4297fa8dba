package io.millrace;

/** How a file is written. Immutable. */
public final class WriteOptions {
    private static final int MAX_CHUNK_BYTES = 1 << 28;
    private static final WriteOptions DEFAULTS = new WriteOptions(false, 4 << 20, Progress.NONE);

    private final boolean replace;
    private final int chunkBytes;
    private final Progress progress;

    private WriteOptions(boolean replace, int chunkBytes, Progress progress) {
        this.replace = replace;
        this.chunkBytes = chunkBytes;
        this.progress = progress;
    }

    /** Returns options that replace nothing and make chunks of 4 MiB. */
    public static WriteOptions defaults() {
        return DEFAULTS;
    }

    /** Allows an existing file to be replaced, atomically. Those who have it open keep reading the old one. */
    public WriteOptions withReplace(boolean allowed) {
        return new WriteOptions(allowed, chunkBytes, progress);
    }

    /** Sets the size at which a chunk is closed, up to 256 MiB. A chunk is the unit of statistics. */
    public WriteOptions withChunkBytes(int bytes) {
        if (bytes < 1 || bytes > MAX_CHUNK_BYTES) {
            throw new IllegalArgumentException("a chunk takes from 1 byte to 256 MiB, not " + bytes);
        }
        return new WriteOptions(replace, bytes, progress);
    }

    public WriteOptions withProgress(Progress listener) {
        return new WriteOptions(replace, chunkBytes, listener);
    }

    public boolean replace() {
        return replace;
    }

    public int chunkBytes() {
        return chunkBytes;
    }

    public Progress progress() {
        return progress;
    }
}
