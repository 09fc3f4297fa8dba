package io.millrace.internal.assembly;

import org.jspecify.annotations.Nullable;

/**
 * How a part's variable axes are padded. Each step turns padding on.
 *
 * @param value what pads it, or null for the part's own default
 * @param length the size that the first axis is padded to, or 0 for the batch's longest
 * @param multiple what that size is rounded up to a multiple of
 * @param left whether the first axis has its padding before its values
 */
public record Padding(boolean isOn, @Nullable Double value, int length, int multiple, boolean left) {
    static final Padding NONE = new Padding(false, null, 0, 1, false);

    public Padding with(@Nullable Double newValue) {
        return new Padding(true, newValue, length, multiple, left);
    }

    public Padding to(int newLength) {
        if (newLength < 1) {
            throw new IllegalArgumentException("cannot pad to a length of " + newLength);
        }
        return new Padding(true, value, newLength, multiple, left);
    }

    public Padding toMultiple(int samples) {
        if (samples < 1) {
            throw new IllegalArgumentException("cannot pad to a multiple of " + samples);
        }
        return new Padding(true, value, length, samples, left);
    }

    public Padding onLeft() {
        return new Padding(true, value, length, multiple, true);
    }

    /** Returns the padded size of a first axis, given the longest in a batch. */
    int size(int longest) {
        int least = Math.max(length, longest);
        return (int) Math.min((long) least + Math.floorMod(-least, multiple), Integer.MAX_VALUE);
    }
}
