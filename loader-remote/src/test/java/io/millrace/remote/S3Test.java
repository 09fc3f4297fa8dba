package io.millrace.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Properties;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The SDK is always given a region, credentials and an endpoint on loopback, and never this user's own files. */
class S3Test extends Served {
    private static final String RCLONE = System.getProperty("millrace.rclone", "");

    @TempDir
    Path scratch;

    private Properties before;
    private Process rclone;

    @BeforeEach
    void isolate() throws IOException {
        before = (Properties) System.getProperties().clone();
        System.setProperty("aws.disableEc2Metadata", "true");
        System.setProperty(
                "aws.configFile", Files.createFile(scratch.resolve("config")).toString());
        System.setProperty(
                "aws.sharedCredentialsFile",
                Files.createFile(scratch.resolve("credentials")).toString());
        Files.createDirectory(served.resolve("bucket"));
    }

    @AfterEach
    void restore() {
        System.setProperties(before);
        if (rclone != null) {
            rclone.destroyForcibly();
        }
    }

    @Test
    void readsAFolderAndAFileFromARealServer() throws IOException {
        Data.folder(served.resolve("bucket/my data+1/v=1"), 3, 2000);
        Data.file(served.resolve("bucket/a.mill"), 500, 1);
        configure(startRclone(), "s3cret");
        assertSameEpoch(open(URI.create("s3://bucket/my%20data+1/v=1/"), options(4)), "bucket/my data+1/v=1");
        assertSameEpoch(open(URI.create("s3://bucket/a.mill"), options(64)), "bucket/a.mill");
        assertThatThrownBy(() -> open(URI.create("s3://bucket/b.mill"), options(4)))
                .isInstanceOf(NoSuchFileException.class)
                .hasMessageContainingAll("s3://bucket/b.mill", "NoSuchKey");
    }

    @Test
    void takesEverythingFromAProfile() throws IOException {
        Data.folder(served.resolve("bucket"), 2, 100);
        Files.writeString(scratch.resolve("config"), """
                [profile lab]
                region = eu-west-1
                aws_access_key_id = AKIDOURS
                aws_secret_access_key = s3cret
                endpoint_url = %s
                """.formatted(startRclone().replace("127.0.0.1", "localhost")));
        System.setProperty("aws.profile", "lab");
        assumeTrue(System.getenv().keySet().stream()
                .noneMatch(name -> name.matches("AWS_(ENDPOINT_URL.*|ACCESS_KEY_ID)")));
        assertSameEpoch(open(URI.create("s3://bucket"), options(4)), "bucket");
    }

    @Test
    void aWrongKeyIsNamedWithoutTheSignature() throws IOException {
        Data.file(served.resolve("bucket/a.mill"), 10, 1);
        configure(startRclone(), "wr0ng");
        StringWriter trace = new StringWriter();
        catchThrowable(() -> open(URI.create("s3://bucket/a.mill"), options(4)))
                .printStackTrace(new PrintWriter(trace));
        assertThat(trace.toString())
                .contains("s3://bucket/a.mill", "403 SignatureDoesNotMatch")
                .doesNotContain("wr0ng", "AKIDOURS", "X-Amz");
    }

    @Test
    void followsABucketToItsRegion() throws IOException {
        Data.file(served.resolve("bucket/a.mill"), 500, 1);
        configure(server.url("").toString(), "s3cret");
        server.refusals = request -> request.target().contains("ap-south-1")
                ? null
                : "301 Moved Permanently\r\nx-amz-bucket-region: ap-south-1";
        assertSameEpoch(open(URI.create("s3://bucket/a.mill"), options(64)), "bucket/a.mill");
    }

    @Test
    void refusesCredentialsInTheUrl() {
        assertThatThrownBy(() -> open(URI.create("s3://key:s3cret@bucket/a.mill"), options(4)))
                .hasMessageContaining("s3://BUCKET/KEY")
                .hasMessageNotContaining("s3cret");
    }

    private static void configure(String endpoint, String secret) {
        System.setProperty("aws.endpointUrlS3", endpoint);
        System.setProperty("aws.region", "us-east-1");
        System.setProperty("aws.accessKeyId", "AKIDOURS");
        System.setProperty("aws.secretAccessKey", secret);
    }

    /** Returns its endpoint. */
    private String startRclone() throws IOException {
        assumeFalse(RCLONE.isEmpty(), "-Dmillrace.rclone names no program");
        rclone = new ProcessBuilder(
                        RCLONE,
                        "serve",
                        "s3",
                        served.toString(),
                        "--addr",
                        "127.0.0.1:0",
                        "--auth-key",
                        "AKIDOURS,s3cret",
                        "--config",
                        "")
                .redirectErrorStream(true)
                .start();
        Pattern address = Pattern.compile("http://127.0.0.1:\\d+");
        return rclone.inputReader()
                .lines()
                .flatMap(line -> address.matcher(line).results())
                .findFirst()
                .orElseThrow()
                .group();
    }
}
