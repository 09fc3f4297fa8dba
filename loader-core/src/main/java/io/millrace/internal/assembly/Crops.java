package io.millrace.internal.assembly;

/** For a tensor of images: each entry's random key, and what part of its stored image each of the parts shows. */
public final class Crops {
    public static final int LEFT = 0;
    public static final int TOP = 1;
    public static final int WIDTH = 2;
    public static final int HEIGHT = 3;
    public static final int FLIPPED = 4;

    private static final int NUMBERS = 5;

    private final int parts;
    private long[] keys = {};
    private double[] numbers = {};

    Crops(int parts) {
        this.parts = parts;
    }

    /** Returns one of the five numbers of a crop. */
    public double get(int entry, int part, int which) {
        return numbers[(entry * parts + part) * NUMBERS + which];
    }

    /** Makes room for some entries, and returns their keys to be set. */
    long[] reserve(int entries) {
        if (keys.length < entries) {
            keys = new long[entries + entries / 4];
            numbers = new double[Math.multiplyExact(keys.length, parts * NUMBERS)];
        }
        return keys;
    }

    long key(int entry) {
        return keys[entry];
    }

    void set(int entry, int part, double left, double top, double width, double height, boolean flipped) {
        int at = (entry * parts + part) * NUMBERS;
        numbers[at + LEFT] = left;
        numbers[at + TOP] = top;
        numbers[at + WIDTH] = width;
        numbers[at + HEIGHT] = height;
        numbers[at + FLIPPED] = flipped ? 1 : 0;
    }
}
