package io.millrace.internal.io;

import java.io.IOException;
import java.lang.invoke.VarHandle;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;

/**
 * Copies values out of {@link Loan}s, many at a time so that their cache misses overlap. One whose loan has ended
 * meanwhile is read from its storage instead. For one thread.
 */
public final class Borrowed {
    /** A longer value gains nothing from company. */
    public static final int MAX_BYTES = 64 << 10;

    private static final int MAX_VALUES = 128;
    private static final int TOUCHED_BYTES = 256;

    private final AddressTable sources = new AddressTable();
    private final Gather gather = new Gather(sources);
    private final Storage[] storages = new Storage[MAX_VALUES];
    private final Loan[] loans = new Loan[MAX_VALUES];
    private final long[] positions = new long[MAX_VALUES];
    private final int[] lengths = new int[MAX_VALUES];
    private final int[] entries = new int[MAX_VALUES];
    private int count;
    private int bytes;

    public Borrowed() {
        sources.clear(0, MAX_VALUES);
    }

    /** Notes an entry's value, and tells whether there is room for another. */
    public boolean add(int entry, Storage storage, Loan loan, long position, int length) {
        sources.addresses()[count] = loan.addressOf(position);
        storages[count] = storage;
        loans[count] = loan;
        positions[count] = position;
        lengths[count] = length;
        entries[count] = entry;
        bytes += length;
        return ++count < MAX_VALUES;
    }

    /** Copies the values that were noted to fresh room, and points their entries there. */
    public void copy(Scratch scratch, AddressTable located) throws IOException {
        if (count == 0) {
            return;
        }
        ByteBuffer room = scratch.take(bytes);
        int group = located.attach(scratch.group());
        long start = scratch.group()[0].addressOffset() + room.position();
        for (int i = 0, offset = 0; i < count; offset += lengths[i++]) {
            located.point(entries[i], group, 0, start + offset);
        }
        if (!copyTo(start)) {
            for (int i = 0; i < count; i++) {
                storages[i].read(positions[i], room.limit(room.position() + lengths[i]));
            }
        }
        clear();
    }

    public void clear() {
        count = 0;
        bytes = 0;
    }

    /** Tells whether all loans outlasted the copying. Reading one that has ended may fail, which is reported late. */
    private boolean copyTo(long start) {
        try {
            gather.touch(0, count, lengths, TOUCHED_BYTES);
            long[] addresses = sources.addresses();
            for (int i = 0, offset = 0; i < count; offset += lengths[i++]) {
                RawMemory.copy(addresses[i], null, start + offset, lengths[i]);
            }
            VarHandle.acquireFence();
            if (areValid()) {
                return true;
            }
            Faults.raise();
        } catch (Throwable e) {
            if (!(e instanceof InternalError) || areValid()) {
                throw Faults.unchecked(e);
            }
        } finally {
            Reference.reachabilityFence(loans);
        }
        return false;
    }

    private boolean areValid() {
        for (int i = 0; i < count; i++) {
            if (!loans[i].isValid()) {
                return false;
            }
        }
        return true;
    }
}
