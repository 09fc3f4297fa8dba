package io.millrace.images.codec;

import com.sun.jna.Memory;
import com.sun.jna.Pointer;
import com.sun.jna.ptr.LongByReference;
import com.sun.jna.ptr.PointerByReference;
import io.millrace.images.codec.TurboApi.Version2;
import io.millrace.images.codec.TurboApi.Version3;
import java.util.Optional;

/** Codes a JPEG's coefficients anew with libjpeg-turbo 3.1: in one scan, with restart markers and the best tables. */
final class TurboRewriter {
    private TurboRewriter() {}

    /** Keeps the metadata. Returns nothing if the library has any complaint about the file. */
    static Optional<byte[]> rewrite(byte[] file, int interval) {
        long handle = Version3.tjInitTransform();
        if (handle == 0) {
            throw new OutOfMemoryError("libjpeg-turbo has no memory for a transformer");
        }
        PointerByReference result = new PointerByReference(Pointer.NULL);
        LongByReference size = new LongByReference();
        try (Memory transform = new Memory(Version3.TRANSFORM_BYTES)) {
            transform.clear();
            transform.setInt(Version3.TRANSFORM_OPTIONS_OFFSET, Version3.OPTION_OPTIMIZE);
            Version3.tj3Set(handle, Version3.PARAMETER_RESTART_BLOCKS, interval);
            return Version3.tj3Transform(handle, file, file.length, 1, result, size, transform) == 0
                    ? Optional.of(result.getValue().getByteArray(0, Math.toIntExact(size.getValue())))
                    : Optional.empty();
        } finally {
            Version3.tj3Free(result.getValue());
            Version2.tjDestroy(handle);
        }
    }
}
