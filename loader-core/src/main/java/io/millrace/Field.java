package io.millrace;

import io.millrace.internal.assembly.Buckets;
import io.millrace.internal.assembly.Content;
import io.millrace.internal.assembly.Excerpt;
import io.millrace.internal.assembly.FieldChecks;
import io.millrace.internal.assembly.FieldSpec;
import io.millrace.internal.assembly.ImageStep;
import io.millrace.internal.assembly.NumberSteps;
import io.millrace.internal.assembly.Padding;
import io.millrace.internal.assembly.Part;
import io.millrace.internal.assembly.PartOptions;
import io.millrace.schema.ElementType;
import io.millrace.source.Pixels;
import io.millrace.source.Source;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How one tensor of a batch is made from columns. Immutable: each step returns a new field.
 *
 * <pre>{@code
 * Field.float32("image").scale(1f / 255).channelsFirst()
 * Field.join(Field.float32("age", "height").fill(0), Field.oneHot("group"))
 * Field.int64("tokens").pad()
 * Field.float32("photo").randomResizedCrop(224).flip().scale(1f / 255).normalize(means, deviations)
 * }</pre>
 *
 * One column of a fixed shape gives {@code [records, ...shape]}; several are flattened and joined into
 * {@code [records, total]}. Values that vary in shape follow each other in a flat tensor unless they are padded, and a
 * sparse column gives compressed rows unless it is made dense; see {@link Tensor}. Float to integer truncates toward
 * zero. A value that the type cannot hold is an error that names its record and column.
 */
public final class Field {
    private final @Nullable ElementType type;
    private final List<Part> parts;

    private Field(@Nullable ElementType type, List<Part> parts) {
        if (type != null && !type.isNumeric()) {
            throw new IllegalArgumentException(
                    "a tensor holds numbers, not " + type + "; text and bytes come as uint8");
        }
        if (parts.isEmpty()) {
            throw new IllegalArgumentException("a field needs at least one column");
        }
        this.type = type;
        this.parts = parts;
    }

    /** Returns the values of some columns, converted to a type. */
    public static Field of(ElementType type, String... columns) {
        return new Field(
                type,
                Arrays.stream(columns)
                        .map(column -> new Part(
                                new Content.Values(column), new PartOptions().with(steps -> steps.type = type)))
                        .toList());
    }

    public static Field float32(String... columns) {
        return of(ElementType.FLOAT32, columns);
    }

    public static Field float64(String... columns) {
        return of(ElementType.FLOAT64, columns);
    }

    public static Field uint8(String... columns) {
        return of(ElementType.UINT8, columns);
    }

    public static Field int32(String... columns) {
        return of(ElementType.INT32, columns);
    }

    public static Field int64(String... columns) {
        return of(ElementType.INT64, columns);
    }

    /**
     * Returns a column in its own type. Text and bytes come as uint8, with a value's strings end to end. To scale or
     * standardize integers, choose a type with {@link #as}.
     */
    public static Field stored(String column) {
        return single(null, new Content.Values(column));
    }

    /**
     * Returns float32 one-hot vectors with value v at position v. The width is the greatest value plus one, or the length
     * of the column's {@code classes} attribute if that is more. Views of a file have the file's width.
     */
    public static Field oneHot(String column) {
        return single(ElementType.FLOAT32, new Content.OneHotOfData(column, false));
    }

    /** Returns float32 one-hot vectors for the values {@code min} to {@code max}, both included. */
    public static Field oneHot(String column, long min, long max) {
        if (min > max) {
            throw new IllegalArgumentException("the one-hot range " + min + " to " + max + " is empty");
        }
        return single(ElementType.FLOAT32, new Content.OneHot(column, min, max));
    }

    /** Returns float32 one-hot vectors from the least to the greatest value in the data: libcw's rule. */
    public static Field oneHotObserved(String column) {
        return single(ElementType.FLOAT32, new Content.OneHotOfData(column, true));
    }

    /** Returns float32 one-hot vectors of a column's categories. */
    public static Field oneHot(String column, Categories categories) {
        return single(ElementType.FLOAT32, new Content.Categories(column, categories.vocabulary(), true));
    }

    /** Returns the int64 numbers of a column's categories. */
    public static Field category(String column, Categories categories) {
        return single(ElementType.INT64, new Content.Categories(column, categories.vocabulary(), false));
    }

