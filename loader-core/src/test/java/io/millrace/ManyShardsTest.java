package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class ManyShardsTest {
    private static final int SHARDS = 70_000;
    private static final int KINDS = 7;
    private static final int RECORDS = 3;

    @TempDir
    Path root;

    @Test
    @EnabledOnOs(OS.LINUX)
    void readsSeventyThousandShardsWith256DescriptorsAndASmallHeap() throws Exception {
        Path folder = Files.createDirectory(root.resolve("data"));
        List<Manifest.Shard> shards = new ArrayList<>();
        for (int index = 0; index < SHARDS; index++) {
            Path shard = folder.resolve(index + ".mill");
            long kind = index;
            if (index < KINDS) {
                Files.move(
                        Tables.write(
                                root,
                                RECORDS,
                                (writer, id) -> writer.column("kind").put(kind),
                                Column.of("kind", ElementType.INT8, Column.VARIABLE)),
                        shard);
            } else {
                Files.copy(folder.resolve(index % KINDS + ".mill"), shard);
            }
            shards.add(Manifest.Shard.of(shard, index + ".mill"));
        }
        try (Dataset first = Dataset.open(folder.resolve("0.mill"))) {
            Files.write(
                    folder.resolve(Manifest.FILE_NAME),
                    Manifest.of(first.schema()).with(shards).toBytes());
        }

        System.out.print(
                new Jvm(Reader.class).limit("-n 256").options("-Xmx160m").run(folder));
    }

    /** The process with few descriptors. */
    static final class Reader {
        private Reader() {}

        public static void main(String[] arguments) throws IOException {
            long start = System.nanoTime();
            try (Dataset data = Dataset.open(Path.of(arguments[0]))) {
                long opened = System.nanoTime();
                assertThat(data.size()).isEqualTo(SHARDS * RECORDS);
                assertThat(data.statistics("kind").max()).isEqualTo(KINDS - 1L);
                assertThat(mappedShards()).isZero();
                for (Cursor cursor = data.cursor(Shuffle.seed(1), 0); cursor.next(); ) {
                    assertThat(cursor.value("id").getLong(0)).isEqualTo(cursor.id() % RECORDS);
                    assertThat(cursor.value("kind").getLong(0)).isEqualTo(cursor.id() / RECORDS % KINDS);
                }
                assertThat(mappedShards()).isBetween(1L, 32_768L);
                System.out.printf(
                        "%d shards: opened in %.2f s, read in %.2f s%n",
                        SHARDS, (opened - start) / 1e9, (System.nanoTime() - opened) / 1e9);
            }
        }

        private static long mappedShards() throws IOException {
            try (Stream<String> lines = Files.lines(Path.of("/proc/self/maps"))) {
                return lines.filter(line -> line.endsWith(".mill")).count();
            }
        }
    }
}
