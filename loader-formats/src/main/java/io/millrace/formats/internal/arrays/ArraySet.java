package io.millrace.formats.internal.arrays;

import io.millrace.Dataset;
import io.millrace.ReadOptions;
import io.millrace.Value;
import io.millrace.formats.internal.Task;
import io.millrace.schema.Attribute;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import io.millrace.source.DataFile;
import io.millrace.source.Fingerprint;
import io.millrace.source.TemporaryFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.agrona.CloseHelper;

/** The arrays of one input, and the files that hold them: the input itself, and temporary ones. */
public final class ArraySet {
    /** The column of an array that has no name. */
    public static final String DEFAULT_COLUMN = "data";

    private static final int COPY_BYTES = 1 << 18;

    private final Path path;
    private final ReadOptions options;
    private final List<DataFile> files = new ArrayList<>();
    private final List<StoredArray> arrays = new ArrayList<>();
    private final Map<String, Attribute> attributes = new LinkedHashMap<>();

    /** Adds an input's arrays to a set. */
    @FunctionalInterface
    public interface Reader {
        void readInto(ArraySet set) throws IOException;
    }

    /** Writes a temporary file. */
    @FunctionalInterface
    public interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    private ArraySet(Path path, ReadOptions options) throws IOException {
        this.path = path;
        this.options = options;
        files.add(DataFile.open(path, options.access()));
    }

    /** Returns the dataset of what a reader adds: at least one array, all of one length. A failure leaves no file. */
    public static Dataset open(Path path, ReadOptions options, Reader reader) throws IOException {
        ArraySet set = new ArraySet(path, options);
        try {
            reader.readInto(set);
            return Dataset.of(new ArraySource(set, set.arrays, set.attributes));
        } catch (IOException | RuntimeException e) {
            set.close();
            throw e;
        }
    }

    public DataFile input() {
        return files.get(0);
    }

    public ReadOptions options() {
        return options;
    }

    public Task task(String verb, long total) {
        return new Task(options.progress(), verb, path, total);
    }

    public void add(StoredArray array) {
        arrays.add(array);
    }

    /** Adds the values of an array's first record as attributes of the dataset. */
    public void addAttributes(StoredArray array) throws IOException {
        Dataset view = Dataset.of(new ArraySource(this, List.of(array), Map.of())); // shares this set's files
        try {
            for (Column column : view.schema().columns()) {
                Value value = view.record(0).value(column.name());
                List<Object> elements = IntStream.range(0, value.count())
                        .mapToObj(index -> element(value, index))
                        .toList();
                ElementType type = column.type().isNumeric() ? column.type() : ElementType.TEXT;
                attributes.put(column.name(), new Attribute(type, column.rank() == 0 ? elements.get(0) : elements));
            }
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    /** Returns a new file that goes away with the dataset. */
    public DataFile temporary(Content content) throws IOException {
        try (TemporaryFile temporary = new TemporaryFile(options.temporaryFolder())) {
            try (OutputStream out = Files.newOutputStream(temporary.path())) {
                content.writeTo(out);
            }
            DataFile file = temporary.open(options.access());
            files.add(file);
            return file;
        }
    }

    /**
     * Saves a decompressing stream to a {@linkplain #temporary temporary file}. It must give exactly {@code bytes}, and
     * is not read much further.
     *
     * @param label what messages call the stream
     */
    public DataFile unpack(String label, InputStream in, long bytes) throws IOException {
        return temporary(out -> {
            byte[] block = new byte[COPY_BYTES];
            Task task = task("Unpacking", bytes);
            long done = 0;
            for (int count; (count = read(label, in, block)) > 0 && (done += count) <= bytes; ) {
                out.write(block, 0, count);
                task.reach(done);
            }
            if (done != bytes) {
                throw new DataException(label + " should unpack to " + bytes + " bytes but gives "
                        + (done < bytes ? done : "more") + "; it looks cut short or damaged, so copy it again");
            }
            task.finish();
        });
    }

    /** Fills a block from a decompressing stream, as far as that reaches, and returns the count. */
    public static int read(String label, InputStream in, byte[] block) throws DataException {
        try {
            return in.readNBytes(block, 0, block.length);
        } catch (DataException e) {
            throw e;
        } catch (IOException e) {
            throw new DataException(
                    label + " cannot be unpacked (" + e + "); it looks cut short or damaged, so copy it again", e);
        }
    }

    String name() {
        return path.toString();
    }

    long sampledHash() throws IOException {
        Fingerprint hash = new Fingerprint();
        for (DataFile file : files) {
            hash.add(file.sampledHash());
        }
        return hash.value();
    }

    void close() {
        CloseHelper.closeAll(files);
    }

    private static Object element(Value value, int index) {
        ElementType type = value.column().type();
        if (type == ElementType.BOOL) {
            return value.getInt(index) != 0;
        }
        return type.isNumeric() ? value.getNumber(index) : value.getText(index);
    }
}
