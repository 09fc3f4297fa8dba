package io.millrace.images.codec;

import io.millrace.source.Cut;
import io.millrace.source.ImageCodec;
import io.millrace.source.Pixels;
import java.io.IOException;
import java.lang.ref.WeakReference;
import org.agrona.DirectBuffer;
import org.jspecify.annotations.Nullable;

/** The core's way to this package. It lends each thread a {@link Decoder}. */
public final class Codec implements ImageCodec {
    // Held weakly, so that the buffers for a large photo do not stay with a thread for ever.
    private static final ThreadLocal<WeakReference<@Nullable Decoder>> DECODERS =
            ThreadLocal.withInitial(() -> new WeakReference<>(null));

    /** For {@link java.util.ServiceLoader}. */
    public Codec() {}

    @Override
    public Header header(DirectBuffer file) throws IOException {
        return decoder().header(file, false);
    }

    /** Like {@link #header}, but also refuses a file whose pixels cannot all be decoded. */
    public Header check(DirectBuffer file) throws IOException {
        return decoder().header(file, true);
    }

    @Override
    public void decode(DirectBuffer file, int orientation, Cut cut, int channels, Pixels target) throws IOException {
        decoder().decode(file, Orientation.of(orientation), cut, channels, target);
    }

    @Override
    public void resize(Pixels box, Cut cut, Pixels target) {
        decoder().resize(box, cut, target);
    }

    @Override
    public byte[] encode(Pixels image) {
        return Encoder.png(image);
    }

    /** Returns a JPEG file of a quality from 1 to 100. The image must have no alpha. */
    public byte[] encodeJpeg(Pixels image, int quality) {
        return Encoder.jpeg(image, quality);
    }

    /**
     * Checks a file, and returns one with the same pixels and metadata whose crops are quicker to decode: a JPEG with
     * restart markers. If it cannot make one, it returns the file itself. It needs {@link #canMakeSeekable}.
     */
    public byte[] seekable(byte[] file) throws IOException {
        return decoder().seekable(file);
    }

    /** Tells whether the libjpeg-turbo that is installed adds restart markers. */
    public static boolean canMakeSeekable() {
        return TurboLibrary.VERSION >= 3.1;
    }

    /** Tells whether a file starts as a JPEG does. */
    public static boolean isJpeg(DirectBuffer file) {
        return JpegFile.recognizes(file);
    }

    private static Decoder decoder() {
        Decoder decoder = DECODERS.get().get();
        if (decoder == null) {
            decoder = new Decoder(
                    () -> TurboLibrary.VERSION == 0 ? new JdkJpeg() : new TurboJpeg(TurboLibrary.VERSION >= 3));
            DECODERS.set(new WeakReference<>(decoder));
        }
        return decoder;
    }
}
