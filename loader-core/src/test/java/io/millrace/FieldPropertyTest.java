package io.millrace;

import static io.millrace.schema.Column.VARIABLE;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.source.Access;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compares the tensors of random schemas and fields with ones made from a cursor's values, an element at a time. */
@Tag("kernels")
class FieldPropertyTest {
    private static final int SEEDS = Integer.getInteger("millrace.seeds", 25);
    private static final int LOADERS_PER_SEED = 4;
    private static final int MAX_VALUE = 9;
    private static final int SEPARATOR = 77;
    private static final List<ElementType> TYPES =
            Stream.of(ElementType.values()).filter(ElementType::isNumeric).toList();

    @TempDir
    Path folder;

    private final Random random = new Random();

    /** A row-major array. */
    private record Box(int[] shape, double[] values) {
        static Box of(int[] shape, Function<int[], Double> element) {
            double[] values = new double[product(shape)];
            Arrays.setAll(values, flat -> element.apply(indexOf(flat, shape)));
            return new Box(shape, values);
        }

        double at(int[] index, double outside) {
            int flat = 0;
            for (int axis = 0; axis < shape.length; axis++) {
                if (index[axis] >= shape[axis]) {
                    return outside;
                }
                flat = flat * shape[axis] + index[axis];
            }
            return values[flat];
        }

        Box resized(int[] frame, double padding) {
            return of(frame, index -> at(index, padding));
        }

        Box channelsFirst() {
            return of(rotated(shape, shape.length - 1), index -> at(rotated(index, 1), 0));
        }
    }

    /** A field of one column, and what it should make of a value that is truncated at some length. */
    private static final class Part {
        final Column column;
        Field field;
        Function<Box, Box> steps = Function.identity();
        boolean oneHot;
        int lengthAxis;
        boolean padded;
        int padding;
        int padLength;

        Part(Column column, Field field) {
            this.column = column;
            this.field = field;
        }

        Box expected(Dataset data, long id, int maxLength) {
            Box box = read(data.record(id).value(column.name()));
            int[] kept = box.shape.clone();
            if (isSequence(column)) {
                kept[0] = Math.min(kept[0], maxLength);
            }
            return steps.apply(box.resized(kept, 0));
        }

        void map(Field changed, ElementStep step) {
            field = changed;
            steps = steps.andThen(box -> new Box(
                    box.shape,
                    IntStream.range(0, box.values.length)
                            .mapToDouble(i -> step.apply(i, box.values[i]))
                            .toArray()));
        }
    }

    private interface ElementStep {
        double apply(int index, double value);
    }

    private interface Trial {
        void run(Dataset data, LoaderBuilder builder, ElementType type, int maxLength) throws IOException;
    }

    @Test
    void joinedAndPaddedFieldsHoldEachRecordsValues() throws IOException {
        forRandomLoaders((data, builder, type, maxLength) -> {
            List<Column> columns = data.schema().columns();
            int first = random.nextInt(columns.size());
            int end = random.nextBoolean() ? first + 1 : first + 1 + random.nextInt(columns.size() - first);
            boolean plain = random.nextInt(3) == 0;
            List<Part> parts = new ArrayList<>();
            for (Column column : columns.subList(first, end)) {
                parts.add(part(data, column, type, plain));
            }
            Field field =
                    parts.stream().map(part -> part.field).reduce(Field::join).orElseThrow();
            if (random.nextInt(4) == 0) {
                builder.maxSamples(1 + random.nextInt(200)).bucketing(random.nextBoolean());
            }
            try (Loader loader = builder.field("x", field).build()) {
                for (Batch batch : loader.epoch(0)) {
                    double[] expected = checkJoined(data, batch, parts, maxLength);
                    if (type == ElementType.FLOAT32) {
                        float[] own = new float[expected.length];
                        Arrays.fill(own, -1);
                        loader.reader("x").read(batch.ids(), own);
                        assertThat(own).isEqualTo(batch.tensor("x").toFloatArray());
                    }
                }
            }
        });
    }

    @Test
    void packedRowsHoldEachPieceOnceAndPaddingElsewhere() throws IOException {
        forRandomLoaders((data, builder, type, maxLength) -> {
            Part part = part(data, data.schema().column("sequence"), type, false);
            int row = 1 + random.nextInt(12);
            boolean tokens = type.isInteger()
                    && part.column.type().isInteger()
                    && !(part.oneHot || part.column.isSparse() || part.lengthAxis > 0);
            boolean separated = (tokens || part.oneHot) && random.nextBoolean();
            int pool = 1 + random.nextInt(50);
            (separated ? builder.pack(row, SEPARATOR) : builder.pack(row))
                    .lengthOf("sequence")
                    .poolSize(pool)
                    .batchSize(1 + random.nextInt(pool))
                    .field("x", part.field)
                    .field("lengths", Field.lengths("sequence"))
                    .field("segments", Field.segmentIds("sequence"))
                    .field("positions", Field.positions("sequence"));
            try (Loader loader = builder.build()) {
                for (Batch batch : loader.epoch(0)) {
                    checkPacked(data, batch, part, row, separated, maxLength);
                }
            }
        });
    }

