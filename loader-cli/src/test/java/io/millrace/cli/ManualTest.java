package io.millrace.cli;

import io.millrace.Dataset;
import io.millrace.DatasetWriter;
import io.millrace.docs.Snippets;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ManualTest {
    private static final String MEMBERS = """
            static void train(Object x, Object y) {
                System.out.println(x + " " + y);
            }
            """;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "README.md",
                "formats.md",
                "docs/library.md",
                "docs/shuffling.md",
                "docs/views.md",
                "docs/tables.md",
                "docs/python.md"
            })
    void everyJavaSnippetRuns(String page, @TempDir Path folder) throws Exception {
        Snippets.writeImages(folder);
        writeSequences(folder);
        for (Path table : List.of(
                Files.createDirectories(folder.resolve("logs/month=3")).resolve("0.csv"), folder.resolve("a.csv"))) {
            Files.writeString(table, "id,word\n1,mill\n");
        }
        Files.copy(
                Path.of("../loader-formats/src/test/resources/io/millrace/formats/parquet/snappy.parquet"),
                folder.resolve("b.parquet"));
        Files.writeString(folder.resolve("train.ctf"), "|x" + " 0".repeat(784) + " |labels 3:1\n");
        try (Dataset images = Dataset.open(folder.resolve("train.mill"))) {
            images.writeTo(folder.resolve("train.cbf"));
        }
        Snippets.run(
                page,
                folder,
                "import io.millrace.formats.arrow.*;\nimport io.millrace.formats.cntk.*;\n",
                MEMBERS,
                List.of("--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED"));
    }

    private static void writeSequences(Path folder) throws IOException {
        Schema schema = Schema.of(
                Column.of("tokens", ElementType.UINT16, Column.VARIABLE),
                Column.of("stars", ElementType.FLOAT32),
                Column.of("language", ElementType.TEXT));
        try (DatasetWriter writer = DatasetWriter.create(folder.resolve("corpus.mill"), schema)) {
            for (int id = 0; id < 100; id++) {
                writer.column("tokens").put(new int[id]);
                writer.column("stars").put(id % 5 + 1);
                writer.column("language").put(id % 2 == 0 ? "en" : "fr");
                writer.endRecord();
            }
            writer.commit();
        }
    }
}
