package io.millrace.formats;

import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.nio.file.Path;

/** Files written by libcw, CNTK and ADIOS, in the folder that {@code -Dmillrace.conformance} names. */
public final class Conformance {
    private Conformance() {}

    /** Returns one system's folder, or skips the test if there is none. */
    public static Path folder(String system) {
        String root = System.getProperty("millrace.conformance", "");
        assumeFalse(root.isEmpty(), "-Dmillrace.conformance names no folder");
        return Path.of(root, system);
    }
}
