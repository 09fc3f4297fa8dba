package io.millrace.bench.jobs;

import io.millrace.Cursor;
import io.millrace.Dataset;
import io.millrace.Shuffle;
import io.millrace.Value;
import java.io.IOException;

/** Walks a cursor over records and reads both ends of each value in place. A step is 1,024 records. */
final class Views implements Job {
    private static final int RECORDS = 1024;

    private final Cursor cursor;

    @SuppressWarnings("unused") // Keeps the reads from being optimized away.
    private double sum;

    Views(Dataset data, Shuffle shuffle) throws IOException {
        cursor = data.cursor(shuffle, 0);
    }

    @Override
    public long step() {
        for (int i = 0; i < RECORDS; i++) {
            if (!cursor.next()) {
                cursor.seek(0).next();
            }
            Value value = cursor.value(0);
            sum += value.getDouble(0) + value.getDouble(value.count() - 1);
        }
        return RECORDS;
    }
}
