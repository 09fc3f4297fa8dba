package io.millrace.source;

import io.millrace.internal.kernel.PixelKernels;
import java.util.Objects;
import org.agrona.MutableDirectBuffer;

/**
 * An image of 1 to 4 channels, each with levels from 0 to 255: grey or RGB, and then alpha if the count is even.
 * Reusable, for one thread.
 */
public final class Pixels {
    /** The most channels that an image has. */
    public static final int MAX_CHANNELS = 4;

    /** How many elements {@link #packed} has after the last pixel, for loops that work on whole vectors. */
    public static final int SLACK = 64;

    private int[] packed = {};
    private int width;
    private int height;
    private int channels;

    /** Starts with no pixels. */
    public Pixels() {}

    /** Gives the image another shape, which leaves its levels undefined. */
    public Pixels reshape(int newWidth, int newHeight, int newChannels) {
        Objects.checkIndex(newChannels - 1, MAX_CHANNELS);
        int needed = Math.toIntExact((long) newWidth * newHeight + SLACK);
        if (needed > packed.length) {
            packed = new int[Math.max(needed, packed.length + packed.length / 4)];
        }
        width = newWidth;
        height = newHeight;
        channels = newChannels;
        return this;
    }

    public int width() {
        return width;
    }

    public int height() {
        return height;
    }

    public int channels() {
        return channels;
    }

    /** Returns a level, from 0 to 255. */
    public int get(int x, int y, int channel) {
        return (packed[indexOf(x, y)] >>> shiftOf(channel)) & 0xFF;
    }

    /** Sets a level, which is held within 0 to 255. */
    public void set(int x, int y, int channel, int level) {
        int index = indexOf(x, y);
        int shift = shiftOf(channel);
        packed[index] = (packed[index] & ~(0xFF << shift)) | (Math.max(0, Math.min(0xFF, level)) << shift);
    }

    /**
     * Returns the pixels themselves, row after row. Channel 0 is an element's lowest byte, and the bytes past the last
     * channel mean nothing.
     */
    public int[] packed() {
        return packed;
    }

    /** Writes the levels as bytes of the shape (height, width, channels). */
    public void writeTo(MutableDirectBuffer target, int offset) {
        PixelKernels.unpack(packed, width * height, channels, target, offset);
    }

    private int indexOf(int x, int y) {
        return Objects.checkIndex(y, height) * width + Objects.checkIndex(x, width);
    }

    private int shiftOf(int channel) {
        return Objects.checkIndex(channel, channels) * Byte.SIZE;
    }
}
