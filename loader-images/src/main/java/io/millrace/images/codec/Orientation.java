package io.millrace.images.codec;

import io.millrace.source.Pixels;

/** How stored pixels are turned to stand upright: the values of the EXIF tag. */
enum Orientation {
    UPRIGHT(1, false, false, false),
    MIRRORED(2, false, true, false),
    UPSIDE_DOWN(3, false, true, true),
    MIRRORED_UPSIDE_DOWN(4, false, false, true),
    TRANSPOSED(5, true, false, false),
    TURNED_LEFT(6, true, true, false),
    TRANSVERSE(7, true, true, true),
    TURNED_RIGHT(8, true, false, true);

    private static final Orientation[] BY_TAG = values();
    private static final int BAND_ROWS = 16;

    private final int tag;
    private final boolean transposes;
    private final boolean reversesColumns;
    private final boolean reversesRows;

    Orientation(int tag, boolean transposes, boolean reversesColumns, boolean reversesRows) {
        this.tag = tag;
        this.transposes = transposes;
        this.reversesColumns = reversesColumns;
        this.reversesRows = reversesRows;
    }

    /** As in image viewers, an unknown value means upright. */
    static Orientation of(int tag) {
        return tag >= 1 && tag <= BY_TAG.length ? BY_TAG[tag - 1] : UPRIGHT;
    }

    int tag() {
        return tag;
    }

    /** Tells whether stored rows become columns. */
    boolean transposes() {
        return transposes;
    }

    /** Tells whether the upright image's columns are stored from the last to the first. */
    boolean reversesColumns() {
        return reversesColumns;
    }

    /** Tells whether the upright image's rows are stored from the last to the first. */
    boolean reversesRows() {
        return reversesRows;
    }

    int width(StoredImage image) {
        return transposes ? image.height() : image.width();
    }

    int height(StoredImage image) {
        return transposes ? image.width() : image.height();
    }

    void apply(Pixels stored, Pixels upright) {
        int width = transposes ? stored.height() : stored.width();
        int height = transposes ? stored.width() : stored.height();
        int[] in = stored.packed();
        int[] out = upright.reshape(width, height, stored.channels()).packed();
        int columnStep = transposes ? height : 1;
        int rowStep = transposes ? 1 : width;
        // A band of rows at a time, so that both images are walked by whole cache lines.
        for (int band = 0; band < height; band += BAND_ROWS) {
            int end = Math.min(height, band + BAND_ROWS);
            for (int x = 0; x < width; x++) {
                int column = (reversesColumns ? width - 1 - x : x) * columnStep;
                for (int y = band; y < end; y++) {
                    out[y * width + x] = in[column + (reversesRows ? height - 1 - y : y) * rowStep];
                }
            }
        }
    }
}
