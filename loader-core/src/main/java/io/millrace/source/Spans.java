package io.millrace.source;

import io.millrace.internal.io.AddressTable;
import io.millrace.internal.io.Borrowed;
import io.millrace.internal.io.Faults;
import io.millrace.internal.io.Gather;
import io.millrace.internal.io.Loan;
import io.millrace.internal.io.Scratch;
import io.millrace.internal.io.Storage;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.IdentityHashMap;
import java.util.Objects;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Where one column's values lie for a list of records, in the form that {@link ValueLayout} describes. Reusable, for
 * one thread; what it shows is valid until the next load.
 *
 * <p>For each entry, {@link Source#locate} reads the {@link #id}, gives the sizes of a variable value with
 * {@link #setSize}, and then does one of these:
 *
 * <ul>
 *   <li>{@link #place(int, long)} at a file position, and after its loop {@link DataFile#resolve};
 *   <li>{@link #place(int, UnsafeBuffer, int)} in memory that it has decoded and will not change;
 *   <li>{@link #allocate} room, and fill it.
 * </ul>
 *
 * A view instead rewrites the ids with {@link #setId} and passes the entries on.
 */
public final class Spans {
    private static final Column RAW = Column.of("index", ElementType.UINT8);
    private static final Column NOMINAL_LENGTH = Column.of("nominal length", ElementType.INT32);

    private final Column column;
    private final EntrySizes sizes;
    private final boolean files;
    private final @Nullable ImageDecoding decoding;

    private final boolean sizesOnly;
    private final Scratch scratch = new Scratch();
    private final AddressTable addresses = new AddressTable();
    private final Gather gather = new Gather(addresses);

    private final NeededParts needed = new NeededParts();
    private String sourceName = "";
    private boolean wantsBytes;
    private int first;
    private int end;
    private long[] ids = {};

    private long[] positions = {};
    private @Nullable Spans index;
    private @Nullable Borrowed borrowed;
    private @Nullable IdentityHashMap<Source, Object> states;

    /** Code that reads values in place. */
    public interface Reader {
        void read() throws IOException;
    }

    private Spans(Column column, int fixedBytes, boolean wantsBytes) {
        this(column, fixedBytes, wantsBytes, false);
    }

    private Spans(Column column, int fixedBytes, boolean wantsBytes, boolean asStored) {
        this.column = column;
        this.sizes = new EntrySizes(asStored ? ValueLayout.stored(column) : new ValueLayout(column), fixedBytes);
        this.files = column.isEncoded() && asStored;
        this.decoding = column.isEncoded() && !asStored ? new ImageDecoding(column) : null;

        this.wantsBytes = wantsBytes;
        sizesOnly = !wantsBytes;
    }

    /** Returns spans for the values of a column. */
    public static Spans of(Column column) {
        return new Spans(
                column,
                column.isFixed() ? column.fixedElements() * column.type().bytes() : 0,
                true);
    }

    /** Returns spans for the image files of an encoded column. Its other spans show pixels, but a source sees only these. */
    public static Spans ofFiles(Column column) {
        return column.isEncoded() ? new Spans(column, 0, true, true) : of(column);
    }

    /** Returns spans for a column of a schema, which may be {@link Source#NOMINAL_LENGTH}. */
    public static Spans of(Schema schema, int column) {
        return of(column == Source.NOMINAL_LENGTH ? NOMINAL_LENGTH : schema.column(column));
    }

    /** Returns spans that start at a fixed column and reach over its {@linkplain Source#distance neighbours}. */
    public static Spans reaching(Column first, int bytes) {
        return new Spans(first, bytes, true);
    }

    /** Returns spans that learn only the sizes of a variable column's values, which are not read. */
    public static Spans sizesOf(Column column) {
        return new Spans(column, 0, false);
    }

    static Spans sizesOfStored(Column column) {
        return new Spans(column, 0, false, true);
    }

    /** Locates the records {@code records[from]} onward as entries 0 to {@code length}. */
    public void load(Source source, int columnIndex, long[] records, int from, int length) throws IOException {
        reset(source.name(), 0, length, !sizesOnly);
        System.arraycopy(records, from, ids, 0, length);
        locate(source, columnIndex);
        confirm();
    }

    /**
     * Locates {@code records[from]} to {@code records[to]} (exclusive) as the entries of the same numbers, or learns only
     * their sizes. The caller is to {@link #confirm} them.
     */
    public void loadSlice(Source source, int columnIndex, long[] records, int from, int to, boolean withBytes)
            throws IOException {
        reset(source.name(), from, to, withBytes && !sizesOnly);
        System.arraycopy(records, from, ids, from, to - from);
        locate(source, columnIndex);
    }

    /**
     * Like {@link #loadSlice}, where entry i is needed only for {@code lengths[i]} bytes from {@code starts[i]} on. Its
     * other bytes may hold anything, since they need not be fetched or verified.
     */
    public void loadParts(Source source, int columnIndex, long[] records, int[] starts, int[] lengths, int from, int to)
            throws IOException {
        reset(source.name(), from, to, !sizesOnly);
        System.arraycopy(records, from, ids, from, to - from);
        needed.need(starts, lengths, from, to);
        locate(source, columnIndex);
    }

    /** Locates {@code length} consecutive records. */
    public void loadRange(Source source, int columnIndex, long firstId, int length) throws IOException {
        reset(source.name(), 0, length, !sizesOnly);
        for (int i = 0; i < length; i++) {
            ids[i] = firstId + i;
        }
        locate(source, columnIndex);
        confirm();
    }

    /**
     * Throws if a file that the entries lie in has been cut short, written over or given back since it was opened.
     * Loading does this; do it again after reading the values, before anything that was made from them is handed on.
     */
    public void confirm() throws IOException {
        if (!addresses.confirm() && index != null) {
            index.confirm();
        }
    }

    /** Runs code that reads the loaded values, and then throws if any of its reads failed or {@link #confirm} does. */
    public void read(Reader reader) throws IOException {
        Faults.guard(sourceName, Reader::read, reader);
        confirm();
    }

    public Column column() {
        return column;
    }

    /** Returns the spans of the files that these pixels were decoded from, or else these spans. */
    public Spans asStored() {
        return decoding == null ? this : decoding.files();
    }

    /** Tells whether the values will be read. If not, a source may stop once it has given the sizes. */
    public boolean wantsBytes() {
        return wantsBytes;
    }

    /** Returns an entry's record, as numbered by the source that is locating it. */
    public long id(int entry) {
        return ids[entry];
    }

    public void setId(int entry, long id) {
        ids[entry] = id;
    }

    /** Returns the array behind {@link #id} and {@link #setId}, for a view that rewrites many ids at once. */
    public long[] ids() {
        return ids;
    }

    /** Gives one of the {@linkplain ValueLayout sizes} of an entry. All come before it is placed. */
    public void setSize(int entry, int which, int size) {
        sizes.set(entry, which, size);
    }

    /** Says that an entry starts at a position of the file that will {@linkplain DataFile#resolve resolve} it. */
    public void place(int entry, long position) throws DataException {
        measure(entry);
        positions[entry] = position;
    }

    /** Says that an entry starts at an offset of a buffer. One on the heap costs a copy. */
    public void place(int entry, UnsafeBuffer buffer, int offset) throws DataException {
        measure(entry);
        if (offset < 0 || offset > buffer.capacity() - byteLength(entry)) {
            throw damaged(entry, "lies outside its block");
        }
        if (buffer.byteArray() == null) {
            addresses.point(entry, addresses.attach(buffer), 0, buffer.addressOffset() + offset);
        } else {
            buffer.getBytes(offset, allocate(entry), byteLength(entry));
        }
    }

    /**
     * Returns room for an entry, between the position and limit of a little-endian buffer that is shared with other
     * entries. Check sizes that come from a file against the file's length first.
     */
    public ByteBuffer allocate(int entry) throws DataException {
        measure(entry);
        return allocate(entry, 0, byteLength(entry));
    }

    /**
     * Returns second spans, for a source to read its own index with: entries of {@code bytes} each, numbered as these
     * are, which it places and resolves in the same way. They are valid until this is next called.
     */
    public Spans index(int bytes) {
        if (index == null) {
            index = of(RAW);
        }
        index.sizes.fixedBytes = bytes;
        index.reset(sourceName, first, end, true);
        index.ids = ids;
        return index;
    }

    /** Returns what a view keeps between calls on these spans, such as spans of its own, or null at first. */
    public @Nullable Object state(Source view) {
        return states == null ? null : states.get(view);
    }

    /** Keeps a view's {@link #state}, and returns it. */
    public <T> T keep(Source view, T state) {
        if (states == null) {
            states = new IdentityHashMap<>();
        }
        states.put(view, state);
        return state;
    }

    /** Tells whether some entry lies in {@linkplain #allocate allocated} room, which the next load overwrites. */
    public boolean hasCopies() {
        return !scratch.isClear();
    }

    /** Says that a view has moved the id of each entry {@code from + i} to {@code from + places[i]}. */
    public void noteMoved(int from, int to, int[] places) {
        needed.move(from, to, places);
    }

    /** Rearranges located entries, ids aside: {@code from + i} becomes what {@code from + sources[i]} was. */
    public void reorder(int from, int to, int[] sources) {
        if (wantsBytes) {
            addresses.reorder(from, to, sources);
        }
        sizes.reorder(from, to, sources);
    }

    /** Returns the memory that holds an entry. It may be a read-only mapping: never write to it. */
    public DirectBuffer buffer(int entry) {
        return addresses.buffer(entry);
    }

    /** Returns where an entry starts in its {@link #buffer}. */
    public int offset(int entry) {
        return addresses.offset(entry);
    }

    public int byteLength(int entry) {
        return sizes.byteLength(entry);
    }

    /** Returns one of the {@linkplain ValueLayout sizes} of an entry. */
    public int size(int entry, int which) {
        return sizes.get(entry, which);
    }

    /** Returns an entry's elements; for a sparse value, its (index, value) pairs. */
    public int elements(int entry) {
        return sizes.elements(entry);
    }

    /** Returns the size of an axis of an entry. */
    public int axis(int entry, int axis) {
        if (column.size(axis) != Column.VARIABLE) {
            return column.size(axis);
        }
        int which = 0;
        for (int earlier = 0; earlier < axis; earlier++) {
            which += files || column.size(earlier) == Column.VARIABLE ? 1 : 0;
        }
        return size(entry, which);
    }

    /**
     * Pulls the first {@code maxBytes} of some entries into the CPU's cache. Java has no prefetch instruction, but a
     * tight loop of independent loads has many misses in flight at once.
     */
    public void touch(int from, int to, int maxBytes) {
        addresses.checkPointed(from, to);
        if (sizes.perEntry == 0) {
            gather.touch(from, to, Math.min(sizes.fixedBytes, maxBytes));
        } else {
            gather.touch(from, to, sizes.byteLengths, maxBytes);
        }
    }

    /**
     * Copies the same {@code length} bytes, from byte {@code shift} on, out of some entries. They go to
     * places {@code stride} bytes apart in the target, from {@code offset} on.
     */
    public void gather(int from, int to, int shift, int length, UnsafeBuffer target, int offset, int stride) {
        addresses.checkPointed(from, to);
        Objects.checkFromIndexSize(shift, length, sizes.shortest(from, to));
        if (from < to) {
            Objects.checkFromIndexSize(
                    offset, (to - from - 1) * Integer.toUnsignedLong(stride) + length, target.capacity());
            gather.gather(from, to, shift, length, target, offset, stride);
        }
    }

    /** Copies {@code bytes} from each of some places in fixed entries, entry after entry, to the start of an array. */
    public void pick(int from, int to, int[] shifts, int bytes, UnsafeBuffer target) {
        addresses.checkPointed(from, to);
        for (int shift : shifts) {
            Objects.checkFromIndexSize(shift, bytes, sizes.fixedBytes);
        }
        Objects.checkFromIndexSize(0, (long) (to - from) * shifts.length * bytes, target.capacity());
        gather.pick(from, to, shifts, bytes, Objects.requireNonNull(target.byteArray()), target.addressOffset());
    }

    /** Copies {@code length} bytes, from byte {@code shift} on, out of one entry. */
    public void copy(int entry, int shift, int length, UnsafeBuffer target, int offset) {
        Objects.checkFromIndexSize(shift, length, byteLength(entry));
        Objects.checkFromIndexSize(offset, length, target.capacity());
        addresses.checkPointed(entry, entry + 1);
        gather.copy(entry, shift, length, target, offset);
    }

    int sizeCount() {
        return sizes.perEntry;
    }

    /** Takes the sizes of some entries from those of other spans, where they start at byte {@code shift}. */
    void readSizes(Spans slots, int shift, int from, int to) throws DataException {
        for (int which = 0; which < sizes.perEntry; which++) {
            for (int entry = from; entry < to; entry++) {
                sizes.set(entry, which, slots.addresses.getInt(entry, shift + which * Integer.BYTES));
            }
        }
        for (int entry = from; entry < to; entry++) {
            measure(entry);
        }
    }

    /** Says that a measured entry is to be copied out of a loan, by {@link #copyBorrowed} at the latest. */
    void borrow(int entry, Storage storage, Loan loan, long position) throws IOException {
        if (borrowed == null) {
            borrowed = new Borrowed();
        }
        if (!borrowed.add(entry, storage, loan, position, byteLength(entry))) {
            copyBorrowed();
        }
    }

    void copyBorrowed() throws IOException {
        if (borrowed != null) {
            borrowed.copy(scratch, addresses);
        }
    }

    /** Returns the first of a measured entry's bytes that is needed. */
    int neededStart(int entry) {
        return needed.start(entry, byteLength(entry));
    }

    int neededLength(int entry) {
        return needed.length(entry, byteLength(entry));
    }

    /** Returns room for a part of a measured entry. Its other bytes show whatever lies around that room. */
    ByteBuffer allocate(int entry, int start, int length) {
        ByteBuffer room = scratch.take(start, length, byteLength(entry) - start - length);
        UnsafeBuffer[] group = scratch.group();
        addresses.point(entry, addresses.attach(group), 0, group[0].addressOffset() + room.position() - start);
        return room;
    }

    long position(int entry) {
        return positions[entry];
    }

    AddressTable addresses() {
        return addresses;
    }

    private void locate(Source source, int columnIndex) throws IOException {
        try {
            if (decoding == null) {
                source.locate(columnIndex, this, first, end);
            } else {
                decoding.locate(source, columnIndex, this, first, end);
            }
        } catch (DataException e) {
            addresses.confirm();
            if (index != null) {
                index.confirm(); // A file that has been written over also looks damaged.
            }
            throw e;
        } catch (InternalError e) {
            throw Faults.explain(sourceName, e);
        }
    }

    @SuppressWarnings({"ReferenceEquality", "StringEquality"})
    private void reset(String name, int from, int length, boolean withBytes) {
        if (length > positions.length) {
            int capacity = Math.max(length, positions.length + positions.length / 2);
            ids = new long[capacity];
            positions = new long[capacity];
            sizes.allocate(capacity);
        }
        if (sourceName != name) { // Storing a reference pays the collector's barrier.
            sourceName = name;
        }
        wantsBytes = withBytes;
        needed.needAll();
        first = from;
        end = length;
        addresses.clear(from, length);
        scratch.clear();
        if (borrowed != null) {
            borrowed.clear(); // A load that failed may have left some.
        }
    }

    private void measure(int entry) throws DataException {
        if (sizes.perEntry > 0) {
            addresses.forget(entry);
            if (!sizes.measure(entry)) {
                throw damaged(entry, "claims more than the limit of 1 GiB");
            }
        }
    }

    DataException damaged(int entry, String fault) {
        return new DataException(sourceName + ": column \"" + column.name() + "\" of record " + ids[entry] + " " + fault
                + "; the file looks damaged, so restore it from a copy");
    }
}
