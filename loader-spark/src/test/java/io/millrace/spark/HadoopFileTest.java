package io.millrace.spark;

import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HadoopFileTest {
    @Test
    void reportsAFailedReadAsAnIoException(@TempDir Path folder) throws IOException {
        String uri = MockFileSystem.uri(Files.write(folder.resolve("data"), new byte[100]));
        HadoopFile file = new HadoopFile(
                Location.of(Sessions.shared(), new CaseInsensitiveStringMap(Map.of(Location.PATH, uri))));
        file.read(0, ByteBuffer.allocate(10));

        Thread.currentThread().interrupt();
        try {
            assertThatIOException()
                    .isThrownBy(() -> file.read(10, ByteBuffer.allocate(10)))
                    .withMessageContaining(uri)
                    .withRootCauseInstanceOf(ClosedByInterruptException.class);
        } finally {
            Thread.interrupted();
        }
    }
}
