package io.millrace.source;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/** Explains, before any file is touched, why this JVM cannot run Millrace. */
final class Platform {
    private static final @Nullable String FAULT = fault();

    private Platform() {}

    static void check() {
        if (FAULT != null) {
            throw new IllegalStateException(FAULT);
        }
    }

    private static @Nullable String fault() {
        if (ByteOrder.nativeOrder() != ByteOrder.LITTLE_ENDIAN) {
            return "Millrace runs only on little-endian processors";
        }
        try {
            new UnsafeBuffer(ByteBuffer.allocateDirect(1)).putByte(0, (byte) 0);
            return null;
        } catch (LinkageError e) {
            return "Agrona cannot start (" + e + "); from version 2 on it needs the JVM flag"
                    + " --add-exports java.base/jdk.internal.misc=ALL-UNNAMED";
        }
    }
}
