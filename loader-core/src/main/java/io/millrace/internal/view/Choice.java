package io.millrace.internal.view;

import io.millrace.source.Source;
import java.io.IOException;

/** Decides by their values which records a {@link Filter} keeps. It prints as words for the filter's name. */
public interface Choice {
    /** Returns the matcher for one of a source's chunks. */
    Criterion.Matcher within(Source source, int chunk) throws IOException;

    /** Returns a hash of what it means, however that was spelled. */
    long fingerprint();
}
