package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.Categories;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class FieldStepsTest extends CommandTest {
    private static final String PETS = "label,a,b,c d,user\ndog,0,,3,7\ncat,-2,0,0,7\ndog,0,0,1,8\n";

    @Test
    void numbersATextLabelByNamesByTrainingDataOrByASavedFile() throws IOException {
        Path train = write("train.csv", PETS);
        Path test = write("test.csv", "label,user\ndog,8\nemu,7\n");
        assertThat(values(train, "y=category(label,dog,cat)")).isEqualTo("[0, 1, 0]");
        assertThat(values(train, "y:int32=onehot(label,cat,'dog')")).isEqualTo("[0, 1, 1, 0, 0, 1]");
        assertThat(values(test, "y=category(label,from=" + train + ",unknown=true)"))
                .isEqualTo("[1, 2]");
        assertThat(values(test, "y:int32=onehot(user,from=" + train + ",min=2)"))
                .isEqualTo("[0, 1, 1, 0]");
        assertThat(values(test, "y=category(label,from=" + train + ",top=1)")).isEqualTo("[0, 1]");
        Categories.of(List.of("emu", "dog")).save(folder.resolve("labels.txt"));
        assertThat(values(test, "y=category(label,saved=" + folder.resolve("labels.txt") + ")"))
                .isEqualTo("[1, 0]");

        run("batches", test, "--field", "y=category(label,from=" + train + ")").fails(1, "\"emu\"");
        run("batches", test, "--field", "y=category(label)").fails(2, "from=PATH");
        run("batches", test, "--field", "y=category(label,dog,min=2)").fails(2, "only with from=PATH");
    }

    @Test
    void takesARangeOfColumnsWhereverItTakesSeveral() throws IOException {
        Path pets = write("pets.csv", PETS);
        assertThat(values(pets, "x:int32=fill(a..c d,9)")).isEqualTo("[0, 9, 3, -2, 0, 0, 0, 0, 1]");
        assertThat(values(pets, "x:int32=ismissing('a'..'b')")).isEqualTo("[0, 1, 0, 0, 0, 0]");
        assertThat(values(pets, "x:float32=log1p(fill(a..b,0),0)")).isEqualTo("[0.0, 0.0, 0.0, 0.0, 0.0, 0.0]");
        assertThat(values(pets, "x:int64=hash(user..user,1000)"))
                .startsWith("[" + Long.remainderUnsigned(0x915F11BBBFB2963DL, 1000) + ",");
        assertThat(values(write("dots.csv", "a,a..b,b\n1,2,3\n"), "x=a..b")).isEqualTo("[2]");

        run("batches", pets, "--field", "x=a..b").fails(2, "x:float32=a..b");
        run("batches", pets, "--field", "x:float32=b..a").fails(2, "the other way round");
        run("batches", pets, "--field", "x:float32=a..z").fails(2, "\"z\"");
    }

    @Test
    void makesLabelsPaddingExcerptsAndMultiHotVectorsOfSequences() throws IOException {
        Path data = numbered("a.mill", 4);
        assertThat(values(data, "y=pad(nexttokens(tokens,tokens),-1)")).endsWith("2, -1, -1, 2, 3, -1]");
        assertThat(values(data, "x=padleft(padmultiple(tokens,2))")).endsWith("0, 0, 1, 2, 0, 1, 2, 3]");
        assertThat(values(data, "x=centerexcerpt(tokens,1)")).isEqualTo("[0, 1, 1, 2]");
        assertThat(values(data, "x=randomexcerpt(tokens,2)")).matches("\\[0, 0, 1, 0, 1, 2, (1, 2|2, 3)]");
        assertThat(values(data, "x:int32=multihot(onehot(tokens))")).endsWith("0, 1, 1, 0, 0, 1, 1, 1]");
    }

    private static String values(Path path, String field) {
        return run("batches", path, "--no-shuffle", "--field", field)
                .each("fields", field.substring(0, 1), "values")
                .get(0)
                .toString();
    }
}
