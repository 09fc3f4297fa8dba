package io.millrace.remote;

import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Asks once for a range, and follows redirects without taking secrets along. */
final class Redirects {
    private static final int MAX_REDIRECTS = 8;
    private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);

    private Redirects() {}

    /** Returns the last answer, whose body has been read. A redirect that is not to be followed is such an answer. */
    static Answer follow(URI url, Optional<String> authorization, long position, ByteBuffer target, Duration timeout)
            throws IOException, InterruptedException {
        URI next = url;
        for (int redirects = 0; ; redirects++) {
            Answer answer = JdkClient.get(
                    next, isSameServer(url, next) ? authorization : Optional.empty(), position, target, timeout);
            next = REDIRECTS.contains(answer.status()) && redirects < MAX_REDIRECTS
                    ? redirect(url, next, answer.header("Location").orElse(""))
                    : null;
            if (next == null) {
                return answer;
            }
        }
    }

    /** Returns where a redirect leads, or null if that is nowhere or from HTTPS to anything else. */
    private static @Nullable URI redirect(URI first, URI from, String location) {
        try {
            URI to = from.resolve(new URI(location));
            boolean safe = "https".equalsIgnoreCase(to.getScheme())
                    || ("http".equalsIgnoreCase(to.getScheme()) && "http".equalsIgnoreCase(from.getScheme()));
            if (location.isEmpty() || !safe || to.getHost() == null) {
                return null;
            }
            String secret = first.getRawQuery();
            if (secret == null || isSameServer(first, to)) {
                return to;
            }
            // Servers often repeat the query when they redirect.
            return new URI(to.toString().replaceAll("(?<=[?&])" + Pattern.quote(secret) + "(&|$)", ""));
        } catch (URISyntaxException e) {
            return null;
        }
    }

    /** A server stays the same when it moves a request from HTTP to HTTPS. */
    private static boolean isSameServer(URI first, URI later) {
        String origin = WebAddress.origin(first);
        return WebAddress.origin(later).equals(origin)
                || WebAddress.origin(later).equals(origin.replace("http:", "https:"));
    }
}
