package io.millrace.internal.engine;

import io.millrace.internal.assembly.Assembler;
import io.millrace.internal.assembly.FieldSpec;
import io.millrace.internal.assembly.Separator;
import io.millrace.internal.plan.Plan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that an {@link Engine} needs to know.
 *
 *
 * @param threads how many make batches, the consumer's among them
 * @param prefetchBytes about how much the batches that wait may take
 */
public record Settings(
        Plan plan, List<FieldSpec> fields, @Nullable Separator separator, int threads, long prefetchBytes) {

    Assembler newAssembler(List<FieldSpec> chosen) {
        return new Assembler(plan, chosen, separator);
    }
}
