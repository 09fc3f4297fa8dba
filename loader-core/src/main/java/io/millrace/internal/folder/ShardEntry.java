package io.millrace.internal.folder;

import io.millrace.internal.mill.MillSource;
import io.millrace.schema.Limits;
import java.io.Serializable;
import java.util.regex.Pattern;

/** A shard's line in the manifest. Its name is a plain file name, so it cannot lead out of the folder. */
public record ShardEntry(String name, long records, long valueBytes, long fingerprint) implements Serializable {
    private static final Pattern NAME = Pattern.compile("\\w[\\w.-]{0,249}\\.mill");

    public ShardEntry {
        if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException("\"" + name + "\" cannot name a shard; use letters, digits, '_', '-' and"
                    + " '.', start with one of the first three, and end in .mill");
        }
        if (records < 0 || records > Limits.RECORDS || valueBytes < 0) {
            throw new IllegalArgumentException(name + " claims " + records + " records of " + valueBytes + " bytes");
        }
    }

    public static ShardEntry of(String name, MillSource file) {
        return new ShardEntry(name, file.size(), file.valueBytes(), file.fingerprint());
    }
}
