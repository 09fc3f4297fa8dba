package io.millrace.images.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.millrace.images.Fixtures;
import io.millrace.source.Cut;
import io.millrace.source.ImageCodec;
import io.millrace.source.Pixels;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each JPEG decoder. Those of libjpeg-turbo are skipped without it, unless the environment names its file. */
class DecoderTest {
    enum Kind {
        JDK(0),
        TURBO_WHOLE(2),
        TURBO_CROPPING(3);

        private final int version;

        Kind(int version) {
            this.version = version;
        }

        Decoder decoder() {
            assumeTrue(TurboLibrary.VERSION >= version || isNamed(), "needs libjpeg-turbo " + version);
            return new Decoder(() -> this == JDK ? new JdkJpeg() : new TurboJpeg(this == TURBO_CROPPING));
        }

        private static boolean isNamed() {
            return !System.getenv().getOrDefault(TurboLibrary.VARIABLE, "none").equals("none");
        }
    }

    /** One decoder sees all files, twice, so none may depend on the tables of the one before. */
    @ParameterizedTest
    @EnumSource
    void givesPillowsPixels(Kind kind) throws IOException {
        Decoder decoder = kind.decoder();
        for (String name : Fixtures.kinds()) {
            whole(decoder, photo(0));
            assertThat(bytes(whole(decoder, Fixtures.kind(name)))).as(name).isEqualTo(Fixtures.expected(name + "-3"));
        }
    }

    @ParameterizedTest
    @EnumSource
    void decodesACropAsThatPartOfTheWhole(Kind kind) throws IOException {
        Decoder decoder = kind.decoder();
        List<byte[]> files = new ArrayList<>(List.of(photo(0), photo(1), photo(2), photo(3)));
        for (String name : Fixtures.kinds()) {
            files.add(Fixtures.kind(name));
        }
        Random random = new Random(1);
        for (int file = 0; file < files.size(); file++) {
            Pixels whole = whole(decoder, files.get(file));
            for (int turn = 0; turn < (file < 4 ? 100 : 10); turn++) {
                int left = random.nextInt(whole.width());
                int top = random.nextInt(whole.height());
                int width = 1 + random.nextInt(whole.width() - left);
                int height = 1 + random.nextInt(whole.height() - top);
                Pixels part = cut(decoder, files.get(file), cut -> cut.crop(left, top, width, height));
                Pixels expected = new Pixels().reshape(width, height, 3);
                for (int y = 0; y < height; y++) {
                    System.arraycopy(
                            whole.packed(), (top + y) * whole.width() + left, expected.packed(), y * width, width);
                }
                assertThat(bytes(part)).as("file %d at %d,%d", file, left, top).isEqualTo(bytes(expected));
            }
        }
    }

