package io.millrace.spark;

import java.io.IOException;
import java.io.UncheckedIOException;

/** Runs I/O inside those of Spark's methods that declare no {@link IOException}. */
final class Unchecked {
    interface Query<T> {
        T get() throws IOException;
    }

    interface Action {
        void run() throws IOException;
    }

    private Unchecked() {}

    static <T> T get(Query<T> query) {
        try {
            return query.get();
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
    }

    static void run(Action action) {
        get(() -> {
            action.run();
            return action;
        });
    }
}
