package io.millrace.bench.data;

import io.millrace.Dataset;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Datasets shaped like those of fine-tuning, click logs and audio. {@code peers/fields.py} makes their like. */
public final class JobSamples {
    public static final String[] COUNTS = names("count", 13);
    public static final String[] IDS = names("id", 26);
    public static final int TAGS = 256;

    private JobSamples() {}

    /** Returns chats of 32 to 1,023 tokens, in which turns of 100 tokens are trained and untrained by turns. */
    public static Dataset chats() throws IOException {
        Schema schema = Schema.of(
                Column.of("x", ElementType.UINT16, Column.VARIABLE),
                Column.of("trained", ElementType.BOOL, Column.VARIABLE));
        SplittableRandom random = new SplittableRandom(7);
        return Dataset.open(Samples.file(
                "chats.mill",
                path -> Samples.write(path, schema, 100_000, (writer, id) -> {
                    int length = random.nextInt(32, 1024);
                    writer.column(0).put(random.ints(length, 0, 50_000).toArray());
                    writer.column(1)
                            .put(IntStream.range(0, length)
                                    .map(i -> i / 100 % 2)
                                    .toArray());
                })));
    }

    /** Returns rows of 13 counts, a fifth of them missing, and 26 ids with 10,000 values each. */
    public static Dataset clicks() throws IOException {
        Schema schema = Schema.of(Stream.concat(
                        Arrays.stream(COUNTS).map(name -> Column.of(name, ElementType.FLOAT32)),
                        Arrays.stream(IDS).map(name -> Column.of(name, ElementType.INT64)))
                .toList());
        SplittableRandom random = new SplittableRandom(7);
        return Dataset.open(Samples.file(
                "clicks.mill",
                path -> Samples.write(path, schema, 500_000, (writer, id) -> {
                    for (int column = 0; column < COUNTS.length; column++) {
                        if (random.nextInt(5) == 0) {
                            writer.column(column).putMissing();
                        } else {
                            writer.column(column).put(random.nextInt(5000));
                        }
                    }
                    for (int column = 0; column < IDS.length; column++) {
                        writer.column(COUNTS.length + column).put(random.nextInt(10_000) * 1_000_003L);
                    }
                })));
    }

    /** Returns lists of up to eight tags. */
    public static Dataset tags() throws IOException {
        Schema schema = Schema.of(Column.of("x", ElementType.INT32, Column.VARIABLE));
        SplittableRandom random = new SplittableRandom(7);
        return Dataset.open(Samples.file(
                "tags.mill",
                path -> Samples.write(
                        path,
                        schema,
                        2_000_000,
                        (writer, id) -> writer.column(0)
                                .put(random.ints(random.nextInt(9), 0, TAGS).toArray()))));
    }

    /** Returns recordings of 5 to 15 seconds at 16 kHz. */
    public static Path recordings() throws IOException {
        Schema schema = Schema.of(Column.of("x", ElementType.INT16, Column.VARIABLE));
        SplittableRandom random = new SplittableRandom(7);
        return Samples.file(
                "recordings.mill",
                path -> Samples.write(
                        path,
                        schema,
                        1024,
                        (writer, id) -> writer.column(0)
                                .put(random.ints(random.nextInt(80_000, 240_000), -30_000, 30_000)
                                        .toArray())));
    }

    private static String[] names(String prefix, int count) {
        return IntStream.range(0, count).mapToObj(i -> prefix + i).toArray(String[]::new);
    }
}
