package io.millrace.internal.assembly;

import io.millrace.schema.ElementType;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is done to one part of a field. It is changed only within {@link #with}. */
public final class PartOptions {
    /** The type that was asked for this part; null for its column's own. */
    public @Nullable ElementType type;

    /** These come before all others. */
    public List<ImageStep> imageSteps = List.of();

    public @Nullable Excerpt excerpt;

    /** What values are raised to before log1p, which precedes all other arithmetic; NaN for no log1p. */
    public double logLeast = Double.NaN;

    /** Replaces NaN before standardizing; NaN for no fill. */
    public double earlyFill = Double.NaN;

    public @Nullable Moments moments;
    /** Whether the moments were given rather than fitted. One pair may then serve every channel. */
    public boolean normalizes;

    public double scale = 1;
    /** Replaces NaN last of all; NaN for no fill. */
    public double lateFill = Double.NaN;

    public boolean allowsMissing;

    /** Whether the column is of integers and has missing values. The field's check settles it. */
    boolean missingIntegers;

    public boolean channelsFirst;
    public boolean dense;
    public boolean multiHot;
    public boolean padded;
    /** Null for the part's own padding. */
    public @Nullable Double padValue;
    /** The size that the first axis is padded to, or 0 for the batch's longest. */
    public int padLength;

    /** What the padded size of the first axis is rounded up to a multiple of. */
    public int padMultiple = 1;

    /** Whether the padding of the first axis comes before the values. */
    public boolean padsLeft;

    /** Returns a changed copy. */
    public PartOptions with(Consumer<PartOptions> change) {
        PartOptions copy = new PartOptions();
        copy.type = type;
        copy.imageSteps = imageSteps;
        copy.earlyFill = earlyFill;
        copy.moments = moments;
        copy.normalizes = normalizes;
        copy.scale = scale;
        copy.lateFill = lateFill;
        copy.allowsMissing = allowsMissing;
        copy.missingIntegers = missingIntegers;
        copy.channelsFirst = channelsFirst;
        copy.dense = dense;
        copy.padded = padded;
        copy.padValue = padValue;
        copy.padLength = padLength;
        copy.padMultiple = padMultiple;
        copy.padsLeft = padsLeft;
        copy.excerpt = excerpt;
        copy.logLeast = logLeast;
        copy.multiHot = multiHot;
        change.accept(copy);
        return copy;
    }

    public boolean takesLog() {
        return !Double.isNaN(logLeast);
    }

    /** Returns the least padded size of the first axis that holds so many samples. */
    int roundedUp(int length) {
        return (int) Math.min((long) length + Math.floorMod(-length, padMultiple), Integer.MAX_VALUE);
    }

    boolean hasRandomExcerpt() {
        return excerpt != null && excerpt.random();
    }

    /** Takes the logarithm, also of any fill so far. Messages name the {@code column}. */
    public void addLog1p(String column, double least) {
        if (takesLog() || scale != 1 || moments != null) {
            throw new IllegalArgumentException(
                    "take log1p of column \"" + column + "\" once, before scaling or normalizing it");
        }
        double fill = Math.max(lateFill, least);
        if (fill <= -1) {
            throw new IllegalArgumentException("column \"" + column + "\" is filled with " + fill
                    + ", but log1p needs more than -1; fill it after log1p");
        }
        logLeast = least;
        lateFill = StrictMath.log1p(fill);
    }

    /** Adds a step, which messages call by a {@code verb}. */
    public void addImageStep(String column, String verb, ImageStep step) {
        if (moments != null && step.needsLevels()) {
            throw new IllegalArgumentException(
                    verb + " column \"" + column + "\" before normalizing or standardizing it");
        }
        imageSteps = Stream.concat(imageSteps.stream(), Stream.of(step)).toList();
    }

    boolean handlesMissing() {
        return allowsMissing || !Double.isNaN(earlyFill) || !Double.isNaN(lateFill);
    }
}
