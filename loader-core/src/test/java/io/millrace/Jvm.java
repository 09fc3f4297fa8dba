package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Runs a main class in a JVM of its own, on the JDK that runs the tests. */
final class Jvm {
    static final String VECTOR_MODULE = "--add-modules=jdk.incubator.vector";
    static final Duration SLOW = Duration.ofMinutes(20);

    private final Class<?> main;
    private final List<String> launcher = new ArrayList<>();
    private final List<String> options = new ArrayList<>();
    private Duration patience = Duration.ofMinutes(3);

    Jvm(Class<?> main) {
        this.main = main;
    }

    Jvm options(String... added) {
        options.addAll(List.of(added));
        return this;
    }

    /** Has hot code compiled by the optimizing compiler early, and before it runs again. */
    Jvm compiled(boolean vectorModule) {
        options("-Xbatch", "-XX:CompileThresholdScaling=0.2");
        return vectorModule ? options(VECTOR_MODULE) : this;
    }

    /** Takes the arguments of the shell's {@code ulimit}. */
    Jvm limit(String limit) {
        launcher.addAll(List.of("sh", "-c", "ulimit " + limit + " && exec \"$@\"", "sh"));
        return this;
    }

    Jvm patience(Duration longest) {
        patience = longest;
        return this;
    }

    /** Starts it with its output on a pipe. */
    Process start(Object... arguments) throws IOException {
        return builder(arguments).start();
    }

    /** Asserts that it ends well and in time, and returns its output. */
    String run(Object... arguments) throws IOException, InterruptedException {
        Path log = Files.createTempFile("millrace-", ".log");
        Process process = builder(arguments).redirectOutput(log.toFile()).start();
        try {
            boolean ended = process.waitFor(patience.toSeconds(), TimeUnit.SECONDS);
            String output = Files.readString(log).replaceAll("(?m)^WARNING: .*(incubator|Unsafe|maintainers).*\\R", "");
            assertThat(ended).as("it hangs after: %s", output).isTrue();
            assertThat(process.exitValue()).as("its status after: %s", output).isZero();
            assertThat(output).doesNotContain("Exception in thread");
            return output;
        } finally {
            process.destroyForcibly();
            Files.delete(log);
        }
    }

    /** Returns the next line of a process's output that starts so. */
    static String await(BufferedReader lines, String start) {
        StringBuilder other = new StringBuilder();
        return lines.lines()
                .peek(line -> other.append(line).append('\n'))
                .filter(line -> line.startsWith(start))
                .findFirst()
                .orElseThrow(() -> new AssertionError("it ended with: " + other));
    }

    private ProcessBuilder builder(Object... arguments) {
        List<String> command = new ArrayList<>(launcher);
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(options);
        command.addAll(List.of(
                "-XX:-UsePerfData",
                "--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
        Arrays.stream(arguments).map(String::valueOf).forEach(command::add);
        return new ProcessBuilder(command).redirectErrorStream(true);
    }
}
