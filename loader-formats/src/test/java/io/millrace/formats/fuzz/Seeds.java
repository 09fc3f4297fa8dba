package io.millrace.formats.fuzz;

import static io.millrace.schema.Column.VARIABLE;
import static io.millrace.schema.ElementType.BOOL;
import static io.millrace.schema.ElementType.BYTES;
import static io.millrace.schema.ElementType.FLOAT16;
import static io.millrace.schema.ElementType.FLOAT32;
import static io.millrace.schema.ElementType.FLOAT64;
import static io.millrace.schema.ElementType.INT32;
import static io.millrace.schema.ElementType.TEXT;
import static io.millrace.schema.ElementType.UINT64;
import static io.millrace.schema.ElementType.UINT8;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.Categories;
import io.millrace.Dataset;
import io.millrace.DatasetFolder;
import io.millrace.DatasetWriter;
import io.millrace.Field;
import io.millrace.Loader;
import io.millrace.LoaderBuilder;
import io.millrace.Manifest;
import io.millrace.Standardizer;
import io.millrace.formats.Fixtures;
import io.millrace.schema.Attribute;
import io.millrace.schema.Column;
import io.millrace.schema.Schema;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Valid inputs to start from: the tests' resources, and files from the project's own writers. */
final class Seeds {
    static final String BP_FOLDER = "io/millrace/formats/adios/";
    static final String TABLE = "table.mill";

    private static final int RECORDS = 5;
    private static final int MNIST_EXAMPLE_BYTES = 4 + 28 * 28 * 4;
    private static final Column LABEL = Column.of("label", INT32);
    private static final Column NAME = Column.of("name", TEXT);
    private static final Column PAIR = Column.of("pair", FLOAT32, 2);
    private static final Column TOKENS = Column.of("tokens", FLOAT64, VARIABLE);
    private static final Column GRID = Column.of("grid", INT32, VARIABLE, 1, VARIABLE);
    private static final Column BAG = Column.sparse("bag", FLOAT32, 9);
    private static final List<Schema> MILL = List.of(
            Schema.of(
                    LABEL.withAttribute("classes", new Attribute(TEXT, List.of("cat", "dog", "a", "b", "c"))),
                    NAME,
                    PAIR,
                    Column.of("half", FLOAT16),
                    Column.of("id", UINT64),
                    TOKENS),
            Schema.of(Column.of("pixel", UINT8).withHistogram(1, 3), Column.of("flag", BOOL))
                    .withAttribute("rate", Attribute.of(0.5)),
            Schema.of(GRID, BAG).withNominalLengths(),
            Schema.of(Column.of("words", TEXT, VARIABLE), Column.of("blob", BYTES)));

    private Seeds() {}

    /** Returns the resources in a folder whose names end in a certain way, in the order of their names. */
    static List<byte[]> resources(String folder, String... endings) throws IOException {
        List<byte[]> seeds = new ArrayList<>();
        try (Stream<Path> files = Files.list(Fixtures.resource(folder))) {
            for (Path file : files.sorted().toList()) {
                if (Stream.of(endings).anyMatch(file.toString()::endsWith)) {
                    seeds.add(Files.readAllBytes(file));
                }
            }
        }
        return seeds;
    }

    static List<byte[]> parquet(Sandbox box) throws IOException {
        List<byte[]> seeds = resources("io/millrace/formats/parquet", ".parquet");
        seeds.addAll(resources("io/millrace/formats/tables", ".parquet"));
        return seeds;
    }

    static List<byte[]> mill(Sandbox box) throws IOException {
        return written(box, "data.mill", MILL);
    }

    static List<byte[]> libcw(Sandbox box) throws IOException {
        return written(box, "data.cwds", List.of(Schema.of(LABEL, PAIR), Schema.of(LABEL, GRID, PAIR, TOKENS)));
    }

    static List<byte[]> cbf(Sandbox box) throws IOException {
        return written(box, "data.cbf", List.of(Schema.of(TOKENS), Schema.of(PAIR, BAG)));
    }

    static List<byte[]> arrow(Sandbox box) throws IOException {
        List<byte[]> seeds = written(box, "data.arrow", MILL);
        seeds.addAll(resources("arrow", ".arrow", ".arrows", ".feather", ".ipc"));
        seeds.addAll(resources("arrow/saved", ".arrow"));
        return seeds;
    }

    /** Leaves {@link #TABLE}. */
    static Path table(Sandbox box) throws IOException {
        return Fixtures.write(box.vacant(TABLE), MILL.get(0), RECORDS, Seeds::put);
    }

