package io.millrace.internal.assembly;

import io.millrace.internal.io.Platform;
import io.millrace.internal.scan.Keys;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import org.agrona.DirectBuffer;
import org.agrona.collections.Long2LongHashMap;
import org.agrona.concurrent.UnsafeBuffer;

/** Numbers texts, and the whole numbers that some of them spell. It finds either without allocating. Immutable. */
public final class Vocabulary implements Numbering {

    private final byte[][] texts;
    private final boolean unknownSlot;
    // Open addressing; each cell holds a text's number.
    private final int[] table;
    // Sparse, since each further probe is a mispredicted branch.
    private final Long2LongHashMap byKey = new Long2LongHashMap(0, 0.25f, UNSEEN);

    /** With an {@code unknownSlot}, every other text gets the number after the last. */
    public Vocabulary(List<String> names, boolean unknownSlot) {
        Platform.check();
        this.unknownSlot = unknownSlot;
        texts = names.stream()
                .map(name -> name.getBytes(StandardCharsets.UTF_8))
                .toArray(byte[][]::new);
        table = new int[4 * Integer.highestOneBit(texts.length + 1)];
        Arrays.fill(table, UNSEEN);
        for (int number = 0; number < texts.length; number++) {
            int cell = cell(new UnsafeBuffer(texts[number]), 0, texts[number].length);
            if (table[cell] != UNSEEN) {
                throw new IllegalArgumentException("the category \"" + names.get(number) + "\" is listed twice");
            }
            table[cell] = number;
            OptionalLong key = Keys.ofName(names.get(number));
            if (key.isPresent()) {
                byKey.put(key.getAsLong(), number);
            }
        }
    }

    @Override
    public int size() {
        return texts.length + (unknownSlot ? 1 : 0);
    }

    @Override
    public int ofText(DirectBuffer buffer, int offset, int length) {
        return orUnknown(table[cell(buffer, offset, length)]);
    }

    @Override
    public int ofKey(long key) {
        return orUnknown((int) byKey.get(key));
    }

    private int orUnknown(int number) {
        return number == UNSEEN && unknownSlot ? texts.length : number;
    }

    private int cell(DirectBuffer buffer, int offset, int length) {
        long hash = length;
        for (int i = 0; i < length; i++) {
            hash = (hash + buffer.getByte(offset + i)) * 0x9e3779b97f4a7c15L;
        }
        int cell = (int) (hash >>> Integer.SIZE) & (table.length - 1);
        while (table[cell] != UNSEEN && !matches(texts[table[cell]], buffer, offset, length)) {
            cell = (cell + 1) & (table.length - 1);
        }
        return cell;
    }

    private static boolean matches(byte[] text, DirectBuffer buffer, int offset, int length) {
        boolean same = text.length == length;
        for (int i = 0; same && i < length; i++) {
            same = text[i] == buffer.getByte(offset + i);
        }
        return same;
    }
}