    @Test
    void compressedRowsHoldEachSamplesEntries() throws IOException {
        forRandomLoaders((data, builder, type, maxLength) -> {
            try (Loader loader = builder.field("x", Field.of(type, "sparse")).build()) {
                for (Batch batch : loader.epoch(0)) {
                    Tensor tensor = batch.tensor("x");
                    int sample = 0;
                    int at = 0;
                    for (long id : batch.ids()) {
                        Value value = data.record(id).value("sparse");
                        for (int own = 0, i = 0; own < Math.min(value.size(0), maxLength); own++) {
                            assertThat(tensor.sampleOffsets().get(sample++)).isEqualTo(at);
                            for (int end = i + value.sampleCount(own); i < end; i++, at++) {
                                assertThat(tensor.indices().get(at)).isEqualTo(value.sparseIndex(i));
                                assertThat(tensor.getNumber(at).doubleValue()).isEqualTo(value.getDouble(i));
                            }
                        }
                    }
                    assertThat(tensor.size(0)).isEqualTo(sample);
                    assertThat(tensor.sampleOffsets().get(sample)).isEqualTo(at).isEqualTo(tensor.count());
                }
            }
        });
    }

    private void forRandomLoaders(Trial trial) throws IOException {
        for (int seed = 0; seed < SEEDS; seed++) {
            random.setSeed(seed * 0x9e3779b97f4a7c15L);
            ReadOptions options = ReadOptions.defaults().withAccess(pick(List.of(Access.values())));
            try (Dataset data = Dataset.open(write(), options)) {
                for (int i = 0; i < LOADERS_PER_SEED; i++) {
                    int world = 1 + random.nextInt(3);
                    int maxLength = random.nextBoolean() ? Integer.MAX_VALUE : 1 + random.nextInt(4);
                    LoaderBuilder builder = Loader.builder(data)
                            .seed(seed)
                            .batchSize(pick(List.of(1, 2, 5, 16, 300)))
                            .rank(random.nextInt(world), world)
                            .threads(1 + random.nextInt(2))
                            .truncate(maxLength);
                    ElementType type = random.nextBoolean() ? ElementType.FLOAT32 : pick(TYPES);
                    try {
                        trial.run(data, builder, type == ElementType.BOOL ? ElementType.INT64 : type, maxLength);
                    } catch (AssertionError | RuntimeException e) {
                        throw new AssertionError("seed " + seed + ", loader " + i + ", " + data.schema(), e);
                    }
                }
            }
        }
    }

    /** Writes columns of any shape, often with neighbours of one type; a few files have long values or many records. */
    private Path write() throws IOException {
        int scale = random.nextInt(10);
        List<Column> columns = new ArrayList<>();
        ElementType type = pick(TYPES);
        for (int i = random.nextInt(6); i >= 0; i--) {
            type = random.nextInt(3) == 0 ? pick(TYPES) : type;
            int[] shape = new int[random.nextInt(4)];
            Arrays.setAll(shape, axis -> random.nextInt(4) == 0 ? VARIABLE : 1 + random.nextInt(3));
            if (scale == 0 && shape.length == 2) {
                shape[0] = 1100;
            }
            columns.add(Column.of("c" + i, type, shape));
        }
        columns.add(Column.sparse("sparse", pick(TYPES), 5));
        columns.add(pick(List.of(
                Column.of("sequence", type, VARIABLE),
                Column.of("sequence", type, VARIABLE, 2, 3),
                Column.sparse("sequence", type, 3))));
        int records = scale == 1 ? 300 : 1 + random.nextInt(scale == 0 ? 6 : 30);
        return Tables.write(
                folder,
                records,
                (writer, id) -> columns.forEach(column -> put(writer.column(column.name()))),
                columns.toArray(Column[]::new));
    }

    private void put(ColumnWriter writer) {
        Column column = writer.column();
        int[] shape = IntStream.of(column.shape())
                .map(size -> size == VARIABLE ? random.nextInt(7) : size)
                .toArray();
        int bound = column.type() == ElementType.BOOL ? 2 : MAX_VALUE + 1;
        if (column.isSparse()) {
            int[] counts = random.ints(shape[0], 0, 4).toArray();
            int total = IntStream.of(counts).sum();
            double[] values = random.ints(total, 0, bound).asDoubleStream().toArray();
            writer.putSparse(counts, random.ints(total, 0, shape[1]).toArray(), values);
        } else {
            boolean gaps = hasGaps(column);
            DoubleStream values = random.ints(product(shape), 0, bound).asDoubleStream();
            writer.put(values.map(x -> gaps && x == 0 ? Double.NaN : x).toArray(), shape);
        }
    }