    /** Leaves the manifest's shards in {@code shards}. */
    static List<byte[]> manifest(Sandbox box) throws IOException {
        Manifest manifest = Manifest.of(MILL.get(0));
        List<byte[]> seeds = new ArrayList<>(List.of(manifest.toBytes()));
        for (String name : List.of("a.mill", "b.mill")) {
            Path shard = box.write("shards/" + name, Files.readAllBytes(table(box)));
            manifest = manifest.with(List.of(Manifest.Shard.of(shard, name)));
            seeds.add(manifest.toBytes());
        }
        return seeds;
    }

    /** Leaves the dataset folder {@code shards}, which the saved objects fit. */
    static List<byte[]> savedText(Sandbox box) throws IOException {
        Path folder = box.folder().resolve("shards");
        try (Dataset table = Dataset.open(table(box));
                DatasetWriter writer = DatasetFolder.append(folder, table.schema())) {
            writer.append(table);
            writer.commit();
        }
        try (Dataset data = Dataset.open(folder)) {
            for (boolean pooled : List.of(false, true)) {
                try (Loader loader = Reading.small(resumable(data, pooled)).build()) {
                    loader.epoch(0).iterator().next();
                    loader.checkpoint().save(box.vacant(pooled ? "pooled" : "plain"));
                }
            }
            Categories.fit(data, "name").save(box.vacant("categories"));
            Standardizer.perFeature(data, "pair", "label").save(box.vacant("features"));
            Standardizer.perChannel(data, "pair").save(box.vacant("channels"));
        }
        List<byte[]> seeds = new ArrayList<>();
        for (String name : List.of("plain", "pooled", "categories", "features", "channels")) {
            seeds.add(Files.readAllBytes(box.folder().resolve(name)));
        }
        return seeds;
    }

    static LoaderBuilder resumable(Dataset data, boolean pooled) {
        return Loader.builder(data).field("x", Field.stored("tokens")).bucketing(pooled);
    }

    /** Leaves the other two files in {@code mnist}. */
    static List<byte[]> mnist(Sandbox box) {
        byte[] one = ByteBuffer.allocate(4 + MNIST_EXAMPLE_BYTES).put((byte) 1).array();
        box.write("mnist/mnist_valid.bin", one);
        box.write("mnist/mnist_test.bin", one);
        return List.of(one, new byte[4]);
    }

    /** Leaves the files that the configurations name. */
    static List<byte[]> configurations(Sandbox box) throws IOException {
        cbf(box);
        box.write("data.ctf", resources("fuzz/ctf", "sequences.ctf").get(0));
        box.write("common.cntk", "precision = double\nseed = 7\n".getBytes(UTF_8));
        return List.of();
    }

    /** Leaves {@code subfiles.bp} and its subfiles, and returns the BP files in a folder of resources. */
    static List<byte[]> bp(Sandbox box, String folder, String... endings) throws IOException {
        for (String name : List.of("subfiles.bp", "subfiles.bp.dir/subfiles.bp.0", "subfiles.bp.dir/subfiles.bp.1")) {
            box.write(name, Files.readAllBytes(Fixtures.resource(BP_FOLDER + name)));
        }
        return resources(BP_FOLDER + folder, endings);
    }

    private static List<byte[]> written(Sandbox box, String name, List<Schema> schemas) throws IOException {
        List<byte[]> seeds = new ArrayList<>();
        for (Schema schema : schemas) {
            seeds.add(Files.readAllBytes(Fixtures.write(box.vacant(name), schema, RECORDS, Seeds::put)));
        }
        return seeds;
    }

    private static void put(DatasetWriter writer, int id) {
        for (Column column : writer.schema().columns()) {
            var values = writer.column(column.name());
            switch (column.name()) {
                case "name" -> values.put("größe " + id);
                case "pair" -> values.put(new float[] {id, -0.5f});
                case "tokens" -> values.put(new double[id % 3 + 1]);
                case "grid" -> values.put(new int[id % 3 * 2], id % 3, 1, 2);
                case "bag" -> values.putSparse(new int[] {2, 0, 1}, new int[] {id, 8, 0}, new double[] {id, -1, 0.5});
                case "words" -> values.put(List.of("a", "", "bc").subList(0, id % 4));
                case "blob" -> values.put(new byte[id]);
                case "flag" -> values.put(id % 2 == 0);
                default -> values.put(id);
            }
        }
        if (writer.schema().hasNominalLengths()) {
            writer.putNominalLength(id);
        }
    }
}
