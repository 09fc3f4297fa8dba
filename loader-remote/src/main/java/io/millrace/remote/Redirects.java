package io.millrace.remote;

import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says where a redirect may lead, and what may go along. */
final class Redirects {
    private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);

    private Redirects() {}

    /** Returns where a response sends a request that began at a URL, or null: nowhere, or from HTTPS to anything else. */
    static @Nullable URI next(URI first, Response response) {
        if (!REDIRECTS.contains(response.status) || response.header("Location").isEmpty()) {
            return null;
        }
        try {
            URI to = response.url.resolve(new URI(response.header("Location")));
            boolean safe = "https".equalsIgnoreCase(to.getScheme())
                    || ("http".equalsIgnoreCase(to.getScheme()) && "http".equalsIgnoreCase(response.url.getScheme()));
            if (!safe || to.getHost() == null) {
                return null;
            }
            return isSameServer(first, to) ? to : withoutQueryOf(first, to);
        } catch (URISyntaxException e) {
            return null;
        }
    }

    /** A server stays the same when it moves a request from HTTP to HTTPS. */
    static boolean isSameServer(URI first, URI later) {
        String origin = WebAddress.origin(first);
        return WebAddress.origin(later).equals(origin)
                || WebAddress.origin(later).equals(origin.replace("http:", "https:"));
    }

    /**
     * Servers often repeat the query when they redirect, maybe sorted or encoded anew. One that repeats only some of it
     * has made a signature of its own, which needs those parameters.
     */
    private static URI withoutQueryOf(URI first, URI to) throws URISyntaxException {
        List<String> secret = parameters(first).map(Redirects::decoded).toList();
        if (secret.isEmpty() || !parameters(to).map(Redirects::decoded).toList().containsAll(secret)) {
            return to;
        }
        String own =
                parameters(to).filter(pair -> !secret.contains(decoded(pair))).collect(Collectors.joining("&"));
        return new URI(WebAddress.origin(to) + to.getRawPath() + (own.isEmpty() ? "" : "?" + own));
    }

    private static Stream<String> parameters(URI url) {
        return Stream.ofNullable(url.getRawQuery()).flatMap(query -> Arrays.stream(query.split("&")));
    }

    /** A plus that was meant as one and a space are not told apart. */
    private static String decoded(String parameter) {
        return URLDecoder.decode(parameter, StandardCharsets.UTF_8).replace(' ', '+');
    }
}
