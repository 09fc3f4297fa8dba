package io.millrace.spark;

import static io.millrace.spark.Frames.read;
import static io.millrace.spark.Frames.write;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.Dataset;
import io.millrace.DatasetFolder;
import io.millrace.DatasetWriter;
import io.millrace.ReadOptions;
import io.millrace.schema.Schema;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EncodedImagesTest {
    private static final Path PHOTOS = Path.of("../loader-images/src/test/resources/images/photos");

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void readsAndAppendsPixels(boolean fixed) throws IOException {
        ReadOptions options = fixed
                ? ReadOptions.defaults().withSetting("size", "9x7").withSetting("store", "jpeg")
                : ReadOptions.defaults();
        Path encoded = folder.resolve("encoded");
        Path raw = folder.resolve("raw.mill");
        try (Dataset photos = Dataset.open(PHOTOS, options);
                DatasetWriter shard = DatasetFolder.append(encoded, photos.schema());
                DatasetWriter pixels = DatasetWriter.create(
                        raw,
                        Schema.of(
                                photos.schema().column("image").decoded(),
                                photos.schema().column("label")))) {
            for (DatasetWriter writer : List.of(shard, pixels)) {
                writer.append(photos);
                writer.commit();
            }
        }
        assertThat(read(encoded).collectAsList()).hasSize(4).isEqualTo(read(raw).collectAsList());

        write(read(raw)).mode("append").save(encoded.toString());

        assertThat(read(encoded).collectAsList())
                .isEqualTo(read(raw).union(read(raw)).collectAsList());
        assertThat(Frames.schema(encoded).column("image").isEncoded()).isTrue();
    }
}
