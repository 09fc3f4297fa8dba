package io.millrace.bench.data;

import io.millrace.schema.ElementType;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A workload: what its records hold, and the batches that are made of them. A dense record has a label too.
 *
 * @param width a record's elements; for sequences, their mean
 */
public record Shape(ElementType stored, int width, boolean sequences, ElementType tensor, int batchSize, int records) {
    private static final Map<String, String> NAMED = Map.of(
            "images", "uint8x784:float32:256:1200000",
            "tabular", "float32x32:float32:1024:8000000",
            "embeddings", "float32x1024:float32:256:250000",
            "tokens", "uint16~204:int64:64:2000000");
    private static final Pattern TEXT = Pattern.compile("([a-z]+\\d+)([x~])(\\d+):(\\w+):(\\d+)(?::(\\d+))?");
    private static final long DEFAULT_BYTES = 400_000_000;
    private static final int MAX_DEFAULT_RECORDS = 16_000_000;

    /**
     * Reads a reference workload's name, or {@code STOREDxWIDTH:TENSOR:BATCH[:RECORDS]}, with {@code ~} for {@code x} to
     * get padded sequences. The default is about 400 MB of records.
     */
    public static Shape parse(String text) {
        Matcher parts = TEXT.matcher(NAMED.getOrDefault(text, text));
        if (!parts.matches()) {
            throw new IllegalArgumentException(
                    text + " is none of " + NAMED.keySet() + ", nor a shape such as uint8x784:float32:256");
        }
        ElementType stored = ElementType.parse(parts.group(1));
        int width = Integer.parseInt(parts.group(3));
        int records = parts.group(6) == null
                ? (int) Math.min(MAX_DEFAULT_RECORDS, DEFAULT_BYTES / stored.bytes() / width)
                : Integer.parseInt(parts.group(6));
        return new Shape(
                stored,
                width,
                parts.group(2).equals("~"),
                ElementType.parse(parts.group(4)),
                Integer.parseInt(parts.group(5)),
                records);
    }

    /** Returns the factor that pixels get on the way to floats; 1 for everything else. */
    public float scale() {
        return stored == ElementType.UINT8 && tensor.isFloat() ? 1f / 255 : 1;
    }

    /** Returns a name for the data, which does not depend on the batches. */
    String fileName() {
        return stored + (sequences ? "-about-" : "-by-") + width + "-" + records;
    }
}
