package io.millrace.images.codec;

import static io.millrace.images.codec.DecoderTest.bytes;
import static io.millrace.images.codec.DecoderTest.cut;
import static io.millrace.images.codec.DecoderTest.whole;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.millrace.images.Fixtures;
import io.millrace.images.codec.DecoderTest.Kind;
import io.millrace.source.Cut;
import io.millrace.source.Pixels;
import java.awt.image.BufferedImage;
import java.awt.image.DataBufferByte;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import javax.imageio.IIOImage;
import javax.imageio.ImageIO;
import javax.imageio.ImageTypeSpecifier;
import javax.imageio.ImageWriteParam;
import javax.imageio.ImageWriter;
import javax.imageio.metadata.IIOMetadata;
import javax.imageio.metadata.IIOMetadataNode;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** JPEGs with restart markers, on each decoder. */
class IntervalsTest {
    private static final int FILES = 100;

    /** An image of noise, in which a wrong neighbour shows, and how many samples of luma a unit has across and down. */
    private record Noise(BufferedImage image, int across, int down, boolean progressive) {
        static Noise of(Random random, int width, int height, boolean grey, int across, int down, boolean progressive) {
            BufferedImage image = new BufferedImage(
                    width, height, grey ? BufferedImage.TYPE_BYTE_GRAY : BufferedImage.TYPE_3BYTE_BGR);
            random.nextBytes(((DataBufferByte) image.getRaster().getDataBuffer()).getData());
            return new Noise(image, across, down, progressive);
        }

        byte[] jpeg(int interval) throws IOException {
            ImageWriter writer = ImageIO.getImageWritersByFormatName("jpeg").next();
            ImageWriteParam settings = writer.getDefaultWriteParam();
            settings.setProgressiveMode(progressive ? ImageWriteParam.MODE_DEFAULT : ImageWriteParam.MODE_DISABLED);
            IIOMetadata metadata = writer.getDefaultImageMetadata(new ImageTypeSpecifier(image), settings);
            IIOMetadataNode tree = (IIOMetadataNode) metadata.getAsTree(metadata.getNativeMetadataFormatName());
            IIOMetadataNode luma =
                    (IIOMetadataNode) tree.getElementsByTagName("componentSpec").item(0);
            luma.setAttribute("HsamplingFactor", Integer.toString(across));
            luma.setAttribute("VsamplingFactor", Integer.toString(down));
            IIOMetadataNode restarts = new IIOMetadataNode("dri");
            restarts.setAttribute("interval", Integer.toString(interval));
            tree.getLastChild().insertBefore(restarts, tree.getLastChild().getFirstChild());
            metadata.setFromTree(metadata.getNativeMetadataFormatName(), tree);
            ByteArrayOutputStream file = new ByteArrayOutputStream();
            try (ImageOutputStream out = new MemoryCacheImageOutputStream(file)) {
                writer.setOutput(out);
                writer.write(null, new IIOImage(image, null, metadata), settings);
            }
            return file.toByteArray();
        }
    }

    @ParameterizedTest
    @EnumSource
    void givesThePixelsOfTheSameFileWithoutMarkers(Kind kind) throws IOException {
        Decoder decoder = kind.decoder();
        for (int seed = 0; seed < FILES; seed++) {
            Random random = new Random(seed * 7919L);
            int width = 1 + random.nextInt(150);
            int height = 1 + random.nextInt(150);
            int across = 1 + random.nextInt(3);
            Noise noise = Noise.of(
                    random,
                    width,
                    height,
                    seed % 5 == 0,
                    across,
                    1 + random.nextInt(across == 1 ? 3 : 2),
                    seed % 11 == 0);
            int row = ImageFile.reduced(width, 8 * across);
            int[] intervals = {1, 2, 3, Intervals.best(row, 1), row, 2 * row, 1 + random.nextInt(40), 65_535};
            UnsafeBuffer plain = new UnsafeBuffer(noise.jpeg(0));
            UnsafeBuffer marked = new UnsafeBuffer(noise.jpeg(intervals[random.nextInt(intervals.length)]));
            for (int crop = 0; crop < 12; crop++) {
                Orientation turn = Orientation.of(1 + random.nextInt(8));
                Cut cut = turn.transposes() ? anyCut(random, height, width) : anyCut(random, width, height);
                Pixels expected = new Pixels();
                Pixels actual = new Pixels();
                decoder.decode(plain, turn, cut, 3, expected);
                decoder.decode(marked, turn, cut, 3, actual);
                assertThat(bytes(actual)).as("seed %d, crop %d", seed, crop).isEqualTo(bytes(expected));
            }
        }
    }

