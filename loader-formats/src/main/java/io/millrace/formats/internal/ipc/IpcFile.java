package io.millrace.formats.internal.ipc;

import io.millrace.ReadOptions;
import io.millrace.schema.DataException;
import io.millrace.schema.Limits;
import io.millrace.source.DataFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.arrow.flatbuf.DictionaryBatch;
import org.jspecify.annotations.Nullable;

/**
 * The record batches of an IPC file or stream. Opening reads their metadata, and no values unless they are compressed.
 *
 * @param path where it is
 * @param data the file that holds the buffers, which is a temporary one if they were compressed
 * @param schema the fields that were chosen
 * @param batches the record batches that have rows
 */
public record IpcFile(Path path, DataFile data, ArrowSchema schema, List<Batch> batches) implements Closeable {
    /** A record batch, with an array for each of the schema's fields. */
    public record Batch(long rows, List<ArrowArray> arrays) {}

    /** Opens a file, and finds the arrays of the fields that are chosen once its schema is known. */
    public static IpcFile open(Path path, ReadOptions options, Function<ArrowSchema, Predicate<ArrowField>> choice)
            throws IOException {
        DataFile file = DataFile.open(path, options.access());
        boolean kept = false;
        try {
            Messages messages = Messages.read(file);
            boolean compressed =
                    messages.batches().stream().anyMatch(batch -> batch.arrays().compression() != null);
            Unpacker unpacker = compressed ? new Unpacker(file) : null;
            List<ArrowField> fields = messages.schema().fields();
            List<Boolean> chosen =
                    fields.stream().map(choice.apply(messages.schema())::test).toList();
            ArrowSchema schema = new ArrowSchema(
                    IntStream.range(0, fields.size())
                            .filter(chosen::get)
                            .mapToObj(fields::get)
                            .toList(),
                    messages.schema().metadata());
            List<Batch> batches = batches(messages, schema, chosen, unpacker);
            kept = unpacker == null;
            return new IpcFile(path, unpacker == null ? file : unpacker.run(options), schema, batches);
        } catch (IllegalArgumentException e) {
            throw damaged(file, Objects.requireNonNullElse(e.getMessage(), "its metadata cannot be read"), e);
        } catch (IndexOutOfBoundsException e) {
            throw damaged(file, "its metadata cannot be read", e);
        } finally {
            if (!kept) {
                file.close();
            }
        }
    }

    /** Returns a reader of one field of a record batch. */
    public ArrayReader reader(int batch, int field) {
        return new ArrayReader(
                data, schema.fields().get(field), batches.get(batch).arrays().get(field));
    }

    public long rows() {
        return batches.stream().mapToLong(Batch::rows).sum();
    }

    /** Returns the error for a value of a field whose offsets or indices lead nowhere. */
    public DataException damaged(String field) {
        return new DataException(path + ": a value of column \"" + field
                + "\" lies outside its buffers; the file looks damaged, so restore it from a copy");
    }

    @Override
    public void close() throws IOException {
        data.close();
    }

    static DataException damaged(DataFile file, String fault, @Nullable Exception cause) {
        String message = file.path() + ": " + fault + "; it looks cut short or damaged, so copy it again";
        return cause == null ? new DataException(message) : new DataException(message, cause);
    }

    private static List<Batch> batches(
            Messages messages, ArrowSchema wanted, List<Boolean> chosen, @Nullable Unpacker unpacker)
            throws IOException {
        Map<Long, ArrowField> encoded = new HashMap<>();
        wanted.fields().forEach(field -> findDictionaries(field, encoded));
        Map<Long, ArrowArray.Dictionary> dictionaries = new HashMap<>();
        List<Batch> batches = new ArrayList<>();
        long rows = 0;
        for (Messages.Located message : messages.batches()) {
            BatchReader reader = new BatchReader(message, dictionaries, unpacker);
            if (message.isDictionary()) {
                DictionaryBatch header = message.dictionary();
                ArrowField field = encoded.get(header.id());
                if (field != null) {
                    dictionaries.put(
                            header.id(),
                            new ArrowArray.Dictionary(
                                    header.isDelta() ? dictionaries.get(header.id()) : null, reader.next(field)));
                }
            } else if (reader.rows() > 0) {
                List<ArrowArray> arrays = new ArrayList<>();
                for (int index = 0; index < chosen.size(); index++) {
                    ArrowField field = messages.schema().fields().get(index);
                    if (chosen.get(index)) {
                        arrays.add(reader.next(field));
                    } else {
                        reader.skip(field);
                    }
                }
                batches.add(new Batch(reader.rows(), List.copyOf(arrays)));
                rows += reader.rows();
                if (rows > Limits.RECORDS) {
                    throw new IllegalArgumentException("it claims more than the limit of " + Limits.RECORDS + " rows");
                }
            }
        }
        return batches;
    }

    private static void findDictionaries(ArrowField field, Map<Long, ArrowField> found) {
        ArrowField.Dictionary encoding = field.dictionary();
        if (encoding != null) {
            ArrowField other = found.put(encoding.id(), field.decoded());
            if (other != null
                    && !(other.type().equals(field.type()) && other.children().equals(field.children()))) {
                throw new IllegalArgumentException("fields of different types share dictionary " + encoding.id());
            }
        }
        field.children().forEach(child -> findDictionaries(child, found));
    }
}
