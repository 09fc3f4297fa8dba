package io.millrace.images.codec;

import io.millrace.source.Pixels;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import javax.imageio.plugins.jpeg.JPEGHuffmanTable;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * A JPEG file, copied into the plain form that every decoder reads alike. A subclass decodes it. Reusable, for one thread.
 *
 * <p>The copy keeps native code away from a mapping, where a file that is cut short would kill the JVM. It leaves out
 * metadata and padding, states the colour space in one way, and starts with the standard Huffman tables, which frames
 * of Motion JPEG lack. A decoder would otherwise use those of the image before.
 */
abstract class JpegFile implements ImageFile {
    static final int CMYK = 4;

    private static final int MARKER = 0xFF;
    private static final int BASELINE_FRAME = 0xC0;
    private static final int PROGRESSIVE_FRAME = 0xC2;
    private static final int HUFFMAN_TABLES = 0xC4;
    private static final int FIRST_RESTART = 0xD0;
    private static final int START_OF_IMAGE = 0xD8;
    private static final int END_OF_IMAGE = 0xD9;
    private static final int START_OF_SCAN = 0xDA;
    private static final int QUANTIZATION_TABLES = 0xDB;
    private static final int RESTART_INTERVAL = 0xDD;
    private static final int JFIF = 0xE0;
    private static final int ADOBE = 0xEE;

    // From the start of a segment's length.
    private static final int NAME_OFFSET = 2;
    private static final int INTERVAL_OFFSET = 2;
    private static final int PRECISION_OFFSET = 2;
    private static final int HEIGHT_OFFSET = 3;
    private static final int WIDTH_OFFSET = 5;
    private static final int COMPONENTS_OFFSET = 7;
    private static final int FIRST_COMPONENT_OFFSET = 8;
    private static final int COMPONENT_BYTES = 3;
    private static final int TRANSFORM_OFFSET = 13;

    // The segment of a scan has this many bytes and two for each of its components, and ends with its coefficients.
    private static final int SCAN_BYTES = 6;
    private static final byte[] ALL_COEFFICIENTS = {0, 63, 0};

    private static final int JFIF_NAME = 0x4A464946;
    private static final int ADOBE_NAME = 0x41646F62;
    private static final int UNSTATED = -1;
    private static final int BLOCK = 8;
    /** Subsampled colour is blended with its neighbours, so a part is decoded from this many pixels further out. */
    private static final int MARGIN = 4;
    /** Each block of 8 x 8 samples takes at least a bit; twice that many allows for subsampling. */
    private static final int MAX_PIXELS_PER_BYTE = 2 * BLOCK * BLOCK * Byte.SIZE;
    /** After any other of its warnings, libjpeg paints what is missing grey, or leaves the pixels of the image before. */
    private static final Pattern HARMLESS =
            Pattern.compile("extraneous bytes|Invalid SOS parameters|Inconsistent progression");

    /** It ends with the transform of an Adobe segment, which is set for each image. */
    private static final byte[] PREAMBLE = preamble();

    private final UnsafeBuffer stream = new UnsafeBuffer(ByteBuffer.allocateDirect(0));
    // For each component: four bits for its samples across a unit, and four for those down it.
    private final int[] sampling = new int[CMYK];
    private final Intervals intervals = new Intervals();
    private int length;
    // Where the copy has the frame's segment and the first scan's data.
    private int frame;
    private int data;
    // The units between restart markers, or 0.
    private int interval;
    private boolean hasOneScan;
    private int width;
    private int height;
    private int components;
    private int widestSampling;
    private int tallestSampling;
    private boolean namesRed;
    private boolean hasTables;
    private boolean hasJfif;
    private int adobeTransform;

    static boolean recognizes(DirectBuffer file) {
        return file.capacity() >= Short.BYTES
                && file.getChar(0, ByteOrder.BIG_ENDIAN) == (MARKER << 8 | START_OF_IMAGE);
    }

    /** Becomes a file. */
    JpegFile read(DirectBuffer file) throws IOException {
        start(file.capacity());
        int at = Short.BYTES;
        while (true) {
            at = afterMarker(file, at);
            int marker = unsigned(file, at - 1);
            int size = Math.max(Short.BYTES, file.getChar(at, ByteOrder.BIG_ENDIAN));
            if (size > file.capacity() - at) {
                throw new EOFException();
            }
            if (marker == START_OF_SCAN) {
                return finish(file, at, size);
            }
            note(marker, file, at, size);
            if (marker < JFIF) {
                copy(file, at - Short.BYTES, Short.BYTES + size);
            }
            at += size;
        }
    }

    /** Like {@link #decode}, but gives the inks of a CMYK image. */
    abstract void decodeSamples(int reduction, int left, int top, Pixels region) throws IOException;

    /** Throws one of libjpeg's warnings or errors, unless all the pixels are right in spite of it. */
    static void checkHarmless(String message) throws IOException {
        if (!HARMLESS.matcher(message).find()) {
            throw new IOException(message);
        }
    }

