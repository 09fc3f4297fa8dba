package io.millrace.cli;

import io.millrace.Condition;
import io.millrace.Dataset;
import io.millrace.schema.Schema;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.agrona.CloseHelper;

/**
 * What a loader draws from: one dataset, or several to mix.
 *
 * @param whole the datasets end to end, whose ids the user knows the records by
 * @param unfiltered each dataset with all of its records
 * @param parts each dataset's records that pass every {@code --where}
 */
record Feed(Dataset whole, List<Dataset> unfiltered, List<Dataset> parts) implements Closeable {
    /** Opens each group of inputs as a dataset, and gives it the {@code constants} that it lacks. */
    static Feed open(
            List<List<String>> groups,
            List<ConstantOption> constants,
            Optional<Condition> condition,
            InputOptions reading,
            Terminal terminal)
            throws IOException {
        List<Dataset> opened = new ArrayList<>();
        try {
            for (List<String> inputs : groups) {
                opened.add(reading.open(inputs, terminal));
            }
            List<Dataset> unfiltered = opened;
            for (ConstantOption constant : constants) {
                unfiltered = constant.addTo(unfiltered);
            }
            List<Dataset> parts = new ArrayList<>();
            for (Dataset data : unfiltered) {
                parts.add(condition.isPresent() ? data.where(condition.get()) : data);
            }
            Dataset whole = opened.size() == 1
                    ? opened.get(0)
                    : Dataset.concat(unfiltered).owning(opened);
            return new Feed(whole, unfiltered, parts);
        } catch (IOException | RuntimeException e) {
            CloseHelper.quietCloseAll(opened);
            throw e;
        }
    }

    Schema schema() {
        return whole.schema();
    }

    long size() {
        return parts.stream().mapToLong(Dataset::size).sum();
    }

    /** Turns the id that a loader gives a record, which counts only those that pass, into its id in the whole. */
    long wholeId(long id) {
        int part = 0;
        long inPart = id;
        long before = 0;
        for (; inPart >= parts.get(part).size(); part++) {
            inPart -= parts.get(part).size();
            before += unfiltered.get(part).size();
        }
        Dataset kept = parts.get(part);
        return before + (kept.equals(unfiltered.get(part)) ? inPart : kept.parentId(inPart));
    }

    @Override
    public void close() throws IOException {
        whole.close();
    }
}
