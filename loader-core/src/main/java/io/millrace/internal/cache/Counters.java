package io.millrace.internal.cache;

import io.millrace.internal.io.Interrupts;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.agrona.concurrent.UnsafeBuffer;

/** The numbers that all processes of a cache share, in a mapped file. They change under the folder's lock. */
final class Counters {
    /** The bytes that the files may take up, or more. */
    static final int TAKEN_BYTES = 0;
    /** The number of the log's oldest file that is not evicted. */
    static final int OLDEST_LOG_FILE = Long.BYTES;

    static final int NEXT_LOG_FILE = 2 * Long.BYTES;
    /** The bytes that have ever been added to the log. */
    static final int LOGGED_BYTES = 3 * Long.BYTES;

    private static final int BYTES = 4 * Long.BYTES;

    private final UnsafeBuffer shared;

    /** The caller has the folder's lock. */
    Counters(Path path) throws IOException {
        PrivateFiles.grow(path, BYTES); // A full disk fails here, not in a store to the mapping.
        shared = Interrupts.survive(() -> {
            try (FileChannel file = PrivateFiles.open(path)) {
                return new UnsafeBuffer(file.map(FileChannel.MapMode.READ_WRITE, 0, BYTES));
            }
        });
    }

    long get(int counter) {
        return shared.getLongVolatile(counter);
    }

    void set(int counter, long value) {
        shared.putLongVolatile(counter, value);
    }

    /** Returns the new value. */
    long add(int counter, long amount) {
        return shared.getAndAddLong(counter, amount) + amount;
    }
}
