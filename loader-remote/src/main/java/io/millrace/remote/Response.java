package io.millrace.remote;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.logging.Filter;
import java.util.logging.Logger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A server's response to one request for a range. Its body goes to the caller's buffer, if it is that range.
 *
 * <p>The JDK's newer {@code HttpClient} takes about three times the processor time of {@link HttpURLConnection} for the
 * same bytes, and training needs that time.
 */
final class Response {
    private static final Pattern RANGE =
            Pattern.compile("bytes (?:(\\d{1,18})-\\d+|\\*)/(\\d{1,18})", Pattern.CASE_INSENSITIVE);
    private static final Pattern CODE = Pattern.compile("<Code>([A-Za-z]{1,64})</Code>");
    private static final int ERROR_BYTES = 4096;
    private static final ThreadLocal<byte[]> BLOCK = ThreadLocal.withInitial(() -> new byte[64 << 10]);
    private static final Logger JDK_LOG = Logger.getLogger("sun.net.www.protocol.http.HttpURLConnection");
    private static final ThreadLocal<Boolean> SENDING = ThreadLocal.withInitial(() -> false);

    static {
        // The JDK would keep only 5 idle connections, and shake hands again for every burst of requests.
        System.getProperties().putIfAbsent("http.maxConnections", String.valueOf(Connections.DEFAULT_LIMIT));
        // At its finer levels it logs whole requests, secrets included.
        Filter others = JDK_LOG.getFilter();
        JDK_LOG.setFilter(entry -> !SENDING.get() && (others == null || others.isLoggable(entry)));
    }

    final URI url;
    final int status;
    /** Whether the body was the range, or its start, and no more. */
    final boolean isRange;
    /** The file's size as {@code Content-Range} gives it, or -1. */
    final long fileBytes;
    /** The code in an object store's error, or nothing. The rest of the body may repeat the signature. */
    final String code;

    private final HttpURLConnection connection;

    private Response(URI url, HttpURLConnection connection, long position, ByteBuffer target)
            throws IOException, InterruptedException {
        this.url = url;
        this.connection = connection;
        status = connection.getResponseCode();
        if (status < 0) {
            throw new IOException("the answer is not HTTP");
        }
        Matcher range = RANGE.matcher(header("Content-Range"));
        boolean ranged = range.matches();
        fileBytes = ranged ? Long.parseLong(range.group(2)) : -1;
        // Some stores, such as rclone's, send a range with the status 200.
        boolean inPlace = ranged
                ? status / 100 == 2 && range.group(1) != null && Long.parseLong(range.group(1)) == position
                : status == 200 && position == 0 && !isWebPage();
        isRange = inPlace && !isEncoded() && readInto(target);
        code = status < 400 ? "" : readCode();
        if (!isRange && status < 300) {
            connection.disconnect(); // What follows may be a whole file.
        } else if (status / 100 == 3) {
            connection.getInputStream().close();
        }
    }

    /** Asks for what {@code target} has room for, from a position on. */
    static Response get(URI url, Optional<String> authorization, long position, ByteBuffer target, Duration timeout)
            throws IOException, InterruptedException {
        HttpURLConnection connection = (HttpURLConnection) url.toURL().openConnection();
        connection.setInstanceFollowRedirects(false);
        connection.setConnectTimeout((int) timeout.toMillis());
        connection.setReadTimeout((int) timeout.toMillis());
        connection.setRequestProperty("Range", "bytes=" + position + "-" + (position + target.remaining() - 1));
        connection.setRequestProperty("Accept", "*/*");
        connection.setRequestProperty("Accept-Encoding", "identity");
        authorization.ifPresent(value -> connection.setRequestProperty("Authorization", value));
        SENDING.set(true);
        try {
            connection.connect();
            return new Response(url, connection, position, target);
        } catch (IOException | InterruptedException e) {
            connection.disconnect();
            throw e;
        } finally {
            SENDING.set(false);
        }
    }

    /** Returns a header, which is empty if there is none. */
    String header(String name) {
        return Objects.requireNonNullElse(connection.getHeaderField(name), "");
    }

    boolean isWebPage() {
        return status == 200 && header("Content-Type").startsWith("text/html");
    }

    boolean isEncoded() {
        String encoding = header("Content-Encoding");
        return !encoding.isEmpty() && !encoding.equalsIgnoreCase("identity");
    }

    /** Returns the pause that the server asks for, in seconds or by a date; if it asks for none, 0 or less. */
    long retryAfterMillis() {
        long now = System.currentTimeMillis();
        long seconds = connection.getHeaderFieldInt("Retry-After", -1);
        return seconds >= 0
                ? TimeUnit.SECONDS.toMillis(seconds)
                : connection.getHeaderFieldDate("Retry-After", now) - now;
    }

    /** Reads the body, and tells whether it fitted. Reading to its end leaves the connection for the next request. */
    private boolean readInto(ByteBuffer target) throws IOException, InterruptedException {
        InputStream body = connection.getInputStream();
        byte[] block = BLOCK.get();
        int from = target.position();
        for (int count; (count = body.read(block)) >= 0; target.put(block, 0, count)) {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            if (count > target.remaining()) {
                return false;
            }
        }
        body.close();
        if (target.position() - from < connection.getContentLengthLong()) {
            throw new EOFException("the body was cut short");
        }
        return true;
    }

    private String readCode() throws IOException {
        try (InputStream body = connection.getErrorStream()) {
            Matcher found = CODE.matcher(
                    body == null ? "" : new String(body.readNBytes(ERROR_BYTES), StandardCharsets.ISO_8859_1));
            return found.find() ? found.group(1) : "";
        }
    }
}
