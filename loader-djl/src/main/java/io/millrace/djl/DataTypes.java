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
            case INT8 -> DataType.INT8;
            case UINT8, TEXT, BYTES -> DataType.UINT8;
            case INT16 -> DataType.INT16;
            case UINT16 -> DataType.UINT16;
            case INT32 -> DataType.INT32;
            case UINT32 -> DataType.UINT32;
            case INT64 -> DataType.INT64;
            case UINT64 -> DataType.UINT64;
            case BOOL -> DataType.BOOLEAN;
            case FLOAT16 -> DataType.FLOAT16;
            case BFLOAT16 -> DataType.BFLOAT16;
            case FLOAT32 -> DataType.FLOAT32;
            case FLOAT64 -> DataType.FLOAT64;
        };
    }
}
