package io.millrace.images.codec;

import com.sun.jna.NativeLong;
import com.sun.jna.Pointer;
import com.sun.jna.Structure;
import com.sun.jna.ptr.LongByReference;
import com.sun.jna.ptr.PointerByReference;

/** What is used of {@code turbojpeg.h}, bound by JNA. Pointers and sizes are longs, so that a call allocates nothing. */
final class TurboApi {
    static final int PIXELS_RGBA = 7;
    static final int PIXELS_CMYK = 11;

    private TurboApi() {}

    /** The functions of libjpeg-turbo 2, which later versions have too. */
    static final class Version2 {

        static final int FLAG_LIMIT_SCANS = 32768;

        private Version2() {}

        static native long tjInitDecompress();

        static native int tjDecompress2(
                long handle,
                long jpeg,
                NativeLong size,
                long pixels,
                int width,
                int pitch,
                int height,
                int format,
                int flags);

        static native String tjGetErrorStr2(long handle);

        static native int tjDestroy(long handle);
    }

    /** The functions of libjpeg-turbo 3 that decode a part of an image, or rewrite a file. */
    static final class Version3 {
        static final int PARAMETER_SCAN_LIMIT = 13;
        static final int PARAMETER_RESTART_BLOCKS = 18;

        // A tjtransform. With all else zero, it leaves the image as it is.
        static final int TRANSFORM_BYTES = 40;
        static final int TRANSFORM_OPTIONS_OFFSET = 20;
        static final int OPTION_OPTIMIZE = 256;

        private Version3() {}

        static native int tj3Set(long handle, int parameter, int value);

        static native int tj3DecompressHeader(long handle, long jpeg, long size);

        static native int tj3SetScalingFactor(long handle, Fraction factor);

        static native int tj3SetCroppingRegion(long handle, Region region);

        static native int tj3Decompress8(long handle, long jpeg, long size, long pixels, int pitch, int format);

        static native long tjInitTransform();

        static native int tj3Transform(
                long handle,
                byte[] jpeg,
                long size,
                int count,
                PointerByReference results,
                LongByReference sizes,
                Pointer transforms);

        static native void tj3Free(Pointer buffer);
    }

    /** A {@code tjscalingfactor}. It is set in native memory, since JNA's copying of fields allocates. */
    @Structure.FieldOrder({"numerator", "denominator"})
    public static final class Fraction extends Structure implements Structure.ByValue {
        public int numerator;
        public int denominator;

        public Fraction() {
            setAutoSynch(false);
        }

        Fraction oneOver(int reduction) {
            getPointer().setInt(0, 1);
            getPointer().setInt(Integer.BYTES, reduction);
            return this;
        }
    }

    /** A {@code tjregion}, which is set in the same way. */
    @Structure.FieldOrder({"left", "top", "width", "height"})
    public static final class Region extends Structure implements Structure.ByValue {
        public int left;
        public int top;
        public int width;
        public int height;

        public Region() {
            setAutoSynch(false);
        }

        Region at(int x, int y, int columns, int rows) {
            getPointer().setInt(0, x);
            getPointer().setInt(Integer.BYTES, y);
            getPointer().setInt(2 * Integer.BYTES, columns);
            getPointer().setInt(3 * Integer.BYTES, rows);
            return this;
        }
    }
}
