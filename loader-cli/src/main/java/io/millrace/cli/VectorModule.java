package io.millrace.cli;

import java.lang.System.Logger.Level;

/**
 * Turns the vector kernels on in a running JVM. The flag {@code --add-modules} would too, but it prints a warning that
 * cannot be turned off, slows every start, and cannot go in a manifest.
 */
final class VectorModule {
    private VectorModule() {}

    /** Loads the module the way the JDK loads its own agents. The jar's manifest exports the package for that. */
    static void load() {
        try {
            Class.forName("jdk.internal.module.Modules")
                    .getMethod("loadModule", String.class)
                    .invoke(null, "jdk.incubator.vector");
        } catch (ReflectiveOperationException e) {
            System.getLogger("io.millrace").log(Level.DEBUG, "the vector module cannot be loaded: " + e);
        }
    }
}
