package io.millrace;

/** Hears how a long task is going. It is called often, by one thread at a time. */
@FunctionalInterface
public interface Progress {
    Progress NONE = (task, done, total) -> {};

    /** Reports {@code done} of {@code total} units, in whatever unit the task counts. They are equal at its end. */
    void update(String task, long done, long total);
}
