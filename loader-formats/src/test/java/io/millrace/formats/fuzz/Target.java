package io.millrace.formats.fuzz;

import static io.millrace.formats.fuzz.Sandbox.attempt;
import static io.millrace.formats.fuzz.Sandbox.attemptWithArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.Categories;
import io.millrace.Checkpoint;
import io.millrace.Dataset;
import io.millrace.Extent;
import io.millrace.Field;
import io.millrace.Loader;
import io.millrace.Manifest;
import io.millrace.ReadOptions;
import io.millrace.Standardizer;
import io.millrace.formats.Fixtures;
import io.millrace.formats.adios.Box;
import io.millrace.formats.adios.BpFile;
import io.millrace.formats.adios.BpFormat;
import io.millrace.formats.adios.BpVariable;
import io.millrace.formats.arrow.ArrowFormat;
import io.millrace.formats.cntk.CbfFormat;
import io.millrace.formats.cntk.Confined;
import io.millrace.formats.cntk.CtfFormat;
import io.millrace.formats.csv.CsvFormat;
import io.millrace.formats.idx.IdxFormat;
import io.millrace.formats.jsonl.JsonLinesFormat;
import io.millrace.formats.libcw.MnistFolderFormat;
import io.millrace.formats.libsvm.LibsvmFormat;
import io.millrace.formats.megatron.MegatronFormat;
import io.millrace.formats.numpy.NpyFormat;
import io.millrace.formats.numpy.NpzFormat;
import io.millrace.formats.parquet.ParquetFormat;
import io.millrace.formats.text.TextFormat;
import io.millrace.formats.unread.UnreadFormats;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;

/**
 * A parser with its seeds. Given any bytes it must succeed or throw what it documents. The resources in {@code
 * fuzz/NAME} are seeds too: texts written by hand, and every input that has shown a fault.
 */
enum Target {
    MILL(Seeds::mill, (box, input) -> box.readAndRecover(box.write("data.mill", input), input)),
    MILL_REPAIRED(Seeds::mill, (box, input) -> MILL.use.of(box, Checksums.mill(input))),
    MANIFEST(Seeds::manifest, (box, input) -> {
        box.write("shards/" + Manifest.FILE_NAME, Checksums.manifest(input));
        box.readAndRecover(box.folder().resolve("shards"), input);
    }),
    SAVED_TEXT(Seeds::savedText, Target::savedText),
    ARGUMENTS(Target::table, Target::arguments),
    LIBCW(Seeds::libcw, (box, input) -> box.readAndRecover(box.write("data.cwds", input), input)),
    MNIST(Seeds::mnist, (box, input) -> {
        Path folder = box.write("mnist/mnist_train.bin", input).getParent();
        Reading.all(new MnistFolderFormat().open(folder, box.options(input)));
    }),
    CBF(Seeds::cbf, (box, input) -> box.read(new CbfFormat(), "data.cbf", input)),
    CTF(box -> List.of(), Target::ctf),
    CNTK(Seeds::configurations, (box, input) -> box.read(Confined.to(box.folder()), "train.cntk", input)),
    BP(box -> Seeds.bp(box, "", ".bp"), (box, input) -> bp(box, box.write("subfiles.bp", input), input)),
    BP_RECOVERY(box -> Seeds.bp(box, "", "kinds.bp", "packed.bp", "rows.bp"), (box, input) -> {
        recoverBp(box, box.write("alone.bp", input), input);
    }),
    BP_SUBFILE(box -> Seeds.bp(box, "subfiles.bp.dir", ".0"), (box, input) -> {
        box.write("subfiles.bp.dir/subfiles.bp.0", input);
        attempt(() -> bp(box, box.folder().resolve("subfiles.bp"), input));
        recoverBp(box, box.folder().resolve("subfiles.bp"), input);
    }),
    NPY(box -> Seeds.resources("numpy", ".npy"), (box, input) -> box.read(new NpyFormat(), "data.npy", input)),
    NPZ(box -> Seeds.resources("numpy", ".npz", ".npy"), (box, input) -> {
        box.read(new NpzFormat(), "data.npz", Checksums.npz(input));
    }),
    IDX(box -> List.of(), (box, input) -> box.read(new IdxFormat(), "data-idx3-ubyte", input)),
    MEGATRON(box -> List.of(), (box, input) -> {
        box.write("data.bin", new byte[] {1, 0, 2, 0, -1, -1, 4, 0});
        box.read(new MegatronFormat(), "data.idx", input);
    }),
    ARROW(Seeds::arrow, (box, input) -> box.read(new ArrowFormat(), "data.arrow", input)),
    LIBSVM(box -> List.of(), (box, input) -> box.read(new LibsvmFormat(), "data.svm", input)),
    TEXT(
            box -> List.of(),
            (box, input) -> Reading.all(new TextFormat().open(box.write("data.txt", input), box.options(input)))),
    UNREAD(box -> Seeds.resources("unread", ""), (box, input) -> box.read(new UnreadFormats(), "data", input)),
    IMAGE(box -> List.of(), Images::file),
    WEBDATASET(box -> List.of(), Images::tar),
    PARQUET(Seeds::parquet, (box, input) -> box.read(new ParquetFormat(), "data.parquet", input, box.skipping(input))),
    CSV(box -> List.of(), (box, input) -> box.read(new CsvFormat(), "data.csv", input, box.skipping(input))),
    JSONL(box -> List.of(), (box, input) -> box.read(new JsonLinesFormat(), "data.json", input, box.skipping(input)));

