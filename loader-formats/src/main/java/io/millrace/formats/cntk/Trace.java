package io.millrace.formats.cntk;

import java.lang.System.Logger.Level;

/**
 * Sends a reader's messages to the logger {@code io.millrace}.
 *
 * @param level CNTK's {@code traceLevel}: 0 for none, 1 for warnings, 2 for information as well
 */
record Trace(int level) {
    static final Trace DEFAULT = new Trace(1);

    private static final System.Logger LOG = System.getLogger("io.millrace");

    void warn(String message) {
        if (level >= 1) {
            LOG.log(Level.WARNING, message);
        }
    }

    void inform(String message) {
        if (level >= 2) {
            LOG.log(Level.INFO, message);
        }
    }
}