    /** Returns the copy, which is off the heap and has {@link #length} bytes. */
    DirectBuffer bytes() {
        return stream;
    }

    int length() {
        return length;
    }

    int components() {
        return components;
    }

    /** Tells whether the first three components are Y, Cb and Cr, as libjpeg would judge the file. */
    boolean hasLumaAndChroma() {
        if (components == CMYK) {
            return adobeTransform > 0;
        }
        return components > 1 && (hasJfif || (adobeTransform == UNSTATED ? !namesRed : adobeTransform > 0));
    }

    /** Tells whether a component has half of the rows and all of the columns, as the chroma of 4:4:0 has. */
    boolean halvesOnlyRows(int component) {
        return sampling[component] >> 4 == widestSampling && 2 * (sampling[component] & 0xF) == tallestSampling;
    }

    /** Returns the width of the units in which the image is coded. */
    int unitWidth() {
        return widestSampling * BLOCK;
    }

    /** Returns how many columns on either side of a region have a say in its pixels. */
    int columnMargin() {
        return widestSampling > 1 ? MARGIN : 0;
    }

    /** Returns the restart interval that suits the image. */
    int bestInterval() {
        int blocks = 0;
        for (int component = 0; component < components; component++) {
            blocks += (sampling[component] >> 4) * (sampling[component] & 0xF);
        }
        return Intervals.best(ImageFile.reduced(width, unitWidth()), blocks);
    }

    @Override
    public int width() {
        return width;
    }

    @Override
    public int height() {
        return height;
    }

    @Override
    public int channels() {
        return Math.min(components, 3);
    }

    @Override
    public void decode(int reduction, int left, int top, Pixels region) throws IOException {
        if (narrowTo(reduction, left, top, region)) {
            decodeSamples(
                    reduction,
                    left - intervals.columns.firstPixel() / reduction,
                    top - intervals.rows.firstPixel() / reduction,
                    region);
        } else {
            decodeSamples(reduction, left, top, region);
        }
        if (components == CMYK) {
            int[] pixels = region.packed();
            for (int i = 0, count = region.width() * region.height(); i < count; i++) {
                pixels[i] = Colours.fromInvertedInks(pixels[i]);
            }
        }
    }

    /** To reach the last row, a decoder passes through all the others. */
    @Override
    public void check(Pixels scratch) throws IOException {
        int reduction = maxReduction();
        decodeSamples(
                reduction, 0, ImageFile.reduced(height, reduction) - 1, scratch.reshape(1, 1, Pixels.MAX_CHANNELS));
    }

    /** Becomes a smaller image, of only the restart intervals that a region needs, or else returns false. */
    private boolean narrowTo(int reduction, int left, int top, Pixels region) {
        if (interval == 0 || !hasOneScan) {
            return false;
        }
        int across = columnMargin();
        int down = tallestSampling > 1 ? MARGIN : 0;
        intervals.columns.cover(
                unitWidth(), width, (left - across) * reduction, (left + region.width() + across) * reduction);
        intervals.rows.cover(
                tallestSampling * BLOCK, height, (top - down) * reduction, (top + region.height() + down) * reduction);
        int shorter = intervals.cut(stream, data, length, interval);
        if (shorter == length) {
            return false;
        }
        length = shorter;
        width = intervals.columns.pixels();
        height = intervals.rows.pixels();
        stream.putChar(frame + WIDTH_OFFSET, (char) width, ByteOrder.BIG_ENDIAN);
        stream.putChar(frame + HEIGHT_OFFSET, (char) height, ByteOrder.BIG_ENDIAN);
        return true;
    }

    private void start(int fileBytes) {
        int needed = PREAMBLE.length + fileBytes + Long.BYTES;
        if (needed > stream.capacity()) {
            stream.wrap(ByteBuffer.allocateDirect(needed + needed / 2));
            stream.putBytes(0, PREAMBLE);
        }
        length = PREAMBLE.length;
        components = 0;
        hasTables = false;
        hasJfif = false;
        interval = 0;
        adobeTransform = UNSTATED;
    }

    /** Finds the next marker that has a segment, and returns where the segment's length is. */
    private static int afterMarker(DirectBuffer file, int from) throws EOFException {
        for (int at = from; at <= file.capacity() - 2 * Short.BYTES; at++) {
            int code = unsigned(file, at + 1);
            boolean standsAlone = code >= FIRST_RESTART && code <= END_OF_IMAGE;
            if (unsigned(file, at) == MARKER && code >= BASELINE_FRAME && code != MARKER && !standsAlone) {
                return at + Short.BYTES;
            }
        }
        throw new EOFException();
    }

