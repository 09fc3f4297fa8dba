package io.millrace.formats.internal.table;

import io.millrace.schema.ElementType;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The rule for Spark ML's vectors, which are structs that are dense or sparse. All become dense. */
public final class MlVectors {
    private static final List<String> MEMBERS = List.of("type", "size", "indices", "values");
    private static final List<Integer> RANKS = List.of(0, 0, 1, 1);
    private static final int SPARSE = 0;
    private static final int DENSE = 1;
    private static final int MAX_SPARSE_SIZE = 1 << 20;

    private MlVectors() {}

    /** Tells whether a struct has a vector's members. Tools that rewrite a file drop Spark's own note of that. */
    public static boolean hasMembers(List<String> names, List<Integer> ranks, Stream<ElementType> types) {
        return names.equals(MEMBERS)
                && ranks.equals(RANKS)
                && types.map(type -> type.isInteger() ? "i" : type.isFloat() ? "f" : "?")
                        .collect(Collectors.joining())
                        .equals("iiif");
    }

    /** Adds a vector, given the cells of its members. */
    public static void add(List<Cells> members, Cells cells) {
        double kind = members.get(0).number(0);
        double size = members.get(1).number(0);
        Cells indices = members.get(2);
        Cells values = members.get(3);
        if (Double.isNaN(kind)) {
            cells.addMissing();
            return;
        }
        if (kind != DENSE && (kind != SPARSE || !(size >= 0) || indices.size() != values.size())) {
            throw new UnfitException("it is no valid vector");
        }
        if (kind == SPARSE && size > MAX_SPARSE_SIZE) {
            throw new UnfitException("a sparse vector of size " + (long) size + " is past the limit of "
                    + MAX_SPARSE_SIZE + " for making it dense");
        }
        cells.beginList();
        int start = cells.size();
        for (int entry = 0; entry < values.size(); entry++) {
            double index = kind == DENSE ? entry : indices.number(entry);
            if (kind == SPARSE && !(index >= cells.size() - start && index < size)) {
                throw new UnfitException("a sparse vector's indices do not ascend within its size");
            }
            padWithZeros(cells, start + index);
            cells.addFloat(Kind.FLOAT, values.number(entry));
        }
        padWithZeros(cells, kind == SPARSE ? start + size : 0);
        cells.endList();
    }

    private static void padWithZeros(Cells cells, double size) {
        while (cells.size() < size) {
            cells.addFloat(Kind.FLOAT, 0);
        }
    }
}
