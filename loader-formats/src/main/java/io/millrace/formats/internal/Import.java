package io.millrace.formats.internal;

import io.millrace.Dataset;
import io.millrace.schema.DataException;
import java.io.IOException;
import java.nio.file.Path;

/** Work that imports a file. It holds several copies of a record on the heap. */
@FunctionalInterface
public interface Import {
    Dataset run() throws IOException;

    /** Runs an import, and explains a record that the heap cannot hold. {@code advice} tells how to shrink one. */
    static Dataset withinHeap(Path input, String advice, Import work) throws IOException {
        try {
            return work.run();
        } catch (OutOfMemoryError e) {
            throw new DataException(
                    input + ": its records are too large for the heap; " + advice + ", or raise -Xmx", e);
        }
    }
}
