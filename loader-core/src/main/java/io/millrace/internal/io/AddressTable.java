package io.millrace.internal.io;

import java.io.IOException;
import java.lang.ref.Reference;
import java.util.Arrays;
import java.util.Objects;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * The memory that each of some entries lies in. An entry is checked once, when it is pointed at a buffer, and then
 * {@linkplain Gather read} by its address. This object holds the buffers, which keeps the addresses valid.
 */
public final class AddressTable {
    private static final int NOWHERE = -1;
    private static final int FEW_FILES = 16;

    // An entry names its buffer by two numbers, since storing a reference for each would pay the collector's barrier.
    private UnsafeBuffer[][] groups = new UnsafeBuffer[2][];
    private int groupCount;
    private int[] groupOf = {};
    private int[] memberOf = {};
    private long[] addresses = {};
    private int first;
    private int end;

    private long[] spareAddresses = {};
    private int[] spareGroups = {};
    private int[] spareMembers = {};
    private long confirmedAt = System.nanoTime() - ChangeGuard.PAUSE_NANOS;
    private int discardsSeen;

    /** Starts over with entries {@code from} to {@code to} (exclusive), which point nowhere. */
    public void clear(int from, int to) {
        if (to > addresses.length) {
            addresses = new long[to + to / 4];
            groupOf = new int[addresses.length];
            memberOf = new int[addresses.length];
        }
        Arrays.fill(groupOf, from, to, NOWHERE);
        first = from;
        end = to;

        groupCount = 0;
    }

    /** Holds some off-heap buffers, such as a file's pieces, until the next clearing. Returns their group's number. */
    public int attach(UnsafeBuffer[] buffers) {
        for (int group = Math.max(0, groupCount - 2); group < groupCount; group++) {
            if (groups[group] == buffers) {
                return group;
            }
        }
        if (groupCount == groups.length) {
            groups = Arrays.copyOf(groups, 2 * groupCount);
        }
        if (groups[groupCount] != buffers) {
            groups[groupCount] = buffers;
        }
        return groupCount++;
    }

    /** Like {@link #attach(UnsafeBuffer[])}, for a group of one. */
    @SuppressWarnings("ReferenceEquality") // Buffers are equal by content.
    public int attach(UnsafeBuffer buffer) {
        for (int group = Math.max(0, groupCount - 2); group < Math.min(groupCount + 1, groups.length); group++) {
            if (groups[group] != null && groups[group].length == 1 && groups[group][0] == buffer) {
                return attach(groups[group]);
            }
        }
        return attach(buffer instanceof Piece piece ? piece.alone() : new UnsafeBuffer[] {buffer});
    }

    /** Points an entry at bytes that the caller has checked to lie within one of a group's buffers. */
    public void point(int entry, int group, int member, long address) {
        groupOf[entry] = group;
        memberOf[entry] = member;
        addresses[entry] = address;
    }

    /** Begins to point entries into a group. The caller fills in their {@link #members} and {@link #addresses}. */
    public void pointAll(int from, int to, int group) {
        Arrays.fill(groupOf, from, to, group);
    }

    public int[] members() {
        return memberOf;
    }

    public long[] addresses() {
        return addresses;
    }

    public void forget(int entry) {
        groupOf[entry] = NOWHERE;
    }

    /** Refuses entries that point nowhere, whose addresses are stale. */
    public void checkPointed(int from, int to) {
        Objects.checkFromToIndex(from - first, to - first, end - first);
        int any = 0;
        for (int entry = from; entry < to; entry++) {
            any |= groupOf[entry];
        }
        if (any < 0) {
            throw new IllegalStateException("the source has not located all of its entries");
        }
    }

    public UnsafeBuffer buffer(int entry) {
        return groups[groupOf[entry]][memberOf[entry]];
    }

    public int offset(int entry) {
        return (int) (addresses[entry] - buffer(entry).addressOffset());
    }

    /** Reads four of an entry's bytes, which the caller has checked that it has. */
    public int getInt(int entry, int shift) {
        try {
            return RawMemory.getInt(addresses[entry] + shift);
        } catch (Throwable e) {
            throw Faults.unchecked(e);
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    /** {@linkplain Storage#confirm Confirms} the files that the entries came from, and tells whether there were any. */
    public boolean confirm() throws IOException {
        long now = groupCount == 0 ? 0 : System.nanoTime();
        int count = end - first;
        int files = 0;
        for (int group = 0; group < groupCount; group++) {
            files += Math.min(groups[group].length, count);
        }
        // Looking at many files costs a good part of a small batch, so it is spaced out like their costlier checks.
        int discards = Piece.discards();
        if (files > FEW_FILES && now - confirmedAt < ChangeGuard.PAUSE_NANOS && discards == discardsSeen) {
            return true;
        }
        boolean any = false;
        for (int group = 0; group < groupCount; group++) {
            UnsafeBuffer[] members = groups[group];
            boolean few = members.length <= Math.max(count, 1);
            for (int i = few ? 0 : first; i < (few ? members.length : end); i++) {
                int member = few ? i : groupOf[i] == group ? memberOf[i] : NOWHERE;
                if (member >= 0 && members[member] instanceof Piece piece) {
                    piece.storage().confirm(now, files);
                    any = true;
                }
            }
        }
        confirmedAt = now;
        discardsSeen = discards;
        return any;
    }

    /** Makes entry {@code from + i} what {@code from + sources[i]} was. */
    public void reorder(int from, int to, int[] sources) {
        if (spareAddresses.length < to - from) {
            spareAddresses = new long[addresses.length];
            spareGroups = new int[addresses.length];
            spareMembers = new int[addresses.length];
        }
        System.arraycopy(addresses, from, spareAddresses, 0, to - from);
        System.arraycopy(groupOf, from, spareGroups, 0, to - from);
        System.arraycopy(memberOf, from, spareMembers, 0, to - from);
        for (int i = 0; i < to - from; i++) {
            addresses[from + i] = spareAddresses[sources[i]];
            groupOf[from + i] = spareGroups[sources[i]];
            memberOf[from + i] = spareMembers[sources[i]];
        }
    }
}