    private Part part(Dataset data, Column column, ElementType type, boolean plain) throws IOException {
        String name = column.name();
        Part part = new Part(column, Field.of(type, name));
        if (name.equals("id")) {
            part.map(part.field.scale(1 / 16.0), (i, x) -> x / 16);
        } else if (column.isSparse()) {
            part.field = part.field.dense();
        } else if (!plain && !hasGaps(column) && random.nextInt(4) == 0) {
            makeOneHot(part, type);
        } else {
            addArithmetic(data, part, type, plain);
        }
        if (!column.isFixed() && random.nextBoolean()) {
            part.padded = true;
            part.padding = random.nextInt(3) * 50;
            part.field = part.field.pad(part.padding);
            if (isSequence(column) && random.nextInt(3) == 0) {
                part.padLength = 8;
                part.field = part.field.padTo(part.padLength);
            }
        }
        return part;
    }

    private static void makeOneHot(Part part, ElementType type) {
        Column column = part.column;
        int rank = column.isFixed() && column.fixedElements() == 1 ? 0 : column.rank();
        part.oneHot = true;
        part.field = Field.oneHot(column.name(), -1, MAX_VALUE).as(type);
        part.steps = box -> {
            int[] shape = Arrays.copyOf(box.shape, rank + 1);
            shape[rank] = MAX_VALUE + 2;
            return Box.of(shape, index -> {
                double label = rank == 0 ? box.values[0] : box.at(index, 0);
                return label == index[rank] - 1 ? 1.0 : 0.0;
            });
        };
    }

    private void addArithmetic(Dataset data, Part part, ElementType type, boolean plain) throws IOException {
        Column column = part.column;
        if (hasGaps(column) && (type.isInteger() || random.nextBoolean())) {
            part.map(part.field.fill(3), (i, x) -> Double.isNaN(x) ? 3 : x);
        }
        if (type.isFloat() && random.nextBoolean()) {
            Standardizer fitted = random.nextBoolean()
                    ? Standardizer.perFeature(data, column.name())
                    : Standardizer.perChannel(data, column.name());
            List<Double> means = fitted.means(column.name());
            List<Double> deviations = fitted.deviations(column.name());
            part.map(part.field.standardize(fitted), (i, x) -> {
                double deviation = deviations.get(i % means.size());
                return (x - means.get(i % means.size())) / (deviation > 0 ? deviation : 1);
            });
        }
        if (!plain && random.nextBoolean()) {
            part.map(part.field.scale(2.5), (i, x) -> x * 2.5);
        }
        if (!plain && random.nextBoolean()) {
            part.map(part.field.fill(4), (i, x) -> Double.isNaN(x) ? 4 : x);
        }
        if (!plain && column.rank() > 1 && column.size(column.rank() - 1) != VARIABLE && random.nextBoolean()) {
            part.field = part.field.channelsFirst();
            part.steps = part.steps.andThen(Box::channelsFirst);
            part.lengthAxis = 1;
        }
    }

    private static double[] checkJoined(Dataset data, Batch batch, List<Part> parts, int maxLength) {
        Tensor tensor = batch.tensor("x");
        List<List<Box>> boxes = parts.stream()
                .map(part -> Arrays.stream(batch.ids())
                        .mapToObj(id -> part.expected(data, id, maxLength))
                        .toList())
                .toList();
        List<int[]> frames = IntStream.range(0, parts.size())
                .mapToObj(i -> frame(parts.get(i), boxes.get(i)))
                .toList();
        DoubleStream.Builder all = DoubleStream.builder();
        int offset = 0;
        for (int record = 0; record < batch.size(); record++) {
            for (int i = 0; i < parts.size(); i++) {
                Box box = boxes.get(i).get(record);
                assertThat(tensor.shape(record, i)).isEqualTo(box.shape);
                assertThat(tensor.count(record, i)).isEqualTo(box.values.length);
                assertThat(tensor.offset(record, i)).isEqualTo(offset);
                Box placed = parts.get(i).padded ? box.resized(frames.get(i), parts.get(i).padding) : box;
                DoubleStream.of(placed.values).forEach(all);
                offset += placed.values.length;
            }
        }
        assertThat(product(Arrays.stream(tensor.shape()).mapToInt(x -> (int) x).toArray()))
                .isEqualTo(offset)
                .isEqualTo(tensor.count());
        double[] expected = all.build().toArray();
        assertThat(IntStream.range(0, offset).filter(i -> !holds(tensor, i, expected[i])))
                .as("wrong elements of %s", tensor)
                .isEmpty();
        return expected;
    }

