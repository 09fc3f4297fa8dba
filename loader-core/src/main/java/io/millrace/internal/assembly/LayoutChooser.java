package io.millrace.internal.assembly;

import io.millrace.internal.kernel.Arithmetic;
import io.millrace.internal.plan.Batching;
import io.millrace.schema.Column;
import io.millrace.schema.Remedy;
import io.millrace.source.Spans;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Chooses the writers and the layout for each field. */
record LayoutChooser(
        String sourceName,
        Inputs inputs,
        Batching batching,
        @Nullable Separator separator,
        long seed) {
    private static final int LEAST_RUN = 8;
    private static final int MAX_SCALARS = 128;

    List<PartWriter> writers(FieldSpec field) {
        return IntStream.range(0, field.parts().size())
                .mapToObj(index -> writer(field, index))
                .toList();
    }

    Layout of(FieldSpec field, List<PartWriter> parts) {
        PartWriter first = parts.get(0);
        if (first instanceof NumberWriter && first.input.column().isSparse()) {
            if (batching.isPacked()) {
                throw field.refusal("cannot be packed while it is sparse; " + Remedy.MAKE_DENSE, Remedy.MAKE_DENSE);
            }
            return new CsrLayout(first, batching.maxLength());
        }
        if (parts.stream().allMatch(PartWriter::isFixed)) {
            return new FixedLayout(field, parts, starts -> merged(parts, starts));
        }
        if (batching.isPacked() && parts.stream().anyMatch(PartWriter::isSequence)) {
            return new PackedLayout(parts, batching, separator);
        }
        return parts.size() == 1 && first.variesOnlyInLength()
                ? new SequenceLayout(first, batching.maxLength())
                : new VariableLayout(parts, batching.maxLength());
    }

    private PartWriter writer(FieldSpec field, int index) {
        Part part = field.parts().get(index);
        Content content = part.content();
        PartOptions steps = part.steps();
        if (content instanceof Content.Blank blank) {
            Column shape = Column.of(
                    field.name(),
                    field.type(),
                    blank.shape().stream().mapToInt(x -> x).toArray());
            return new BlankWriter(
                    new PartWriter.Context(sourceName, field, new Input(shape, Spans.of(shape), 0), steps));
        }
        Input input = inputs.of(part);
        PartWriter.Context context = new PartWriter.Context(sourceName, field, input, steps);
        if (content instanceof Content.OneHot range) {
            return combined(new OneHotWriter(context, range));
        }
        if (content instanceof Content.Categories categories) {
            return combined(new KeyWriter(context, categories.numbering(), categories.oneHot() || steps.multiHot));
        }
        if (content instanceof Content.Missing) {
            return new KeyWriter(context, Numbering.MISSING, false);
        }
        if (content instanceof Content.NextTokens labels) {
            LossMask mask = labels.lossMask() == null ? null : new LossMask(inputs.of(labels.lossMask()));
            return new NextTokenWriter(numbers(List.of(context)), mask, separator, batching.maxLength());
        }
        if (content instanceof Content.Lengths) {
            return new LengthWriter(context, batching);
        }
        if (content instanceof Content.Marks marks) {
            return new MarkWriter(context, marks.mark(), batching.isPacked());
        }
        if (input.column().isEncoded() || !steps.imageSteps.isEmpty()) {
            Column result = ImageStep.column(steps.imageSteps, input.column());
            return new ImageWriter(context, index, result, arithmetic(List.of(context)), seed);
        }
        if (input.column().isSparse() && (steps.dense || steps.padding.isOn())) {
            return new ScatterWriter(context, arithmetic(List.of(context)));
        }
        return steps.channelsFirst
                ? new ChannelWriter(context, input.column(), arithmetic(List.of(context)))
                : numbers(List.of(context));
    }

    private PartWriter combined(IndexWriter labels) {
        return labels.context.steps().multiHot ? new MultiHotWriter(labels, batching.maxLength()) : labels;
    }

    /**
     * Lets one writer serve columns that lie end to end, and another all the scalars of one type that lie apart, so that
     * a wide table is nearly as quick as an array.
     */
    private static List<FixedLayout.Placed> merged(List<PartWriter> parts, int[] starts) {
        List<FixedLayout.Placed> writers = new ArrayList<>();
        Map<List<Object>, List<Integer>> apart = new LinkedHashMap<>();
        for (int first = 0, end = 1; first < parts.size(); first = end++) {
            while (end < parts.size() && continues(parts.get(end - 1), parts.get(end))) {
                end++;
            }
            List<PartWriter> run = parts.subList(first, end);
            boolean scalars = run.size() < Math.min(LEAST_RUN, parts.size())
                    && run.stream().allMatch(LayoutChooser::isScalar);
            if (scalars || ScalarKeysWriter.serves(run.get(0))) {
                for (int index = first; index < end; index++) {
                    apart.computeIfAbsent(kind(parts.get(index)), key -> new ArrayList<>())
                            .add(index);
                }
            } else {
                writers.add(
                        new FixedLayout.Placed(run.size() == 1 ? run.get(0) : numbers(contexts(run)), starts[first]));
            }
        }
        for (List<Integer> alike : apart.values()) {
            for (int first = 0; first < alike.size(); first += MAX_SCALARS) {
                List<Integer> some = alike.subList(first, Math.min(alike.size(), first + MAX_SCALARS));

                int[] targets = some.stream().mapToInt(index -> starts[index]).toArray();
                writers.add(new FixedLayout.Placed(
                        scalars(some.stream().map(parts::get).toList(), targets), 0));
            }
        }
        return writers;
    }

    private static PartWriter scalars(List<PartWriter> alike, int[] targets) {
        return alike.get(0) instanceof KeyWriter
                ? new ScalarKeysWriter(alike.stream().map(KeyWriter.class::cast).toList(), targets)
                : new ScalarsWriter(contexts(alike), targets, arithmetic(contexts(alike)));
    }

    private static List<PartWriter.Context> contexts(List<PartWriter> parts) {
        return parts.stream().map(part -> part.context).toList();
    }

    private static boolean isScalar(PartWriter part) {
        return part instanceof NumberWriter && part.input.column().fixedElements() == 1;
    }

    /** Returns what parts must share to be converted together. */
    private static List<Object> kind(PartWriter part) {
        NumberSteps steps = part.context.steps().numbers;
        return List.of(
                part.getClass(),
                part.input.spans(),
                part.input.column().type(),
                part.context.steps().missingIntegers,
                steps.logLeast(),
                steps.earlyFill(),
                steps.moments() == null,
                steps.scale(),
                steps.lateFill());
    }

    private static boolean continues(PartWriter before, PartWriter after) {
        Column column = before.input.column();
        return before instanceof NumberWriter
                && after instanceof NumberWriter
                && kind(after).equals(kind(before))
                && after.input.shift()
                        == before.input.shift()
                                + column.fixedElements() * column.type().bytes();
    }

    private static NumberWriter numbers(List<PartWriter.Context> parts) {
        List<Column> columns = parts.stream().map(part -> part.input().column()).toList();
        return new NumberWriter(parts.get(0), columns, arithmetic(parts));
    }

    private static Arithmetic arithmetic(List<PartWriter.Context> parts) {
        DoubleStream.Builder centers = DoubleStream.builder();
        DoubleStream.Builder factors = DoubleStream.builder();
        for (PartWriter.Context part : parts) {
            Moments moments = part.steps().numbers.moments();
            if (moments != null) {
                int features = moments.means().size();
                int count = parts.size() == 1 ? features : part.input().column().fixedElements();
                for (int i = 0; i < count; i++) {
                    centers.add(moments.means().get(i % features));
                    factors.add(moments.factor(i % features));
                }
            }
        }
        NumberSteps steps = parts.get(0).steps().numbers;
        boolean missingIntegers = parts.get(0).steps().missingIntegers;
        boolean hasNaNs =
                missingIntegers || parts.get(0).input().column().type().isFloat();
        Arithmetic arithmetic = new Arithmetic(
                hasNaNs ? steps.earlyFill() : Double.NaN,
                centers.build().toArray(),
                factors.build().toArray(),
                steps.scale(),
                hasNaNs ? steps.lateFill() : Double.NaN);
        arithmetic = steps.takesLog() ? arithmetic.afterLog1p(steps.logLeast()) : arithmetic;
        return missingIntegers ? arithmetic.withMissingIntegers() : arithmetic;
    }
}
