package io.millrace.source;

import java.util.Objects;

/**
 * What is wanted of an upright image: a box of it is resized, and a window of the result is kept. So a crop, a resize
 * and another crop cost only the pixels that are left. Reusable, for one thread.
 */
public final class Cut {
    private final Axis x = new Axis();
    private final Axis y = new Axis();
    private boolean exact;

    /** One direction of a cut, in pixels. */
    public static final class Axis {
        private int imageSize;
        private int boxStart;
        private int boxSize;
        private int resizedSize;
        private int windowStart;
        private int windowSize;
        private boolean mirrored;

        private Axis() {}

        public int imageSize() {
            return imageSize;
        }

        public int boxStart() {
            return boxStart;
        }

        public int boxSize() {
            return boxSize;
        }

        /** Returns what the box is resized to. */
        public int resizedSize() {
            return resizedSize;
        }

        /** Returns where the window starts within the resized box. */
        public int windowStart() {
            return windowStart;
        }

        public int windowSize() {
            return windowSize;
        }

        /** Tells whether the window is wanted from its last pixel to its first. */
        public boolean isMirrored() {
            return mirrored;
        }

        /** Returns where the window starts in the image, for a cut that does not resize. */
        public int start() {
            return boxStart + windowStart;
        }

        private void reset(int size) {
            imageSize = size;
            mirrored = false;
            boxStart = 0;
            windowStart = 0;
            windowSize = size;
            resize(size);
        }

        private void crop(int start, int size) {
            windowStart += Objects.checkFromIndexSize(start, size, windowSize);
            windowSize = size;
        }

        private void resize(int size) {
            boxStart += windowStart;
            boxSize = windowSize;
            resizedSize = size;
            windowStart = 0;
            windowSize = size;
        }
    }

    /** Starts as the cut of an empty image. */
    public Cut() {}

    /** Becomes the whole of an image. */
    public Cut reset(int width, int height) {
        x.reset(width);
        y.reset(height);
        exact = true;
        return this;
    }

    /** Narrows the window to a part of itself. */
    public Cut crop(int left, int top, int width, int height) {
        x.crop(left, width);
        y.crop(top, height);
        return this;
    }

    /**
     * Makes the window the box, and resizes it.
     *
     * @param exactly false lets a decoder shrink a much larger image by its own, cheaper means first
     */
    public Cut resize(int width, int height, boolean exactly) {
        if (resizes()) {
            throw new IllegalStateException("a cut resizes only once");
        }
        x.resize(width);
        y.resize(height);
        exact = exactly;
        return this;
    }

    /** Ends a cut that {@link #resizes} by mirroring it from left to right, which then costs nothing. */
    public void mirror() {
        x.mirrored = true;
    }

    public Axis x() {
        return x;
    }

    public Axis y() {
        return y;
    }

    public boolean resizes() {
        return x.boxSize != x.resizedSize || y.boxSize != y.resizedSize;
    }

    /** Tells whether the result must be that of resizing the image's own pixels. */
    public boolean isExact() {
        return exact;
    }
}
