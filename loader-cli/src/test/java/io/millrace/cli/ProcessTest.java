package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** What only a process of its own shows: pipes, signals and modules. */
@EnabledOnOs(OS.LINUX)
@Timeout(120)
class ProcessTest extends CommandTest {
    @Test
    void endsQuietlyWhenItsPipeIsClosed() throws Exception {
        Path state = folder.resolve("state");
        Process process = command("batches", numbered("a.mill", 1000), "--epochs", 1_000_000, "--save-state", state)
                .start();
        try (BufferedReader out = process.inputReader()) {
            assertThat(out.readLine()).startsWith("{\"epoch\":0");
        }
        assertThat(errors(process)).isEmpty();
        assertThat(process.waitFor()).isZero();
        assertThat(state).doesNotExist();
    }

    @Test
    void reportsAFullDisk() throws Exception {
        Process process = command("dump", numbered("a.mill", 10))
                .redirectOutput(new File("/dev/full"))
                .start();
        assertThat(errors(process)).startsWith("millrace: standard output could not be written");
        assertThat(process.waitFor()).isEqualTo(1);
    }

    @Test
    void leavesNothingBehindWhenItIsStopped() throws Exception {
        Path input = numbered("a.mill", 50_000);
        Object[] inputs = Collections.nCopies(500, input).toArray();
        Process process =
                command("convert", "-o", folder.resolve("out.mill"), inputs).start();
        while (files().size() == 1 && process.isAlive()) {
            Thread.sleep(10);
        }
        process.toHandle().destroy();
        assertThat(errors(process)).isEmpty();
        assertThat(process.waitFor()).isEqualTo(128 + 15);
        assertThat(files()).containsExactly("a.mill");
    }

    @Test
    void turnsTheVectorKernelsOnWithNoWarning() throws Exception {
        Process process = command("scan", numbered("a.mill", 10), "--debug").start();
        assertThat(errors(process)).contains("with vector kernels").doesNotContain("WARNING");
        assertThat(process.waitFor()).isZero();
    }

    static List<String> java() {
        return List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED",
                "--add-exports=java.base/jdk.internal.module=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName());
    }

    private static ProcessBuilder command(Object... arguments) {
        return new ProcessBuilder(words(java().toArray(), arguments).toList());
    }

    private static String errors(Process process) throws IOException {
        return new String(process.getErrorStream().readAllBytes(), StandardCharsets.UTF_8);
    }
}