    /** A reduction that was out by a pixel, in any orientation, would be far from the exact result. */
    @ParameterizedTest
    @EnumSource
    void shrinksALargeCropToNearlyTheExactLevels(Kind kind) throws IOException {
        Decoder decoder = kind.decoder();
        Pixels waves = new Pixels().reshape(403, 389, 3);
        for (int i = 0; i < waves.width() * waves.height(); i++) {
            int x = i % waves.width();
            int y = i / waves.width();
            waves.packed()[i] =
                    Colours.rgba((int) (128 + 90 * Math.sin(x / 20.0)), (int) (128 + 90 * Math.sin(y / 20.0)), 128, 0);
        }
        UnsafeBuffer file = new UnsafeBuffer(Encoder.jpeg(waves, 95));
        for (Orientation turn : Orientation.ALL) {
            for (int side : new int[] {10, 30, 60}) {
                byte[][] levels = new byte[2][];
                for (int exact = 0; exact < 2; exact++) {
                    Cut cut = turn.transposes() ? new Cut().reset(389, 403) : new Cut().reset(403, 389);
                    Pixels result = new Pixels();
                    decoder.decode(file, turn, cut.crop(13, 6, 371, 383).resize(side, side, exact == 1), 3, result);
                    levels[exact] = bytes(result);
                }
                IntSummaryStatistics errors = IntStream.range(0, levels[0].length)
                        .map(at -> Math.abs((levels[0][at] & 0xFF) - (levels[1][at] & 0xFF)))
                        .summaryStatistics();
                assertThat(errors.getAverage()).as("%s to %d", turn, side).isLessThan(0.7);
                assertThat(errors.getMax()).as("%s to %d", turn, side).isLessThanOrEqualTo(6);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void refusesAFileThatIsCutAnywhere(Kind kind) throws IOException {
        Decoder decoder = kind.decoder();
        for (String name : List.of("progressive.jpg", "rgb.jpg", "palette.png", "lossless.webp")) {
            byte[] file = Fixtures.kind(name);
            for (int length = 0; length < file.length; length++) {
                UnsafeBuffer part = new UnsafeBuffer(file, 0, length);
                assertThatThrownBy(() -> decoder.header(part, true), "%s at %d", name, length)
                        .isInstanceOf(IOException.class);
            }
        }
        assertThatThrownBy(() -> decoder.header(new UnsafeBuffer(Fixtures.hollowJpeg()), true))
                .hasMessageContaining("premature end");
    }

    /** The decoder's buffer would still hold the image before. */
    @ParameterizedTest
    @EnumSource
    void refusesAFatalErrorAfterAHarmlessWarning(Kind kind) throws IOException {
        Decoder decoder = kind.decoder();
        String file = new String(Fixtures.kind("progressive.jpg"), StandardCharsets.ISO_8859_1);
        int lastScan = file.lastIndexOf("\u00ff\u00da");
        byte[] padded = (file.substring(0, lastScan) + "x".repeat(20) + file.substring(lastScan))
                .getBytes(StandardCharsets.ISO_8859_1);
        assertThat(bytes(whole(decoder, padded))).isEqualTo(Fixtures.expected("progressive.jpg-3"));
        padded[lastScan + 20 + 5] = 99;
        assertThatThrownBy(() -> whole(decoder, padded)).hasMessageContaining("Invalid component ID 99");
    }

    /** Some cameras end a scan's header with zeros, of which libjpeg warns. It tells only a file's first warning. */
    @ParameterizedTest
    @EnumSource
    void findsDamageAfterASloppyScanHeader(Kind kind) throws IOException {
        Decoder decoder = kind.decoder();
        byte[] intact = photo(0);
        byte[] hollow = Fixtures.hollowJpeg();
        int lastCoefficient = new String(intact, StandardCharsets.ISO_8859_1).indexOf("\u00ff\u00da") + 12;
        assertThat(intact[lastCoefficient]).isEqualTo((byte) 63);
        intact[lastCoefficient] = 0;
        hollow[lastCoefficient] = 0;
        assertThat(bytes(whole(decoder, intact))).isEqualTo(bytes(whole(decoder, photo(0))));
        assertThatThrownBy(() -> whole(decoder, hollow)).hasMessageContaining("premature end");
    }

    @Test
    void refusesWhatAReaderWouldGetWrong() throws IOException {
        Decoder decoder = Kind.JDK.decoder();
        byte[] gif = Fixtures.kind("palette.gif");
        gif[6] = 30;
        assertThatThrownBy(() -> whole(decoder, gif)).hasMessageContaining("covers only 19x14 of its 30x14");
        assertThatThrownBy(() -> whole(decoder, Files.readAllBytes(Fixtures.path("refused/small-frame.webp"))))
                .hasMessageContaining("covers only 4x4 of its 19x14");
        assertThatThrownBy(() -> whole(decoder, Files.readAllBytes(Fixtures.path("refused/int32.tiff"))))
                .hasMessageContaining("up to 16 bits");
    }

    @ParameterizedTest
    @EnumSource
    void staysRightAfterAnyDamage(Kind kind) throws IOException {
        Decoder decoder = kind.decoder();
        byte[] intact = photo(3);
        byte[] expected = bytes(whole(decoder, intact));
        int refused = 0;
        for (int at = 0; at < intact.length; at++) {
            byte[] file = intact.clone();
            file[at] ^= (byte) (1 << at % 8);
            try {
                cut(decoder, file, cut -> cut.crop(0, 0, 1, 1));
            } catch (IOException e) {
                refused++;
            }
            assertThat(bytes(whole(decoder, intact)))
                    .as("after damage at %d", at)
                    .isEqualTo(expected);
        }
        assertThat(refused).isPositive();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theFastDecoderAllocatesNothing(boolean restarts) throws IOException {
        Decoder decoder = Kind.TURBO_CROPPING.decoder();
        UnsafeBuffer file = new UnsafeBuffer(restarts ? Encoder.jpeg(whole(decoder, photo(0)), 90) : photo(0));
        Cut cut = new Cut().reset(131, 97).crop(40, 30, 50, 20);
        Pixels pixels = new Pixels();
        com.sun.management.ThreadMXBean threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        decoder.decode(file, Orientation.UPRIGHT, cut, 3, pixels);
        long before = threads.getCurrentThreadAllocatedBytes();
        for (int turn = 0; turn < 1000; turn++) {
            decoder.decode(file, Orientation.UPRIGHT, cut, 3, pixels);
        }
        assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(8000);
    }

    private static byte[] photo(int number) throws IOException {
        return Files.readAllBytes(Fixtures.path("photos/a/" + number + ".jpg"));
    }

    static Pixels whole(Decoder decoder, byte[] file) throws IOException {
        return cut(decoder, file, cut -> cut);
    }

    static Pixels cut(Decoder decoder, byte[] file, UnaryOperator<Cut> wanted) throws IOException {
        ImageCodec.Header header = decoder.header(new UnsafeBuffer(file), false);
        Pixels pixels = new Pixels();
        Cut cut = wanted.apply(new Cut().reset(header.width(), header.height()));
        decoder.decode(new UnsafeBuffer(file), Orientation.of(header.orientation()), cut, 3, pixels);
        return pixels;
    }

    static byte[] bytes(Pixels pixels) {
        byte[] bytes = new byte[pixels.width() * pixels.height() * pixels.channels()];
        pixels.writeTo(new UnsafeBuffer(bytes), 0);
        return bytes;
    }
}
