package io.millrace.internal.cache;

import io.millrace.internal.io.Interrupts;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.agrona.concurrent.UnsafeBuffer;

/** The numbers that all processes of a cache share, in a mapped file. They are changed in turn, and read at any time. */
final class Counters {
    static final String FILE_NAME = "counters";

    /** The bytes that the files may take up, or more. */
    static final int CHARGED_BYTES = 0;
    /** The number of the log's oldest segment that is alive. */
    static final int OLDEST_SEGMENT = Long.BYTES;

    static final int NEXT_SEGMENT = 2 * Long.BYTES;
    /** Grows whenever an extent is added. */
    static final int ADDITIONS = 3 * Long.BYTES;

    /** The bytes that have ever been added to the log. */
    static final int LOGGED_BYTES = 4 * Long.BYTES;

    private static final int BYTES = 5 * Long.BYTES;

    private final UnsafeBuffer shared;

    /** Call it in turn. */
    Counters(Path folder) throws IOException {
        shared = Interrupts.survive(() -> {
            try (FileChannel file = PrivateFiles.open(folder.resolve(FILE_NAME))) {
                if (file.size() < BYTES) {
                    file.write(ByteBuffer.allocate(BYTES), 0); // A full disk fails here, not in a store to the mapping.
                }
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

    void add(int counter, long amount) {
        set(counter, get(counter) + amount);
    }
}