    /**
     * Returns, as int64, the bucket from 0 to {@code buckets - 1} that each text or number hashes to. The hash is
     * documented and never changes. Missing values share a bucket.
     */
    public static Field hashed(String column, int buckets) {
        if (buckets < 1) {
            throw new IllegalArgumentException("hashing needs at least 1 bucket, not " + buckets);
        }
        return single(ElementType.INT64, new Content.Categories(column, new Buckets(buckets), false));
    }

    /** Returns bools: 1 for each missing number, NaN or empty text of some columns. */
    public static Field isMissing(String... columns) {
        return new Field(
                ElementType.BOOL,
                Arrays.stream(columns)
                        .map(column -> new Part(new Content.Missing(column), new PartOptions()))
                        .toList());
    }

    /**
     * Returns int64 labels for a language model, padded or packed: at each token, the one that follows it, be that a
     * separator. Padding and the last token of each segment get the ignore value, which is -100 unless {@link
     * #pad(double)} gives another. {@link Batch#globalTrained} counts the rest.
     */
    public static Field nextTokens(String column) {
        return single(ElementType.INT64, new Content.NextTokens(column, null)).pad();
    }

    /**
     * Like {@link #nextTokens(String)}, and also ignores the tokens for which another column holds 0. A separator is
     * trained if its record's last token is.
     */
    public static Field nextTokens(String column, String lossMask) {
        return single(ElementType.INT64, new Content.NextTokens(column, lossMask))
                .pad();
    }

    /** Returns the int64 length of each record's sequence, after truncation. */
    public static Field lengths(String column) {
        return single(ElementType.INT64, new Content.Lengths(column));
    }

    /** Returns bools shaped {@code [rows, length]}: 1 for a padded or packed sequence's samples, 0 for padding. */
    public static Field mask(String column) {
        return single(ElementType.BOOL, new Content.Marks(column, Content.Mark.ONE))
                .pad();
    }

    /** Returns, as int64, which sequence of a packed row each sample belongs to: from 1, with 0 for padding. */
    public static Field segmentIds(String column) {
        return single(ElementType.INT64, new Content.Marks(column, Content.Mark.SEGMENT))
                .pad();
    }

    /** Returns, as int64, each sample's place in its segment: from 0, with 0 for padding. */
    public static Field positions(String column) {
        return single(ElementType.INT64, new Content.Marks(column, Content.Mark.POSITION))
                .pad();
    }

    /** Returns zeros of a shape for each record, for a {@link Transform} to write over. */
    public static Field zeros(ElementType type, int... shape) {
        if (Arrays.stream(shape).anyMatch(size -> size < 0)) {
            throw new IllegalArgumentException("zeros need a fixed shape, not " + Arrays.toString(shape));
        }
        return single(type, new Content.Blank(Arrays.stream(shape).boxed().toList()));
    }

    /**
     * Joins fields record by record, in the first one's type. If that cannot hold another's type, {@link #as} must
     * follow. One-hot vectors, categories, lengths and masks fit any type.
     */
    public static Field join(Field first, Field... rest) {
        return new Field(
                first.type,
                Stream.concat(Stream.of(first), Arrays.stream(rest))
                        .flatMap(field -> field.parts.stream())
                        .toList());
    }

    /** Changes the tensor's type. */
    public Field as(ElementType newType) {
        return new Field(newType, parts).onAll(steps -> steps.type = newType);
    }

    /**
     * Resizes images so that their shorter side has this length, as torchvision's {@code Resize} does. Like the other
     * steps on images, it takes uint8 columns of the shape (height, width[, channels]), whether encoded or not.
     */
    public Field resize(int shorter) {
        return onImages("resize", new ImageStep.Resize(shorter));
    }

    /** Keeps a square in the middle of each image. A smaller image is padded with zeros. */
    public Field centerCrop(int side) {
        return onImages("crop", new ImageStep.CenterCrop(side));
    }

    /**
     * Keeps a square at a random place of each image; a smaller image is an error. Like all random steps, it depends only
     * on the seed, the epoch, the record and the field's name. {@link Tensor#crop(int)} tells what it chose.
     */
    public Field randomCrop(int side) {
        return randomCrop(side, 0);
    }

