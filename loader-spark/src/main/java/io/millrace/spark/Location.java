package io.millrace.spark;

import io.millrace.Dataset;
import io.millrace.Manifest;
import io.millrace.ReadOptions;
import io.millrace.RemoteDatasets;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.SparkEnv;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.apache.spark.util.SerializableConfiguration;
import org.apache.spark.util.Utils;
import org.jspecify.annotations.Nullable;

/**
 * A path on one of Hadoop's file systems, with all that an executor needs to reach it.
 *
 * @param cache the folder of each node's cache of files that are not local; if empty, Spark's scratch space
 */
record Location(Path path, Broadcast<SerializableConfiguration> configuration, String cache, long cacheBytes)
        implements Serializable {
    static final String PATH = "path";
    static final String CACHE = "spark.millrace.cache";
    static final String CACHE_SIZE = "spark.millrace.cacheSize";

    static Location of(SparkSession spark, CaseInsensitiveStringMap options) {
        if (!options.containsKey(PATH) || options.containsKey("paths")) {
            throw new IllegalArgumentException(
                    "the format millrace takes exactly one path; to read several, load each and use union");
        }
        Configuration configuration = configuration(spark, options);
        return new Location(
                qualified(options, configuration),
                SerializableConfiguration.broadcast(spark.sparkContext(), configuration),
                spark.conf().get(CACHE, ""),
                JavaUtils.byteStringAsBytes(spark.conf()
                        .get(CACHE_SIZE, String.valueOf(ReadOptions.defaults().cacheSize()))));
    }

    /** Returns the path of {@link #of}, without the cost of a broadcast. */
    static Path pathOf(SparkSession spark, CaseInsensitiveStringMap options) {
        return qualified(options, configuration(spark, options));
    }

    static String withoutPassword(String path) {
        return path.replaceFirst("://[^/]*:[^/]*@", "://");
    }

    Location resolve(String name) {
        return new Location(new Path(path, name), configuration, cache, cacheBytes);
    }

    /** Returns this node's scratch space, which Spark clears even if a process is killed. */
    static java.nio.file.Path scratch() {
        return java.nio.file.Path.of(Utils.getLocalDir(SparkEnv.get().conf()));
    }

    /** Opens a file, or a folder as it was with a manifest, through this node's cache. */
    Dataset openCached(@Nullable Manifest manifest) throws IOException {
        ReadOptions options = ReadOptions.defaults()
                .withCache(cache.isEmpty() ? scratch() : java.nio.file.Path.of(cache))
                .withCacheSize(cacheBytes);
        return RemoteDatasets.open(new HadoopFile(this), manifest, options);
    }

    /** Tells whether every process can map the path. On a cluster, that takes a shared mount. */
    boolean isLocal() {
        return "file".equals(path.toUri().getScheme());
    }

    java.nio.file.Path toLocal() {
        return new File(path.toUri().getPath()).toPath();
    }

    /** Returns the file system; the local one without its {@code .crc} files, which the library would not update. */
    FileSystem fileSystem() throws IOException {
        FileSystem system = path.getFileSystem(configuration.value().value());
        return system instanceof LocalFileSystem local ? local.getRaw() : system;
    }

    boolean exists() throws IOException {
        return fileSystem().exists(path);
    }

    boolean isFile() throws IOException {
        try {
            return fileSystem().getFileStatus(path).isFile();
        } catch (FileNotFoundException e) {
            return false;
        }
    }

    /** Returns the names in this folder; none if it does not exist. */
    List<String> list() throws IOException {
        try {
            return Arrays.stream(fileSystem().listStatus(path))
                    .map(status -> status.getPath().getName())
                    .toList();
        } catch (FileNotFoundException e) {
            return List.of();
        }
    }

    /** Deletes this file, if it exists. */
    void delete() throws IOException {
        fileSystem().delete(path, false);
    }

    /** Returns the path for messages, and so without a password. */
    @Override
    public String toString() {
        return isLocal() ? toLocal().toString() : withoutPassword(path.toString());
    }

    private static Configuration configuration(SparkSession spark, CaseInsensitiveStringMap options) {
        Configuration configuration = spark.sessionState().newHadoopConf();
        options.asCaseSensitiveMap().forEach(configuration::set);
        return configuration;
    }

    private static Path qualified(CaseInsensitiveStringMap options, Configuration configuration) {
        Path path = new Path(options.get(PATH));
        return Unchecked.get(() -> path.getFileSystem(configuration).makeQualified(path));
    }
}
