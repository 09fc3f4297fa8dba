package io.millrace.docs;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.DatasetWriter;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;

/** Compiles and runs the Java blocks of the manual. The modules whose pages have some compile this class too. */
public final class Snippets {
    private static final Pattern BLOCK = Pattern.compile("^```java\n(.*?)^```", Pattern.DOTALL | Pattern.MULTILINE);
    private static final String IMPORTS = """
            import io.millrace.*;
            import io.millrace.schema.*;
            import io.millrace.source.Access;
            import java.nio.*;
            import java.nio.file.*;
            import java.util.*;
            """;

    private Snippets() {}

    /**
     * Runs a page's blocks in order, in a new JVM that works in {@code folder}.
     *
     * @param members what the blocks take for granted, as static members
     */
    public static void run(String page, Path folder, String imports, String members, List<String> jvmOptions)
            throws IOException, InterruptedException {
        List<String> blocks =
                blocks(page).stream().map(block -> "{\n" + block + "}\n").toList();
        Path source = Files.writeString(
                folder.resolve("Page.java"),
                IMPORTS + imports + "class Page {\n" + members
                        + "public static void main(String[] args) throws Exception {\n" + String.join("", blocks)
                        + "System.exit(0);\n}\n}\n");
        String classPath = System.getProperty("java.class.path") + File.pathSeparator + folder;
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        int status = ToolProvider.getSystemJavaCompiler()
                .run(null, null, errors, "-proc:none", "-cp", classPath, source.toString());
        assertThat(status).as("%s compiles:%n%s", page, errors).isZero();
        List<String> arguments = new ArrayList<>(jvmOptions);
        arguments.addAll(List.of("-cp", classPath, "Page"));
        java(page, folder, arguments);
    }

    /** Runs a page's first block, which is a whole program, in {@code folder}. Returns the lines of its standard output. */
    public static List<String> runProgram(String page, Path folder, String... arguments)
            throws IOException, InterruptedException {
        List<String> all = new ArrayList<>(List.of(
                "--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                Files.writeString(folder.resolve("Program.java"), blocks(page).get(0))
                        .toString()));
        all.addAll(List.of(arguments));
        return java(page, folder, all);
    }

    private static List<String> blocks(String page) throws IOException {
        List<String> blocks = BLOCK.matcher(Files.readString(Path.of("..", page)))
                .results()
                .map(block -> block.group(1))
                .toList();
        assertThat(blocks).as("the Java blocks of %s", page).isNotEmpty();
        return blocks;
    }

    private static List<String> java(String page, Path folder, List<String> arguments)
            throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString(), "-XX:TieredStopAtLevel=1"));
        command.addAll(arguments);
        Path output = folder.resolve("output.txt");
        Path errors = folder.resolve("errors.txt");
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectError(errors.toFile())
                .redirectOutput(output.toFile())
                .start();
        try {
            assertThat(process.waitFor(5, TimeUnit.MINUTES)).as("%s ends", page).isTrue();
            assertThat(process.exitValue())
                    .as("%s printed:%n%s%s", page, Files.readString(output), Files.readString(errors))
                    .isZero();
            return Files.readAllLines(output);
        } finally {
            process.destroyForcibly();
        }
    }

    /** Writes {@code train.mill}, with the columns of the demo's file. */
    public static void writeImages(Path folder) throws IOException {
        Schema schema = Schema.of(Column.of("image", ElementType.UINT8, 28, 28), Column.of("label", ElementType.UINT8));
        Random random = new Random(1);
        byte[] pixels = new byte[28 * 28];
        try (DatasetWriter writer = DatasetWriter.create(folder.resolve("train.mill"), schema)) {
            for (int id = 0; id < 600; id++) {
                random.nextBytes(pixels);
                writer.column("image").put(pixels);
                writer.column("label").put(id % 10);
                writer.endRecord();
            }
            writer.commit();
        }
    }
}
