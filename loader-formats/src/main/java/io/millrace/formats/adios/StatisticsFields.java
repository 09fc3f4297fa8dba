package io.millrace.formats.adios;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a block's statistics: one field for each bit of a bitmap, lowest first. */
final class StatisticsFields {
    private static final int MIN = 1;
    private static final int MAX = 1 << 1;
    private static final int COUNT = 1 << 2;
    private static final int SUM = 1 << 3;
    private static final int SUM_OF_SQUARES = 1 << 4;
    private static final int HISTOGRAM = 1 << 5;
    private static final int ANY_FINITE = 1 << 6;

    private StatisticsFields() {}

    /** Returns the statistics, or null if they lack the extremes. */
    static @Nullable BpStatistics read(FieldInput in, long bitmap, BpType type) throws IOException {
        BpStatistics statistics;
        if (type.isComplex()) {
            BpType wider = type == BpType.COMPLEX64 ? BpType.FLOAT64 : BpType.FLOAT128;
            long present = bitmap & ~HISTOGRAM;
            BpStatistics magnitude = fields(in, present, wider, wider);
            List<BpStatistics> parts = List.of(fields(in, present, wider, wider), fields(in, present, wider, wider));
            statistics = new BpStatistics(magnitude.min(), magnitude.max(), magnitude.sums(), null, parts);
        } else {
            statistics = fields(in, bitmap, type, BpType.FLOAT64);
        }
        return has(bitmap, MIN | MAX) ? statistics : null;
    }

    private static BpStatistics fields(FieldInput in, long bitmap, BpType extremes, BpType totals) throws IOException {
        Number min = has(bitmap, MIN) ? number(in, extremes, totals) : null;
        Number max = has(bitmap, MAX) ? number(in, extremes, totals) : null;
        long count = has(bitmap, COUNT) ? in.u32() : 0;
        double sum = has(bitmap, SUM) ? number(in, totals, totals).doubleValue() : 0;
        double squares =
                has(bitmap, SUM_OF_SQUARES) ? number(in, totals, totals).doubleValue() : 0;
        BpStatistics.Histogram histogram = has(bitmap, HISTOGRAM) ? histogram(in) : null;
        if (has(bitmap, ANY_FINITE) && in.u8() == 0) {
            return BpStatistics.ofRange(null, null); // The fields hold whatever was in the writer's memory.
        }
        BpStatistics.Sums sums =
                has(bitmap, COUNT | SUM | SUM_OF_SQUARES) ? new BpStatistics.Sums(count, sum, squares) : null;
        return new BpStatistics(min, max, sums, histogram, List.of());
    }

    /** Only the statistics of complex128 have long doubles for totals. Big-endian ones never show their layout. */
    private static Number number(FieldInput in, BpType type, BpType totals) throws IOException {
        return totals == BpType.FLOAT128 && in.encoding().isBigEndian()
                ? LongDouble.BINARY128.toDouble(ByteBuffer.wrap(in.bytes(LongDouble.BYTES)), 0)
                : in.number(type);
    }

    private static BpStatistics.Histogram histogram(FieldInput in) throws IOException {
        long breakCount = in.u32();
        in.skip(2 * Double.BYTES); // the first and last break, which follow again
        List<Long> counts = new ArrayList<>();
        while (counts.size() <= breakCount) {
            counts.add(in.u32());
        }
        List<Double> breaks = new ArrayList<>();
        while (breaks.size() < breakCount) {
            breaks.add(in.number(BpType.FLOAT64).doubleValue());
        }
        return new BpStatistics.Histogram(breaks, counts);
    }

    private static boolean has(long bitmap, int fields) {
        return (bitmap & fields) == fields;
    }
}
