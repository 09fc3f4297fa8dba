package io.millrace.internal.assembly;

import io.millrace.internal.kernel.Elements;
import io.millrace.internal.plan.Step;
import io.millrace.internal.scan.Keys;
import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import io.millrace.source.Composites;

/** Writes what a {@link Numbering} gives to a column's texts or numbers, as it is or as one-hot vectors. */
final class KeyWriter extends IndexWriter {
    private static final int SHOWN_BYTES = 200;

    final Numbering numbering;
    final boolean hasMissing;
    private final ElementType stored;

    KeyWriter(Context context, Numbering numbering, boolean oneHot) {
        super(context, labelShape(context.input(), oneHot), oneHot ? new int[] {numbering.size()} : new int[0]);
        this.numbering = numbering;
        stored = input.column().type();
        hasMissing = context.steps().missingIntegers;
    }

    /** Zero is a category's number, but as a vector it is none. */
    @Override
    double defaultPad() {
        return holdsTokens() ? -1 : 0;
    }

    @Override
    boolean holdsTokens() {
        return cellAxis.length == 0 && !numbering.equals(Numbering.MISSING);
    }

    @Override
    int index(int entry, int cell, Step step) throws DataException {
        return stored.isNumeric() ? ofNumber(entry, cell, step) : ofText(entry, cell, step);
    }

    private int ofNumber(int entry, int cell, Step step) throws DataException {
        int offset = input.offset(entry) + cell * stored.bytes();
        long key = Keys.read(stored, hasMissing, input.buffer(entry), offset);
        int number = numbering.ofKey(key);
        if (number == Numbering.UNSEEN) {
            throw unseen(
                    key == Keys.MISSING ? "a missing value" : Elements.getNumber(stored, input.buffer(entry), offset),
                    entry,
                    step);
        }
        return number;
    }

    private int ofText(int entry, int cell, Step step) throws DataException {
        int start = Composites.stringEnd(input.spans(), entry, cell - 1);
        int length = Composites.stringEnd(input.spans(), entry, cell) - start;
        int offset = input.offset(entry) + start;
        int number = numbering.ofText(input.buffer(entry), offset, length);
        if (number == Numbering.UNSEEN) {
            String text = input.buffer(entry).getStringWithoutLengthUtf8(offset, Math.min(length, SHOWN_BYTES));
            throw unseen("\"" + text + "\"", entry, step);
        }
        return number;
    }

    private DataException unseen(Object value, int entry, Step step) {
        return fault(step, entry, "holds " + value + ", which is none of the categories; give them an unknown slot");
    }
}
