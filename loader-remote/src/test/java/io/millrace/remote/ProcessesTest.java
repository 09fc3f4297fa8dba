package io.millrace.remote;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.Manifest;
import io.millrace.remote.Server.Fault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProcessesTest extends Served {
    private static final int SAVED_STEP = 150;

    @TempDir
    Path scratch;

    private final List<Process> started = new ArrayList<>();

    @AfterEach
    void endProcesses() {
        started.forEach(Process::destroyForcibly);
    }

    @Test
    void ranksThatShareACacheOfATenthOfTheDatasetGiveTheLocalBatchesThroughFaultsAndAKill() throws Exception {
        assertThat(Data.bytes(Data.folder(served.resolve("folder"), 8, 4200))).isGreaterThan(30L * Data.MIB);
        List<Fault> faults = List.copyOf(EnumSet.range(Fault.STALL, Fault.ECHO));
        Set<Fault> injected = ConcurrentHashMap.newKeySet();
        server.faults = request -> {
            Fault fault = request.number() % 29 == 7 ? faults.get(request.number() / 29 % faults.size()) : Fault.NONE;
            return injected.add(fault) || !fault.name().startsWith("STALL") ? fault : Fault.NONE;
        };
        Process survivor = start(3, 0, 2);
        Process killed = start(3, 1, 2);
        List<Long> ofKilled =
                new ArrayList<>(hashes(killed).limit(SAVED_STEP + 1).toList());
        killed.destroyForcibly().waitFor();
        ofKilled.addAll(hashes(start(3, 1, 2)).toList());

        assertThat(ofKilled).isEqualTo(Data.epoch(Data.loader(local("folder")).rank(1, 2), 0));
        assertThat(hashes(survivor))
                .isEqualTo(Data.epoch(Data.loader(local("folder")).rank(0, 2), 0));
        assertThat(killed.exitValue()).isEqualTo(137);
        assertThat(injected).containsAll(faults);
        assertThat(Data.bytes(cache)).isLessThanOrEqualTo(3 * Data.MIB);
    }

    @Test
    void ranksThatNeedTheSameBlocksFetchNoRangeTwice() throws Exception {
        Data.folder(served.resolve("folder"), 3, 2000);
        // No one gets records until all have asked for the manifest, so that they do want them at the same time.
        CountDownLatch arrivals = new CountDownLatch(3);
        server.faults = request -> {
            if (request.target().endsWith(Manifest.FILE_NAME)) {
                arrivals.countDown();
            }
            for (int waits = 0; waits == 0 || (arrivals.getCount() > 0 && waits < 30); waits++) {
                LockSupport.parkNanos(20_000_000);
            }
            return Fault.NONE;
        };
        List<Process> ranks = List.of(start(64, 0, 3), start(64, 1, 3), start(64, 2, 3));
        for (int rank = 0; rank < 3; rank++) {
            assertThat(hashes(ranks.get(rank)))
                    .isEqualTo(Data.epoch(Data.loader(local("folder")).rank(rank, 3), 0));
        }
        Map<Path, BitSet> fetched = new HashMap<>();
        for (Server.Sent sent : server.sent) {
            if (sent.start() > 0
                    && sent.end() < Files.size(sent.file())) { // Each reads the header and the footer itself.
                BitSet bytes = fetched.computeIfAbsent(sent.file(), file -> new BitSet());
                assertThat(bytes.get((int) sent.start(), (int) sent.end()).isEmpty())
                        .as("%s is new", sent)
                        .isTrue();
                bytes.set((int) sent.start(), (int) sent.end());
            }
        }
        assertThat(fetched).hasSize(3);
    }

    private Process start(int cacheMebibytes, int rank, int worldSize) throws IOException {
        Stream<Object> command = Stream.of(
                Path.of(System.getProperty("java.home"), "bin", "java"),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Trainer.class.getName(),
                server.url("folder"),
                cache,
                cacheMebibytes,
                rank,
                worldSize,
                scratch.resolve("rank " + rank),
                SAVED_STEP);
        started.add(new ProcessBuilder(command.map(String::valueOf).toList())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start());
        return started.get(started.size() - 1);
    }

    private static Stream<Long> hashes(Process trainer) {
        return trainer.inputReader().lines().map(Long::valueOf);
    }
}
