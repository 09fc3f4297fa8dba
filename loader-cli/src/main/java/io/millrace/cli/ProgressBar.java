package io.millrace.cli;

import io.millrace.Progress;
import java.io.PrintStream;
import java.util.Locale;

/** One line that is redrawn a few times a second and erased at the end. A quick task shows none. */
final class ProgressBar implements Progress {
    private static final long INTERVAL_NANOS = 100_000_000;
    private static final int CELLS = 24;
    private static final int TASK_CHARACTERS = 40;
    private static final String ERASE = "\r\033[K";

    private final PrintStream err;
    private final boolean enabled;
    private long drawnNanos = System.nanoTime();
    private boolean visible;

    ProgressBar(PrintStream err, boolean enabled) {
        this.err = err;
        this.enabled = enabled;
    }

    @Override
    public synchronized void update(String task, long done, long total) {
        if (done >= total) {
            clear();
        } else if (enabled && System.nanoTime() - drawnNanos >= INTERVAL_NANOS) {
            double share = (double) done / (double) total;
            int filled = (int) (share * CELLS);
            String name = Terminal.printable(task);
            err.print(String.format(
                    Locale.ROOT,
                    "%s%s [%s%s] %2d%%",
                    ERASE,
                    name.substring(0, Math.min(name.length(), TASK_CHARACTERS)),
                    "#".repeat(filled),
                    "-".repeat(CELLS - filled),
                    (int) (100 * share)));
            visible = true;
            drawnNanos = System.nanoTime();
        }
    }

    synchronized void clear() {
        if (visible) {
            err.print(ERASE);
            visible = false;
        }
    }
}
