package io.millrace.formats.adios;

import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A range on each of an array's leading axes, in C order. Further axes are taken whole. Immutable. */
public final class Box {
    /** The whole array. */
    public static final Box ALL = new Box(new long[0], new long[0]);

    private static final long TO_THE_END = -1;
    private static final Pattern RANGE = Pattern.compile("([0-9]{0,18}):([0-9]{0,18})");

    private final long[] start;
    private final long[] count;

    private Box(long[] start, long[] count) {
        this.start = start;
        this.count = count;
    }

    /** Returns the box that ADIOS's {@code adios_selection_boundingbox} takes. */
    public static Box of(long[] start, long[] count) {
        if (start.length != count.length
                || LongStream.concat(Arrays.stream(start), Arrays.stream(count)).anyMatch(value -> value < 0)) {
            throw new IllegalArgumentException("a box needs a start and a count of 0 or more for each axis, not "
                    + Arrays.toString(start) + " and " + Arrays.toString(count));
        }
        return new Box(start.clone(), count.clone());
    }

    /** Returns the box of ranges such as {@code 0:2,4:8}, which exclude their ends. Either bound may be left out. */
    public static Box parse(String ranges) {
        String[] axes = ranges.split(",", -1);
        Box box = new Box(new long[axes.length], new long[axes.length]);
        for (int axis = 0; axis < axes.length; axis++) {
            Matcher range = RANGE.matcher(axes[axis].strip());
            if (!range.matches()) {
                throw new IllegalArgumentException(
                        "a box is a range A:B for each axis, as in 0:2,4:8, not \"" + ranges + "\"");
            }
            box.start[axis] = Long.parseLong("0" + range.group(1));
            box.count[axis] = TO_THE_END;
            if (!range.group(2).isEmpty()) {
                box.count[axis] = Long.parseLong(range.group(2)) - box.start[axis];
                if (box.count[axis] < 0) {
                    throw new IllegalArgumentException("the range " + axes[axis] + " ends before it starts");
                }
            }
        }
        return box;
    }

    @Override
    public String toString() {
        return IntStream.range(0, start.length)
                .mapToObj(axis -> start[axis] + ":" + (count[axis] == TO_THE_END ? "" : start[axis] + count[axis]))
                .collect(Collectors.joining(","));
    }

    boolean liesWithin(long[] shape) {
        return start.length <= shape.length
                && IntStream.range(0, start.length)
                        .allMatch(axis -> Math.max(count[axis], 0) <= shape[axis] - start[axis]);
    }

    long[] startIn(long[] shape) {
        return Arrays.copyOf(start, shape.length);
    }

    long[] countIn(long[] shape) {
        long[] counts = shape.clone();
        for (int axis = 0; axis < start.length; axis++) {
            counts[axis] = count[axis] == TO_THE_END ? shape[axis] - start[axis] : count[axis];
        }
        return counts;
    }
}
