package io.millrace.bench.compare;

import io.millrace.Cursor;
import io.millrace.Dataset;
import io.millrace.ReadOptions;
import io.millrace.bench.data.ForeignSamples;
import io.millrace.bench.data.Processes;
import io.millrace.bench.data.Samples;
import io.millrace.bench.data.Shape;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Decoding and augmenting photos, beside FFCV's method, torchvision, Pillow and Numba. */
record Photos(Report report) {
    private static final int ROUNDS = 5;
    private static final String PEERS = "photos.py";
    private static final String VECTORS = "--add-modules=jdk.incubator.vector";

    /** The commands of Millrace and of its peer, whose files are made only if their row is wanted. */
    private interface Entrants {
        List<List<String>> commands() throws IOException;
    }

    void all(List<Path> jdks) throws IOException {
        report.table("Photos", "What", "Millrace, images/s", "Peer", "Its images/s", "Speed ratio");
        for (Path jdk : jdks) {
            String on = ", JDK " + Comparison.version(jdk);
            for (int size : new int[] {224, 96, 384}) {
                besideFfcv("crops of " + size, jdk, "small", size);
            }
            besideFfcv("large photos", jdk, "large", 224);
            row(
                    "nothing installed" + on,
                    "torchvision",
                    () -> List.of(
                            Stream.concat(
                                            Stream.of("env", "MILLRACE_TURBOJPEG=none"),
                                            crops(jdk, "small", "original", 224).stream())
                                    .toList(),
                            peer("torchvision", "small", 224)));
            row(
                    "raw 32 x 32" + on,
                    "Numba",
                    () -> List.of(
                            Commands.job(jdk, "photos shift " + tinyImages(), VECTORS),
                            Commands.python(PEERS, "numba", ForeignSamples.npyValues(tinyShape()))));
        }
        for (String check : List.of("pixels", "headers")) {
            row(
                    "converting, checking " + check,
                    "Pillow, decoding",
                    () -> List.of(
                            Commands.job("photos convert " + check + " " + folder("small")),
                            Commands.python(PEERS, "pillow", folder("small"))));
        }
    }

    /** The peer reads the untouched files in both rows. */
    private void besideFfcv(String name, Path jdk, String kind, int size) throws IOException {
        for (String store : List.of("original", "seekable")) {
            row(
                    name + ", " + store + ", JDK " + Comparison.version(jdk),
                    "FFCV's method",
                    () -> List.of(crops(jdk, kind, store, size, VECTORS), peer("ffcv", kind, size)));
        }
    }

    private void row(String name, String peer, Entrants entrants) throws IOException {
        if (report.wants(name)) {
            Race race = report.race(ROUNDS, entrants.commands());
            report.row(
                    name,
                    Report.number(race.rate(0)),
                    peer,
                    Report.number(race.rate(1)),
                    Report.times(race.ratio(0, 1)));
        }
    }

    private static List<String> crops(Path jdk, String kind, String store, int size, String... jvmOptions)
            throws IOException {
        Path file = Samples.file("photos-" + kind + "-" + store + ".mill", path -> {
            try (Dataset data =
                    Dataset.open(folder(kind), ReadOptions.defaults().withSetting("store", store))) {
                data.writeTo(path);
            }
        });
        return Commands.job(jdk, "photos crop " + size + " " + file, jvmOptions);
    }

    private static List<String> peer(String name, String kind, int size) throws IOException {
        return Commands.python(PEERS, name, folder(kind), size);
    }

    private static Path folder(String kind) throws IOException {
        return Samples.file("photos-" + kind, path -> Processes.run(Commands.python(PEERS, "make", path, kind)));
    }

    private static Shape tinyShape() {
        return Shape.parse("uint8x3072:float32:256");
    }

    /** Returns the records of {@link #tinyShape} as images. */
    private static Path tinyImages() throws IOException {
        Schema schema =
                Schema.of(Column.of("image", ElementType.UINT8, 32, 32, 3), Column.of("label", ElementType.INT32));
        return Samples.file("photos-tiny.mill", path -> {
            try (Dataset flat = Dataset.open(Samples.mill(tinyShape()))) {
                Cursor cursor = flat.cursor();
                Samples.write(path, schema, (int) flat.size(), (writer, id) -> {
                    writer.column("image")
                            .put(ElementType.UINT8, cursor.moveTo(id).value("x").asByteBuffer());
                    writer.column("label").put(cursor.value("y"));
                });
            }
        });
    }
}
