package io.millrace.bench.compare;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;

/** Markdown tables, shown and saved a row at a time. */
final class Report {
    private final Path folder;
    private final Pattern only;

    /** Leaves out the rows whose names {@code only} is not found in. */
    Report(Path folder, Pattern only) throws IOException {
        this.folder = Files.createDirectories(folder);
        this.only = only;
        Files.writeString(folder.resolve("results.md"), "");
        Files.writeString(folder.resolve("errors.log"), "");
    }

    /** Returns a number to three digits. */
    static String number(double value) {
        return BigDecimal.valueOf(value).round(new MathContext(3)).toPlainString();
    }

    static String times(double ratio) {
        return String.format(ratio < 10 ? "%.2fx" : "%.0fx", ratio);
    }

    boolean wants(String row) {
        return only.matcher(row).find();
    }

    Race race(int rounds, List<List<String>> commands) throws IOException {
        return Race.run(commands, rounds, folder.resolve("errors.log"));
    }

    void table(String title, String... columns) throws IOException {
        line("\n### " + title + "\n");
        row(columns);
        line("|" + String.join("|", Collections.nCopies(columns.length, "---")) + "|");
    }

    void row(String... cells) throws IOException {
        line("| " + String.join(" | ", cells) + " |");
    }

    void line(String text) throws IOException {
        System.out.println(text);
        Files.writeString(folder.resolve("results.md"), text + "\n", StandardOpenOption.APPEND);
    }

    void save(String name, String content) throws IOException {
        Files.writeString(folder.resolve(name), content);
    }
}
