package io.millrace.bench.jobs;

import io.millrace.Categories;
import io.millrace.Dataset;
import io.millrace.Field;
import io.millrace.Loader;
import io.millrace.LoaderBuilder;
import io.millrace.ReadOptions;
import io.millrace.bench.data.FeatureSamples;
import io.millrace.bench.data.JobSamples;
import io.millrace.bench.data.Samples;
import io.millrace.source.Access;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.Function;

/** A loader for each field of fine-tuning, click logs and audio. */
final class FieldJobs {
    private static final int EXCERPT = 16_000;

    private FieldJobs() {}

    static LoaderBuilder of(String name) throws IOException {
        return switch (name) {
            case "next-tokens" -> chats().batchSize(64).field("x", Field.nextTokens("x", "trained"));
            case "packed-next-tokens" -> packed(JobSamples.chats()).field("y", Field.nextTokens("x", "trained"));
            case "constant-mask" -> {
                Dataset chats = JobSamples.chats();
                yield packed(chats.select("x").withConstant(chats.schema().column("trained"), 1, "x"))
                        .field("y", Field.nextTokens("x", "trained"));
            }
            case "packed-mask" -> packed(JobSamples.chats()).field("y", Field.int64("trained"));
            case "packed-tokens" ->
                Loader.builder(Samples.open("tokens"))
                        .pack(2048, 0)
                        .batchSize(8)
                        .field("x", Field.int64("x"));
            case "record-starts" ->
                Loader.builder(Samples.open("tokens"))
                        .truncate(64)
                        .batchSize(512)
                        .field("x", Field.int64("x").pad());
            case "pad-left" ->
                chats().batchSize(64).field("x", Field.int64("x").padLeft().padToMultiple(8));
            case "pad-right" ->
                chats().batchSize(64).field("x", Field.int64("x").pad());
            case "log1p" -> clicks(Field.float32(JobSamples.COUNTS).fill(0).log1p());
            case "is-missing" -> clicks(Field.isMissing(JobSamples.COUNTS));
            case "hashed" -> clicks(ids(column -> Field.hashed(column, 1_000_003)));
            case "integer-categories" -> {
                Categories categories = Categories.fit(JobSamples.clicks(), JobSamples.IDS[0]);
                yield clicks(ids(column -> Field.category(column, categories)));
            }
            case "hashed-text" ->
                Loader.builder(FeatureSamples.texts()).batchSize(1024).field("x", Field.hashed("x", 1_000_003));
            case "multi-hot" ->
                Loader.builder(JobSamples.tags())
                        .batchSize(1024)
                        .field("x", Field.oneHot("x").multiHot());
            case "excerpt" -> excerpts(Access.MAPPED);
            case "positional-excerpt" -> excerpts(Access.POSITIONAL);
            default -> throw new IllegalArgumentException("no field " + name);
        };
    }

    private static LoaderBuilder chats() throws IOException {
        return Loader.builder(JobSamples.chats()).lengthOf("x");
    }

    private static LoaderBuilder packed(Dataset data) {
        return Loader.builder(data).lengthOf("x").pack(2048, 0).batchSize(8).field("x", Field.int64("x"));
    }

    private static LoaderBuilder clicks(Field field) throws IOException {
        return Loader.builder(JobSamples.clicks()).batchSize(1024).field("x", field);
    }

    private static Field ids(Function<String, Field> field) {
        return Arrays.stream(JobSamples.IDS).map(field).reduce(Field::join).orElseThrow();
    }

    private static LoaderBuilder excerpts(Access access) throws IOException {
        return Loader.builder(Dataset.open(
                        JobSamples.recordings(), ReadOptions.defaults().withAccess(access)))
                .batchSize(32)
                .field("x", Field.float32("x").randomExcerpt(EXCERPT).scale(1.0 / 32_768));
    }
}
