package io.millrace.formats;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.Dataset;
import io.millrace.Format;
import java.awt.image.BufferedImage;
import java.io.File;
import java.io.IOException;
import java.lang.module.ModuleFinder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs a modular program, with no JVM flag. */
class ModulePathTest {
    private static final Pattern MODULES = Pattern.compile(
            "classes|(loader-core|agrona|jspecify|jackson-core|commons-(compress|io|codec|lang3)|lz4-java|fastcsv"
                    + "|zstd-jni|xz|loader-images|jna|metadata-extractor|xmpcore"
                    + "|imageio-\\w+|common-\\w+|arrow-format|flatbuffers-java)-\\d.*");
    private static final String PROGRAM = """
            package app;

            public class Main {
                public static void main(String[] files) throws Exception {
                    for (String file : files) {
                        try (var data = io.millrace.Dataset.open(java.nio.file.Path.of(file))) {
                            System.out.println(data.size() + " " + data.schema() + data.verify());
                        } catch (java.io.IOException e) {
                            System.out.println(e.getMessage());
                        }
                    }
                }
            }
            """;

    @TempDir
    Path folder;

    @BeforeEach
    void compileTheProgram() throws IOException {
        Path descriptor = Files.writeString(folder.resolve("module-info.java"), "module app { requires io.millrace; }");
        Path main = Files.writeString(folder.resolve("Main.java"), PROGRAM);
        String[] arguments = {
            "-p", path(true), "-d", folder.resolve("app").toString(), descriptor.toString(), main.toString()
        };
        assertThat(ToolProvider.findFirst("javac").orElseThrow().run(System.out, System.err, arguments))
                .isZero();
    }

    @Test
    void opensTheFormatsThatNeedNoOptionalLibrary() throws IOException {
        Path[] files = {
            Files.writeString(folder.resolve("a.csv"), "n,word\n1,x\n2,y\n"),
            Files.writeString(folder.resolve("a.jsonl"), "{\"n\": 1}\n"),
            Fixtures.resource("numpy/grid.npy"),
            Fixtures.resource("numpy/compressed.npz"),
            photos()
        };
        assertThat(run("", files)).isEqualTo(onTheClassPath(files));
    }

    @Test
    void takesParquetFromTheClassPath() throws IOException {
        Path[] files = Stream.of("snappy", "zstd", "lz4", "durations")
                .map(name -> Fixtures.resource("io/millrace/formats/parquet/" + name + ".parquet"))
                .toArray(Path[]::new);
        assertThat(run(path(false), files)).isEqualTo(onTheClassPath(files));
        assertThat(run("", files[0])).singleElement().asString().contains("add the dependency");
    }

    @Test
    void providesTheSameFormatsAsOnTheClassPath() {
        List<String> provided = ModuleFinder.of(Path.of("target/classes"))
                .find("io.millrace.formats")
                .orElseThrow()
                .descriptor()
                .provides()
                .iterator()
                .next()
                .providers();
        assertThat(ServiceLoader.load(Format.class).stream()
                        .map(format -> format.type().getName())
                        .filter(name -> name.startsWith("io.millrace.formats.")))
                .containsExactlyElementsOf(provided);
    }

    private Path photos() throws IOException {
        Path cats = Files.createDirectories(folder.resolve("photos/cats"));
        ImageIO.write(
                new BufferedImage(4, 4, BufferedImage.TYPE_INT_RGB),
                "jpg",
                cats.resolve("a.jpg").toFile());
        return cats.getParent();
    }

    private static List<String> onTheClassPath(Path... files) throws IOException {
        List<String> lines = new ArrayList<>();
        for (Path file : files) {
            try (Dataset data = Dataset.open(file)) {
                lines.add(data.size() + " " + data.schema() + "[]");
            }
        }
        return lines;
    }

    private List<String> run(String classPath, Path... files) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                // With no handlers, since what the log says of the JPEG decoder depends on the machine.
                "-Djava.util.logging.config.file=" + Files.writeString(folder.resolve("logging.properties"), ""),
                "-p",
                path(true) + File.pathSeparator + folder.resolve("app"),
                "-cp",
                classPath,
                "-m",
                "app/app.Main"));
        Stream.of(files).forEach(file -> command.add(file.toString()));
        Process java = new ProcessBuilder(command).redirectErrorStream(true).start();
        return new String(java.getInputStream().readAllBytes(), StandardCharsets.UTF_8)
                .lines()
                .filter(line -> !line.isEmpty() && !line.startsWith("WARNING") && !line.startsWith("SLF4J"))
                .toList();
    }

    /** Returns the libraries that go on the module path, or all others. */
    private static String path(boolean modules) {
        return Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getProperty("java.class.path"))
                .filter(entry -> MODULES.matcher(new File(entry).getName()).matches() == modules)
                .filter(entry -> !entry.endsWith("test-classes"))
                .collect(Collectors.joining(File.pathSeparator));
    }
}
