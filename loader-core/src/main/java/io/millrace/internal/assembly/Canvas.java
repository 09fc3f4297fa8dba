package io.millrace.internal.assembly;

import io.millrace.internal.kernel.PixelKernels;
import io.millrace.schema.DataException;
import io.millrace.source.Cut;
import io.millrace.source.ImageCodec;
import io.millrace.source.Pixels;
import java.util.Arrays;

/**
 * An image that is going through a field's steps. Crops, a resize and flips are only noted, until the pixels are
 * needed. They are then made in one go, from no more of the stored image than is left. Reusable, for one thread.
 */
public final class Canvas {
    private final StoredImages original;
    private final Cut cut = new Cut();
    private Pixels current = new Pixels();
    private Pixels spare = new Pixels();
    private final Pixels box = new Pixels();

    // Whether the cut is of the current pixels rather than of the original.
    private boolean made;
    // The cut's window lies at a place within a frame of zeros, and the frame may then be mirrored.
    private int width;
    private int height;
    private int left;
    private int top;
    private boolean mirrored;

    // What part of the original the frame shows.
    private double shownLeft;
    private double shownTop;
    private double shownWidth;
    private double shownHeight;
    private boolean flipped;

    Canvas(StoredImages original) {
        this.original = original;
    }

    /** Becomes the whole of the next original. */
    void start(int columns, int rows) {
        made = false;
        frame(columns, rows);
        shownLeft = 0;
        shownTop = 0;
        shownWidth = columns;
        shownHeight = rows;
        flipped = false;
    }

    int width() {
        return width;
    }

    int height() {
        return height;
    }

    /** Keeps a rectangle, which has zeros where it reaches past the image. */
    void crop(int x, int y, int columns, int rows) {
        shownLeft += (flipped ? width - x - columns : x) * shownWidth / Math.max(width, 1);
        shownTop += y * shownHeight / Math.max(height, 1);
        shownWidth = width == 0 ? columns : shownWidth * columns / width;
        shownHeight = height == 0 ? rows : shownHeight * rows / height;

        // From here on, places are counted from the window's corner.
        int fromX = (mirrored ? width - x - columns : x) - left;
        int fromY = y - top;
        int firstX = clamp(fromX, cut.x().windowSize());
        int firstY = clamp(fromY, cut.y().windowSize());
        cut.crop(
                firstX,
                firstY,
                clamp(fromX + columns, cut.x().windowSize()) - firstX,
                clamp(fromY + rows, cut.y().windowSize()) - firstY);
        left = firstX - fromX;
        top = firstY - fromY;
        width = columns;
        height = rows;
    }

    /** See {@link Cut#resize} for what is {@code exact}. */
    void resize(int columns, int rows, boolean exact) throws DataException {
        if (width == 0 || height == 0) {
            throw fault("has no pixels to resize; filter it out");
        }
        if (cut.resizes() || isPadded()) {
            pixels();
        }
        cut.resize(columns, rows, exact);
        width = columns;
        height = rows;
    }

    void flip() {
        mirrored = !mirrored;
        flipped = !flipped;
    }

    /** Returns the pixels as they are by now, which may be changed. */
    Pixels pixels() throws DataException {
        Cut.Axis x = cut.x();
        Cut.Axis y = cut.y();
        boolean blank = x.windowSize() == 0 || y.windowSize() == 0;
        if (mirrored && cut.resizes() && !isPadded()) {
            cut.mirror();
            mirrored = false;
        }
        if (!blank && (!made || cut.resizes() || x.windowSize() < x.imageSize() || y.windowSize() < y.imageSize())) {
            makeCut();
            swap();
        }
        if (mirrored || blank || isPadded()) {
            int[] frame = spare.reshape(width, height, original.channels()).packed();
            if (isPadded()) {
                Arrays.fill(frame, 0, width * height, 0);
            }
            if (!blank) {
                int corner = top * width + (mirrored ? width - left - x.windowSize() : left);
                PixelKernels.BEST.place(
                        current.packed(), x.windowSize(), y.windowSize(), mirrored, frame, corner, width);
            }
            swap();
        }
        made = true;
        frame(width, height);
        return current;
    }

    DataException fault(String fault) {
        return original.fault(fault);
    }

    /** Records what part of the original the image shows. */
    void describe(Crops crops, int entry, int part) {
        crops.set(entry, part, shownLeft, shownTop, shownWidth, shownHeight, flipped);
    }

    private void makeCut() throws DataException {
        if (!made && original.isEncoded()) {
            original.decode(cut, spare);
        } else if (cut.resizes()) {
            copy(
                    cut.x().boxStart(),
                    cut.y().boxStart(),
                    cut.x().boxSize(),
                    cut.y().boxSize(),
                    box);
            ImageCodec.installed().resize(box, cut, spare);
        } else {
            copy(cut.x().start(), cut.y().start(), cut.x().windowSize(), cut.y().windowSize(), spare);
        }
    }

    private void copy(int x, int y, int columns, int rows, Pixels target) {
        target.reshape(columns, rows, original.channels());
        if (!made) {
            original.copy(x, y, target);
            return;
        }
        for (int row = 0; row < rows; row++) {
            System.arraycopy(
                    current.packed(), (y + row) * current.width() + x, target.packed(), row * columns, columns);
        }
    }

    private boolean isPadded() {
        return cut.x().windowSize() < width || cut.y().windowSize() < height;
    }

    private void frame(int columns, int rows) {
        cut.reset(columns, rows);
        width = columns;
        height = rows;
        left = 0;
        top = 0;
        mirrored = false;
    }

    private void swap() {
        Pixels older = current;
        current = spare;
        spare = older;
    }

    private static int clamp(int place, int size) {
        return Math.max(0, Math.min(size, place));
    }
}
