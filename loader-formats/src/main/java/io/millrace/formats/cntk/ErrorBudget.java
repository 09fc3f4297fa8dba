package io.millrace.formats.cntk;

import io.millrace.schema.DataException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** CNTK's {@code maxErrors}. Errors are noted per sequence, since those of a sequence that is left out do not count. */
final class ErrorBudget {
    private static final int MAX_WARNINGS = 20;

    private final Path file;
    private final long allowed;
    private final Trace trace;
    private final List<String> warnings = new ArrayList<>();
    private long spent;
    private long noted;
    private @Nullable String excess;

    ErrorBudget(Path file, long allowed, Trace trace) {
        this.file = file;
        this.allowed = allowed;
        this.trace = trace;
    }

    void note(long line, String fault) {
        long earlier = spent + noted++;
        if (earlier == allowed) {
            excess = at(line, fault);
        } else if (earlier < Math.min(allowed, MAX_WARNINGS)) {
            warnings.add(at(line, fault));
        }
    }

    /** Counts the errors noted so far, and fails if they are too many. */
    void charge() throws DataException {
        if (noted == 0) {
            return;
        }
        warnings.forEach(trace::warn);
        if (excess != null) {
            throw new DataException(excess + "; correct the line or the stream's definition, or raise maxErrors (now "
                    + allowed + ") to skip such faults");
        }
        spent += noted;
        forgive();
    }

    /** Forgets the errors noted since the last charge. */
    void forgive() {
        noted = 0;
        excess = null;
        warnings.clear();
    }

    void summarize() {
        if (spent > 0) {
            trace.warn(file + ": " + spent + " errors were skipped, as maxErrors allows");
        }
    }

    /** Returns an error that no budget excuses. */
    DataException fatal(long line, String fault) {
        return new DataException(at(line, fault));
    }

    private String at(long line, String fault) {
        return file + ", line " + line + ": " + fault;
    }
}
