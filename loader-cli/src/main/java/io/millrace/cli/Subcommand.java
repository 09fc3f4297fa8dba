package io.millrace.cli;

import java.io.IOException;

/** One of the commands, whose options picocli has set. */
interface Subcommand {
    /** Throws {@link IOException} for bad data or I/O, and {@link IllegalArgumentException} for bad usage. */
    void run(Terminal terminal) throws IOException;
}
