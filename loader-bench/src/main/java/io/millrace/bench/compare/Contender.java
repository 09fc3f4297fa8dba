package io.millrace.bench.compare;

import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/**
 * A program that sits idle between its turns. Given a line with a number of seconds, it works for about that long and
 * answers with its rate; or with several rates, if it has several ways of doing the work.
 */
final class Contender implements Closeable {
    private final List<String> command;
    private final Path log;
    private final Process process;
    private final Writer requests;
    private final BufferedReader answers;

    Contender(List<String> command, Path log) throws IOException {
        this.command = command;
        this.log = log;
        process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.appendTo(log.toFile()))
                .start();
        requests = process.outputWriter(StandardCharsets.UTF_8);
        answers = process.inputReader(StandardCharsets.UTF_8);
    }

    /** Takes a turn, and returns the best of its rates. */
    double rate(double seconds) throws IOException {
        requests.append(seconds + "\n").flush();
        String answer = answers.readLine();
        if (answer == null) {
            throw new IOException(
                    command.subList(Math.max(0, command.size() - 6), command.size()) + " failed; see " + log);
        }
        return Arrays.stream(answer.strip().split(" ", -1))
                .mapToDouble(Double::parseDouble)
                .max()
                .orElseThrow();
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().join();
    }
}