    private static int[] frame(Part part, List<Box> boxes) {
        int[] frame = new int[boxes.isEmpty() ? 2 : boxes.get(0).shape.length];
        if (part.padLength > 0) {
            frame[part.lengthAxis] = part.padLength;
        }
        boxes.forEach(box -> Arrays.setAll(frame, axis -> Math.max(frame[axis], box.shape[axis])));
        return frame;
    }

    /** Goes by the segments to find each piece, which must be one of the stretches that its record is cut into. */
    private static void checkPacked(Dataset data, Batch batch, Part part, int row, boolean separated, int maxLength) {
        Tensor tensor = batch.tensor("x");
        long[] segments = batch.tensor("segments").toLongArray();
        long[] positions = batch.tensor("positions").toLongArray();
        long[] lengths = batch.tensor("lengths").toLongArray();
        assertThat(segments).hasSize(batch.rows() * row);
        int afterEnd = part.oneHot ? part.padding : SEPARATOR;
        int[] shape = Arrays.stream(tensor.shape()).mapToInt(x -> (int) x).toArray();
        List<List<int[]>> elementsAt = Stream.<List<int[]>>generate(ArrayList::new)
                .limit(segments.length)
                .toList();
        for (int flat = 0; flat < tensor.count(); flat++) {
            int[] index = indexOf(flat, shape);
            int place = index[0] * row + index[1 + part.lengthAxis];
            index[0] = flat;
            elementsAt.get(place).add(index);
        }
        long[] expectedSegments = new long[segments.length];
        long[] expectedPositions = new long[segments.length];
        for (int piece = 0; piece < batch.size(); piece++) {
            int place = batch.tensor("segments").offset(piece);
            int length = (int) lengths[piece];
            for (int i = 0; i < length; i++) {
                assertThat(expectedSegments[place + i]).isZero();
                expectedSegments[place + i] = place % row == 0 ? 1 : expectedSegments[place - 1] + 1;
                expectedPositions[place + i] = i;
            }
            Box box = part.expected(data, batch.id(piece), maxLength);
            int whole = box.shape[part.lengthAxis] + (separated ? 1 : 0);
            assertThat(IntStream.iterate(0, start -> start <= whole, start -> start + row))
                    .anyMatch(start -> Math.min(row, whole - start) == length
                            && IntStream.range(0, length)
                                    .allMatch(i -> elementsAt.get(place + i).stream()
                                            .allMatch(element -> {
                                                int[] index = Arrays.copyOfRange(element, 1, element.length);
                                                index[part.lengthAxis] = start + i;
                                                return holds(tensor, element[0], box.at(index, afterEnd));
                                            })));
        }
        assertThat(segments).isEqualTo(expectedSegments);
        assertThat(positions).isEqualTo(expectedPositions);
        assertThat(IntStream.range(0, segments.length).filter(place -> segments[place] == 0))
                .allMatch(place ->
                        elementsAt.get(place).stream().allMatch(element -> holds(tensor, element[0], part.padding)));
    }

    private static boolean holds(Tensor tensor, int index, double expected) {
        double found = tensor.getNumber(index).doubleValue();
        if (tensor.type().isInteger()) {
            return found == Math.floor(expected);
        }
        double tolerance = (tensor.type().bytes() == Short.BYTES ? 1e-2 : 1e-5) * (1 + Math.abs(expected));
        return Double.isNaN(expected) ? Double.isNaN(found) : Math.abs(found - expected) <= tolerance;
    }

    private static Box read(Value value) {
        double[] values = new double[product(value.shape())];
        if (!value.column().isSparse()) {
            Arrays.setAll(values, value::getDouble);
        }
        for (int sample = 0, i = 0; value.column().isSparse() && sample < value.size(0); sample++) {
            for (int end = i + value.sampleCount(sample); i < end; i++) {
                values[sample * value.size(1) + value.sparseIndex(i)] += value.getDouble(i);
            }
        }
        return new Box(value.shape(), values);
    }

    private static boolean hasGaps(Column column) {
        return column.type() == ElementType.FLOAT32 || column.type() == ElementType.FLOAT16;
    }

    private static boolean isSequence(Column column) {
        return column.rank() > 0 && column.size(0) == VARIABLE;
    }

    private static int product(int[] shape) {
        return IntStream.of(shape).reduce(1, (a, b) -> a * b);
    }

    private static int[] indexOf(int flat, int[] shape) {
        int[] index = new int[shape.length];
        for (int axis = shape.length - 1, rest = flat; axis >= 0; rest /= shape[axis--]) {
            index[axis] = rest % shape[axis];
        }
        return index;
    }

    private static int[] rotated(int[] values, int by) {
        return IntStream.range(0, values.length)
                .map(i -> values[(i + by) % values.length])
                .toArray();
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
