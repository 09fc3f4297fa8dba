package io.millrace.images;

import io.millrace.Dataset;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.zip.ZipFile;

/** The images in the resources, and what Pillow and torchvision make of them. {@code write_fixtures.py} wrote both. */
public final class Fixtures {
    private static final Path FOLDER = Path.of("src/test/resources/images");

    private Fixtures() {}

    public static Path path(String name) {
        return FOLDER.resolve(name);
    }

    public static byte[] kind(String name) throws IOException {
        return Files.readAllBytes(path("kinds/" + name));
    }

    /** Returns a JPEG file that starts and ends as it should, but lacks the middle of its pixels. */
    public static byte[] hollowJpeg() throws IOException {
        byte[] intact = Files.readAllBytes(path("photos/a/0.jpg"));
        byte[] hollow = Arrays.copyOf(intact, intact.length / 3);
        System.arraycopy(intact, intact.length - 100, hollow, hollow.length - 100, 100);
        return hollow;
    }

    public static List<String> kinds() throws IOException {
        try (Stream<Path> files = Files.list(path("kinds"))) {
            return files.map(file -> file.getFileName().toString()).sorted().toList();
        }
    }

    /** Returns the elements of one of the uint8 arrays in {@code pillow.npz}. */
    public static byte[] expected(String array) throws IOException {
        try (ZipFile arrays = new ZipFile(path("pillow.npz").toFile())) {
            byte[] npy = arrays.getInputStream(arrays.getEntry(array + ".npy")).readAllBytes();
            return Arrays.copyOfRange(npy, 10 + Byte.toUnsignedInt(npy[8]), npy.length);
        }
    }

    public static byte[] bytes(ByteBuffer buffer) {
        byte[] bytes = new byte[buffer.remaining()];
        buffer.get(buffer.position(), bytes);
        return bytes;
    }

    /** Returns a record's value of the column {@code image}. */
    public static byte[] pixels(Dataset data, long id) {
        return bytes(data.record(id).value("image").asByteBuffer());
    }

    public static int[] labels(Dataset data) {
        return LongStream.range(0, data.size())
                .mapToInt(id -> data.record(id).value("label").getInt(0))
                .toArray();
    }
}
