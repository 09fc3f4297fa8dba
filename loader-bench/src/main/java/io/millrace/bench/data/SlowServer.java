package io.millrace.bench.data;

import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.FileChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Serves ranges of a folder's files on loopback at the pace of an object store: each request waits 40 ms, a connection
 * carries 80 MB/s and all of them together 400 MB/s. The kernel sends the bytes, which leaves the cores to the client.
 */
public final class SlowServer implements Closeable {
    private static final long DELAY_NANOS = 40_000_000;
    private static final double CONNECTION_NANOS_PER_BYTE = 1e9 / 80e6;
    private static final double TOTAL_NANOS_PER_BYTE = 1e9 / 400e6;
    private static final int SLICE_BYTES = 256 << 10;
    private static final Pattern RANGE = Pattern.compile("(?i)range: bytes=(\\d+)-(\\d+)");

    private final Path folder;
    private final ServerSocketChannel listener = ServerSocketChannel.open();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final AtomicLong linkFreeAt = new AtomicLong(System.nanoTime());
    private final AtomicLong sentBytes = new AtomicLong();

    public SlowServer(Path folder) throws IOException {
        this.folder = folder;
        listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 1024);
        threads.execute(this::accept);
    }

    public String url(Path file) {
        return "http://localhost:" + listener.socket().getLocalPort() + "/" + folder.relativize(file);
    }

    /** Returns the bytes that have been sent since the last call. */
    public long takeSentBytes() {
        return sentBytes.getAndSet(0);
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdownNow();
    }

    private void accept() {
        try {
            while (true) {
                SocketChannel connection = listener.accept();
                threads.execute(() -> serve(connection));
            }
        } catch (IOException e) {
            // It has been closed.
        }
    }

    private void serve(SocketChannel connection) {
        try (connection) {
            connection.socket().setTcpNoDelay(true);
            BufferedReader in = new BufferedReader(
                    new InputStreamReader(connection.socket().getInputStream(), StandardCharsets.US_ASCII));
            for (String request; (request = in.readLine()) != null; ) {
                String headers = in.lines().takeWhile(line -> !line.isEmpty()).collect(Collectors.joining("\n"));
                MatchResult range = RANGE.matcher(headers).results().findFirst().orElseThrow();
                Path file =
                        folder.resolve(request.split(" ", -1)[1].substring(1)).normalize();
                if (!file.startsWith(folder.normalize())) {
                    return;
                }
                sleepUntil(System.nanoTime() + DELAY_NANOS);
                send(file, Long.parseLong(range.group(1)), Long.parseLong(range.group(2)) + 1, connection);
            }
        } catch (IOException | UncheckedIOException e) {
            // The client has left.
        }
    }

    private void send(Path path, long start, long wantedEnd, SocketChannel connection) throws IOException {
        try (FileChannel file = FileChannel.open(path)) {
            long end = Math.min(wantedEnd, file.size());
            connection.write(
                    StandardCharsets.US_ASCII.encode("HTTP/1.1 206 Partial Content\r\nContent-Length: " + (end - start)
                            + "\r\nContent-Range: bytes " + start + "-" + (end - 1) + "/" + file.size() + "\r\n\r\n"));
            long begun = System.nanoTime();
            for (long at = start; at < end; ) {
                long sliceEnd = Math.min(end, at + SLICE_BYTES);
                long share = (long) ((double) (sliceEnd - at) * TOTAL_NANOS_PER_BYTE);
                sleepUntil(begun + (long) ((double) (sliceEnd - start) * CONNECTION_NANOS_PER_BYTE) - share);
                sleepUntil(linkFreeAt.updateAndGet(free -> Math.max(free, System.nanoTime()) + share));
                sentBytes.addAndGet(sliceEnd - at);
                while (at < sliceEnd) {
                    at += file.transferTo(at, sliceEnd - at, connection);
                }
            }
        }
    }

    private static void sleepUntil(long nanos) {
        while (nanos - System.nanoTime() > 0) {
            LockSupport.parkNanos(nanos - System.nanoTime());
        }
    }
}
