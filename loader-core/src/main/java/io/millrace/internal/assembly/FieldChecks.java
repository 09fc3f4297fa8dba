package io.millrace.internal.assembly;

import io.millrace.internal.kernel.Elements;
import io.millrace.internal.scan.Lengths;
import io.millrace.internal.scan.Scan;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Limits;
import io.millrace.schema.Remedy;
import io.millrace.schema.Statistics;
import io.millrace.source.Source;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Checks a field against a dataset before any batch is made, and settles what depends on the data. */
public final class FieldChecks {
    private final Source source;
    private final FieldSpec field;

    private FieldChecks(Source source, FieldSpec field) {
        this.source = source;
        this.field = field;
    }

    /** With no {@code type}, the field takes its first column's; text and bytes are then uint8. */
    public static FieldSpec check(Source source, String name, @Nullable ElementType type, List<Part> parts)
            throws IOException {
        ElementType settled = type == null ? storedType(source, parts.get(0)) : type;
        FieldChecks checks = new FieldChecks(source, new FieldSpec(name, settled, parts));
        List<Part> checked = new ArrayList<>();
        for (Part part : parts) {
            checked.add(checks.check(part));
        }
        checks.checkPadLengths();
        return new FieldSpec(name, settled, List.copyOf(checked));
    }

    private static ElementType storedType(Source source, Part part) {
        ElementType type = source.schema()
                .column(source.schema().indexOf(part.column(), source.name()))
                .type();
        return type.isNumeric() ? type : ElementType.UINT8;
    }

    private Part check(Part part) throws IOException {
        if (!(part.content() instanceof Content.OfColumn content)) {
            return part;
        }
        int index = source.schema().indexOf(content.column(), source.name());
        Column column = source.schema().column(index);
        if (part.steps().excerpt != null) {
            checkExcerpt(column, part);
        }
        if (content instanceof Content.Values) {
            checkValues(afterSteps(index, part.steps()), part.steps());
            checkType(column, part.steps());
            if (!part.steps().numbers.handlesMissing()) {
                checkNoneMissing(index, Remedy.HANDLE_MISSING_IN_FIELD);
            }
            if (column.type().isFloat() || source.marksMissing(index)) {
                checkFills(column, part.steps().numbers);
                return new Part(
                        content,
                        part.steps()
                                .with(steps ->
                                        steps.missingIntegers = column.type().isInteger()));
            }
        } else if (content instanceof Content.Categories || content instanceof Content.Missing) {
            require(!column.isSparse() && !column.isEncoded(), column, "it needs text or dense numbers");
            return new Part(content, part.steps().with(steps -> steps.missingIntegers = source.marksMissing(index)));
        } else if (content instanceof Content.NextTokens labels) {
            checkTokens(labels.column(), "next tokens need");
            if (labels.lossMask() != null) {
                checkTokens(labels.lossMask(), "a loss mask needs");
            }
        } else if (content instanceof Content.Lengths || content instanceof Content.Marks) {
            require(Lengths.isSequence(column), column, "its first axis does not vary");
        } else {
            require(
                    column.type().isNumeric() && !column.isSparse(),
                    column,
                    "one-hot needs whole numbers; for text, " + Remedy.FIT_CATEGORIES,
                    Remedy.FIT_CATEGORIES);
            checkNoneMissing(index, Remedy.FIT_CATEGORIES);
            Content.OneHot range = content instanceof Content.OneHotOfData fromData
                    ? rangeOf(index, fromData.observed())
                    : (Content.OneHot) content;
            double width = (double) range.max() - (double) range.min() + 1;
            require(
                    width * field.type().bytes() <= Limits.TENSOR_BYTES,
                    column,
                    "one-hot vectors for " + range.min() + " to " + range.max() + " are too large to hold");
            return new Part(range, part.steps());
        }
        return part;
    }

    private void checkTokens(String name, String whatNeeds) throws IOException {
        int index = source.schema().indexOf(name, source.name());
        Column column = source.schema().column(index);
        require(column.type().isNumeric() && column.rank() == 1, column, whatNeeds + " numbers along one axis");
        require(missing(index) == 0, column, "it has missing values; leave their records out");
    }

    private void checkExcerpt(Column column, Part part) {
        boolean bytes =
                part.content() instanceof Content.Values && !column.type().isNumeric();
        require(
                column.rank() > 0 && !bytes && !part.steps().multiHot,
                column,
                "it gives no samples for an excerpt; in a join, take it only of the parts that do");
        require(!column.isEncoded() && part.steps().imageSteps.isEmpty(), column, "images take crops, not excerpts");
    }

    /** Checks a part's steps on images, if it has any, and returns its column as they or an excerpt leave it. */
    private Column afterSteps(int index, PartOptions steps) {
        Column column = source.schema().column(index);
        if (steps.excerpt != null && !column.isSparse()) {
            return Column.of(column.name(), column.type(), Excerpt.shape(column.shape()));
        }
        if (steps.imageSteps.isEmpty()) {
            return column;
        }
        require(
                column.isImage() && !source.marksMissing(index),
                column,
                "steps on images need uint8 values with a height, a width and up to 4 channels, and none missing");
        require(
                column.rank() == 3 || !steps.channelsFirst,
                column,
                "its images have no axis of channels for " + Remedy.RECONSIDER_CHANNELS_FIRST,
                Remedy.RECONSIDER_CHANNELS_FIRST);
        return ImageStep.column(steps.imageSteps, column);
    }

