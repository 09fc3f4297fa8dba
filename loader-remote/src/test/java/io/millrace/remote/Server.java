package io.millrace.remote;

import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Serves a folder on loopback, and fails as it is told to. */
final class Server implements Closeable {
    enum Fault {
        NONE,
        STALL,
        STALL_IN_BODY,
        RESET,
        SHORT_BODY,
        SHORTER_RANGE,
        FLIPPED_BIT,
        TOO_MANY_REQUESTS,
        UNAVAILABLE,
        INTERNAL_ERROR,
        ECHO,
        IGNORED_RANGE,
        OTHER_RANGE,
        COMPRESSED
    }

    /** Its target is the path and the query, and its headers have names in lower case. */
    record Request(int number, String target, Map<String, String> headers) {}

    record Sent(Path file, long start, long end) {}

    final List<Request> requests = Collections.synchronizedList(new ArrayList<>());
    final List<Sent> sent = Collections.synchronizedList(new ArrayList<>());
    volatile Function<Request, Fault> faults = request -> Fault.NONE;
    /** Gives a status and headers to answer with instead, or null. */
    volatile Function<Request, String> refusals = request -> null;

    private final Path folder;
    private final ServerSocket listener = new ServerSocket(0, 1024, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final AtomicInteger count = new AtomicInteger();
    private final CompletableFuture<Void> accepting;

    Server(Path folder) throws IOException {
        this.folder = folder;
        accepting = CompletableFuture.runAsync(this::accept, threads);
    }

    URI url(String path) {
        return URI.create("http://127.0.0.1:" + listener.getLocalPort() + "/" + path);
    }

    long sentBytes() {
        return sentBytes(folder);
    }

    /** Returns what has been sent of a file or folder. */
    long sentBytes(Path of) {
        return List.copyOf(sent).stream()
                .filter(range -> range.file().startsWith(of))
                .mapToLong(range -> range.end() - range.start())
                .sum();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        accepting.join();
        for (Socket socket : sockets) {
            socket.close();
        }
        threads.shutdownNow();
    }

    private void accept() {
        try {
            while (true) {
                Socket socket = listener.accept();
                sockets.add(socket);
                threads.execute(() -> serve(socket));
            }
        } catch (IOException e) {
            // It has been closed.
        }
    }

    private void serve(Socket socket) {
        try (socket) {
            socket.setTcpNoDelay(true);
            BufferedReader in =
                    new BufferedReader(new InputStreamReader(socket.getInputStream(), StandardCharsets.US_ASCII));
            for (String line; (line = in.readLine()) != null; ) {
                Map<String, String> headers = in.lines()
                        .takeWhile(header -> !header.isEmpty())
                        .map(header -> header.split(": ", 2))
                        .collect(Collectors.toMap(pair -> pair[0].toLowerCase(Locale.ROOT), pair -> pair[1]));
                Request request = new Request(count.getAndIncrement(), line.split(" ")[1], headers);
                requests.add(request);
                answer(request, socket);
            }
        } catch (IOException | UncheckedIOException e) {
            // The client has left, or a fault has closed the socket.
        } finally {
            sockets.remove(socket);
        }
    }

    private void answer(Request request, Socket socket) throws IOException {
        String refusal = refusals.apply(request);
        Fault fault = refusal == null ? faults.apply(request) : Fault.NONE;
        Path file = folder.resolve(URI.create(request.target()).getPath().substring(1));
        refusal = switch (fault) {
            case TOO_MANY_REQUESTS -> "429 Too Many Requests\r\nRetry-After: 0";
            case UNAVAILABLE -> "503 Slow Down";
            case INTERNAL_ERROR -> "500 Internal Server Error";
            default -> refusal != null || Files.isRegularFile(file) ? refusal : "404 Not Found";
        };
        if (refusal != null) {
            // Like S3, it repeats the request in its error.
            byte[] body = ("<Error><Code>Planned</Code>" + request + "</Error>").getBytes(StandardCharsets.UTF_8);
            send(socket, refusal, body, body.length);
        } else if (fault == Fault.STALL) {
            socket.getInputStream().read();
        } else if (fault == Fault.RESET) {
            socket.setSoLinger(true, 0);
            socket.close();
        } else if (fault == Fault.ECHO) {
            socket.getOutputStream().write((request + "\r\n\r\n").getBytes(StandardCharsets.UTF_8));
            socket.close();
        } else if (fault == Fault.IGNORED_RANGE) {
            send(socket, "200 OK", Files.readAllBytes(file), (int) Files.size(file));
        } else {
            sendRange(request, file, fault, socket);
        }
    }

    private void sendRange(Request request, Path path, Fault fault, Socket socket) throws IOException {
        String[] range = request.headers().get("range").split("[=-]");
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "r")) {
            long start = Long.parseLong(range[1]) + (fault == Fault.OTHER_RANGE ? 1 : 0);
            long end = Math.min(Long.parseLong(range[2]) + 1, file.length());
            if (start >= end) {
                send(socket, "416 Range Not Satisfiable\r\nContent-Range: bytes */" + file.length(), new byte[0], 0);
                return;
            }
            byte[] body = new byte[(int) (fault == Fault.SHORTER_RANGE ? (end - start + 1) / 2 : end - start)];
            file.seek(start);
            file.readFully(body);
            body[body.length / 2] ^= (byte) (fault == Fault.FLIPPED_BIT ? 1 : 0);
            int length = fault == Fault.SHORT_BODY || fault == Fault.STALL_IN_BODY ? body.length / 2 : body.length;
            sent.add(new Sent(path, start, start + length));
            String head = "206 Partial Content\r\nContent-Range: bytes " + start + "-" + (start + body.length - 1) + "/"
                    + file.length();
            send(socket, head + (fault == Fault.COMPRESSED ? "\r\nContent-Encoding: gzip" : ""), body, length);
            if (fault == Fault.STALL_IN_BODY) {
                socket.getInputStream().read();
            }
            if (length < body.length) {
                socket.close();
            }
        }
    }

    private static void send(Socket socket, String head, byte[] body, int length) throws IOException {
        OutputStream out = socket.getOutputStream();
        out.write(("HTTP/1.1 " + head + "\r\nContent-Length: " + body.length + "\r\n\r\n")
                .getBytes(StandardCharsets.US_ASCII));
        out.write(body, 0, length);
    }
}
