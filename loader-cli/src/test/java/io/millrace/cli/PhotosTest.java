package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.Dataset;
import io.millrace.Field;
import io.millrace.Loader;
import io.millrace.docs.Snippets;
import io.millrace.schema.ElementType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class PhotosTest extends CommandTest {
    private static final Path PHOTOS = Path.of("../loader-images/src/test/resources/images/photos");
    private static final String TRAINING =
            "x:float32=chw(normalize(scale(flip(randomresizedcrop(image,8,0.3)),0.003921569),"
                    + "0.485,0.456,0.406,0.229,0.224,0.225))";

    /** Without the fast decoder, the first JPEG leads to a notice, which a command would print. */
    @BeforeAll
    static void decodeTheFirstJpeg() throws IOException {
        Dataset.open(PHOTOS).close();
    }

    @Test
    void theStepsOfAFieldAreThoseOfTheLibrary() throws IOException {
        Field image = Field.uint8("image");
        Map<String, Field> fields = Map.of(
                TRAINING,
                Field.float32("image")
                        .randomResizedCrop(8, 0.3)
                        .flip()
                        .scale(0.003921569)
                        .normalize(new double[] {0.485, 0.456, 0.406}, new double[] {0.229, 0.224, 0.225})
                        .channelsFirst(),
                "x=centercrop(resize(image,9),4)",
                image.resize(9).centerCrop(4),
                "x=randomcrop(randomcrop(image,18),5,20)",
                image.randomCrop(18).randomCrop(5, 20));
        try (Dataset data = Dataset.open(PHOTOS)) {
            for (Map.Entry<String, Field> field : fields.entrySet()) {
                List<?> values = (List<?>) run("batches", PHOTOS, "--ids", "0,3", "--field", field.getKey())
                        .each("fields", "x", "values")
                        .get(0);
                try (Loader loader = Loader.builder(data)
                        .field("x", field.getValue().as(ElementType.FLOAT32))
                        .build()) {
                    assertThat(loader.batch(new long[] {0, 3}).tensor("x").toFloatArray())
                            .containsExactly(values.stream()
                                    .map(value -> ((Number) value).floatValue())
                                    .toArray(Float[]::new));
                }
            }
        }
        run("batches", PHOTOS, "--field", "x:float32=normalize(image,1,2,3)").fails(2, "as many deviations");
    }

    @Test
    void convertsAsTheOptionsSay() {
        assertThat(converted("a.mill", PHOTOS)).isEqualTo("image uint8[*,*,3] encoded");
        assertThat(converted("b.mill", PHOTOS, "--size", "6x4")).isEqualTo("image uint8[4,6,3]");
        assertThat(converted("c.mill", PHOTOS, "--size", "6x4", "--quality", "80"))
                .isEqualTo("image uint8[4,6,3] encoded");
        assertThat(converted("d.mill", folder.resolve("a.mill"), "--shorter", "9", "--store", "raw"))
                .isEqualTo("image uint8[*,*,3]");
        assertThat(converted("e.arrow", folder.resolve("c.mill"))).isEqualTo("image uint8[4,6,3]");
        assertThat(run("dump", folder.resolve("e.arrow")).lines())
                .isEqualTo(run("dump", folder.resolve("c.mill")).lines());
        assertThat(run("inspect", folder.resolve("a.mill")).lines())
                .anyMatch(line -> line.endsWith("uint8[*,*,3] encoded"));
    }

    @Test
    void previewShowsEachImageBesideWhatAFieldMakesOfIt() throws IOException {
        Path page = folder.resolve("a.html");
        run("preview", PHOTOS, "-o", page, "--field", TRAINING).lines();
        String section = Files.readString(page).split("<h2>Field x</h2>")[1].split("</section>")[0];
        assertThat(Pattern.compile("src='([^']+)'")
                        .matcher(section)
                        .results()
                        .map(image -> image.group(1))
                        .distinct())
                .hasSize(4 * 5);
        run("preview", PHOTOS, "-o", page, "--force", "--field", "y=label")
                .fails(2, "not made of one column of images");
    }

    @Test
    void theManualsSnippetsRun() throws Exception {
        converted("train.mill", PHOTOS);
        Files.copy(PHOTOS.resolve("a/0.jpg"), folder.resolve("cat.jpg"));
        Snippets.run(
                "docs/photos.md",
                folder,
                "",
                "static void train(Tensor x, Tensor y) {}\n",
                List.of("--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED"));
    }

    private String converted(String output, Object... input) {
        return run("convert", "-o", folder.resolve(output), input)
                .lines()
                .get(1)
                .strip();
    }
}
