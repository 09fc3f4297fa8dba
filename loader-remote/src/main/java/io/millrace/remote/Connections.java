package io.millrace.remote;

import java.time.Duration;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;

/** The settings of one dataset's requests, and its limit on how many are under way. */
final class Connections {
    static final int DEFAULT_LIMIT = 256;

    private static final Map<String, Integer> DEFAULTS =
            Map.of("connections", DEFAULT_LIMIT, "retries", 8, "timeout", 20);
    private static final long FIRST_PAUSE_MILLIS = 100;
    private static final long MAX_PAUSE_MILLIS = 10_000;

    final Semaphore free;
    final int retries;
    /** How long a server may send nothing. */
    final Duration timeout;
    /** Whether the server has ever answered. If not, failing to reach it is more likely a wrong URL than an outage. */
    volatile boolean answered;

    private Connections(Map<String, String> settings) {
        free = new Semaphore(number(settings, "connections", 1), true);
        retries = number(settings, "retries", 0);
        timeout = Duration.ofSeconds(number(settings, "timeout", 1));
    }

    static Connections of(Map<String, String> settings) {
        for (String name : settings.keySet()) {
            if (!DEFAULTS.containsKey(name)) {
                throw new IllegalArgumentException(
                        "a URL has no setting \"" + name + "\"; its settings are " + new TreeSet<>(DEFAULTS.keySet()));
            }
        }
        return new Connections(settings);
    }

    /** Returns the pause after so many failures. It doubles, and is random so that requests do not return all at once. */
    static long pauseMillis(int failures) {
        long most = (long) Math.min(MAX_PAUSE_MILLIS, FIRST_PAUSE_MILLIS * Math.pow(2, failures - 1.0));
        return ThreadLocalRandom.current().nextLong(most / 2, most);
    }

    private static int number(Map<String, String> settings, String name, int least) {
        String text = settings.getOrDefault(name, String.valueOf(DEFAULTS.get(name)));
        if (!text.matches("\\d{1,6}") || Integer.parseInt(text) < least) {
            throw new IllegalArgumentException(
                    "the setting " + name + " takes a whole number from " + least + " to 999999, not \"" + text + "\"");
        }
        return Integer.parseInt(text);
    }
}
