package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.Dataset;
import io.millrace.Loader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BatchesTest extends CommandTest {
    @Test
    void packsSequencesAndSaysWhichRowEachPieceIsIn() throws IOException {
        Result packed = run(
                "batches",
                numbered("a.mill", 4),
                "--no-shuffle",
                "--pack",
                "5,9",
                "--field",
                "x=tokens",
                "--field",
                "s=segments(tokens)");

        assertThat(packed.each("ids")).hasToString("[[1, 2, 0, 3]]");
        assertThat(packed.each("rows")).hasToString("[[0, 0, 1, 1]]");
        assertThat(packed.each("fields", "x", "values")).hasToString("[[1, 9, 1, 2, 9, 9, 1, 2, 3, 9]]");
        assertThat(packed.each("fields", "s", "values")).hasToString("[[1, 1, 2, 2, 2, 1, 2, 2, 2, 2]]");
    }

    @Test
    void mixesByWeightWithTheIdsOfTheUnfilteredConcatenation() throws IOException {
        Object[] mix = {numbered("a.mill", 30), numbered("b.mill", 120), "--weights", "1,4", "--where", "label=1"};
        List<Integer> kept =
                IntStream.range(0, 150).filter(id -> id % 3 == 1).boxed().toList();

        List<Object> ids = new ArrayList<>();
        for (Object batch : run("batches", mix, "--batch-size", 5).each("ids")) {
            assertThat((List<?>) batch).filteredOn(id -> (int) id < 30).hasSize(1);
            ids.addAll((List<?>) batch);
        }
        assertThat(ids).containsExactlyInAnyOrderElementsOf(kept);
        assertThat(run("scan", mix, "--json", "--pack", 8).each("records")).containsExactly(kept.size());
    }

    @Test
    void mixesDocumentsWithChatsThatHaveALossMask() throws IOException {
        Object[] mix = {
            Files.writeString(
                    folder.resolve("chats.jsonl"),
                    "{\"tokens\": [1, 2, 3], \"mask\": [0, 0, 1]}\n{\"tokens\": [5], \"mask\": [1]}\n"),
            Files.writeString(folder.resolve("documents.jsonl"), "{\"tokens\": [7, 8, 9]}\n{\"tokens\": [4]}\n"),
            "--weights",
            "1,1",
            "--field",
            "y=nexttokens(tokens,mask)"
        };

        assertThat(run("batches", mix, "--constant", "mask=1,tokens", "--ids", "0,2")
                        .each("fields", "y", "values"))
                .hasToString("[[-100, 3, -100, 8, 9, -100]]");
        run("batches", mix).fails(1, "--constant");
        run("batches", mix, "--constant", "mask").fails(2, "mask=1,tokens");
        run("batches", mix, "--constant", "other=1").fails(2, "no path has a column");
    }

    @Test
    void refusesWeightsAndPackingThatDoNotFit() throws IOException {
        Path file = numbered("a.mill", 4);

        run("batches", file, file, "--weights", 1).fails(2, "2 paths and 1 weight");
        run("batches", file, file, "--weights", "1,0").fails(2, "must be above 0");
        run("batches", file, "--pack", "1,2,3").fails(2, "--pack takes a length");
        run("batches", file, "--pack", 8, "--ids", 1).fails(2, "leave out");
    }

    private Path data;

    @BeforeEach
    void writeData() throws IOException {
        data = numbered("data.mill", 10);
    }

    @Test
    void deliversTheLibrarysOrder() throws IOException {
        try (Dataset same = Dataset.open(data);
                Loader loader = Loader.builder(same).batchSize(4).seed(7).build()) {
            assertThat(run("batches", data, "--batch-size", 4, "--seed", 7, "--epoch", 2)
                            .each("ids"))
                    .isEqualTo(loader.epoch(2).stream()
                            .map(batch -> parse(Arrays.toString(batch.ids())))
                            .toList());
        }
    }

    @Test
    void printsEpochStepAndARanksIds() {
        assertThat(run("batches", data, "--no-shuffle", "--batch-size=4", "--drop-last", "--rank=1", "--world-size=2")
                        .json())
                .containsExactly(
                        parse("{'epoch':0,'step':0,'ids':[1,3],'fields':{}}"),
                        parse("{'epoch':0,'step':1,'ids':[5,7],'fields':{}}"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            x:float32=scale(id,0.5)           | [2]   | [1.0,0.5]
            x:float64=id, onehot(label)       | [2,4] | [2.0,0.0,0.0,1.0,1.0,0.0,1.0,0.0]
            x:int32=onehot(label,-1,2)        | [2,4] | [0,0,0,1,0,0,1,0]
            x:int32=onehot(label,observed)    | [2,3] | [0,0,1,0,1,0]
            x:int64=tokens                    | [3]   | [1,2,1]
            x:int64=pad(tokens)               | [2,2] | [1,2,1,0]
            x:int32=padto(scale('tokens', 2),3,-1)  | [2,3] | [2,4,-1,2,-1,-1]
            x=lengths(tokens)                 | [2]   | [2,1]
            x=mask(tokens)                    | [2,2] | [1,1,1,0]
            """)
    void makesTheFieldThatIsDescribed(String field, String shape, String values) {
        Result result = run("batches", data, "--ids", "2,1", "--field", field);
        assertThat(result.each("fields", "x", "shape")).containsExactly(parse(shape));
        assertThat(result.each("fields", "x", "values")).containsExactly(parse(values));
    }

    @Test
    void countsTheElementsOfVariableFieldsOnly() {
        Result result = run("batches", data, "--ids", "3,0,1", "--field", "t:int64=pad(tokens)", "--field", "y=label");
        assertThat(result.each("fields", "t", "counts")).containsExactly(List.of(3, 0, 1));
        assertThat(result.each("fields", "y", "counts")).containsOnlyNulls();
    }

    @Test
    void takesAwkwardColumnNamesAndFillsMissingValues() throws IOException {
        Path table = write("t.csv", "mel bin,weight (kg),\"a,'b\"\n1,,3\n4,5,6\n");
        assertThat(run("batches", table, "--ids", 0, "--field", "x:float64=mel bin,fill(weight (kg),9),'a,''b'")
                        .each("fields", "x", "values"))
                .containsExactly(List.of(1.0, 9.0, 3.0));
        run("batches", table, "--field", "x=weight (kg)").fails(2, "missing");
        assertThat(run("scan", table, "--json").each("records")).containsExactly(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            label                   | NAME:TYPE=PART
            x:float=label           | no type
            x:float32=lable         | its columns are id, label, tokens
            x:float32=scal(id,2)    | no step
            x:float32=scale(id)     | a comma and a number
            x:float32=scale(id,two) | expected a number
            x:float32=pad(tokens    | closing parenthesis
            x:float32='id           | closing quote
            x:float32=id,           | expected a column
            """)
    void explainsAWrongField(String field, String evidence) {
        run("batches", data, "--field", field).fails(2, evidence);
    }

    @Test
    void showsTheFilesIdsOfFilteredRecords() {
        Result result =
                run("batches", data, "--where", "label<1", "--where", "id>0", "--no-shuffle", "--field", "x=id");
        assertThat(result.each("ids"))
                .containsExactly(List.of(3, 6, 9))
                .isEqualTo(result.each("fields", "x", "values"));
    }

    @Test
    void resumesAgainAndAgainThroughOneStateFile() {
        Object[] options = {"batches", data, "--batch-size", 4, "--epoch", 1, "--epochs", 3};
        Path state = folder.resolve("state");
        List<String> lines = new ArrayList<>(
                run(options, "--limit", 0, "--save-state", state).lines());
        for (int limit : new int[] {2, 1, 4, 5, 1}) {
            lines.addAll(run(options, "--limit", limit, "--resume", state, "--save-state", state)
                    .lines());
        }
        assertThat(lines).hasSize(9).isEqualTo(run(options).lines());
    }

    @Test
    void savesStateOverNoOtherFileUnlessForced() throws IOException {
        Path notes = write("notes.txt", "mine");
        run("batches", data, "--save-state", notes).fails(1, "--force");
        assertThat(notes).hasContent("mine");
        run("batches", data, "--save-state", notes, "--force").lines();
        assertThat(Files.readString(notes)).startsWith("millrace checkpoint");
    }

    @Test
    void refusesAStateFromOtherDataAsBadData() throws IOException {
        Path state = folder.resolve("state");
        run("batches", data, "--save-state", state).lines();
        run("batches", numbered("other.mill", 11), "--resume", state).fails(1, "cannot resume", "11 records");
        run("batches", data, "--resume", state, "--field", "x=nothing").fails(2, "nothing");
    }

    @Test
    void takesDefaultsFromACntkConfigurationUnlessOptionsAreGiven() throws IOException {
        Path text = write("a.ctf", "|s 0:1 2:5\n|s 1:2\n|s 1:3\n|s 1:4\n|s 1:5\n|s 1:6\n");
        Path config = write("a.cntk", """
                reader = [
                    readerType = "CNTKTextFormatReader"
                    file = "%s"
                    randomize = false
                    input = [ s = [ dim = 3 ; format = "sparse" ] ]
                ]
                """.formatted(text));
        List<Integer> inOrder = List.of(0, 1, 2, 3, 4, 5);
        assertThat(run("batches", config, "--seed", 3).each("ids")).containsExactly(inOrder);
        assertThat(run("batches", config, "--shuffle").each("ids")).doesNotContain(inOrder);
        assertThat(run("batches", config, "--ids", "0,1", "--field", "x=s").each("fields", "x"))
                .containsExactly(parse("{'type':'float32','shape':[2,3],'values':[1.0,5.0,2.0],'counts':[2,1],"
                        + "'indices':[0,2,1],'sampleOffsets':[0,2,3]}"));
    }

    @Test
    void scansEveryColumnInEachEpoch() {
        Result result = run("scan", data, "--json", "--epoch", 3, "--epochs", 2);
        assertThat(result.each("epoch")).containsExactly(3, 4);
        assertThat(result.each("records")).containsExactly(10, 10);
        assertThat(result.each("bytes")).containsOnly(10 * 4 + 10 + 13 * 4);
        for (Object epoch : result.json()) {
            double seconds = (Double) at(epoch, "seconds");
            assertThat(at(epoch, "recordsPerSecond")).isEqualTo(10 / seconds);
            assertThat((Double) at(epoch, "waitSeconds")).isBetween(0.0, seconds);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "--batch-size=0,at least 1",
        "--rank=1,world of 1",
        "--ids=10,no record 10",
        "--window=lots,512MiB",
        "--epochs=0,1 or more",
        "--limit=-1,0 or more",
        "--length-of=nothing,no column",
        "--where=label,not a condition",
        "--sead=1,--seed"
    })
    void refusesAnImpossibleOptionAsBadUsage(String option, String evidence) {
        run("batches", data, option).fails(2, evidence);
    }
}
