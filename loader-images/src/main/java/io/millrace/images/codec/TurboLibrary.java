package io.millrace.images.codec;

import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import java.lang.System.Logger.Level;

/** Finds and binds the system's libjpeg-turbo once, and says how to get it if it is missing or old. */
final class TurboLibrary {
    /** Names the library's file, or is {@value #NONE} to do without it. */
    static final String VARIABLE = "MILLRACE_TURBOJPEG";

    /** The latest of the versions 2, 3 and 3.1 that the library is as new as, or 0 without one. */
    static final double VERSION = bind(System.getenv().getOrDefault(VARIABLE, ""));

    private static final String NONE = "none";
    private static final String ADVICE =
            "install libjpeg-turbo 3 (conda-forge: libjpeg-turbo; Homebrew: jpeg-turbo) and set " + VARIABLE
                    + " to the path of its libturbojpeg";

    private TurboLibrary() {}

    private static double bind(String named) {
        if (named.equals(NONE)) {
            return 0;
        }
        System.Logger log = System.getLogger("io.millrace");
        NativeLibrary library;
        try {
            library = NativeLibrary.getInstance(named.isEmpty() ? "turbojpeg" : named);
            if (Native.POINTER_SIZE != Long.BYTES) {
                throw new UnsatisfiedLinkError("this is no 64-bit JVM");
            }
            Native.register(TurboApi.Version2.class, library);
        } catch (LinkageError e) {
            log.log(Level.DEBUG, "libjpeg-turbo cannot be loaded", e);
            String cause = named.isEmpty()
                    ? "libjpeg-turbo was not found"
                    : VARIABLE + " is " + named + ", which cannot be loaded as TurboJPEG";
            log.log(
                    named.isEmpty() ? Level.INFO : Level.WARNING,
                    cause + ", so JPEGs are decoded more slowly; " + ADVICE);
            return 0;
        }
        try {
            Native.register(TurboApi.Version3.class, library);
            return has(library, "tj3TransformBufSize") ? 3.1 : 3;
        } catch (UnsatisfiedLinkError e) {
            log.log(Level.INFO, library.getFile() + " is too old to decode only a crop, which is faster; " + ADVICE);
            return 2;
        }
    }

    private static boolean has(NativeLibrary library, String function) {
        try {
            library.getFunction(function);
            return true;
        } catch (UnsatisfiedLinkError e) {
            return false;
        }
    }
}
