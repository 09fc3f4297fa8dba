package io.millrace.formats.internal;

import io.millrace.Progress;
import java.nio.file.Path;

/** Reports long work on a file. It is named by a verb and the file, and reaches its total only once it has succeeded. */
public final class Task {
    private final Progress progress;
    private final String name;
    private final long total;

    public Task(Progress progress, String verb, Path file, long total) {
        this.progress = progress;
        this.total = total;
        name = verb + " " + file.getFileName();
    }

    public void reach(long done) {
        if (done < total) {
            progress.update(name, done, total);
        }
    }

    public void finish() {
        progress.update(name, total, total);
    }
}
