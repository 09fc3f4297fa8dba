package io.millrace.cli;

import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;

/** Shows the library's log as the command's own lines on standard error, until it is closed. */
final class LibraryLog extends Handler {
    // Held here, since a logger that is collected forgets its settings.
    private static final Logger LOGGER = Logger.getLogger("io.millrace");

    private final Terminal terminal;

    private LibraryLog(Terminal terminal) {
        this.terminal = terminal;
    }

    static LibraryLog show(Terminal terminal, boolean debug) {
        LibraryLog log = new LibraryLog(terminal);
        LOGGER.setLevel(debug ? Level.ALL : Level.INFO);
        LOGGER.setUseParentHandlers(false);
        LOGGER.addHandler(log);
        return log;
    }

    @Override
    public void publish(LogRecord record) {
        String kind = record.getLevel().intValue() >= Level.WARNING.intValue() ? "warning: " : "";
        terminal.complain(kind + new SimpleFormatter().formatMessage(record));
    }

    @Override
    public void flush() {}

    @Override
    public void close() {
        LOGGER.removeHandler(this);
    }
}
