package io.millrace.bench.compare;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Properties;
import java.util.regex.Pattern;

/** Makes the data, runs Millrace and its peers in turns, and writes tables and a chart to {@code target/bench}. */
public final class Comparison {
    private static final List<String> SECTIONS = List.of(
            "headline", "shapes", "features", "formats", "imports", "arrow", "photos", "files", "command", "remote");

    private Comparison() {}

    /** Takes sections, {@code all} or {@code large}; {@code --jdk HOME} for more JDKs; {@code --only REGEX} for fewer rows. */
    public static void main(String[] args) throws IOException {
        List<Path> jdks = new ArrayList<>(List.of(Commands.THIS_JDK));
        List<String> sections = new ArrayList<>();
        String only = "";
        for (Iterator<String> words = List.of(args).iterator(); words.hasNext(); ) {
            String word = words.next();
            switch (word) {
                case "--jdk" -> jdks.add(Path.of(words.next()));
                case "--only" -> only = words.next();
                case "all" -> sections.addAll(SECTIONS);
                default -> sections.add(word);
            }
        }
        Report report = new Report(Path.of("target", "bench"), Pattern.compile(only));
        var system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        report.line(system.getAvailableProcessors() + " cores, " + (system.getTotalMemorySize() >> 30) + " GiB, "
                + system.getName() + " " + system.getVersion() + ", JDK " + Runtime.version());
        for (String section : sections.isEmpty() ? List.of("headline") : sections) {
            switch (section) {
                case "headline" -> new Gathers(report).headline(jdks);
                case "shapes" -> new Gathers(report).otherShapes();
                case "features" -> new Pairs(report).features();
                case "formats" -> new Pairs(report).formats();
                case "imports" -> new Pairs(report).imports();
                case "arrow" -> new ArrowPairs(new Pairs(report)).run();
                case "photos" -> new Photos(report).all(jdks);
                case "files" -> new Pairs(report).files();
                case "command" -> new Pairs(report).command();
                case "remote" -> new RemoteRuns(report).all();
                case "large" -> new Pairs(report).large(system.getTotalMemorySize());
                default ->
                    throw new IllegalArgumentException(
                            "no section " + section + "; choose from " + SECTIONS + ", all and large");
            }
        }
    }

    /** Returns a JDK's feature release, such as 17. */
    static int version(Path jdk) throws IOException {
        Properties release = new Properties();
        try (var in = Files.newBufferedReader(jdk.resolve("release"))) {
            release.load(in);
        }
        return Runtime.Version.parse(release.getProperty("JAVA_VERSION").replace("\"", ""))
                .feature();
    }
}
