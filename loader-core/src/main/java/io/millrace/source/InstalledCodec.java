package io.millrace.source;

import java.util.Optional;
import java.util.ServiceLoader;

/** Looks for the {@link ImageCodec} once, when it is first needed. */
final class InstalledCodec {
    private static final Optional<ImageCodec> FOUND = ServiceLoader.load(
                    ImageCodec.class, ImageCodec.class.getClassLoader())
            .findFirst();

    private InstalledCodec() {}

    static ImageCodec get() {
        return FOUND.orElseThrow(() -> new IllegalStateException(
                "images cannot be decoded or resized here; add io.millrace:loader-images to the class path"));
    }
}
