package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.source.Access;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Flips bytes of real files and cuts them short. Each read gives what it gave before, or an error that names the place. */
class DamageTest {
    private static final int SAMPLED = 61;

    @TempDir
    Path root;

    @Test
    void aDamagedFileGivesItsOwnValuesOrNamesTheChunk() throws Exception {
        sweepFile(Access.MAPPED, SAMPLED);
    }

    @Test
    void aDamagedFolderGivesItsOwnValuesOrNamesTheFile() throws Exception {
        sweepFolder(Access.POSITIONAL, SAMPLED);
    }

    @Tag("slow")
    @ParameterizedTest
    @EnumSource
    void noFlippedByteOrCutOfAFileGoesUnnoticed(Access access) throws Exception {
        System.out.printf("%s: %d damaged files%n", access, sweepFile(access, 1));
    }

    @Test
    @Tag("slow")
    void noFlippedByteOrCutInAFolderGoesUnnoticed() throws Exception {
        System.out.printf("%d damaged folders%n", sweepFolder(Access.MAPPED, 1));
    }

    private int sweepFile(Access access, int stride) throws Exception {
        Path file = EveryKind.write(root.resolve("all.mill"), 9, 600);
        return sweep(file, file, access, stride);
    }

    private int sweepFolder(Access access, int stride) throws Exception {
        Path folder = root.resolve("shards");
        DatasetFolderTest.append(folder, 0, 2, 2, 5);
        int trials = sweep(folder, folder.resolve(Manifest.FILE_NAME), access, stride);
        for (int shard = 0; shard < 3; shard++) {
            trials += sweep(folder, DatasetFolderTest.shard(folder, shard), access, stride);
        }
        return trials;
    }

    private static int sweep(Path dataset, Path file, Access access, int stride) throws Exception {
        byte[] whole = Files.readAllBytes(file);
        List<Object> expected = readAll(dataset, access);
        assertThat(expected).hasSizeGreaterThan(100).noneMatch(Refusal.class::isInstance);
        int trials = 0;
        for (int at = 0; at < whole.length; at += stride, trials += 2) {
            byte[] flipped = whole.clone();
            flipped[at] ^= (byte) (at % 9 == 8 ? 0xff : 1 << at % 9);
            Files.write(file, flipped);
            compare(readAll(dataset, access), expected, file + partAt(whole, at), "a flip at " + at);
            Files.write(file, Arrays.copyOf(whole, at));
            compare(readAll(dataset, access), expected, file.toString(), "a cut at " + at);
        }
        Files.write(file, whole);
        return trials;
    }

    private static void compare(List<Object> actual, List<Object> expected, String place, String damage) {
        for (int i = 0; i < actual.size(); i++) {
            if (actual.get(i) instanceof Refusal refusal) {
                assertThat(refusal.message()).as(damage).startsWith(place);
            } else if (!actual.get(i).equals(expected.get(i))) {
                throw new AssertionError(damage + " gave " + actual.get(i) + " in place of " + expected.get(i));
            }
        }
        assertThat(actual).as("opening or verifying, after " + damage).last().isInstanceOf(Refusal.class);
    }

    /** Returns how a message goes on after the file's name if the damage is within a chunk. */
    private static String partAt(byte[] file, int at) {
        long heads = Pattern.compile("MILLCHNK")
                .matcher(new String(file, StandardCharsets.ISO_8859_1))
                .results()
                .filter(head -> head.start() <= at)
                .count();
        int trailer = file.length - 16;
        int footer =
                trailer - ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN).getInt(trailer);
        return heads > 0 && at < footer ? ": chunk " + (heads - 1) + " " : "";
    }

    private record Refusal(String message) {}

    /** Reads in every way, carrying on after errors. The last result is that of verifying. */
    private static List<Object> readAll(Path path, Access access) throws Exception {
        List<Object> results = new ArrayList<>();
        try (Dataset data = Stamped.open(path, access)) {
            results.add(data.schema());
            results.add(data.size());
            for (Cursor cursor = data.cursor(); cursor.next(); ) {
                results.add(attempt(cursor::length));
                for (Column column : data.schema().columns()) {
                    results.add(attempt(() -> describe(cursor.value(column.name()))));
                }
            }
            results.add(attempt(() -> data.statistics("image")));
            results.add(attempt(() -> data.statistics("grid", data.chunks().get(1))));
            results.add(attempt(() -> batches(data)));
            results.add(
                    data.verify().stream().<Object>map(Refusal::new).findFirst().orElse("intact"));
        } catch (DataException e) {
            results.add(new Refusal(e.getMessage()));
        }
        return results;
    }

    private static List<String> batches(Dataset data) throws IOException {
        try (Loader loader = Loader.builder(data)
                .batchSize(4)
                .threads(1)
                .field("image", Field.stored("image"))
                .field("lengths", Field.lengths("tokens"))
                .field("bag", Field.stored("bag"))
                .build()) {
            return loader.epoch(0).stream()
                    .flatMap(batch -> batch.tensors().stream().map(tensor -> hex(tensor.bytes())))
                    .toList();
        }
    }

    private static Object attempt(Callable<Object> read) throws Exception {
        try {
            return read.call();
        } catch (DataException | UncheckedIOException e) {
            return new Refusal(e.getMessage());
        }
    }

    private static String describe(Value value) {
        return Arrays.toString(value.shape()) + hex(value.asByteBuffer());
    }

    private static String hex(ByteBuffer buffer) {
        byte[] bytes = new byte[buffer.remaining()];
        buffer.get(bytes);
        return HexFormat.of().formatHex(bytes);
    }
}
