package io.millrace.images.codec;

import io.millrace.source.Cut;

/**
 * Along one axis of a cut: which source pixels each result draws on, and with what weights. The filter is a triangle
 * that widens as an image shrinks, so that every source pixel counts. Pillow and torchvision call it bilinear.
 */
final class Taps {
    /** The weights of a result add up to this power of two, which leaves an int room for a level's eight bits. */
    static final int FRACTION_BITS = 22;

    private int results;
    private int perResult;
    private int from;
    private int to;
    private int storedFrom;
    private int[] firsts = {};
    private int[] weights = {};

    /**
     * Plans for a decoded image.
     *
     * @param reduction by how much the decoder shrinks the image
     * @param reversed whether the axis is stored from its end, where a reduced image may have a part of a pixel
     */
    void plan(Cut.Axis axis, int reduction, boolean reversed) {
        int size = ImageFile.reduced(axis.imageSize(), reduction);
        int lead = reversed ? size * reduction - axis.imageSize() : 0;
        plan(axis, (double) (axis.boxStart() + lead) / reduction, (double) axis.boxSize() / reduction);
        storedFrom = reversed ? size - to : from;
    }

    /** Plans for a source that is just the box. */
    void planWithinBox(Cut.Axis axis) {
        plan(axis, 0, axis.boxSize());
    }

    /** Returns the first source pixel that any result draws on. */
    int from() {
        return from;
    }

    /** Returns how many source pixels are drawn on. */
    int extent() {
        return to - from;
    }

    /** Returns where those pixels start as the file has them. */
    int storedFrom() {
        return storedFrom;
    }

    int results() {
        return results;
    }

    /** Returns how many pixels each result draws on. Those that need fewer give the others no weight. */
    int perResult() {
        return perResult;
    }

    /** Returns the first pixel that each result draws on, counted from {@link #from}. */
    int[] firsts() {
        return firsts;
    }

    /** Returns the weights, result after result. */
    int[] weights() {
        return weights;
    }

    private void plan(Cut.Axis axis, double start, double size) {
        results = axis.windowSize();
        double step = size / axis.resizedSize();
        double radius = Math.max(step, 1);
        int lowest = (int) start;
        int highest = (int) Math.ceil(start + size);
        if (step == 1 && start == lowest) {
            radius = 0.5; // The neighbours would have no weight.
        }
        double firstCentre = axis.windowStart() + 0.5;
        from = Math.max(lowest, edge(start + firstCentre * step - radius));
        to = Math.min(highest, edge(start + (firstCentre + results - 1) * step + radius));
        perResult = Math.min(to - from, (int) Math.ceil(2 * radius));
        if (firsts.length < results || weights.length < (long) results * perResult) {
            firsts = new int[Math.max(firsts.length, results)];
            weights = new int[Math.max(weights.length, Math.multiplyExact(results, perResult))];
        }
        for (int result = 0; result < results; result++) {
            weigh(axis.isMirrored() ? results - 1 - result : result, start + (firstCentre + result) * step, radius);
        }
    }

    private void weigh(int result, double centre, double radius) {
        int first = Math.min(Math.max(from, edge(centre - radius)), to - perResult);
        double nearest = first + 0.5 - centre;
        double total = 0;
        for (int tap = 0; tap < perResult; tap++) {
            total += height(nearest + tap, radius);
        }
        double unit = (1 << FRACTION_BITS) / total;
        for (int tap = 0; tap < perResult; tap++) {
            weights[result * perResult + tap] = (int) (height(nearest + tap, radius) * unit + 0.5);
        }
        firsts[result] = first - from;
    }

    private static double height(double distance, double radius) {
        return Math.max(0, radius - Math.abs(distance));
    }

    /** Returns the boundary between pixels that is nearest to a place. */
    private static int edge(double place) {
        return (int) (place + 0.5);
    }
}
