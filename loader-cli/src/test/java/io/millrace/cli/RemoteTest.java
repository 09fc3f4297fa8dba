package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.millrace.Dataset;
import io.millrace.Loader;
import io.millrace.ReadOptions;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RemoteTest extends CommandTest {
    private HttpServer server;
    private String url;
    private Object[] cache;

    @BeforeEach
    void serve() throws IOException {
        byte[] file = Files.readAllBytes(numbered("a.mill", 100_000));
        server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 512);
        server.createContext("/a.mill", exchange -> answer(exchange, file));
        server.start();
        url = "http://me:s3cret@127.0.0.1:" + server.getAddress().getPort() + "/a.mill?sig=s3cret";
        cache = new Object[] {"--cache", folder.resolve("cache")};
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @Test
    void scanTellsWhatWasFetchedAndWhatWasCached() throws IOException {
        Result first = run("scan", url, cache, "--epochs", 2, "--json");
        long bytes = Files.size(folder.resolve("a.mill"));
        assertThat(first.each("records")).containsExactly(100_000, 100_000);
        assertThat((Integer) first.each("fetchedBytes").get(0)).isBetween((int) bytes * 9 / 10, (int) bytes);
        assertThat(first.each("fetchedBytes").get(1)).isEqualTo(0);
        assertThat((Integer) first.each("cacheHitBytes").get(1)).isGreaterThan((int) bytes * 9 / 10);
        assertThat(run("scan", url, cache).lines()).singleElement().asString().contains("fetched 0.0 MB in 0 requests");
        assertThat(run("scan", folder.resolve("a.mill")).out()).doesNotContain("fetched");
    }

    @Test
    void readingAheadFetchesTheFilesOfPhotosAndNotAsMuchAsTheirPixels() throws IOException {
        Path photos = Files.createDirectories(folder.resolve("photos/cat"));
        BufferedImage image = new BufferedImage(500, 500, BufferedImage.TYPE_INT_RGB);
        image.setRGB(0, 0, 100, 100, new Random(1).ints(100 * 100).toArray(), 0, 100);
        ImageIO.write(image, "png", photos.resolve("0.png").toFile());
        for (int copy = 1; copy < 80; copy++) {
            Files.copy(photos.resolve("0.png"), photos.resolve(copy + ".png"));
        }
        run("convert", "-o", folder.resolve("b.mill"), photos.getParent());
        byte[] file = Files.readAllBytes(folder.resolve("b.mill"));
        server.createContext("/b.mill", exchange -> answer(exchange, file));

        ReadOptions options = ReadOptions.defaults().withCache(folder.resolve("cache"));
        try (Dataset data = Dataset.open(URI.create(url.replace("a.mill", "b.mill")), options);
                Loader loader = Loader.builder(data).build()) {
            data.source().readAhead(10, 20);
            assertThat(loader.metrics().remote().fetchedBytes()).isBetween(file.length / 8L, file.length / 6L);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"inspect", "verify", "dump --records 99990:", "batches --ids 7,70000 --field x:int32=id"})
    void aCommandPrintsWhatItDoesForTheLocalFile(String command) {
        String local = folder.resolve("a.mill").toString();
        List<String> expected = run(command.split(" "), local).lines();
        assertThat(run(command.split(" "), url, cache).lines())
                .map(line -> line.replace(Inputs.withoutSecrets(url), local))
                .isEqualTo(expected);
    }

    @Test
    void commandsThatWriteTakeAUrlAndLeaveItsSecretsOut() throws IOException {
        assertThat(run("convert", url, cache, "--like", url, "-o", folder.resolve("b.mill"))
                        .lines()
                        .toString())
                .doesNotContain("s3cret");
        assertThat(run("dump", folder.resolve("b.mill")).lines())
                .isEqualTo(run("dump", folder.resolve("a.mill")).lines());
        run("preview", url, cache, "-o", folder.resolve("a.html")).lines();
        assertThat(Files.readString(folder.resolve("a.html")))
                .contains("a.mill")
                .doesNotContain("s3cret");
        run("recover", url, "-o", folder.resolve("c.mill")).fails(2, "download");
    }

    @Test
    void errorsNameTheCauseAndNoSecret() {
        Map<String, Result> errors = Map.of(
                "needs a cache size of 3MiB", run("scan", url, cache, "--cache-size", 1 << 20),
                "--cache-size takes", run("scan", url, cache, "--cache-size", "all"),
                "malformed at character", run("scan", url.replace("a.mill", "a b.mill"), cache),
                "Unknown option", run("scan", url, "--url=" + url),
                "there is no such file", run("scan", url.replace("a.mill", "b.mill"), cache, "--debug"));
        errors.forEach(
                (cause, result) -> assertThat(result.err()).contains(cause).doesNotContain("s3cret"));
    }

    static void answer(HttpExchange exchange, byte[] file) throws IOException {
        try (exchange) {
            String[] range = exchange.getRequestHeaders().getFirst("Range").split("[=-]");
            int start = Integer.parseInt(range[1]);
            int last = Math.min(Integer.parseInt(range[2]), file.length - 1);
            exchange.getResponseHeaders().set("Content-Range", "bytes " + start + "-" + last + "/" + file.length);
            exchange.getResponseHeaders()
                    .set("Connection", "close"); // This server delays what it sends on one that stays open.
            exchange.sendResponseHeaders(206, last + 1 - start);
            exchange.getResponseBody().write(file, start, last + 1 - start);
        }
    }
}
