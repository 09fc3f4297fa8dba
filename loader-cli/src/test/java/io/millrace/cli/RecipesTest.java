package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.millrace.Categories;
import io.millrace.docs.Snippets;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import javax.sound.sampled.AudioFileFormat;
import javax.sound.sampled.AudioFormat;
import javax.sound.sampled.AudioInputStream;
import javax.sound.sampled.AudioSystem;
import org.junit.jupiter.api.Test;

/** Runs each program of {@code docs/recipes} as its page says, on small files of the kind that it starts from. */
class RecipesTest extends CommandTest {
    @Test
    void photos() throws Exception {
        for (int photo = 0; photo < 43; photo++) {
            String kind = photo < 40 ? "train/" + (photo % 2 == 0 ? "cat" : "dog") : "test/dog";
            Path file = Files.createDirectories(folder.resolve(kind)).resolve(photo + ".jpg");
            ImageIO.write(new BufferedImage(300 + photo, 240, BufferedImage.TYPE_3BYTE_BGR), "jpg", file.toFile());
        }
        List<String> epoch = List.of(
                "Train on x float32[32, 3, 224, 224] and y int64[32]",
                "Train on x float32[8, 3, 224, 224] and y int64[8]",
                "Test on x float32[3, 3, 224, 224] and y int64[3]");
        assertThat(recipe("photos", "train", "test"))
                .contains("Classes: [cat, dog]")
                .containsSequence(epoch);
        assertThat(run("dump", folder.resolve("test.mill"), "--columns", "label")
                        .each("label"))
                .containsOnly(1);
    }

    @Test
    void fineTuning() throws Exception {
        String chat = "{\"tokens\": [11, 12, 13], \"answer\": [0, 1, 1]}\n";
        String twiceAsLong = "{\"tokens\": [1, 2, 3, 4, 5, 6, 7], \"answer\": [0, 0, 1, 1, 1, 1, 1]}\n";
        Path chats = write("chats.jsonl", chat.repeat(2 * 8 * 2048 / 4 - 2) + twiceAsLong);
        run("convert", "-o", folder.resolve("chats.mill"), chats).lines();
        String step = "Train on tokens int64[%d, 2048] with " + 3 * 8 * 2048 / 4 + " labels";
        assertThat(recipe("fine-tuning", "chats.mill", "0", "1")).hasSize(6).containsOnly(step.formatted(8));
        // The last checkpoint was saved after the first of the last epoch's two steps.
        assertThat(recipe("fine-tuning", "chats.mill", "1", "2")).containsExactly(step.formatted(4));
    }

    @Test
    void clickLogs() throws Exception {
        Files.createDirectory(folder.resolve("logs"));
        for (String part : List.of("a", "b")) {
            String rows = IntStream.range(0, 500)
                    .mapToObj(row ->
                            "%d,site%d,%s,%d.5,%d\n".formatted(row, row % 3, row % 7 == 0 ? "" : row, row, row % 2))
                    .collect(Collectors.joining());
            write("logs/" + part + ".csv", "user,site,views,price,clicked\n" + rows);
        }
        List<String> lines = recipe("click-logs", "logs");
        int trained = Integer.parseInt(lines.get(0).replaceAll(".*y float32\\[(\\d+).*", "$1"));
        String tensors = " on [numbers float32[%1$d, 3], ids int64[%1$d, 2], y float32[%1$d]]";
        assertThat(trained).isEven().isBetween(850, 950);
        assertThat(lines)
                .containsExactly("Train" + tensors.formatted(trained), "Validate" + tensors.formatted(1000 - trained));
        assertThat(Categories.load(folder.resolve("sites.txt")).names()).containsExactly("site0", "site1", "site2");
    }

    @Test
    void audio() throws Exception {
        for (int clip = 1; clip <= 5; clip++) {
            Path file = Files.createDirectories(folder.resolve(clip < 3 ? "words/no" : "words/yes"))
                    .resolve(clip + ".wav");
            byte[] samples = new byte[2 * 5000 * clip];
            samples[0] = (byte) clip;
            AudioFormat format = new AudioFormat(16_000, 16, 1, true, false);
            AudioInputStream sound =
                    new AudioInputStream(new ByteArrayInputStream(samples), format, samples.length / 2);
            AudioSystem.write(sound, AudioFileFormat.Type.WAVE, file.toFile());
        }
        assertThat(recipe("audio", "words"))
                .containsExactly("Train on [x float32[5, 16000], length int64[5], y int64[5]]");
        assertThat(run("dump", folder.resolve("words.mill")).each("audio"))
                .map(audio -> ((List<?>) audio).get(0) + " of " + ((List<?>) audio).size())
                .containsExactly("1 of 5000", "2 of 10000", "3 of 15000", "4 of 20000", "5 of 25000");
    }

    @Test
    void bucket() throws Exception {
        Snippets.writeImages(folder);
        byte[] file = Files.readAllBytes(folder.resolve("train.mill"));
        HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 512);
        server.createContext("/train.mill", exchange -> RemoteTest.answer(exchange, file));
        server.start();
        try {
            String url = "http://127.0.0.1:" + server.getAddress().getPort() + "/train.mill";
            List<String> lines = recipe("bucket", url, "0", "2");
            assertThat(lines).hasSize(7).startsWith("Train on x float32[128, 28, 28] and y int64[128]");
            assertThat(lines.get(6)).matches("Fetched 47\\d{4} bytes");
            assertThat(recipe("bucket", url, "0", "1"))
                    .singleElement()
                    .asString()
                    .startsWith("Fetched");
        } finally {
            server.stop(0);
        }
    }

    private List<String> recipe(String name, String... arguments) throws IOException, InterruptedException {
        return Snippets.runProgram("docs/recipes/" + name + ".md", folder, arguments);
    }
}
