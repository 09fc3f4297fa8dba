package io.millrace.djl;

import ai.djl.engine.Engine;
import ai.djl.ndarray.types.DataType;
import io.millrace.Tensor;
import io.millrace.schema.ElementType;
import java.util.Map;

/** Which of DJL's types a tensor has, and whether an engine can hold it. */
final class DataTypes {
    /** The types on which DJL's PyTorch binding aborts the process rather than throwing, and what to use instead. */
    private static final Map<ElementType, ElementType> PYTORCH_SUBSTITUTES = Map.of(
            ElementType.INT16, ElementType.INT32,
            ElementType.UINT16, ElementType.INT32,
            ElementType.UINT32, ElementType.INT64,
            ElementType.UINT64, ElementType.INT64,
            ElementType.BFLOAT16, ElementType.FLOAT32);

    private DataTypes() {}

    static DataType of(Tensor tensor, Engine engine) {
        ElementType substitute = PYTORCH_SUBSTITUTES.get(tensor.type());
        if (substitute != null && engine.getEngineName().equals("PyTorch")) {
            throw new IllegalArgumentException("field \"" + tensor.name() + "\" is " + tensor.type()
                    + ", which DJL's PyTorch engine cannot hold; convert it with as(ElementType." + substitute.name()
                    + ")");
        }
        return of(tensor.type());
    }

    static DataType of(ElementType type) {
        return switch (type) {
            case TEXT, BYTES -> DataType.UINT8;
            case BOOL -> DataType.BOOLEAN;
            default -> DataType.valueOf(type.name());
        };
    }
}
