package io.millrace.spark;

import io.millrace.Dataset;
import java.io.Closeable;
import java.io.IOException;

/** A dataset that a task reads, which others may share. Close it once. */
record Lease(Dataset dataset, Closeable release) implements Closeable {
    /** Takes a dataset that no one shares. */
    static Lease of(Dataset own) {
        return new Lease(own, own);
    }

    @Override
    public void close() throws IOException {
        release.close();
    }
}
