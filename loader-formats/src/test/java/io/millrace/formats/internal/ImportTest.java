package io.millrace.formats.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.Dataset;
import io.millrace.formats.Fixtures;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ImportTest {
    public static void main(String[] arguments) throws IOException {
        Dataset.open(Path.of(arguments[0])).close();
    }

    @Test
    void explainsARecordThatTheHeapCannotHold(@TempDir Path folder) throws IOException {
        String record = "{\"a\":[" + "1,".repeat(3_000_000) + "1]}";
        Path file = Fixtures.gzip(folder.resolve("long.jsonl.gz"), record.getBytes(StandardCharsets.UTF_8));
        Process java = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx24m",
                        "--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED",
                        "-cp",
                        System.getProperty("java.class.path"),
                        ImportTest.class.getName(),
                        file.toString())
                .start();
        assertThat(java.getErrorStream())
                .asString(StandardCharsets.UTF_8)
                .contains("DataException: " + file + ": its records are too large for the heap");
    }
}
