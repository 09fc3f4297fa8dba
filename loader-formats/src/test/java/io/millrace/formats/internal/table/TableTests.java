package io.millrace.formats.internal.table;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.Dataset;
import io.millrace.ReadOptions;
import io.millrace.formats.Contents;
import io.millrace.formats.Fixtures;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.Schema;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.logging.Logger;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.io.TempDir;

/** What the tests of the table importers share. */
public abstract class TableTests {
    @TempDir
    protected Path folder;

    /** All that an import gave. */
    public record Imported(Schema schema, List<Map<String, Object>> records, Map<String, Long> missing) {
        public List<Object> column(String name) {
            return records.stream().map(record -> record.get(name)).toList();
        }

        public String types() {
            return schema.toString();
        }
    }

    /** Returns options with settings given as {@code name=value}. */
    protected ReadOptions options(String... settings) {
        ReadOptions options = ReadOptions.defaults().withTemporaryFolder(folder);
        for (String setting : settings) {
            String[] parts = setting.split("=", 2);
            options = options.withSetting(parts[0], parts[1]);
        }
        return options;
    }

    /** Writes a file, gzipped if its name says so. */
    protected Path write(String name, String text) throws IOException {
        Path path = folder.resolve(name);
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        return name.endsWith(".gz") ? Fixtures.gzip(path, bytes) : Files.write(path, bytes);
    }

    protected static Imported read(Path path, ReadOptions options) throws IOException {
        return read(List.of(path), options);
    }

    /** Returns the warnings that reading gives. */
    protected static List<String> warnings(ThrowingCallable reading) {
        List<String> warnings = new ArrayList<>();
        Logger log = Logger.getLogger("io.millrace");
        log.setFilter(record -> !warnings.add(record.getMessage()));
        try {
            assertThatCode(reading).doesNotThrowAnyException();
        } finally {
            log.setFilter(null);
        }
        return warnings;
    }

    protected static Imported read(List<Path> paths, ReadOptions options) throws IOException {
        try (Dataset data = Dataset.open(paths, options)) {
            Map<String, Long> missing = new HashMap<>();
            for (Column column : data.schema().columns()) {
                if (column.type().isNumeric() && data.statistics(column.name()).missing() > 0) {
                    missing.put(column.name(), data.statistics(column.name()).missing());
                }
            }
            return new Imported(data.schema(), Contents.records(data), missing);
        }
    }

    protected static void assertRefused(ThrowingCallable reading, String... parts) {
        assertThatThrownBy(reading).isInstanceOf(DataException.class).hasMessageContainingAll(parts);
    }
}
