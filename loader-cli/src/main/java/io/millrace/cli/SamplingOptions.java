package io.millrace.cli;

import io.millrace.Loader;
import io.millrace.LoaderBuilder;
import io.millrace.Mix;
import io.millrace.Overlong;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that decide how often a record comes, and how much of it. */
final class SamplingOptions {
    @Option(names = "--by-tokens", description = "Makes the --weights shares of the tokens, not of the records.")
    boolean byTokens;

    @Option(names = "--sample-by", paramLabel = "COLUMN", description = "Draws records by the weights in this column.")
    @Nullable
    String sampleBy;

    @Option(names = "--balance", paramLabel = "COLUMN", description = "Draws each class in this column equally often.")
    @Nullable
    String balance;

    @Option(
            names = "--overlong",
            paramLabel = "cut|truncate|drop",
            description = "What --pack does with a record longer than a row (default cut). Also prints their number.")
    @Nullable
    Overlong overlong;

    /** Refuses what is impossible whatever the data. */
    void check(boolean mixes) {
        if (byTokens && !mixes) {
            throw new IllegalArgumentException("--by-tokens says what the weights count; give --weights too");
        }
        if (sampleBy != null && balance != null) {
            throw new IllegalArgumentException("choose between --sample-by and --balance");
        }
    }

    Mix applyTo(Mix mix) {
        return byTokens ? mix.byTokens() : mix;
    }

    LoaderBuilder applyTo(LoaderBuilder builder) {
        Optional.ofNullable(sampleBy).ifPresent(builder::sampleBy);
        Optional.ofNullable(balance).ifPresent(builder::balance);
        Optional.ofNullable(overlong).ifPresent(builder::overlong);
        return builder;
    }

    /** Tells how many records were too long for a row, if a rule for them was given. */
    void report(Loader loader, Terminal terminal) {
        long records = loader.metrics().overlong();
        if (overlong != null) {
            String fate =
                    switch (overlong) {
                        case CUT -> "cut";
                        case TRUNCATE -> "truncated";
                        case DROP -> "dropped";
                    };
            terminal.complain(fate + " " + TextTable.count(records, "record") + " longer than a row");
        }
    }
}
