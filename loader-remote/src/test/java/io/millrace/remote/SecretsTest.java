package io.millrace.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.millrace.Dataset;
import io.millrace.ReadOptions;
import io.millrace.remote.Server.Fault;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;
import org.junit.jupiter.api.Test;

class SecretsTest extends Served {
    private static final String BASIC =
            Base64.getEncoder().encodeToString("me:s3cret".getBytes(StandardCharsets.UTF_8));

    private URI signed(String path, String signature) {
        return URI.create(server.url(path).toString().replace("//", "//me:s3cret@") + "?sig=" + signature);
    }

    @Test
    void aFoldersSecretsGoToItsServerWithEveryRequestAndANewSignatureKeepsTheCache() throws IOException {
        Data.folder(served.resolve("folder"), 2, 500);
        assertSameEpoch(open(signed("folder", "s3cret"), options(64)), "folder");
        assertThat(server.requests).allSatisfy(request -> {
            assertThat(request.target()).endsWith("?sig=s3cret");
            assertThat(request.headers()).containsEntry("authorization", "Basic " + BASIC);
        });
        server.sent.clear();
        assertSameEpoch(open(signed("folder", "newer"), options(64)), "folder");
        assertThat(server.sentBytes()).isLessThan(20_000);
    }

    @Test
    void noMessageLogOrCacheHoldsThem() throws IOException {
        Data.file(served.resolve("a.mill"), 500, 1);
        ByteArrayOutputStream seen = new ByteArrayOutputStream();
        PrintStream out = new PrintStream(seen, true, StandardCharsets.UTF_8);
        StreamHandler handler = new StreamHandler(seen, new SimpleFormatter());
        handler.setLevel(Level.ALL);
        Logger root = Logger.getLogger("");
        Level before = root.getLevel();
        root.setLevel(Level.ALL);
        root.addHandler(handler);
        try {
            ReadOptions options = options(64).withSetting("retries", "1");
            Dataset data = open(signed("a.mill", "s3cret"), options);
            Data.epoch(Data.loader(data), 0);
            out.println(data + " " + Data.files(cache));
            for (Fault fault : List.of(Fault.ECHO, Fault.RESET, Fault.UNAVAILABLE, Fault.IGNORED_RANGE)) {
                server.faults = request -> fault;
                catchThrowable(() -> open(signed("a.mill", "s3cret"), options)).printStackTrace(out);
            }
            for (String refusal : List.of(
                    "401 Who\r\nWWW-Authenticate: Basic",
                    "403 No",
                    "302 Found\r\nLocation: /a.mill?sig=s3cret",
                    "302 Found\r\nLocation: ^?sig=s3cret")) {
                server.refusals = request -> refusal;
                catchThrowable(() -> open(signed("a.mill", "s3cret"), options)).printStackTrace(out);
            }
        } finally {
            root.removeHandler(handler);
            root.setLevel(before);
            handler.flush();
        }
        assertThat(seen.toString(StandardCharsets.UTF_8))
                .contains("is asked again", "answered 403", "in a circle")
                .doesNotContain("s3cret", BASIC);
    }

    @Test
    void aQueryThatARedirectRepeatsInAnotherFormIsLeftOutToo() throws IOException {
        Data.file(served.resolve("a.mill"), 10, 1);
        try (Server other = new Server(served)) {
            server.refusals = request -> "302 Found\r\nLocation: " + other.url("a.mill?e=1&own=%2F&sig=s3cret%2B%3D");
            open(server.url("a.mill?sig=s3cret+=&e=1"), options(64));

            assertThat(other.requests).extracting(Server.Request::target).containsOnly("/a.mill?own=%2F");
        }
    }

    @Test
    void aRedirectIsFollowedOnceAndAgainWhenItsTargetExpires() throws IOException {
        Data.file(served.resolve("a.mill"), 3000, 1);
        try (Server other = new Server(served)) {
            server.refusals = request -> "302 Found\r\nLocation: " + other.url("a.mill?token=old");
            Dataset data = remote("a.mill", 64);
            data.record(0).value("image");
            assertThat(server.requests).hasSize(1);

            server.refusals = request -> "302 Found\r\nLocation: " + other.url("a.mill?token=new");
            other.refusals = request -> request.target().endsWith("old") ? "403 Expired" : null;
            assertSameEpoch(data, "a.mill");
        }
    }

    @Test
    void aRedirectToAnotherServerIsFollowedWithoutThem() throws IOException {
        Data.file(served.resolve("a.mill"), 500, 1);
        try (Server other = new Server(served)) {
            server.refusals = request ->
                    "307 Moved\r\nLocation: " + other.url(request.target().substring(1)) + "&own=1";
            assertSameEpoch(open(signed("a.mill", "s3cret"), options(64)), "a.mill");
            assertThat(other.requests).isNotEmpty().allSatisfy(request -> {
                assertThat(request.target()).isEqualTo("/a.mill?own=1");
                assertThat(request.headers()).doesNotContainKey("authorization");
            });
        }
    }
}