    private interface Setup {
        List<byte[]> seeds(Sandbox box) throws IOException;
    }

    private interface Use {
        void of(Sandbox box, byte[] input) throws IOException;
    }

    private final Setup setup;
    private final Use use;

    Target(Setup setup, Use use) {
        this.setup = setup;
        this.use = use;
    }

    /** Writes the files that go with any input, and returns the seeds. */
    List<byte[]> prepare(Sandbox box) throws IOException {
        List<byte[]> seeds = new ArrayList<>(setup.seeds(box));
        if (Fixtures.class.getResource("/fuzz/" + this) != null) {
            seeds.addAll(Seeds.resources("fuzz/" + this, ""));
        }
        return seeds;
    }

    /** Uses an input, and lets a refusal through. */
    void use(Sandbox box, byte[] input) throws IOException {
        use.of(box, input);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private static List<byte[]> table(Sandbox box) throws IOException {
        Seeds.table(box);
        return List.of();
    }

    private static void arguments(Sandbox box, byte[] input) throws IOException {
        String text = new String(input, UTF_8);
        attemptWithArgument(() -> Box.parse(text));
        try (Dataset data = Dataset.open(box.folder().resolve(Seeds.TABLE))) {
            attemptWithArgument(() -> Reading.all(data.where(text)));
            attemptWithArgument(
                    () -> Reading.batches(Seeds.resumable(data, false).window(Extent.parse(text))));
            attemptWithArgument(
                    () -> Reading.batches(Seeds.resumable(data, false).block(Extent.parse(text))));
        }
    }

    private static void savedText(Sandbox box, byte[] input) throws IOException {
        byte[] repaired = Checksums.savedText(input);
        Path file = box.write("saved", repaired);
        attemptWithArgument(() -> Checkpoint.parse(new String(repaired, UTF_8)));
        try (Dataset data = Dataset.open(box.folder().resolve("shards"))) {
            attempt(() -> {
                Checkpoint saved = Checkpoint.load(file);
                attemptWithArgument(() -> resume(data, false, saved));
                attemptWithArgument(() -> resume(data, true, saved));
            });
            attempt(() -> {
                Categories saved = Categories.load(file);
                load(data, () -> Field.oneHot("name", saved));
            });
            attempt(() -> {
                Standardizer saved = Standardizer.load(file);
                load(data, () -> Field.float32("pair").standardize(saved));
            });
        }
    }

    private static void resume(Dataset data, boolean pooled, Checkpoint saved) throws IOException {
        try (Loader loader =
                Reading.small(Seeds.resumable(data, pooled)).resume(saved).build()) {
            loader.epoch(saved.epoch()).forEach(batch -> batch.tensor("x").toDoubleArray());
            loader.checkpoint();
        }
    }

    private static void load(Dataset data, Supplier<Field> field) {
        attemptWithArgument(() -> Reading.batches(Loader.builder(data).field("x", field.get())));
    }

    private static void ctf(Sandbox box, byte[] input) throws IOException {
        ReadOptions strict = box.options(input)
                .withSetting("input", "a=[dim=2;format=dense] b=[dim=5;format=sparse]")
                .withSetting("traceLevel", "0");
        attempt(() -> box.read(new CtfFormat(), "data.ctf", input, strict.withSetting("maxErrors", "9")));
        box.read(new CtfFormat(), "data", input, strict);
    }

    private static void bp(Sandbox box, Path path, byte[] input) throws IOException {
        ReadOptions options = box.options(input);
        new BpFormat().match(path, ByteBuffer.allocate(0));
        try (BpFile file = BpFile.open(path, options.access())) {
            Reading.variables(file);
            for (BpVariable variable : file.variables()) {
                ReadOptions rows = options.withSetting(BpFormat.ROWS, variable.name());
                attemptWithArgument(() -> Reading.all(new BpFormat().open(path, rows)));
            }
        }
        Reading.all(new BpFormat().open(path, options));
    }

    private static void recoverBp(Sandbox box, Path path, byte[] input) throws IOException {
        attempt(() -> box.recover(path, "recovered.bp", input));
        box.recover(path, "recovered.mill", input);
    }
}
