package io.millrace.remote;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Optional;
import java.util.logging.Filter;
import java.util.logging.Logger;

/**
 * Sends one request through the JDK's {@link HttpURLConnection}. Its newer {@code HttpClient} takes several times the
 * processor time for the same bytes, which training needs.
 */
final class JdkClient {
    private static final Logger JDK_LOG = Logger.getLogger("sun.net.www.protocol.http.HttpURLConnection");
    private static final ThreadLocal<Boolean> SENDING = ThreadLocal.withInitial(() -> false);

    static {
        // It would keep only 5 idle connections, and shake hands again for every burst of requests.
        System.getProperties().putIfAbsent("http.maxConnections", String.valueOf(Connections.DEFAULT_LIMIT));
        // At its finer levels it logs whole requests, secrets included.
        Filter others = JDK_LOG.getFilter();
        JDK_LOG.setFilter(entry -> !SENDING.get() && (others == null || others.isLoggable(entry)));
    }

    private JdkClient() {}

    /** Asks for what {@code target} has room for, from a position on. */
    static Answer get(URI url, Optional<String> authorization, long position, ByteBuffer target, Duration timeout)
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
            return new Answer(connection, position, target);
        } catch (IOException | InterruptedException e) {
            connection.disconnect();
            throw e;
        } finally {
            SENDING.set(false);
        }
    }
}
