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
        List<String> blocks = BLOCK.matcher(Files.readString(Path.of("..", page)))
                .results()
                .map(block -> "{\n" + block.group(1) + "}\n")
                .toList();
        assertThat(blocks).as("the Java blocks of %s", page).isNotEmpty();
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
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        command.addAll(jvmOptions);
        command.addAll(List.of("-XX:TieredStopAtLevel=1", "-cp", classPath, "Page"));
        Path output = folder.resolve("output.txt");
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            assertThat(process.waitFor(5, TimeUnit.MINUTES)).as("%s ends", page).isTrue();
            assertThat(process.exitValue())
                    .as("%s printed:%n%s", page, Files.readString(output))
                    .isZero();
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
