package io.millrace;

import io.millrace.internal.saved.SavedText;
import io.millrace.internal.schedule.SavedRun;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Where a run has got to: a few numbers, and a description of its data and of the options that decide its batches.
 * Every rank has the same one, and it resumes under any world size, thread count and batch size. Immutable.
 *
 * @see Loader#checkpoint()
 * @see LoaderBuilder#resume(Checkpoint)
 */
public final class Checkpoint {
    private final SavedRun saved;

    Checkpoint(SavedRun saved) {
        this.saved = saved;
    }

    /** Reads what {@link #toString} wrote, or throws {@link IllegalArgumentException}. */
    public static Checkpoint parse(String text) {
        return new Checkpoint(SavedRun.parse(text));
    }

    public static Checkpoint load(Path path) throws IOException {
        return SavedText.load(path, Checkpoint::parse);
    }

    /** Returns the epoch of the next batch. After an epoch's last batch, that is the following epoch. */
    public long epoch() {
        return saved.state().bookmark().epoch();
    }

    /** Returns the step of the next batch, within its epoch. */
    public long step() {
        return saved.state().bookmark().step();
    }

    /** Writes the text, replacing the file atomically. */
    public void save(Path path) throws IOException {
        SavedText.save(path, toString());
    }

    /** Returns the checkpoint as a few lines of versioned text. */
    @Override
    public String toString() {
        return saved.toString();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Checkpoint that && toString().equals(that.toString());
    }

    @Override
    public int hashCode() {
        return toString().hashCode();
    }

    SavedRun saved() {
        return saved;
    }
}