    /** Like {@link #randomCrop(int)}, after putting so many pixels of zeros around each image. */
    public Field randomCrop(int side, int padding) {
        return onImages("crop", new ImageStep.RandomCrop(side, padding));
    }

    /** Resizes to a square a random crop with 8% to all of an image's area, and an aspect from 3:4 to 4:3. */
    public Field randomResizedCrop(int side) {
        return randomResizedCrop(side, 0.08);
    }

    /** Like {@link #randomResizedCrop(int)}, with another least fraction of the area. */
    public Field randomResizedCrop(int side, double minArea) {
        return onImages("crop", new ImageStep.RandomResizedCrop(side, minArea));
    }

    /** Mirrors half of the images from left to right, at random. */
    public Field flip() {
        return onImages("flip", new ImageStep.Flip());
    }

    /**
     * Lets your own code change each image's levels in place, at this point among the steps on images. It runs on the
     * loader's threads, and may keep neither argument.
     */
    public Field editPixels(BiConsumer<Pixels, RandomGenerator> edit) {
        return onImages("edit", new ImageStep.Edit(edit));
    }

    /**
     * Subtracts a mean from each channel and divides it by a deviation, after any scale so far. The channels are the
     * stored last axis, and a single mean and deviation serve them all.
     */
    public Field normalize(double[] means, double[] deviations) {
        if (means.length == 0
                || means.length != deviations.length
                || !Arrays.stream(means).allMatch(Double::isFinite)
                || !Arrays.stream(deviations).allMatch(deviation -> deviation > 0 && Double.isFinite(deviation))) {
            throw new IllegalArgumentException("normalizing needs as many finite means as positive deviations, not "
                    + Arrays.toString(means) + " and " + Arrays.toString(deviations));
        }
        List<Double> centers = Arrays.stream(means).boxed().toList();
        List<Double> spreads = Arrays.stream(deviations).boxed().toList();
        return onNumbers("normalize", (column, steps) -> steps.normalize(column, centers, spreads));
    }

    /**
     * Keeps so many samples from a random place of each value's first axis, and pads a shorter value to that length. The
     * place depends only on the seed, the epoch and the record, so columns of one length stay aligned. {@link
     * Tensor#excerptStart} tells it.
     */
    public Field randomExcerpt(int length) {
        return excerpted(new Excerpt(length, true));
    }

    /** Like {@link #randomExcerpt}, from the middle. */
    public Field centerExcerpt(int length) {
        return excerpted(new Excerpt(length, false));
    }

    /**
     * Gives each record one float32 vector, with a 1 for every value in its list. It follows {@link #oneHot}, {@link
     * #category} or {@link #hashed}.
     */
    public Field multiHot() {
        if (!parts.stream().map(Part::content).allMatch(Content::isLabels)) {
            throw new IllegalArgumentException("only one-hot vectors, categories and hashes can be made multi-hot");
        }
        return as(ElementType.FLOAT32).onAll(steps -> steps.multiHot = true);
    }

    /** Takes log(1 + x), before any scale or normalizing. A value of -1 or less is an error. */
    public Field log1p() {
        return onNumbers("take log1p of", (column, steps) -> steps.log1p(column, Double.NEGATIVE_INFINITY));
    }

    /** Like {@link #log1p()}, after raising smaller values to {@code least}, which is above -1 and at most 0. */
    public Field log1p(double least) {
        if (!(least > -1 && least <= 0)) {
            throw new IllegalArgumentException("the least value for log1p is above -1 and at most 0, not " + least);
        }
        return onNumbers("take log1p of", (column, steps) -> steps.log1p(column, least));
    }

    /** Multiplies the values. */
    public Field scale(double factor) {
        if (!Double.isFinite(factor)) {
            throw new IllegalArgumentException("a scale must be finite, not " + factor);
        }
        return onNumbers("scale", (column, steps) -> steps.times(factor));
    }

    /** Subtracts the fitted means and divides by the standard deviations. They are of stored values, so scale after. */
    public Field standardize(Standardizer standardizer) {
        return onNumbers("standardize", (column, steps) -> steps.standardize(column, standardizer.moments(column)));
    }

    /** Replaces NaN, and so missing values, at this point among the steps: 0 after standardizing is the mean. */
    public Field fill(double value) {
        return onNumbers("fill", (column, steps) -> steps.fill(value));
    }

