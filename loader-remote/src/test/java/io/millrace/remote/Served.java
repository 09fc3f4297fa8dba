package io.millrace.remote;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.Dataset;
import io.millrace.ReadOptions;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a server of a folder, and an empty cache. */
abstract class Served {
    @TempDir
    Path served;

    @TempDir
    Path cache;

    Server server;
    private final List<Dataset> opened = new ArrayList<>();

    @BeforeEach
    void start() throws IOException {
        server = new Server(served);
    }

    @AfterEach
    void stop() throws IOException {
        for (Dataset data : opened) {
            data.close();
        }
        server.close();
    }

    ReadOptions options(int cacheMebibytes) {
        return ReadOptions.defaults().withCache(cache).withCacheSize((long) cacheMebibytes * Data.MIB);
    }

    Dataset remote(String name, int cacheMebibytes) throws IOException {
        return open(server.url(name), options(cacheMebibytes));
    }

    Dataset local(String name) throws IOException {
        return open(served.resolve(name).toUri(), ReadOptions.defaults());
    }

    /** Opens a dataset until the test ends. */
    Dataset open(URI url, ReadOptions options) throws IOException {
        opened.add(Dataset.open(url, options));
        return opened.get(opened.size() - 1);
    }

    void assertSameEpoch(Dataset remote, String name) throws IOException {
        assertThat(Data.epoch(Data.loader(remote), 0)).isEqualTo(Data.epoch(Data.loader(local(name)), 0));
    }
}
