package io.millrace.formats.preview;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.millrace.Dataset;
import io.millrace.Format;
import io.millrace.ReadOptions;
import io.millrace.Shuffle;
import io.millrace.schema.Attribute;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import io.millrace.schema.Statistics;
import io.millrace.source.Source;
import io.millrace.source.Spans;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PreviewTest {
    private static final String MARKUP = "</title></style>'\"><b id=wild>{}&amp;</b>";

    @TempDir
    Path folder;

    @Test
    void drawsEachImageWithItsLabel() throws IOException {
        try (Dataset data = photos(3)) {
            String page = Preview.of(data.withShuffle(Shuffle.none())).html();
            List<String> images = find("src='data:image/png;base64,([^']*)'", page);
            assertThat(images).hasSize(3);
            BufferedImage second =
                    ImageIO.read(new ByteArrayInputStream(Base64.getDecoder().decode(images.get(1))));
            assertThat(List.of(second.getWidth(), second.getHeight())).containsExactly(12, 8);
            assertThat(List.of(second.getRGB(0, 0), second.getRGB(1, 0))).containsExactly(0xff000000, 0xffff0000);
            assertThat(find("<b>(\\w+)</b> #", page)).containsExactly("cat", "cat");
        }
    }

    @Test
    void plotsTheChosenShuffle() throws IOException {
        try (Dataset data = photos(50).select("weight")) {
            assertThat(heights(data.withShuffle(Shuffle.none()))).hasSize(50).isSortedAccordingTo((a, b) -> b - a);
            assertThat(heights(data))
                    .isNotEqualTo(heights(data.withShuffle(Shuffle.none())))
                    .containsExactlyInAnyOrderElementsOf(heights(data.withShuffle(Shuffle.none())));
        }
    }

    @Test
    void showsStoredHistogramsAndCountsTheOthers() throws IOException {
        try (Dataset data = photos(5)) {
            assertThat(Preview.of(data).html())
                    .contains("<title>cat: 3</title>", "<title>below 2: 2</title>", "<title>from 2 up: 3</title>");
        }
    }

    @Test
    void showsADatasetWithNoRecordsAndReplacesNoFile() throws IOException {
        Path page = folder.resolve("page.html");
        try (Dataset data = photos(0)) {
            Preview.of(data).writeTo(page);
            assertThatThrownBy(() -> Preview.of(data).writeTo(page)).isInstanceOf(FileAlreadyExistsException.class);
        }
        assertThat(page).content().contains("uint8[8,12,3]").doesNotContain("<img");
    }

    @Test
    void keepsTextFromTheDataAsText() throws IOException {
        try (Dataset data = photos(3)) {
            assertThat(Preview.of(data).html()).contains("id=wild").doesNotContain("<b id", "'\"&", "&amp;");
        }
    }

    @Test
    void showsThatTextUnchangedInChromium() throws Exception {
        Optional<Path> chromium = Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .map(directory -> Path.of(directory, "chromium"))
                .filter(Files::isExecutable)
                .findFirst();
        assumeTrue(chromium.isPresent(), "there is no chromium on the PATH");
        Path page = folder.resolve("page.html");
        try (Dataset data = photos(3)) {
            Preview.of(data).writeTo(page);
        }
        String shown = render(chromium.get(), page);
        assertThat(shown).contains("&lt;b id=wild&gt;{}&amp;amp;&lt;/b&gt;").doesNotContain("id=\"wild\"");
        assertThat(find("<h2>(\\w+)</h2>", shown))
                .containsExactly("Columns", "image", "Shuffle", "Records", "Attributes");
        assertThat(find("<(img) ", shown)).hasSize(3);
    }

    private String render(Path chromium, Path page) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                chromium.toString(),
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--host-resolver-rules=MAP * ~NOTFOUND",
                "--user-data-dir=" + folder.resolve("profile"),
                "--dump-dom",
                page.toUri().toString()));
        if (System.getProperty("user.name").equals("root")) {
            command.add(1, "--no-sandbox");
        }
        Path dom = folder.resolve("dom.html");
        Process browser = new ProcessBuilder(command)
                .redirectOutput(dom.toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try {
            assertThat(browser.waitFor(2, TimeUnit.MINUTES)).isTrue();
        } finally {
            browser.destroy();
        }
        return Files.readString(dom);
    }

    @Test
    void fetchesEachSampledRecordOnceThroughASmallCache() throws IOException {
        SmallCache source = new SmallCache();
        assertThat(heights(Dataset.of(source))).hasSize(3000);
        // The histograms take 2,000 records, the plot 3,000 and the table a few.
        assertThat(source.fetched).isBetween(4900, 5100);
    }

    /** A million records, of which the last 256 that were fetched are kept. */
    private static final class SmallCache implements Source {
        private final Set<Long> kept = new LinkedHashSet<>();
        int fetched;

        @Override
        public String name() {
            return "remote";
        }

        @Override
        public Schema schema() {
            return Schema.of(Column.of("label", ElementType.INT32), Column.of("size", ElementType.INT32));
        }

        @Override
        public long size() {
            return 1_000_000;
        }

        @Override
        public long fingerprint() {
            return 0;
        }

        @Override
        public Optional<Statistics> statistics(int column) {
            return Optional.of(new Statistics(size(), 0L, 1L, size() / 2.0, size() / 2.0, 0, 0, List.of()));
        }

        @Override
        public void locate(int column, Spans spans, int from, int to) throws IOException {
            for (int entry = from; entry < to; entry++) {
                fetched += kept.add(spans.id(entry)) ? 1 : 0;
                if (kept.size() > 256) {
                    kept.remove(kept.iterator().next());
                }
                spans.allocate(entry).putInt((int) spans.id(entry) % 2);
            }
        }

        @Override
        public void close() {}
    }

    /** Record n has a red pixel at place n, the label n mod 2 and the weight n. */
    private Dataset photos(int records) throws IOException {
        Schema schema = Schema.of(
                        Column.of("image", ElementType.UINT8, 8, 12, 3),
                        Column.of("label", ElementType.INT32)
                                .withAttribute("classes", new Attribute(ElementType.TEXT, List.of("cat", MARKUP))),
                        Column.of("weight", ElementType.FLOAT32).withHistogram(2),
                        Column.of(MARKUP, ElementType.TEXT))
                .withAttribute(MARKUP, Attribute.of(MARKUP));
        return Format.imported(
                Path.of("photos"), schema, ReadOptions.defaults().withTemporaryFolder(folder), writer -> {
                    for (int id = 0; id < records; id++) {
                        int[] pixels = new int[8 * 12 * 3];
                        pixels[3 * id] = 255;
                        writer.column("image").put(pixels);
                        writer.column("label").put(id % 2);
                        writer.column("weight").put(id);
                        writer.column(MARKUP).put(MARKUP);
                        writer.endRecord();
                    }
                });
    }

    private static List<Integer> heights(Dataset data) throws IOException {
        return find("M\\d+ (\\d+)h0", Preview.of(data).html()).stream()
                .map(Integer::valueOf)
                .toList();
    }

    private static List<String> find(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}
