package io.millrace.formats.fuzz;

import io.millrace.Dataset;
import io.millrace.Field;
import io.millrace.Loader;
import io.millrace.images.ImageFolderFormat;
import io.millrace.images.WebDatasetFormat;
import io.millrace.schema.Column;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;

/** The targets that read image files and tars. */
final class Images {
    private static final int BLOCK_BYTES = 512;
    private static final int CHECKSUM_OFFSET = 148;
    private static final int MAGIC_OFFSET = 257;

    /** A few bytes of GIF or TIFF can be an intact image that is too large for the fuzzer's heap. */
    private static final long MAX_PIXELS = 1 << 20;

    private Images() {}

    /** Checks only the header on opening, so that damaged pixels reach the loader. */
    static void file(Sandbox box, byte[] input) throws IOException {
        Path folder = box.write("photos/a/1.jpg", input).getParent().getParent();
        Dataset data = new ImageFolderFormat().open(folder, box.options(input).withSetting("check", "headers"));
        Column image = data.schema().column("image");
        if ((long) image.size(0) * image.size(1) > MAX_PIXELS) {
            data.close();
            return;
        }
        Sandbox.attempt(() -> Reading.batches(Loader.builder(data)
                .field("x", Field.float32("image").randomResizedCrop(3).flip())));
        Reading.all(data);
    }

    /** Gives each header the checksum that tar would. */
    static void tar(Sandbox box, byte[] input) throws IOException {
        byte[] tar = input.clone();
        for (int block = 0; block + BLOCK_BYTES <= tar.length; block += BLOCK_BYTES) {
            if (tar[block + MAGIC_OFFSET] == 'u') {
                Arrays.fill(tar, block + CHECKSUM_OFFSET, block + CHECKSUM_OFFSET + 8, (byte) ' ');
                int sum = IntStream.range(block, block + BLOCK_BYTES)
                        .map(at -> tar[at] & 0xFF)
                        .sum();
                System.arraycopy(
                        "%06o\0".formatted(sum).getBytes(StandardCharsets.US_ASCII),
                        0,
                        tar,
                        block + CHECKSUM_OFFSET,
                        7);
            }
        }
        box.read(new WebDatasetFormat(), "data.tar", tar);
    }
}
