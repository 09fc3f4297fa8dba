package io.millrace.bench.compare;

/** What a job's rate counts, and so how it is shown. */
enum Unit {
    RECORDS,
    BYTES,
    /** Operations, shown as the time that one takes. */
    TIME;

    String of(double rate) {
        return switch (this) {
            case RECORDS -> Report.number(rate / 1e6) + " M/s";
            case BYTES -> Report.number(rate / 1e9) + " GB/s";
            case TIME -> Report.number(1e3 / rate) + " ms";
        };
    }
}