    private void note(int marker, DirectBuffer file, int at, int size) throws IOException {
        int name = size > TRANSFORM_OFFSET ? file.getInt(at + NAME_OFFSET, ByteOrder.BIG_ENDIAN) : 0;
        hasTables |= marker == QUANTIZATION_TABLES;
        hasJfif |= marker == JFIF && name == JFIF_NAME;

        if (marker == ADOBE && name == ADOBE_NAME) {
            adobeTransform = unsigned(file, at + TRANSFORM_OFFSET);
        } else if (marker == RESTART_INTERVAL && size > INTERVAL_OFFSET + 1) {
            interval = file.getChar(at + INTERVAL_OFFSET, ByteOrder.BIG_ENDIAN);
        } else if (marker <= PROGRESSIVE_FRAME && size > FIRST_COMPONENT_OFFSET) {
            hasOneScan = marker != PROGRESSIVE_FRAME;
            frame = length + Short.BYTES;
            noteFrame(file, at, size);
        }
    }

    private void noteFrame(DirectBuffer file, int at, int size) throws IOException {
        height = file.getChar(at + HEIGHT_OFFSET, ByteOrder.BIG_ENDIAN);
        width = file.getChar(at + WIDTH_OFFSET, ByteOrder.BIG_ENDIAN);
        components = unsigned(file, at + COMPONENTS_OFFSET);
        if (unsigned(file, at + PRECISION_OFFSET) != Byte.SIZE) {
            throw new IOException("it has " + unsigned(file, at + PRECISION_OFFSET) + " bits a sample, not 8");
        }
        if (components != 1 && components != 3 && components != CMYK) {
            throw new IOException("it has " + components + " components");
        }
        if (size != FIRST_COMPONENT_OFFSET + components * COMPONENT_BYTES) {
            throw new IOException("its frame header is damaged");
        }
        int first = at + FIRST_COMPONENT_OFFSET;
        namesRed = unsigned(file, first) == 'R';
        widestSampling = 1;
        tallestSampling = 1;
        for (int component = 0; component < components; component++) {
            // A lone component is coded block by block, whatever it states.
            sampling[component] = components == 1 ? 0x11 : unsigned(file, first + component * COMPONENT_BYTES + 1);
            widestSampling = Math.max(widestSampling, sampling[component] >> 4);
            tallestSampling = Math.max(tallestSampling, sampling[component] & 0xF);
        }
    }

    private JpegFile finish(DirectBuffer file, int scan, int size) throws IOException {
        if (components == 0) {
            throw new IOException(
                    "it is a JPEG of a rare kind, such as arithmetic-coded or lossless, or it is damaged");
        }
        ImageFile.checkSize(width, height, MAX_PIXELS_PER_BYTE, file.capacity());
        if (!hasTables) {
            throw new IOException("it has no quantization table");
        }
        int end = file.capacity() - Short.BYTES;
        while (end > scan && file.getChar(end, ByteOrder.BIG_ENDIAN) != (MARKER << 8 | END_OF_IMAGE)) {
            end--; // Some cameras put more after the image.
        }
        if (end <= scan) {
            throw new EOFException();
        }
        hasOneScan &= size == SCAN_BYTES + components * Short.BYTES;
        data = length + Short.BYTES + size;
        copy(file, scan - Short.BYTES, end - scan + 2 * Short.BYTES);
        if (hasOneScan && data < length) {
            // Such a scan has all the coefficients. Where it says otherwise, libjpeg would warn and then warn no more.
            stream.putBytes(data - ALL_COEFFICIENTS.length, ALL_COEFFICIENTS);
        }
        stream.putByte(PREAMBLE.length - 1, (byte) (!hasLumaAndChroma() ? 0 : components == CMYK ? 2 : 1));
        return this;
    }

    private void copy(DirectBuffer file, int from, int count) {
        stream.putBytes(length, file, from, count);
        length += count;
    }

    private static int unsigned(DirectBuffer file, int at) {
        return file.getByte(at) & 0xFF;
    }

    private static byte[] preamble() {
        ByteBuffer out = ByteBuffer.allocate(512).put((byte) MARKER).put((byte) START_OF_IMAGE);
        putTable(out, 0x00, JPEGHuffmanTable.StdDCLuminance);
        putTable(out, 0x01, JPEGHuffmanTable.StdDCChrominance);
        putTable(out, 0x10, JPEGHuffmanTable.StdACLuminance);
        putTable(out, 0x11, JPEGHuffmanTable.StdACChrominance);
        out.put((byte) MARKER).put((byte) ADOBE).putShort((short) (TRANSFORM_OFFSET + 1));
        out.put("Adobe".getBytes(StandardCharsets.US_ASCII))
                .putShort((short) 100)
                .putInt(0)
                .put((byte) 0);
        return Arrays.copyOf(out.array(), out.position());
    }

    private static void putTable(ByteBuffer out, int classAndNumber, JPEGHuffmanTable table) {
        short[] counts = Arrays.copyOf(table.getLengths(), 16);
        short[] values = table.getValues();
        out.put((byte) MARKER).put((byte) HUFFMAN_TABLES).putShort((short) (3 + counts.length + values.length));
        out.put((byte) classAndNumber);
        for (short[] part : List.of(counts, values)) {
            for (short number : part) {
                out.put((byte) number);
            }
        }
    }
}
