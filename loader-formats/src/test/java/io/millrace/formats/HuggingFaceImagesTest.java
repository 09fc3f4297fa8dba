package io.millrace.formats;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.Dataset;
import io.millrace.ReadOptions;
import io.millrace.schema.ElementType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class HuggingFaceImagesTest {
    private static final Path TABLE = Fixtures.resource("io/millrace/formats/tables/hf-image.parquet");

    @Test
    void givesImagesWithTheirClasses() throws IOException {
        try (Dataset data = Dataset.open(TABLE)) {
            assertThat(data.schema().column("image")).hasToString("image uint8[4,4,3] encoded");
            assertThat(data.schema().column("label").classes()).containsExactly("cat", "dog");
            assertThat(data.verify()).isEmpty();
            assertThat(data.name()).isEqualTo(TABLE.toString());
        }
    }

    @Test
    void appliesATypeOrAModelToThePixels() throws IOException {
        ReadOptions defaults = ReadOptions.defaults();
        for (ReadOptions options :
                List.of(defaults, defaults.withSetting("size", "2"), defaults.withType("image", ElementType.FLOAT32))) {
            try (Dataset model = Dataset.open(TABLE, options);
                    Dataset like = Dataset.open(TABLE, defaults.withSchemaLike(model.schema()))) {
                assertThat(like.schema()).isEqualTo(model.schema());
                assertThat(Contents.column(like, "image")).isEqualTo(Contents.column(model, "image"));
            }
        }
    }
}
