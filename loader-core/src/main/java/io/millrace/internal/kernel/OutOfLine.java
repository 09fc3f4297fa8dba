package io.millrace.internal.kernel;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.function.IntSupplier;

/**
 * Calls that the compiler cannot inline, since they go through a handle in a field that is not final.
 *
 * <p>Vectors and a cursor's values need no allocation only if all the code that they pass through is compiled together.
 * The compiler stops inlining wherever a method has grown too large, so it is told where to cut instead.
 */
public final class OutOfLine {
    @SuppressWarnings("FieldCanBeFinal")
    private static MethodHandle getting = find(MethodHandles.lookup(), IntSupplier.class, "getAsInt", int.class);

    @SuppressWarnings("FieldCanBeFinal")
    private static MethodHandle running = find(MethodHandles.lookup(), Runnable.class, "run", void.class);

    private OutOfLine() {}

    /** Runs a step. Keeping large ones apart also spares the compiler from working through them again for each caller. */
    public static void run(Runnable step) {
        try {
            running.invokeExact(step);
        } catch (Throwable e) {
            throw rethrow(e);
        }
    }

    static int call(IntSupplier step) {
        try {
            return (int) getting.invokeExact(step);
        } catch (Throwable e) {
            throw rethrow(e);
        }
    }

    public static MethodHandle find(
            MethodHandles.Lookup lookup, Class<?> owner, String name, Class<?> result, Class<?>... parameters) {
        try {
            return lookup.findVirtual(owner, name, MethodType.methodType(result, parameters));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(name + " is missing", e);
        }
    }

    /** Throws what a call threw, which is never a checked exception, in the least code. */
    @SuppressWarnings("unchecked")
    public static <T extends Throwable> RuntimeException rethrow(Throwable thrown) throws T {
        throw (T) thrown;
    }
}
