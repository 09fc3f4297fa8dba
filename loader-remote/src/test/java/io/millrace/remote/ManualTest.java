package io.millrace.remote;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.docs.Snippets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class ManualTest extends Served {
    @Test
    void theExampleRuns() throws Exception {
        Snippets.writeImages(served);
        String page = Files.readString(Path.of("../docs/remote.md"));
        Files.writeString(
                Path.of("target/remote.md"),
                page.replace("https://example.com/", server.url("").toString()));
        Snippets.run(
                "loader-remote/target/remote.md",
                cache,
                "import java.net.URI;\n",
                "static void train(Object x, Object y) {}\n",
                List.of());
        assertThat(Files.readString(cache.resolve("output.txt"))).contains("fetchedBytes=47");
    }
}
