package io.millrace.formats.fuzz;

import static io.millrace.formats.fuzz.Sandbox.attempt;

import io.millrace.Batch;
import io.millrace.Cursor;
import io.millrace.Dataset;
import io.millrace.Field;
import io.millrace.Loader;
import io.millrace.LoaderBuilder;
import io.millrace.Tensor;
import io.millrace.Value;
import io.millrace.formats.adios.BpFile;
import io.millrace.formats.adios.BpVariable;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;

/** Reads all of a small dataset in each way that a user can. A few bytes can describe a vast one, so there are bounds. */
final class Reading {
    private static final int RECORDS = 64;
    private static final int ELEMENTS = 1024;
    private static final int COLUMNS = 64;
    private static final int BATCH_SIZE = 4;

    private Reading() {}

    /** Closes the dataset. */
    static void all(Dataset data) throws IOException {
        try (data) {
            List<Column> columns =
                    data.schema().columns().stream().limit(COLUMNS).toList();
            attempt(() -> {
                Cursor cursor = data.cursor();
                for (int left = RECORDS; left > 0 && cursor.next(); left--) {
                    record(cursor, columns);
                }
                if (data.size() > RECORDS) {
                    record(cursor.moveTo(data.size() - 1), columns);
                }
            });
            attempt(() -> {
                LoaderBuilder builder = Loader.builder(data);
                columns.forEach(column -> builder.field(column.name(), field(column)));
                batches(builder);
            });
            if (data.size() <= RECORDS) {
                data.verify();
            }
        }
    }

    static void batches(LoaderBuilder builder) throws IOException {
        try (Loader loader = small(builder).build()) {
            Iterator<Batch> batches = loader.epoch(0).iterator();
            for (int left = RECORDS / BATCH_SIZE; left > 0 && batches.hasNext(); left--) {
                for (Tensor tensor : batches.next().tensors()) {
                    if (tensor.count() > 0) {
                        tensor.getNumber(tensor.count() - 1);
                    }
                }
            }
        }
    }

    static LoaderBuilder small(LoaderBuilder builder) {
        return builder.batchSize(BATCH_SIZE).threads(1);
    }

    static void variables(BpFile file) {
        file.attributes();
        for (BpVariable variable : file.variables()) {
            attempt(variable::statistics);
            attempt(() -> all(variable.read()));
            attempt(() -> all(variable.readBlocks(variable.blocks())));
        }
    }

    private static Field field(Column column) {
        Field stored = Field.stored(column.name());
        return column.type().isNumeric() ? stored.allowMissing() : stored;
    }

    private static void record(Cursor cursor, List<Column> columns) {
        if (cursor.length() < 0) {
            throw new AssertionError("record " + cursor.id() + " has the length " + cursor.length());
        }
        columns.forEach(column -> value(cursor.value(column.name())));
    }

    private static void value(Value value) {
        Column column = value.column();
        value.shape();
        for (int index = 0; index < Math.min(value.count(), ELEMENTS); index++) {
            if (column.type().isNumeric()) {
                value.getNumber(index);
            } else if (column.type() == ElementType.TEXT) {
                value.getText(index);
            } else {
                value.getBytes(index);
            }
            if (column.isSparse() && Integer.compareUnsigned(value.sparseIndex(index), column.size(1)) >= 0) {
                throw new AssertionError(column + " has the index " + value.sparseIndex(index));
            }
        }
        for (int sample = 0; column.isSparse() && sample < Math.min(value.size(0), ELEMENTS); sample++) {
            value.sampleCount(sample);
        }
    }
}
