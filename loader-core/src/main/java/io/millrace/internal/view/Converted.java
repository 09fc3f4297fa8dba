package io.millrace.internal.view;

import io.millrace.internal.kernel.Elements;
import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import io.millrace.schema.Remedy;
import io.millrace.schema.Schema;
import io.millrace.source.Conversion;
import io.millrace.source.Source;
import java.io.IOException;
import org.agrona.DirectBuffer;
import org.agrona.MutableDirectBuffer;

/** A source with one numeric column in another type. Floats round to a float type; all else must fit exactly. */
public final class Converted extends Rewritten {
    private final Schema schema;
    private final ElementType type;
    private final Conversion conversion;
    private final boolean hasMissing;

    private Converted(Source parent, int index, ElementType type) {
        super(parent, index);
        this.type = type;
        conversion = new Conversion(stored.type(), type);
        hasMissing = parent.marksMissing(index);
        schema = Columns.replacing(parent.schema(), index, stored.withType(type));
    }

    public static Source of(Source parent, String name, ElementType type) {
        int index = parent.schema().indexOf(name, parent.name());
        ElementType stored = parent.schema().column(index).type();
        if (stored == type) {
            return Columns.all(parent);
        }
        if (!stored.isNumeric() || !type.isNumeric()) {
            throw new IllegalArgumentException("column \"" + name + "\" of " + parent.name() + " is " + stored
                    + " and cannot be read as " + type + "; only numbers are converted");
        }
        return new Converted(Decoded.of(parent, index), index, type);
    }

    @Override
    Source over(Source earlier) {
        return new Converted(earlier, index, type);
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public long fingerprint() throws IOException {
        return fingerprintOf("converted").add(schema.toString()).value();
    }

    /** A value may not fit its new type. */
    @Override
    public boolean verifies(int column) {
        return false;
    }

    @Override
    public double meanRecordBytes() throws IOException {
        return stored.isFixed() && size() > 0
                ? parent.meanRecordBytes()
                        + (double) stored.fixedElements()
                                * (type.bytes() - stored.type().bytes())
                : measuredRecordBytes();
    }

    @Override
    public boolean marksMissing(int column) {
        return super.marksMissing(column) && schema.column(column).type().canBeMissing();
    }

    @Override
    void rewrite(long id, DirectBuffer source, int at, int elements, MutableDirectBuffer room, int offset)
            throws DataException {
        int misfit = hasMissing
                ? conversion.runWithMissing(source, at, elements, room, offset)
                : conversion.run(source, at, elements, room, offset);
        if (misfit != Conversion.ALL_FIT) {
            throw new DataException(name() + ": column \"" + stored.name() + "\" of record " + id + " holds "
                            + Elements.getNumber(
                                    stored.type(),
                                    source,
                                    at + misfit * stored.type().bytes())
                            + ", which does not fit " + type + (hasMissing ? " beside missing values" : "")
                            + "; use a wider type")
                    .proposing(Remedy.GIVE_TYPE);
        }
    }
}
