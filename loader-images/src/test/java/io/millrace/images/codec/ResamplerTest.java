package io.millrace.images.codec;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.source.Cut;
import io.millrace.source.Pixels;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("kernels")
class ResamplerTest {
    /** The heights take several bands, and leave each number of rows in the last group of four. */
    @ParameterizedTest
    @CsvSource({"3, 801", "3, 802", "1, 803", "4, 804", "2, 65"})
    void narrowsEachRowOfATallImageAsThatRowAlone(int channels, int height) {
        int[] pixels = new Random(height).ints(37L * height).toArray();
        Pixels whole = narrowed(pixels, 0, height, channels);
        for (int y = 0; y < height; y++) {
            Pixels row = narrowed(pixels, y, 1, channels);
            for (int at = 0; at < row.width() * channels; at++) {
                assertThat(whole.get(at / channels, y, at % channels))
                        .isEqualTo(row.get(at / channels, 0, at % channels));
            }
        }
    }

    private static Pixels narrowed(int[] pixels, int top, int rows, int channels) {
        Pixels source = new Pixels().reshape(37, rows, channels);
        System.arraycopy(pixels, top * 37, source.packed(), 0, rows * 37);
        Pixels target = new Pixels();
        new Codec().resize(source, new Cut().reset(37, rows).resize(21, rows, true), target);
        return target;
    }
}
