package io.millrace.spark;

import io.millrace.Dataset;
import io.millrace.ReadOptions;
import io.millrace.RemoteDatasets;
import io.millrace.schema.DataException;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;
import org.apache.spark.SparkEnv;
import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.Utils;
import org.jspecify.annotations.Nullable;

/** A dataset that is not local, as it was at one moment. Each process reads what it needs of it through the cache. */
final class CachedSnapshot implements Serializable {
    static final String CACHE = "spark.millrace.cache";
    static final String CACHE_SIZE = "spark.millrace.cacheSize";

    private static final long serialVersionUID = 1;

    private final Location location;
    private final String cache;
    private final long cacheBytes;
    // A folder is known by its manifest, and a file by its fingerprint.
    private final @Nullable Snapshot folder;
    private final long fingerprint;

    /** On the driver, reads a folder's manifest or a file's footer. */
    CachedSnapshot(SparkSession spark, Location location) throws IOException {
        this.location = location;
        cache = spark.conf().get(CACHE, "");
        cacheBytes = JavaUtils.byteStringAsBytes(spark.conf()
                .get(CACHE_SIZE, String.valueOf(ReadOptions.defaults().cacheSize())));
        folder = location.isFile() ? null : Snapshot.of(location);
        try (Dataset data = openNow()) {
            fingerprint = data.source().fingerprint();
        }
    }

    Dataset open() throws IOException {
        Dataset data = openNow();
        if (data.source().fingerprint() != fingerprint) {
            data.close();
            throw new DataException(data.name() + " was overwritten after it was opened; open it again");
        }
        return data;
    }

    private Dataset openNow() throws IOException {
        ReadOptions options = ReadOptions.defaults()
                .withCache(Path.of(
                        cache.isEmpty() ? Utils.getLocalDir(SparkEnv.get().conf()) : cache))
                .withCacheSize(cacheBytes);
        return RemoteDatasets.open(new HadoopFile(location), folder == null ? null : folder.manifest(), options);
    }
}
