package io.millrace.formats.arrow;

import io.millrace.formats.internal.Json;
import io.millrace.formats.internal.ipc.ArrowArray;
import io.millrace.formats.internal.ipc.ArrowField;
import io.millrace.formats.internal.ipc.ArrowSchema;
import io.millrace.formats.internal.ipc.ArrowType;
import io.millrace.formats.internal.ipc.ArrowType.Kind;
import io.millrace.formats.internal.ipc.IpcFile;
import io.millrace.schema.Column;
import io.millrace.schema.Limits;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** What Arrow's tensor types say of their axes. Those whose axes are permuted are read as they are stored. */
final class Tensors {
    private static final String FIXED = "arrow.fixed_shape_tensor";

    private Tensors() {}

    /** Shows a file's tensors of one shape, which Arrow stores flat, with a level of lists for each axis. */
    static IpcFile unfolded(IpcFile file) {
        List<ArrowField> stored = file.schema().fields();
        List<int[]> shapes = stored.stream().map(Tensors::fixedShape).toList();
        if (shapes.stream().allMatch(shape -> shape.length < 2)) {
            return file;
        }
        List<ArrowField> fields = IntStream.range(0, stored.size())
                .mapToObj(index -> unfolded(stored.get(index), shapes.get(index)))
                .toList();
        List<IpcFile.Batch> batches = file.batches().stream()
                .map(batch -> new IpcFile.Batch(
                        batch.rows(),
                        IntStream.range(0, stored.size())
                                .mapToObj(index -> unfolded(batch.arrays().get(index), shapes.get(index)))
                                .toList()))
                .toList();
        return new IpcFile(
                file.path(), file.data(), new ArrowSchema(fields, file.schema().metadata()), batches);
    }

    /** Returns the shape of tensors of so many axes, of which any may vary. */
    static int[] variableShape(ArrowField field, int rank) {
        List<?> uniform = axes(field, "uniform_shape");
        return IntStream.range(0, rank)
                .map(axis ->
                        uniform.size() == rank && uniform.get(axis) instanceof Integer size ? size : Column.VARIABLE)
                .toArray();
    }

    static boolean isPermuted(ArrowField field) {
        List<?> order = axes(field, "permutation");
        return !order.equals(IntStream.range(0, order.size()).boxed().toList());
    }

    /** Returns no axes for any other field. */
    private static int[] fixedShape(ArrowField field) {
        if (!field.extension().equals(FIXED)
                || field.type().kind() != Kind.FIXED_LIST
                || field.dictionary() != null
                || isPermuted(field)) {
            return new int[0];
        }
        int[] shape = axes(field, "shape").stream()
                .mapToInt(axis -> axis instanceof Integer size ? Math.max(size, 0) : 0)
                .toArray();
        double elements = Arrays.stream(shape).asDoubleStream().reduce(1, (a, b) -> a * b);
        return elements > 0 && elements == field.type().width() && shape.length <= Limits.RANK ? shape : new int[0];
    }

    private static ArrowField unfolded(ArrowField field, int[] shape) {
        if (shape.length < 2) {
            return field;
        }
        ArrowField inner = field.child(0);
        for (int axis = shape.length - 1; axis > 0; axis--) {
            inner = inner.within(ArrowType.of(Kind.FIXED_LIST, shape[axis]));
        }
        return new ArrowField(
                field.name(), ArrowType.of(Kind.FIXED_LIST, shape[0]), List.of(inner), field.metadata(), null);
    }

    private static ArrowArray unfolded(ArrowArray array, int[] shape) {
        if (shape.length < 2) {
            return array;
        }
        ArrowArray inner = array.child(0);
        for (int axis = shape.length - 1; axis > 0; axis--) {
            inner = new ArrowArray(inner.length() / shape[axis], 0, List.of(), List.of(inner), null);
        }
        return new ArrowArray(array.length(), array.nulls(), array.buffers(), List.of(inner), null);
    }

    private static List<?> axes(ArrowField field, String key) {
        return Json.items(
                Json.parse(field.metadata().get(ArrowField.EXTENSION_METADATA)).get(key));
    }
}
