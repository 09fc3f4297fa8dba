package io.millrace.formats.internal.table;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Tells whether the last row of a spreadsheet holds the totals of the rows above it. Its numbers decide. Only where they
 * could add up by chance, as 1, 2 and 3 do, does the row also need a label that says so, or none.
 */
public final class Totals {
    /** No spreadsheet has more. */
    private static final int MAX_ROWS = 1 << 20;

    /** So many columns are evidence enough. */
    private static final int MAX_COLUMNS = 64;

    /** A total of rounded figures is a little off. */
    private static final double ROUNDING = 1e-3;

    private static final int LEAST_TELLING_TOTAL = 10;
    private static final int MANY_TERMS = 8;
    private static final Pattern LABEL = Pattern.compile("(?i)\\s*((grand |sub)?totals?|sum(me)?|all):?\\s*");

    private final Map<String, Sum> sums = new HashMap<>();
    private final List<String> labels = new ArrayList<>();
    private long rows;

    /** The numbers of one column: the last, and the sum of those before it. */
    private static final class Sum {
        double total;
        double magnitude;
        double first;
        int terms;
        double last = Double.NaN;

        void add(double next) {
            if (last != 0 && !Double.isNaN(last)) {
                first = terms++ == 0 ? last : first;
                total += last;
                magnitude += Math.abs(last);
            }
            last = next;
        }

        boolean addsUp() {
            boolean whole = total == Math.rint(total) && last == Math.rint(last);
            return terms > 0 && Math.abs(total - last) <= (whole ? 0 : ROUNDING * Math.abs(last));
        }

        boolean isMean() {
            return terms > 0 && Math.abs(total / terms - last) <= ROUNDING * Math.abs(last);
        }

        /** Tells whether adding up says anything: it does not in a column that counts a, 2a, 3a, or in tiny numbers. */
        boolean isEvidence() {
            return addsUp()
                    && terms > 1
                    && Math.abs(last) > 3
                    && !(terms == 2 && Math.abs(3 * first - last) <= ROUNDING * Math.abs(last));
        }

        boolean isTelling() {
            return isEvidence()
                    && magnitude == Math.abs(total)
                    && (magnitude >= LEAST_TELLING_TOTAL || last != Math.rint(last));
        }
    }

    /** Takes the next rows, all of which are single values, and the names of the file's own columns. */
    public void add(CellBlock block, List<String> names) {
        rows += block.rows();
        if (rows > MAX_ROWS || block.rows() == 0) {
            return;
        }
        int last = block.rows() - 1;

        labels.clear();
        for (String name : names.stream().filter(block::has).limit(MAX_COLUMNS).toList()) {
            Cells cells = block.columnOrGaps(name);
            Sum sum = sums.computeIfAbsent(name, absent -> new Sum());
            for (int cell = cells.keepsText() ? last : 0; cell <= last; cell++) {
                sum.add(cells.kind(cell) == Kind.BOOL ? Double.NaN : cells.number(cell));
            }
            if (Double.isNaN(sum.last)) {
                labels.add(CellText.of(cells, last));
            }
        }
    }

    /**
     * Tells whether the last row holds totals.
     *
     * @param wary whether chance has had many tries, as among many files, or only some columns have been seen
     */
    public boolean areLast(boolean wary) {
        long numbers = count(sum -> !Double.isNaN(sum.last));
        long addingUp = count(Sum::addsUp);
        long evidence = count(Sum::isEvidence);
        boolean allAgree = count(sum -> sum.addsUp() || sum.isMean()) == numbers;
        boolean labelled = labels.stream().anyMatch(LABEL.asMatchPredicate())
                || (!labels.isEmpty() && labels.stream().allMatch(String::isEmpty) && (addingUp > 1 || evidence > 0));
        boolean beyondChance = count(sum -> sum.isTelling() && sum.terms >= MANY_TERMS) > 0 || evidence > 2;
        boolean likely =
                (evidence > 1 || count(Sum::isTelling) > 0) && allAgree && !wary && (rows > 3 || !labels.isEmpty());
        boolean found = likely || ((labelled || beyondChance) && rows > 2 && addingUp > 0 && 2 * addingUp >= numbers);
        return found && rows <= MAX_ROWS;
    }

    private long count(Predicate<Sum> test) {
        return sums.values().stream().filter(test).count();
    }
}
