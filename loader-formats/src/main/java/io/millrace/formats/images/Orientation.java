package io.millrace.formats.images;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * How stored pixels are turned to stand upright: the values 1 to 8 of the EXIF tag.
 *
 * @param transposed whether stored rows become columns
 * @param reversedX whether each stored row is read from its end
 * @param reversedY whether the stored rows are read from the last
 */
record Orientation(boolean transposed, boolean reversedX, boolean reversedY) {
    static final Orientation UPRIGHT = new Orientation(false, false, false);

    private static final int TAG = 0x0112;
    private static final int DIRECTORY_POINTER_OFFSET = 4;
    private static final int ENTRY_BYTES = 12;
    private static final int VALUE_OFFSET = 8;

    /** Finds the tag in the first directory of EXIF data. As in image viewers, unreadable data means upright. */
    static Orientation fromExif(ByteBuffer tiff) {
        try {
            tiff.order(tiff.get(0) == 'I' ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN);
            int directory = tiff.getInt(DIRECTORY_POINTER_OFFSET);
            for (int entry = 0; entry < tiff.getChar(directory); entry++) {
                int at = directory + Short.BYTES + entry * ENTRY_BYTES;
                if (tiff.getChar(at) == TAG) {
                    return of(tiff.getChar(at + VALUE_OFFSET));
                }
            }
            return UPRIGHT;
        } catch (IndexOutOfBoundsException e) {
            return UPRIGHT;
        }
    }

    Pixels apply(Pixels stored) {
        if (equals(UPRIGHT)) {
            return stored;
        }
        int width = stored.width();
        int height = stored.height();
        int channels = stored.channels();
        Pixels upright = transposed ? new Pixels(height, width, channels) : new Pixels(width, height, channels);
        int from = 0;
        for (int y = 0; y < height; y++) {
            int row = reversedY ? height - 1 - y : y;
            for (int x = 0; x < width; x++) {
                int column = reversedX ? width - 1 - x : x;
                int to = (transposed ? column * height + row : row * width + column) * channels;
                for (int channel = 0; channel < channels; channel++) {
                    upright.bytes()[to + channel] = stored.bytes()[from++];
                }
            }
        }
        return upright;
    }

    private static Orientation of(int value) {
        return switch (value) {
            case 2 -> new Orientation(false, true, false);
            case 3 -> new Orientation(false, true, true);
            case 4 -> new Orientation(false, false, true);
            case 5 -> new Orientation(true, false, false);
            case 6 -> new Orientation(true, false, true);
            case 7 -> new Orientation(true, true, true);
            case 8 -> new Orientation(true, true, false);
            default -> UPRIGHT;
        };
    }
}
