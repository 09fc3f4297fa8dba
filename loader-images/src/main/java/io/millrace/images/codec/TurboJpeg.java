package io.millrace.images.codec;

import com.sun.jna.NativeLong;
import io.millrace.images.codec.TurboApi.Version2;
import io.millrace.images.codec.TurboApi.Version3;
import io.millrace.source.Pixels;
import java.io.IOException;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/** The fast JPEG decoder. With libjpeg-turbo 3 it decodes only the region; with version 2, the whole image. */
final class TurboJpeg extends JpegFile {
    private static final Cleaner CLEANER = Cleaner.create();

    /** A crafted progressive file could otherwise keep a thread for minutes. It is version 2's own limit. */
    private static final int MAX_SCANS = 500;

    private final boolean crops;

    private final TurboApi.Fraction factor = new TurboApi.Fraction();
    private final TurboApi.Region crop = new TurboApi.Region();
    private final UnsafeBuffer output = new UnsafeBuffer(ByteBuffer.allocateDirect(0));
    private IntBuffer outputPixels = IntBuffer.allocate(0);
    private long handle;
    private Cleaner.@Nullable Cleanable destruction;

    /** Takes whether to use the functions of version 3. */
    TurboJpeg(boolean crops) {
        this.crops = crops;
    }

    @Override
    public int maxReduction() {
        return 8;
    }

    @Override
    void decodeSamples(int reduction, int left, int top, Pixels region) throws IOException {
        Cleaner.Cleanable current = destruction == null ? newHandle() : destruction;
        try {
            if (!crops || !decodePart(reduction, left, top, region)) {
                decodeWhole(reduction, left, top, region);
            }
        } catch (IOException | OutOfMemoryError e) {
            // A handle that failed within a header would go on from there with the next image.
            current.clean();
            destruction = null;
            throw e;
        } finally {

            Reference.reachabilityFence(this);
        }
    }

    private Cleaner.Cleanable newHandle() {
        long owned = Version2.tjInitDecompress();
        if (owned == 0) {
            throw new OutOfMemoryError("libjpeg-turbo has no memory for a decoder");
        }
        handle = owned;
        destruction = CLEANER.register(this, () -> Version2.tjDestroy(owned));
        if (crops) {
            Version3.tj3Set(handle, Version3.PARAMETER_SCAN_LIMIT, MAX_SCANS);
        }
        return destruction;
    }

    /** Returns false for an image that cannot be cropped, since its subsampling is unusual. */
    private boolean decodePart(int reduction, int left, int top, Pixels region) throws IOException {
        long jpeg = bytes().addressOffset();
        int unit = unitWidth() / reduction;
        int first = Math.max(0, left - columnMargin()) / unit * unit;
        int width = Math.min(ImageFile.reduced(width(), reduction), left + region.width() + columnMargin()) - first;
        check(Version3.tj3DecompressHeader(handle, jpeg, length()));
        check(Version3.tj3SetScalingFactor(handle, factor.oneOver(reduction)));
        if (Version3.tj3SetCroppingRegion(handle, crop.at(first, top, width, region.height())) != 0) {
            return false;
        }
        long pixels = reserve(width, region.height());
        check(Version3.tj3Decompress8(handle, jpeg, length(), pixels, width * Integer.BYTES, format()));
        copy(left - first, width, region);
        return true;
    }

    private void decodeWhole(int reduction, int left, int top, Pixels region) throws IOException {
        int width = ImageFile.reduced(width(), reduction);
        int height = ImageFile.reduced(height(), reduction);
        long pixels = reserve(width, height);
        if (crops) {
            check(Version3.tj3SetCroppingRegion(handle, crop.at(0, 0, 0, 0)));
        }
        check(Version2.tjDecompress2(
                handle,
                bytes().addressOffset(),
                new NativeLong(length()),
                pixels,
                width,
                width * Integer.BYTES,
                height,
                format(),
                Version2.FLAG_LIMIT_SCANS));
        copy(top * width + left, width, region);
    }

    private int format() {
        return components() == JpegFile.CMYK ? TurboApi.PIXELS_CMYK : TurboApi.PIXELS_RGBA;
    }

    /** Returns the address of room for the decoder's output. */
    private long reserve(int width, int height) {
        int bytes = width * height * Integer.BYTES;
        if (bytes > output.capacity()) {
            ByteBuffer larger = ByteBuffer.allocateDirect(Math.max(bytes, output.capacity() + output.capacity() / 4));
            output.wrap(larger);
            outputPixels = larger.order(ByteOrder.LITTLE_ENDIAN).asIntBuffer();
        }
        return output.addressOffset();
    }

    private void copy(int start, int stride, Pixels region) {
        for (int row = 0; row < region.height(); row++) {
            outputPixels.get(start + row * stride, region.packed(), row * region.width(), region.width());
        }
    }

    private void check(int status) throws IOException {
        if (status != 0) {
            // The error's code would not do: it stays that of a warning even if a fatal error follows.
            checkHarmless(Version2.tjGetErrorStr2(handle));
        }
    }
}
