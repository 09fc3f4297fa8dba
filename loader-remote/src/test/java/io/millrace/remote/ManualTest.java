package io.millrace.remote;

import io.millrace.docs.Snippets;

class ManualTest extends Served {
    @Test
    void theExampleRuns() throws Exception {
        Snippets.writeImages(served);
        String page = Files.readString(Path.of("../docs/remote.md"));
        Files.writeString(Path.of("target/remote.md"), page.replace("https://example.com/", server.url("").toString()));
        Snippets.run("loader-remote/target/remote.md", cache, "import java.net.URI;\n", "static void train(Object x, Object y) {}\n", List.of());
        assertThat(Files.readString(cache.resolve("output.txt"))).contains("fetchedBytes=47");
    }
}
