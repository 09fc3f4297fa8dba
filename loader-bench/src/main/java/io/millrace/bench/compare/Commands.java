package io.millrace.bench.compare;

import io.millrace.bench.data.ForeignSamples;
import io.millrace.bench.data.Processes;
import io.millrace.bench.data.Samples;
import io.millrace.bench.data.Shape;
import io.millrace.schema.ElementType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The command line of each kind of contender. Paths start at the project's folder. */
final class Commands {
    static final Path THIS_JDK = Path.of(System.getProperty("java.home"));

    private static final Path PEERS = Path.of("loader-bench", "peers");
    private static final String PYTHON = System.getenv().getOrDefault("PYTHON", "python3");

    private Commands() {}

    static List<String> job(String name) {
        return job(THIS_JDK, name, "--add-modules=jdk.incubator.vector");
    }

    static List<String> job(Path jdk, String name, String... jvmOptions) {
        List<String> command = new ArrayList<>(List.of(jdk.resolve("bin/java").toString()));
        command.addAll(List.of(jvmOptions));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Worker.class.getName(), name));
        return command;
    }

    /** Times a whole program, start-up included. */
    static List<String> program(Object... words) {
        return job("command " + String.join("\t", texts(words)));
    }

    static List<String> python(String script, Object... arguments) {
        List<String> command =
                new ArrayList<>(List.of(PYTHON, PEERS.resolve(script).toString()));
        command.addAll(texts(arguments));
        return command;
    }

    static List<String> pythonProgram(String code) {
        return program(PYTHON, "-c", code);
    }

    /** Returns the fastest of NumPy on one and two threads and a parallel Numba kernel. */
    static List<String> fastestPeer(Shape shape, String variant) throws IOException {
        return python(
                "gather.py",
                variant,
                ForeignSamples.npyValues(shape),
                ForeignSamples.npyCompanion(shape),
                shape.tensor(),
                shape.scale(),
                shape.batchSize());
    }

    /** Compiles the native limit for a shape. */
    static List<String> limit(Shape shape) throws IOException {
        Path program = Samples.FOLDER.resolve("limit");
        Processes.run(texts(
                "cc",
                "-O3",
                "-march=native",
                "-pthread",
                "-o",
                program,
                PEERS.resolve("limit.c"),
                "-DIN=" + inC(shape.stored()),
                "-DOUT=" + inC(shape.tensor()),
                "-DSCALED=" + (shape.scale() == 1 ? 0 : 1),
                "-DSEQUENCES=" + (shape.sequences() ? 1 : 0),
                "-DROWS=" + shape.records(),
                "-DWIDTH=" + (shape.sequences() ? 10 : 1) * shape.width(),
                "-DBATCH=" + shape.batchSize()));
        return texts(program, ForeignSamples.npyValues(shape), ForeignSamples.npyCompanion(shape));
    }

    private static String inC(ElementType type) {
        return switch (type) {
            case FLOAT16 -> "_Float16";
            case FLOAT32 -> "float";
            case FLOAT64 -> "double";
            default -> type + "_t";
        };
    }

    private static List<String> texts(Object... words) {
        return List.of(words).stream().map(String::valueOf).toList();
    }
}
