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
 * @param all the datasets end to end, whose ids the user knows the records by
 * @param parts each dataset's records that pass every {@code --where}
 */
record Feed(Selection all, List<Dataset> parts) implements Closeable {
    /** Opens each group of inputs as a dataset. */
    static Feed open(List<List<String>> groups, Optional<Condition> condition, InputOptions reading, Terminal terminal)
            throws IOException {
        List<Dataset> opened = new ArrayList<>();
        try {
            List<Dataset> parts = new ArrayList<>();
            for (List<String> inputs : groups) {
                opened.add(reading.open(inputs, terminal));
                parts.add(new Selection(opened.get(parts.size()), condition).records());
            }
            Dataset whole =
                    opened.size() == 1 ? opened.get(0) : Dataset.concat(opened).owning(opened);
            return new Feed(new Selection(whole, condition), parts);
        } catch (IOException | RuntimeException e) {
            CloseHelper.quietCloseAll(opened);
            throw e;
        }
    }

    Schema schema() {
        return all.whole().schema();
    }

    long size() {
        return parts.stream().mapToLong(Dataset::size).sum();
    }

    @Override
    public void close() throws IOException {
        all.whole().close();
    }
}
