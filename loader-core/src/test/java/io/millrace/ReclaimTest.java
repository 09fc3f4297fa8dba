package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.schema.ElementType;
import java.io.IOException;
import java.nio.MappedByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs in JVMs whose young generation is so large that the collector would not run by itself. */
@DisabledOnOs(OS.WINDOWS)
class ReclaimTest {
    @TempDir
    Path folder;

    @Test
    void closedDatasetsAndLoadersDoNotPileUp() throws Exception {
        idleJvm(Looping.class).run(Stamped.write(folder.resolve("data.mill"), 1, 1));
    }

    @Test
    @Tag("slow")
    void runningOutOfMappingsIsReportedAndEndsOnceFilesAreClosed() throws Exception {
        assertThat(idleJvm(Hoarding.class).run(Stamped.write(folder.resolve("data.mill"), 1, 1)))
                .containsOnlyOnce("further files are read by position");
    }

    private static Jvm idleJvm(Class<?> main) {
        return new Jvm(main).options("-Xmx4g", "-Xmn2g", "-XX:+UseSerialGC");
    }

    private static boolean isMapped(Dataset data) {
        Value value = data.record(0).value(0);
        assertThat(value.getInt(0)).isOne();
        return value.asDirectBuffer().byteBuffer() instanceof MappedByteBuffer memory && memory.isReadOnly();
    }

    static final class Looping {
        private Looping() {}

        public static void main(String[] arguments) throws IOException {
            Path path = Path.of(arguments[0]);
            Usage peak = Usage.NONE;
            for (int round = 0; round < 100; round++) {
                for (int time = 0; time < 100; time++) {
                    Dataset.open(path).close();
                }
                peak = peak.max(Usage.now());
            }
            for (int round = 0; round < 70; round++) {
                try (Dataset data = Dataset.open(path);
                        Loader loader = Loader.builder(data)
                                .field("wide", Field.zeros(ElementType.UINT8, 16 << 20))
                                .build()) {
                    assertThat(loader.epoch(0)).hasSize(1);
                    assertThat(isMapped(data)).isTrue();
                    peak = peak.max(Usage.now());
                }
            }
            assertThat(peak.mappings()).isLessThan(6000);
            assertThat(peak.directMiB()).isLessThan(900);
        }
    }

    static final class Hoarding {
        private Hoarding() {}

        public static void main(String[] arguments) throws IOException {
            Path path = Path.of(arguments[0]);
            List<Dataset> open = new ArrayList<>();
            while (open.size() < 32_768 + 100) {
                open.add(Dataset.open(path));
            }
            assertThat(isMapped(open.get(open.size() - 1))).isFalse();
            for (Dataset data : open) {
                data.close();
            }
            assertThat(isMapped(Dataset.open(path))).isTrue();
        }
    }
}
