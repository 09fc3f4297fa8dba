package io.millrace.bench.data;

import io.millrace.source.AtomicFile;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import java.util.function.BiFunction;

/** One table, of sixteen decimal columns and four of whole numbers, in each text format. */
public final class TextSamples {
    private static final int ROWS = 1_000_000;
    private static final int COLUMNS = 20;
    private static final int DECIMAL_COLUMNS = 16;

    private TextSamples() {}

    public static Path csv() throws IOException {
        StringJoiner header = new StringJoiner(",", "", "\n");
        for (int column = 0; column < COLUMNS; column++) {
            header.add("c" + column);
        }
        return table("table.csv", header.toString(), "", ",", "", (column, cell) -> cell);
    }

    public static Path jsonLines() throws IOException {
        return table("table.jsonl", "", "{", ",", "}", (column, cell) -> "\"c" + column + "\":" + cell);
    }

    public static Path libsvm() throws IOException {
        return table("table.svm", "", "1 ", " ", "", (column, cell) -> column + ":" + cell);
    }

    /** Returns the reader configuration of a CTF file with one dense stream. */
    public static Path ctf() throws IOException {
        Path data =
                table("table.ctf", "", "|x ", " ", "", (column, cell) -> cell).toAbsolutePath();
        String reader =
                "reader = [ file = \"" + data + "\"; input = [ x = [ dim = " + COLUMNS + "; format = dense ] ] ]\n";
        return Samples.file("table.cntk", path -> Files.writeString(path, reader));
    }

    private static Path table(
            String name,
            String header,
            String open,
            String separator,
            String close,
            BiFunction<Integer, String, String> cell)
            throws IOException {
        return Samples.file(name, path -> {
            SplittableRandom random = new SplittableRandom(7);
            try (AtomicFile file = AtomicFile.create(path, false)) {
                file.write(header.getBytes(StandardCharsets.UTF_8));
                for (int row = 0; row < ROWS; row++) {
                    StringJoiner line = new StringJoiner(separator, open, close + "\n");
                    for (int column = 0; column < COLUMNS; column++) {
                        int number = random.nextInt(1_000_000);
                        line.add(cell.apply(
                                column, column < DECIMAL_COLUMNS ? Double.toString(number / 1000.0) : "" + number));
                    }
                    file.write(line.toString().getBytes(StandardCharsets.UTF_8));
                }
                file.commit();
            }
        });
    }
}
