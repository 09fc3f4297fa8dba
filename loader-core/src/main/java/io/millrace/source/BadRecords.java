package io.millrace.source;

import io.millrace.schema.DataException;
import io.millrace.schema.Remedy;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The records of an input that cannot be read. Either each is named to a listener and left out, or together they make
 * one refusal, so that a user can mend them all at once. For one thread.
 */
public final class BadRecords {
    private static final int LISTED = 20;

    private final String input;
    private final @Nullable Consumer<String> skipping;
    private final List<DataException> faults = new ArrayList<>();

    /** Takes what messages call the input, and who hears of the records that are skipped; null to skip none. */
    public BadRecords(String input, @Nullable Consumer<String> skipping) {
        this.input = input;
        this.skipping = skipping;
    }

    /** Tells whether bad records are left out. */
    public boolean skips() {
        return skipping != null;
    }

    /** Tells whether the input is bound to be refused, so that only the search for more faults is worth going on with. */
    public boolean refuses() {
        return !faults.isEmpty();
    }

    /**
     * Takes the fault of a record, whose message says where it is.
     *
     * @throws DataException the refusal, once there are more faults than it lists
     */
    public void add(DataException fault) throws DataException {
        if (skipping != null) {
            skipping.accept(String.valueOf(fault.getMessage()));
        } else if (faults.size() == LISTED) {
            throw refusal("more than " + LISTED);
        } else {
            faults.add(fault);
        }
    }

    /** Refuses the input if it has had a fault that was not skipped. */
    public void check() throws DataException {
        if (refuses()) {
            throw refusal(Integer.toString(faults.size()));
        }
    }

    /** Returns one error for several faults of an input, which leaving records out would not mend. */
    public static DataException refusal(String input, List<DataException> faults) {
        List<DataException> listed = faults.subList(0, Math.min(LISTED, faults.size()));
        return faults.size() == 1 ? faults.get(0) : listing(input + " has " + faults.size() + " faults:", listed);
    }

    private DataException refusal(String count) {
        DataException refusal = faults.size() == 1
                ? new DataException(faults.get(0).getMessage() + "; or " + Remedy.SKIP_BAD, faults.get(0))
                : listing(input + " has " + count + " faults; mend them, or " + Remedy.SKIP_BAD + ":", faults);
        return refusal.proposing(Remedy.SKIP_BAD);
    }

    private static DataException listing(String head, List<DataException> faults) {
        DataException all = new DataException(head
                + faults.stream()
                        .map(fault ->
                                "\n  " + String.valueOf(fault.getMessage()).replace('\n', ' '))
                        .collect(Collectors.joining()));
        faults.forEach(fault -> Remedy.of(fault).forEach(all::proposing));
        faults.forEach(all::addSuppressed);
        return all;
    }
}
