package io.millrace.bench.data;

import io.millrace.Dataset;
import io.millrace.DatasetFolder;
import io.millrace.WriteOptions;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Datasets for the features that the workloads' files do not exercise. */
public final class FeatureSamples {
    public static final String[] SCALARS =
            IntStream.range(0, 100).mapToObj(i -> "c" + i).toArray(String[]::new);
    public static final int SPARSE_DIMENSION = 1000;

    private FeatureSamples() {}

    /** Returns a million records of a hundred scalar columns, which take the given types in turn, and a label. */
    public static Dataset scalars(ElementType... types) throws IOException {
        List<Column> columns = new ArrayList<>();
        for (String name : SCALARS) {
            columns.add(Column.of(name, types[columns.size() % types.length]));
        }
        columns.add(Column.of("y", ElementType.INT32));
        SplittableRandom random = new SplittableRandom(7);
        return Dataset.open(Samples.file(
                "scalars-of-" + types.length + "-types.mill",
                path -> Samples.write(path, Schema.of(columns), 1_000_000, (writer, id) -> {
                    for (int column = 0; column < columns.size(); column++) {
                        writer.column(column).put(random.nextInt(10));
                    }
                })));
    }

    /** Returns colour images of 32 by 32 pixels. */
    public static Dataset colourImages() throws IOException {
        Shape shape = Shape.parse("uint8x3072:float32:256");
        Schema schema = Schema.of(Column.of("x", ElementType.UINT8, 32, 32, 3), Column.of("y", ElementType.INT32));
        return Dataset.open(Samples.file(
                "colour.mill", path -> Samples.write(path, schema, shape.records(), Samples.records(shape))));
    }

    /** Returns records of one sparse sample with 20 entries. */
    public static Dataset sparse() throws IOException {
        Schema schema = Schema.of(Column.sparse("x", ElementType.FLOAT32, SPARSE_DIMENSION));
        SplittableRandom random = new SplittableRandom(7);
        return Dataset.open(Samples.file(
                "sparse.mill",
                path -> Samples.write(path, schema, 2_000_000, (writer, id) -> {
                    int[] indices = IntStream.range(0, 20)
                            .map(i -> 50 * i + random.nextInt(50))
                            .toArray();
                    writer.column(0)
                            .putSparse(
                                    new int[] {20}, indices, random.doubles(20).toArray());
                })));
    }

    /** Returns texts from a thousand categories. */
    public static Dataset texts() throws IOException {
        Schema schema = Schema.of(Column.of("x", ElementType.TEXT));
        SplittableRandom random = new SplittableRandom(7);
        return Dataset.open(Samples.file(
                "texts.mill",
                path -> Samples.write(
                        path,
                        schema,
                        4_000_000,
                        (writer, id) -> writer.column(0).put("city " + random.nextInt(1000)))));
    }

    /** Returns a workload's records as a folder of shards. */
    public static Dataset sharded(Shape shape, int shards) throws IOException {
        return Dataset.open(Samples.file(shape.fileName() + "-in-" + shards, path -> {
            Path unfinished = Files.createTempDirectory(Samples.FOLDER, "shards");
            var records = Samples.records(shape);
            for (int shard = 0; shard < shards; shard++) {
                Samples.write(
                        DatasetFolder.append(unfinished, Samples.schema(shape), WriteOptions.defaults()),
                        shape.records() / shards,
                        records);
            }
            Files.move(unfinished, path);
        }));
    }
}