    private void checkValues(Column column, PartOptions steps) {
        if (!column.type().isNumeric()) {
            require(
                    field.type() == ElementType.UINT8,
                    column,
                    "its bytes come only as uint8; for numbers, " + Remedy.FIT_CATEGORIES,
                    Remedy.FIT_CATEGORIES);
        }
        if (column.isSparse()) {
            require(
                    steps.dense || steps.padding.isOn() || field.parts().size() == 1,
                    column,
                    Remedy.MAKE_DENSE + " to join it",
                    Remedy.MAKE_DENSE);
        }
        boolean denseNumbers = column.type().isNumeric() && !column.isSparse();
        if (steps.channelsFirst) {
            boolean hasChannels = column.rank() >= 2 && column.size(column.rank() - 1) > 0;
            require(
                    denseNumbers && hasChannels,
                    column,
                    Remedy.RECONSIDER_CHANNELS_FIRST + " needs two or more axes, the last one fixed",
                    Remedy.RECONSIDER_CHANNELS_FIRST);
        }
        Moments moments = steps.numbers.moments();
        if (moments != null) {
            int means = moments.means().size();
            require(
                    denseNumbers
                            && (Moments.features(column, moments.perChannel()) == means
                                    || (!moments.fitted() && means == 1)),
                    column,
                    moments.fitted()
                            ? "the standardizer was fitted on " + means + " dense features"
                            : "it is normalized with " + means
                                    + " means, but needs one, or one for each place of a dense last axis");
        }
    }

    /** Refuses a conversion that loses values and that nobody asked for. */
    private void checkType(Column column, PartOptions steps) {
        ElementType own =
                steps.type != null ? steps.type : column.type().isNumeric() ? column.type() : ElementType.UINT8;
        require(
                field.type().holds(own),
                column,
                "the join is " + field.type() + ", which cannot hold every " + own + "; choose its type with as()");
        require(
                !steps.numbers.takesLog() || field.type().isFloat(),
                column,
                "log1p gives fractions, so choose a float type with as()");
        require(
                steps.type != null || field.type().isFloat() || !steps.numbers.scales(),
                column,
                "arithmetic in " + field.type() + " would drop fractions; choose a type with as()");
    }

    private void checkFills(Column column, NumberSteps steps) {
        for (double fill : steps.fills()) {
            double kept = field.type().isFloat() ? fill : fill - fill % 1;
            require(
                    Elements.bitsOf(field.type(), kept).isPresent(),
                    column,
                    "its fill comes to " + fill + ", which does not fit " + field.type());
        }
    }

    /** A join passes its length on to all of its parts, so it is enough that one of them can be padded to it. */
    private void checkPadLengths() {
        if (field.parts().stream().anyMatch(part -> part.steps().padding.multiple() > 1)
                && field.parts().stream().noneMatch(this::varies)) {
            throw field.refusal("cannot be padded to a multiple: its first axis does not vary");
        }
        Map<Integer, Boolean> used = new TreeMap<>();
        field.parts().forEach(part -> used.merge(part.steps().padding.length(), varies(part), Boolean::logicalOr));
        used.forEach((length, isUsed) -> {
            if (length > 0 && !isUsed) {
                throw field.refusal("cannot be padded to " + length + ": its first axis does not vary");
            }
        });
    }

    private boolean varies(Part part) {
        Content content = part.content();
        if (!(content instanceof Content.OfColumn ofColumn)
                || content instanceof Content.Lengths
                || part.steps().multiHot) {
            return false;
        }
        Column column = afterSteps(source.schema().indexOf(ofColumn.column()), part.steps());
        return Lengths.isSequence(column)
                || (content instanceof Content.Values && !column.type().isNumeric());
    }

    private void checkNoneMissing(int index, Remedy remedy) throws IOException {
        long missing = missing(index);
        require(
                missing == 0,
                source.schema().column(index),
                "it has " + missing + " missing values; " + remedy,
                remedy);
    }

    private long missing(int index) throws IOException {
        return source.marksMissing(index) ? Scan.statistics(source, index).missing() : 0;
    }

    /** Goes by the whole files beneath the source, so that every view of them gets the same width. */
    private Content.OneHot rangeOf(int index, boolean observed) throws IOException {
        List<Map.Entry<Source, Integer>> origins = new ArrayList<>();
        source.origins(index, (origin, column) -> origins.add(Map.entry(origin, column)));
        Statistics statistics = Statistics.EMPTY;
        for (Map.Entry<Source, Integer> origin : origins) {
            statistics = statistics.merge(Scan.statistics(origin.getKey(), origin.getValue()));
        }
        Column column = source.schema().column(index);
        long min = whole(statistics.min());
        long max = whole(statistics.max());
        if (observed) {
            return new Content.OneHot(column.name(), min, max);
        }
        require(
                min >= 0,
                column,
                "its values run from " + min + " to " + max + ", so " + Remedy.GIVE_ONE_HOT_RANGE,
                Remedy.GIVE_ONE_HOT_RANGE);

        return new Content.OneHot(
                column.name(), 0, Math.max(max, column.classes().size() - 1));
    }

    private static long whole(@Nullable Number number) {
        if (number == null) {
            return 0;
        }
        return number instanceof Long exact ? exact : (long) number.doubleValue();
    }

    private void require(boolean condition, Column column, String reason) {
        if (!condition) {
            throw field.refusal(unusable(column, reason));
        }
    }

    private void require(boolean condition, Column column, String reason, Remedy remedy) {
        if (!condition) {
            throw field.refusal(unusable(column, reason), remedy);
        }
    }

    private String unusable(Column column, String reason) {
        return "cannot use column \"" + column.name() + "\" (" + column.signature() + ") of " + source.name() + ": "
                + reason;
    }
}
