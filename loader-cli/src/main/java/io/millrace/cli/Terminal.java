package io.millrace.cli;

import io.millrace.Progress;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Locale;

/** Where a command's results, progress and errors go. All text is UTF-8, and none of it can control the terminal. */
final class Terminal implements Closeable {
    private static final int BUFFER_BYTES = 1 << 16;

    private final OutputStream out;
    private final OutputStream unbuffered;
    private final PrintStream err;
    private final ProgressBar bar;
    private final Interruption interruption = new Interruption();

    Terminal(OutputStream out, OutputStream err, boolean showsProgress) {
        unbuffered = out;
        this.out = new BufferedOutputStream(out, BUFFER_BYTES);
        this.err = new PrintStream(err, true, StandardCharsets.UTF_8);
        bar = new ProgressBar(this.err, showsProgress);
    }

    /** Returns the process's own, which also hears Ctrl-C on behalf of the calling thread. */
    static Terminal standard() {
        Terminal terminal =
                new Terminal(new StandardOutput(), new FileOutputStream(FileDescriptor.err), errorsGoToATerminal());
        terminal.interruption.install(terminal.bar::clear);
        return terminal;
    }

    /** Tells whether a character could move the cursor, change colours or reorder the text around it. */
    static boolean isControl(int c) {
        return Character.isISOControl(c) || (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
    }

    /** Returns text with its control characters spelled out. */
    static String printable(String text) {
        StringBuilder shown = new StringBuilder();
        text.codePoints().forEach(c -> {
            if (isControl(c)) {
                shown.append(String.format(Locale.ROOT, "\\u%04x", c));
            } else {
                shown.appendCodePoint(c);
            }
        });
        return shown.toString();
    }

    /** Prints a line of results for people. */
    void print(String line) throws IOException {
        bar.clear();
        out.write((printable(line) + "\n").getBytes(StandardCharsets.UTF_8));
        out.flush();
    }

    /** Returns a writer of results for scripts. */
    JsonLines json() throws IOException {
        bar.clear();
        return new JsonLines(out);
    }

    /** Returns a channel for binary results, which no screen is to show. */
    WritableByteChannel binary() {
        bar.clear();
        return unbuffered instanceof StandardOutput standard ? standard.channel() : Channels.newChannel(unbuffered);
    }

    /** Prints a line on standard error. */
    void complain(String sentence) {
        explain("millrace: " + printable(sentence));
    }

    /** Prints any number of lines on standard error. */
    void explain(String text) {
        bar.clear();
        Inputs.withoutSecrets(text)
                .replace("\t", "    ")
                .lines()
                .map(Terminal::printable)
                .forEach(err::println);
    }

    void trace(Throwable thrown) {
        StringWriter trace = new StringWriter();
        thrown.printStackTrace(new PrintWriter(trace));
        explain(trace.toString());
    }

    /** Returns a listener that draws the bar, and through which Ctrl-C stops a long task. */
    Progress progress() {
        return (task, done, total) -> {
            interruption.check();
            bar.update(task, done, total);
        };
    }

    Interruption interruption() {
        return interruption;
    }

    @Override
    public void close() throws IOException {
        bar.clear();
        out.flush();
    }

    /** Java cannot ask this of standard error, so bin/millrace says; for the bare jar, the device's name does. */
    private static boolean errorsGoToATerminal() {
        if ("dumb".equals(System.getenv("TERM"))) {
            return false;
        }
        return Boolean.getBoolean("millrace.terminal") || StandardOutput.isScreen(Path.of("/dev/stderr"));
    }
}
