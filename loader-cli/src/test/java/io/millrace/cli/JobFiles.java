package io.millrace.cli;

import io.millrace.DatasetWriter;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The files that the examples of {@code docs/jobs.md} read. */
final class JobFiles {
    private JobFiles() {}

    static void write(Path folder) throws IOException {
        Schema schema = Schema.of(
                Column.of("tokens", ElementType.INT32, Column.VARIABLE),
                Column.of("answer", ElementType.BOOL, Column.VARIABLE),
                Column.of("user", ElementType.INT64),
                Column.of("site", ElementType.TEXT),
                Column.of("views", ElementType.INT32),
                Column.of("clicked", ElementType.BOOL),
                Column.of("audio", ElementType.INT16, Column.VARIABLE),
                Column.of("word", ElementType.TEXT));
        Path chats = folder.resolve("chats.mill");
        try (DatasetWriter writer = DatasetWriter.create(chats, schema)) {
            for (int id = 0; id < 20; id++) {
                writer.column("tokens").put(new int[] {11, 12, 13});
                writer.column("answer").put(new int[] {0, 1, 1});
                writer.column("user").put(id);
                writer.column("site").put("news");
                writer.column("views").put(id);
                writer.column("clicked").put(id % 2);
                writer.column("audio").put(new int[1000 * id]);
                writer.column("word").put(id % 2 == 0 ? "yes" : "no");
                writer.endRecord();
            }
            writer.commit();
        }
        Files.copy(chats, folder.resolve("clicks.mill"));
        Files.copy(chats, folder.resolve("words.mill"));
    }
}