    /**
     * Delivers missing values as NaN. Those of an integer column reach an integer tensor as its type's {@linkplain
     * ElementType#reserved reserved value}. Without this or a fill, a column that has any is refused.
     */
    public Field allowMissing() {
        return onNumbers("allow missing values in", (column, steps) -> steps.fill(Double.NaN));
    }

    /** Moves each value's last axis to the front: HWC to CHW. */
    public Field channelsFirst() {
        return onValues("transpose", (column, steps) -> steps.channelsFirst = true);
    }

    /** Makes sparse samples dense vectors. Values at the same index add up. */
    public Field dense() {
        return onValues("make dense", (column, steps) -> steps.dense = true);
    }

    /**
     * Pads every variable axis to the batch's largest size: with zeros, or for the numbers of categories with -1. Sparse
     * samples become dense.
     */
    public Field pad() {
        return onPadding(padding -> padding.with(null));
    }

    /**
     * Like {@link #pad()}, with a value that is stored as it is given. In a join it pads values and the numbers of
     * categories, while masks, segment ids, positions and one-hot vectors keep their own padding.
     */
    public Field pad(double value) {
        boolean joined = parts.size() > 1 && parts.stream().map(Part::content).anyMatch(Content::holdsValues);
        return onPadding(padding -> padding.with(padding.value()))
                .on(content -> !joined || content.holdsValues(), steps -> steps.padding = steps.padding.with(value));
    }

    /** Pads a variable first axis to a fixed length. A longer value is an error unless the loader truncates it. */
    public Field padTo(int length) {
        return onPadding(padding -> padding.to(length));
    }

    /** Pads a variable first axis further, to a multiple of so many samples. */
    public Field padToMultiple(int samples) {
        return onPadding(padding -> padding.toMultiple(samples));
    }

    /** Pads a variable first axis before its samples, so that all records end together. */
    public Field padLeft() {
        return onPadding(Padding::onLeft);
    }

    /** Returns the columns that it is made from, one for each part that has one. */
    public List<String> columns() {
        return parts.stream()
                .flatMap(part -> part.content() instanceof Content.OfColumn content
                        ? Stream.of(content.column())
                        : Stream.empty())
                .toList();
    }

    FieldSpec check(String name, Source source) throws IOException {
        return FieldChecks.check(source, name, type, parts);
    }

    private static Field single(@Nullable ElementType type, Content content) {
        return new Field(type, List.of(new Part(content, new PartOptions())));
    }

    private Field excerpted(Excerpt excerpt) {
        if (parts.stream().anyMatch(part -> part.steps().excerpt != null)) {
            throw new IllegalArgumentException("a field can take only one excerpt");
        }
        return on(Content.OfColumn.class::isInstance, steps -> steps.excerpt = excerpt)
                .on(
                        content -> !(content instanceof Content.Lengths),
                        steps -> steps.padding = steps.padding.to(Math.max(steps.padding.length(), excerpt.length())));
    }

    private Field onNumbers(String verb, BiFunction<String, NumberSteps, NumberSteps> step) {
        return onValues(verb, (column, steps) -> steps.numbers = step.apply(column, steps.numbers));
    }

    private Field onPadding(UnaryOperator<Padding> step) {
        return onAll(steps -> steps.padding = step.apply(steps.padding));
    }

    private Field onImages(String verb, ImageStep step) {
        return onValues(verb, (column, steps) -> steps.addImageStep(column, verb, step));
    }

    private Field onAll(Consumer<PartOptions> change) {
        return on(content -> true, change);
    }

    private Field on(Predicate<Content> chosen, Consumer<PartOptions> change) {
        return new Field(
                type,
                parts.stream()
                        .map(part -> chosen.test(part.content())
                                ? new Part(part.content(), part.steps().with(change))
                                : part)
                        .toList());
    }

    /** Changes the parts that hold a column's own values, leaving one-hot vectors and the like as they are. */
    private Field onValues(String verb, BiConsumer<String, PartOptions> change) {
        if (parts.stream().noneMatch(part -> part.content() instanceof Content.Values)) {
            throw new IllegalArgumentException("cannot " + verb + " a field that holds no column's own values");
        }
        return new Field(
                type,
                parts.stream()
                        .map(part -> part.content() instanceof Content.Values values
                                ? new Part(values, part.steps().with(steps -> change.accept(values.column(), steps)))
                                : part)
                        .toList());
    }
}