    /** The image has 4 x 4 intervals. Damage to one is noticed by a crop that needs it and by a check, and by no other crop. */
    @ParameterizedTest
    @EnumSource
    void decodesOnlyTheIntervalsOfACrop(Kind kind) throws IOException {
        Decoder decoder = kind.decoder();
        byte[] intact = Noise.of(new Random(1), 61, 29, false, 1, 1, false).jpeg(2);
        UnaryOperator<Cut> middle = cut -> cut.crop(16, 8, 32, 16);
        List<Integer> markers = markers(intact);
        assertThat(markers).hasSize(15);
        for (int interval = 0; interval < markers.size(); interval++) {
            byte[] damaged = without(intact, markers.get(interval) - 60, markers.get(interval));
            assertThatThrownBy(() -> decoder.header(new UnsafeBuffer(damaged), true))
                    .hasMessageContaining("Corrupt JPEG");
            if (List.of(5, 6, 9, 10).contains(interval)) {
                assertThatThrownBy(() -> cut(decoder, damaged, middle)).hasMessageContaining("Corrupt JPEG");
            } else {
                assertThat(bytes(cut(decoder, damaged, middle))).isEqualTo(bytes(cut(decoder, intact, middle)));
            }
        }
    }

    /** The intervals after a lost marker would otherwise show in the wrong place. */
    @ParameterizedTest
    @EnumSource
    void refusesAFileThatLacksAnIntervalBeforeTheCrop(Kind kind) throws IOException {
        Decoder decoder = kind.decoder();
        byte[] intact = Noise.of(new Random(1), 61, 29, false, 1, 1, false).jpeg(2);
        List<Integer> markers = markers(intact);
        for (int lost : new int[] {1, 8}) { // Eight leave the markers' numbers in order.
            byte[] damaged = without(intact, markers.get(1), markers.get(1 + lost));
            assertThatThrownBy(() -> cut(decoder, damaged, cut -> cut.crop(16, 16, 8, 8)))
                    .hasMessageContaining("Corrupt JPEG");
        }
    }

    @ParameterizedTest
    @EnumSource
    void staysRightAfterAnyDamage(Kind kind) throws IOException {
        Decoder decoder = kind.decoder();
        byte[] intact = Noise.of(new Random(2), 37, 35, false, 2, 2, false).jpeg(1);
        UnaryOperator<Cut> corner =
                cut -> cut.crop(cut.x().imageSize() - 1, cut.y().imageSize() - 1, 1, 1);
        byte[] expected = bytes(cut(decoder, intact, corner));
        for (int at = 0; at < intact.length; at++) {
            byte[] file = intact.clone();
            file[at] ^= (byte) (1 << at % 8);
            try {
                cut(decoder, file, corner);
            } catch (IOException e) {
                assertThat(e.getCause()).as("damage at %d", at).isInstanceOf(IOException.class);
            }
            assertThat(bytes(cut(decoder, intact, corner)))
                    .as("after damage at %d", at)
                    .isEqualTo(expected);
        }
    }

    @ParameterizedTest
    @CsvSource({"1, 512, 32, 31", "3, 512, 32, 31", "3, 100, 20, 13"})
    void marksTheJpegsThatItEncodes(int channels, int width, int height, int count) {
        assertThat(markers(Encoder.jpeg(new Pixels().reshape(width, height, channels), 90)))
                .hasSize(count);
    }

    /** A decoder smooths a progressive file that lacks its last scans, and would not smooth it once it is rewritten. */
    @Test
    void keepsAFileWhosePixelsRewritingWouldChange() throws IOException {
        assumeTrue(Codec.canMakeSeekable(), "needs libjpeg-turbo 3.1");
        byte[] file = Fixtures.kind("progressive.jpg");
        String text = new String(file, StandardCharsets.ISO_8859_1);
        byte[] coarse = without(file, text.indexOf("\u00ff\u00c4", text.indexOf("\u00ff\u00da")), file.length - 2);
        Decoder decoder = Kind.TURBO_CROPPING.decoder();
        assertThat(bytes(whole(decoder, TurboRewriter.rewrite(coarse, 1).orElseThrow())))
                .isNotEqualTo(bytes(whole(decoder, coarse)));
        assertThat(decoder.seekable(coarse)).isSameAs(coarse);
    }

    /** Half of the cuts shrink so much that the decoder may do a part of it. */
    private static Cut anyCut(Random random, int width, int height) {
        int left = random.nextInt(width);
        int top = random.nextInt(height);
        int columns = 1 + random.nextInt(width - left);
        int rows = 1 + random.nextInt(height - top);
        int shrinking = random.nextBoolean() ? 1 : 4 << random.nextInt(3);
        return new Cut()
                .reset(width, height)
                .crop(left, top, columns, rows)
                .resize(Math.max(1, columns / shrinking), Math.max(1, rows / shrinking), false);
    }

    private static List<Integer> markers(byte[] file) {
        return Pattern.compile("\\xff[\\xd0-\\xd7]")
                .matcher(new String(file, StandardCharsets.ISO_8859_1))
                .results()
                .map(MatchResult::start)
                .toList();
    }

    private static byte[] without(byte[] file, int from, int to) {
        byte[] rest = Arrays.copyOf(file, file.length - (to - from));
        System.arraycopy(file, to, rest, from, file.length - to);
        return rest;
    }
}
