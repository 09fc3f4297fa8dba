package io.millrace.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.Batch;
import io.millrace.Dataset;
import io.millrace.Loader;
import io.millrace.Manifest;
import io.millrace.remote.Server.Fault;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class FaultsTest extends Served {
    @ParameterizedTest
    @EnumSource(
            mode = EnumSource.Mode.EXCLUDE,
            names = {"NONE", "IGNORED_RANGE", "OTHER_RANGE", "COMPRESSED"})
    void aFaultThatPassesChangesNoBatch(Fault fault) throws IOException {
        Data.folder(served.resolve("folder"), 2, 1000);
        // Two in a row, since the JDK itself tries a second time on a connection that broke.
        Set<Integer> failing = fault.name().startsWith("STALL") ? Set.of(9) : Set.of(0, 1, 3, 9, 12, 13);
        server.faults = request -> failing.contains(request.number()) ? fault : Fault.NONE;
        assertSameEpoch(open(server.url("folder"), options(64).withSetting("timeout", "1")), "folder");
        assertThat(server.requests).hasSizeGreaterThan(14);
    }

    @ParameterizedTest
    @CsvSource({
        "STALL, timed out", "RESET, the connection failed", "SHORT_BODY, the body was cut short",
                "TOO_MANY_REQUESTS, answered 429 Planned",
        "UNAVAILABLE, answered 503", "FLIPPED_BIT, fails its checksum", "IGNORED_RANGE, ignores Range",
                "OTHER_RANGE, other ranges",
        "COMPRESSED, Content-Encoding"
    })
    void aFaultThatLastsIsReportedWithTheUrlAndTheCause(Fault fault, String cause) throws IOException {
        Data.file(served.resolve("a.mill"), 500, 1);
        Dataset data = open(
                server.url("a.mill"),
                options(64).withSetting("timeout", "1").withSetting("retries", fault == Fault.STALL ? "0" : "1"));
        server.faults = request -> fault;
        assertThatThrownBy(() -> data.record(250).value("image"))
                .hasMessageContainingAll(server.url("a.mill").toString(), cause);

        server.faults = request -> Fault.NONE;
        assertSameEpoch(data, "a.mill");
    }

    @Test
    void breaksThatEachBringSomeBytesDoNotUseUpTheRetries() throws IOException {
        Data.file(served.resolve("a.mill"), 500, 1);
        Dataset data = open(server.url("a.mill"), options(64).withSetting("retries", "1"));
        Map<String, Integer> breaks = new ConcurrentHashMap<>();
        server.faults = request -> breaks.merge(request.headers().get("range").split("-")[1], 1, Integer::sum) < 4
                ? Fault.SHORT_BODY
                : Fault.NONE;

        assertSameEpoch(data, "a.mill");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRequestIsNotRepeatedBeforeTheServerAllowsIt(boolean byDate) throws IOException {
        Data.file(served.resolve("a.mill"), 10, 1);
        Instant allowed = Instant.now().plusMillis(byDate ? 1500 : 1000).truncatedTo(ChronoUnit.SECONDS);
        String after = byDate ? DateTimeFormatter.RFC_1123_DATE_TIME.format(allowed.atZone(ZoneOffset.UTC)) : "1";
        server.refusals = request -> Instant.now().isBefore(allowed) ? "503 Busy\r\nRetry-After: " + after : null;

        assertThat(open(server.url("a.mill"), options(64).withSetting("retries", "1"))
                        .size())
                .isEqualTo(10);
    }

    @Test
    void aLoginPageIsNamed() {
        server.refusals = request -> "200 OK\r\nContent-Type: text/html; charset=utf-8";

        assertThatThrownBy(() -> remote("a.mill", 4))
                .hasMessageContaining("a.mill: the server answered with a web page");
        assertThatThrownBy(() -> remote("folder", 4)).hasMessageContaining("a web page");
    }

    @Test
    void closingALoaderThatIsRetryingLeavesItsDatasetUsable() throws IOException {
        Data.file(served.resolve("a.mill"), 8000, 1);
        Dataset data = open(server.url("a.mill"), options(4).withSetting("retries", "999999"));
        server.faults = request -> Fault.UNAVAILABLE;
        try (Loader loader = Data.loader(data).threads(1).build()) {
            loader.epoch(0).iterator();
            while (server.requests.size() < 10) {
                LockSupport.parkNanos(1_000_000);
            }
        }
        server.faults = request -> Fault.NONE;
        assertSameEpoch(data, "a.mill");
    }

    @Test
    void aLoopEndsWithTheErrorWhenTheServerGoesAway() throws IOException {
        Data.file(served.resolve("a.mill"), 8000, 1);
        try (Loader loader = Data.loader(open(server.url("a.mill"), options(4).withSetting("retries", "0")))
                .build()) {
            Iterator<Batch> batches = loader.epoch(0).iterator();
            batches.next();
            server.close();
            assertThatThrownBy(() -> batches.forEachRemaining(Batch::size))
                    .isInstanceOf(UncheckedIOException.class)
                    .hasMessageContaining("a.mill could not be read");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {8000, 8001, 10})
    void aFileThatChangesIsAnErrorAndNeverABlend(int newRecords) throws IOException {
        Data.file(served.resolve("a.mill"), 8000, 1);
        List<Long> expected = Data.epoch(Data.loader(local("a.mill")), 0);
        List<Long> delivered = new ArrayList<>();
        try (Loader loader = Data.loader(remote("a.mill", 4)).build()) {
            Iterator<Batch> batches = loader.epoch(0).iterator();
            delivered.add(Data.hash(batches.next()));
            Data.file(served.resolve("a.mill"), newRecords, 2);
            assertThatThrownBy(() -> batches.forEachRemaining(batch -> delivered.add(Data.hash(batch))))
                    .hasMessageContaining("a.mill was changed while being read");
        }
        assertThat(delivered).isEqualTo(expected.subList(0, delivered.size()));
        assertSameEpoch(remote("a.mill", 4), "a.mill");
    }

    @Test
    void damageOnTheServerIsFoundThoughTheCacheHasAGoodCopy() throws IOException {
        Path file = Data.file(served.resolve("a.mill"), 2000, 1);
        Dataset data = remote("a.mill", 64);
        Data.epoch(Data.loader(data), 0);
        Data.flipBit(file, 700_000);
        assertThat(data.verify()).singleElement().asString().contains("a.mill: chunk 1 fails its checksum");
    }

    @Test
    void aShardThatIsMissingOrSwappedIsNamed() throws IOException {
        List<Path> shards = Data.files(Data.folder(served.resolve("folder"), 2, 10)).stream()
                .filter(file -> file.toString().endsWith(".mill"))
                .sorted()
                .toList();
        Files.move(shards.get(0), shards.get(1), StandardCopyOption.REPLACE_EXISTING);
        Dataset data = remote("folder", 4);
        assertThatThrownBy(() -> data.record(0).value("label"))
                .hasMessageContaining(server.url("folder/") + "" + shards.get(0).getFileName()
                        + " is listed in the manifest but missing");
        assertThatThrownBy(() -> data.record(10).value("label"))
                .hasMessageContaining("is not the shard that the manifest lists");
    }

    @Test
    void whatIsNoDatasetIsNamed() throws IOException {
        Files.writeString(served.resolve("table.csv"), "a,b\n1,2\n");
        Files.createFile(served.resolve("nothing.mill"));
        assertThatThrownBy(() -> remote("table.csv", 4)).hasMessageContaining("table.csv is not a .mill file");
        assertThatThrownBy(() -> remote("nothing.mill", 4)).hasMessageContaining("nothing.mill is not a .mill file");
        assertThatThrownBy(() -> remote("lost.mill", 4))
                .isInstanceOf(NoSuchFileException.class)
                .hasMessageContaining("lost.mill: there is no such file");
        assertThatThrownBy(() -> remote("lost", 4))
                .hasMessageContaining("lost/manifest.millrace: there is no such file");
        assertThatThrownBy(() -> open(server.url("a"), options(4).withSetting("retry", "1")))
                .hasMessageContaining("[connections, retries, timeout]");
        assertThatThrownBy(() -> Dataset.open(URI.create("gs://bucket/a.mill")))
                .hasMessageContaining("not with \"gs\"");
    }

    @ParameterizedTest
    @ValueSource(strings = {"../a.mill", "/a.mill", "%2e%2e%2fa.mill", "//127.0.0.1/a.mill", "a?b.mill"})
    void aManifestCannotPointOutsideItsFolder(String name) throws IOException {
        Path manifest = Data.folder(served.resolve("folder"), 1, 10).resolve(Manifest.FILE_NAME);
        String lines = Files.readString(manifest).replaceAll("shard-\\S+", name).replaceAll("crc32c .*\n", "");
        CRC32C crc = new CRC32C();
        crc.update(lines.getBytes(StandardCharsets.US_ASCII));
        Files.writeString(manifest, lines + String.format("crc32c %08x\n", crc.getValue()));
        assertThatThrownBy(() -> remote("folder", 4)).hasMessageContaining("cannot name a shard");
        assertThat(server.requests).allMatch(request -> request.target().matches("/folder(/manifest.millrace)?"));
    }
}
