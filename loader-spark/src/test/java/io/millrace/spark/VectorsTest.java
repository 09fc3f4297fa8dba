package io.millrace.spark;

import static io.millrace.spark.Frames.range;
import static io.millrace.spark.Frames.read;
import static io.millrace.spark.Frames.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.ml.feature.HashingTF;
import org.apache.spark.ml.feature.VectorAssembler;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.linalg.SparseVector;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VectorsTest {
    private static final Vector DENSE = Vectors.dense(1, 2, 3, 4);
    private static final Vector SPARSE = Vectors.sparse(4, new int[] {3}, new double[] {7});

    @TempDir
    Path folder;

    @Test
    void writesDenseAndSparseVectorsAlike() throws IOException {
        write(vectors(DENSE, SPARSE, null)).save(folder.toString());

        assertThat(signature()).isEqualTo("float64[*]");
        assertThat(read(folder).toJSON().collectAsList())
                .containsExactly("{\"v\":[1.0,2.0,3.0,4.0]}", "{\"v\":[0.0,0.0,0.0,7.0]}", "{\"v\":[]}");
    }

    @Test
    void takesTheSizeThatSparkMlHasNoted() throws IOException {
        Dataset<Row> columns = range(0, 2, 1).selectExpr("id as a", "id * 2 as b", "0 as c", "0 as d", "5 as e");
        Dataset<Row> rows = new VectorAssembler()
                .setInputCols(columns.columns())
                .setOutputCol("v")
                .transform(columns);
        write(rows.select("v")).option("type.v", "float32").save(folder.toString());

        assertThat(signature()).isEqualTo("float32[5]");
        assertThat(read(folder).toJSON().collectAsList())
                .containsExactly("{\"v\":[0.0,0.0,0.0,0.0,5.0]}", "{\"v\":[1.0,2.0,0.0,0.0,5.0]}");
    }

    @Test
    void keepsWideVectorsSparse() throws IOException {
        Dataset<Row> rows = new HashingTF()
                .setInputCol("words")
                .setOutputCol("v")
                .transform(range(0, 1, 1).selectExpr("array('mill', 'mill') as words"))
                .select("v");
        write(rows).save(folder.toString());

        int index = rows.first().<SparseVector>getAs(0).indices()[0];
        assertThat(signature()).isEqualTo("sparse float64[*,262144]");
        assertThat(read(folder).toJSON().first()).isEqualTo("{\"v\":[{\"indices\":[" + index + "],\"values\":[2.0]}]}");
    }

    @Test
    void appendsVectorsToASparseColumn() {
        write(vectors(SPARSE)).option("type.v", "sparse float32[*,4]").save(folder.toString());
        write(vectors(DENSE)).mode("append").save(folder.toString());

        assertThat(read(folder).toJSON().collectAsList())
                .containsExactly(
                        "{\"v\":[{\"indices\":[3],\"values\":[7.0]}]}",
                        "{\"v\":[{\"indices\":[0,1,2,3],\"values\":[1.0,2.0,3.0,4.0]}]}");
    }

    @Test
    void refusesAVectorOfAnotherSizeOrOneTooWideToMakeDense() {
        assertThatThrownBy(() -> write(vectors(SPARSE))
                        .option("type.v", "sparse float32[*,9]")
                        .save(folder.toString()))
                .hasMessageContaining("has a vector of size 4");
        assertThatThrownBy(() -> write(vectors(Vectors.sparse(1 << 20, new int[0], new double[0])))
                        .save(folder.toString()))
                .hasMessageContaining("set the option type.v to \"sparse float64[*,1048576]\"");
    }

    private static Dataset<Row> vectors(Vector... values) {
        List<Row> rows =
                Arrays.stream(values).map(value -> RowFactory.create(value)).toList();
        return Sessions.shared()
                .createDataFrame(rows, new StructType().add("v", SQLDataTypes.VectorType()))
                .coalesce(1);
    }

    private String signature() throws IOException {
        return Frames.schema(folder).column("v").signature();
    }
}
