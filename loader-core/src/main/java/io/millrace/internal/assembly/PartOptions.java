package io.millrace.internal.assembly;

import io.millrace.schema.ElementType;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is done to one part of a field, in this order. It is changed only within {@link #with}. */
public final class PartOptions {
    public List<ImageStep> imageSteps = List.of();

    public @Nullable Excerpt excerpt;

    public NumberSteps numbers = NumberSteps.NONE;

    /** The type that was asked for this part; null for its column's own. */
    public @Nullable ElementType type;

    public boolean channelsFirst;

    public boolean dense;

    public boolean multiHot;

    public Padding padding = Padding.NONE;

    /** Whether the column is of integers and has missing values. The field's check settles it. */
    boolean missingIntegers;

    /** Returns a changed copy. */
    public PartOptions with(Consumer<PartOptions> change) {
        PartOptions copy = new PartOptions();
        copy.imageSteps = imageSteps;
        copy.excerpt = excerpt;
        copy.numbers = numbers;
        copy.type = type;
        copy.channelsFirst = channelsFirst;
        copy.dense = dense;
        copy.multiHot = multiHot;
        copy.padding = padding;
        copy.missingIntegers = missingIntegers;
        change.accept(copy);
        return copy;
    }

    /** Adds a step, which messages call by a {@code verb}. */
    public void addImageStep(String column, String verb, ImageStep step) {
        if (numbers.moments() != null && step.needsLevels()) {
            throw new IllegalArgumentException(
                    verb + " column \"" + column + "\" before normalizing or standardizing it");
        }
        imageSteps = Stream.concat(imageSteps.stream(), Stream.of(step)).toList();
    }
}
