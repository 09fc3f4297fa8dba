package io.millrace.formats.cntk;

import io.millrace.schema.Column;
import io.millrace.schema.ElementType;

/**
 * A stream to read from a CTF file, which does not describe itself.
 *
 * @param name the column's name
 * @param alias what follows {@code |} in the file
 * @param dimension the size of a sample
 * @param isSparse whether samples are {@code index:value} pairs
 * @param definesLength CNTK's {@code definesMBSize}: a sequence is as long as this stream, and is left out without it
 */
public record CtfStream(String name, String alias, int dimension, boolean isSparse, boolean definesLength) {
    public CtfStream {
        if (dimension < 1) {
            throw new IllegalArgumentException("stream \"" + name + "\" needs a dim of at least 1, not " + dimension);
        }
        if (alias.isEmpty() || alias.startsWith("#") || alias.chars().anyMatch(c -> c <= ' ' || c == '|')) {
            throw new IllegalArgumentException("stream \"" + name + "\" has the alias \"" + alias
                    + "\", but an alias cannot be empty, start with #, or hold white space or |");
        }
    }

    public static CtfStream dense(String name, int dimension) {
        return new CtfStream(name, name, dimension, false, false);
    }

    public static CtfStream sparse(String name, int dimension) {
        return new CtfStream(name, name, dimension, true, false);
    }

    public CtfStream withAlias(String nameInFile) {
        return new CtfStream(name, nameInFile, dimension, isSparse, definesLength);
    }

    public CtfStream definingLength() {
        return new CtfStream(name, alias, dimension, isSparse, true);
    }

    Column column(ElementType type) {
        return isSparse ? Column.sparse(name, type, dimension) : Column.of(name, type, Column.VARIABLE, dimension);
    }
}
