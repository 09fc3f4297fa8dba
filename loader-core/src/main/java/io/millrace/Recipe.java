package io.millrace;

import io.millrace.internal.assembly.FieldSpec;
import io.millrace.internal.assembly.Separator;
import io.millrace.internal.plan.Batching;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All of a loader's settings but its data, checked. */
record Recipe(
        @Nullable Mix mix,
        Shuffle shuffle,
        Batching batching,
        @Nullable Separator separator,
        int rank,
        int worldSize,
        int threads,
        long prefetchBytes,
        List<FieldSpec> fields,
        List<Transform> transforms) {}
