package io.millrace.formats.libcw;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.Batch;
import io.millrace.Dataset;
import io.millrace.Field;
import io.millrace.Loader;
import io.millrace.ReadOptions;
import io.millrace.Tensor;
import io.millrace.formats.Conformance;
import io.millrace.formats.ExpectedJson;
import io.millrace.schema.ElementType;
import io.millrace.source.Access;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LibcwConformanceTest {
    @Test
    void readsEveryFileThatLibcwWroteWhateverItsName(@TempDir Path temp) throws IOException {
        for (Path file : ExpectedJson.files(Conformance.folder("libcw"), ".cwds")) {
            Path renamed = Files.copy(file, temp.resolve(file.getFileName() + ".ds"));
            for (Access access : Access.values()) {
                try (Dataset data = Dataset.open(renamed, ReadOptions.defaults().withAccess(access))) {
                    ExpectedJson.assertValues(data, file);
                    assertThat(data.verify()).isEmpty();
                }
            }
        }
    }

    @Test
    void writesLibcwsOwnBytesEvenByWayOfMill(@TempDir Path temp) throws IOException {
        for (Path file : ExpectedJson.files(Conformance.folder("libcw"), ".cwds")) {
            Path mill = temp.resolve(file.getFileName() + ".mill");
            Path back = temp.resolve(file.getFileName());
            convert(file, mill);
            convert(mill, back);
            if (file.endsWith("zero_len_dims.cwds")) { // libcw lets empty values spoil the header's ranges.
                try (Dataset data = Dataset.open(back)) {
                    ExpectedJson.assertValues(data, file);
                }
            } else {
                assertThat(back).hasSameBinaryContentAs(file);
            }
        }
    }

    @Test
    void convertsTheMnistFolderAsLibcwDoes(@TempDir Path temp) throws IOException {
        Path folder = Conformance.folder("libcw");
        convert(folder.resolve("mnist"), temp.resolve("all.cwds"));
        assertThat(temp.resolve("all.cwds")).hasSameBinaryContentAs(folder.resolve("fashion100.cwds"));
    }

    @Test
    void buildsTheBatchesOfLibcwsAdapter() throws IOException {
        for (Path file : ExpectedJson.files(Conformance.folder("libcw"), ".adapter.json")) {
            Map<?, ?> expected = (Map<?, ?>) ExpectedJson.read(file).get(0);
            long[] ids = list(expected, "recordIndexes").stream()
                    .mapToLong(id -> ((Double) id).longValue())
                    .toArray();
            for (Object field : list(expected, "fields")) {
                try (Dataset data = Dataset.open(Path.of(file.toString().replace(".adapter.json", "")));
                        Loader loader = Loader.builder(data)
                                .field("f", field((Map<?, ?>) field))
                                .build()) {
                    Batch batch = loader.batch(ids);
                    Tensor tensor = batch.tensor("f");
                    assertThat(IntStream.range(0, ids.length).mapToObj(i -> (double) tensor.count(i)))
                            .isEqualTo(list((Map<?, ?>) field, "counts"));
                    assertThat(IntStream.range(0, tensor.count())
                                    .mapToObj(i -> tensor.getNumber(i).doubleValue()))
                            .isEqualTo(list((Map<?, ?>) field, "values"));
                }
            }
        }
    }

    private static Field field(Map<?, ?> field) {
        ElementType type =
                switch (String.valueOf(field.get("type"))) {
                    case "int" -> ElementType.INT32;
                    case "float" -> ElementType.FLOAT32;
                    default -> ElementType.FLOAT64;
                };
        List<Field> parts = list(field, "columns").stream()
                .map(column -> (Map<?, ?>) column)
                .map(column -> Objects.equals(column.get("oneHot"), true)
                        ? Field.oneHotObserved(String.valueOf(column.get("label")))
                                .as(type)
                        : Field.of(type, String.valueOf(column.get("label"))))
                .toList();
        return Field.join(parts.get(0), parts.stream().skip(1).toArray(Field[]::new));
    }

    private static List<?> list(Map<?, ?> object, String key) {
        return (List<?>) Objects.requireNonNull(object.get(key));
    }

    private static void convert(Path from, Path to) throws IOException {
        try (Dataset data = Dataset.open(from)) {
            data.writeTo(to);
        }
    }
}
