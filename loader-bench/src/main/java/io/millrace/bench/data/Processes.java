package io.millrace.bench.data;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.List;

/** Runs other programs. */
public final class Processes {
    private Processes() {}

    /** Runs a command to its end, dropping its output, and returns 1. */
    public static long run(List<String> command) throws IOException {
        Process process = new ProcessBuilder(command)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        try {
            if (process.waitFor() != 0) {
                throw new IOException(command + " ended with status " + process.exitValue());
            }
            return 1;
        } catch (InterruptedException e) {
            process.destroy();
            Thread.currentThread().interrupt();
            throw new InterruptedIOException(command + " was interrupted");
        }
    }
}
