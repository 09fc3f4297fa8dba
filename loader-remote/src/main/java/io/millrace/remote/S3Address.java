package io.millrace.remote;

import java.io.IOException;
import java.net.URI;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Configuration;
import software.amazon.awssdk.services.s3.presigner.S3Presigner;

/** An object or a prefix in a bucket. The SDK finds the credentials, the region and the endpoint, and signs a URL. */
final class S3Address implements Address {
    private static final Duration SIGNED_FOR = Duration.ofHours(1);
    /** A signature ends with its credentials, and the SDK hands out some with little more than a minute left. */
    private static final long REUSED_NANOS = TimeUnit.SECONDS.toNanos(30);

    private final Bucket bucket;
    private final String key;
    private volatile @Nullable Signed signed;

    private record Signed(URI url, S3Presigner signer, long nanos) {}

    /** What the addresses of one dataset share. */
    private static final class Bucket {
        final String name;
        private @Nullable String region;
        private @Nullable S3Presigner signer;

        Bucket(String name) {
            this.name = name;
        }

        /** Amazon wants the bucket in the host's name. Other stores often have no such names, but take it in the path. */
        synchronized S3Presigner signer() {
            if (signer == null) {
                S3Presigner byPath = newSigner(true);
                signer = sign(byPath, "any").getHost().matches(".*\\.(amazonaws\\.com(\\.cn)?|api\\.aws)")
                        ? newSigner(false)
                        : byPath;
            }
            return signer;
        }

        synchronized void moveTo(String newRegion) {
            if (!newRegion.equals(region)) {
                region = newRegion;
                signer = null;
            }
        }

        URI sign(S3Presigner presigner, String key) {
            return presigner
                    .presignGetObject(request -> request.signatureDuration(SIGNED_FOR)
                            .getObjectRequest(get -> get.bucket(name).key(key)))
                    .httpRequest()
                    .getUri();
        }

        private S3Presigner newSigner(boolean byPath) {
            return S3Presigner.builder()
                    .region(region == null ? null : Region.of(region))
                    .serviceConfiguration(S3Configuration.builder()
                            .pathStyleAccessEnabled(byPath)
                            .build())
                    .build();
        }
    }

    private S3Address(Bucket bucket, String key) {
        this.bucket = bucket;
        this.key = key;
    }

    static Address of(URI url) {
        String bucket = url.getRawAuthority();
        if (bucket == null
                || !bucket.matches("[\\w.-]+")
                || url.getRawQuery() != null
                || url.getRawFragment() != null) {
            throw new IllegalArgumentException(
                    "write an S3 URL as s3://BUCKET/KEY, with ? as %3F and # as %23; credentials"
                            + " and the endpoint come from the AWS environment variables or profile");
        }
        return new S3Address(new Bucket(bucket), url.getPath().replaceAll("^/|/+$", ""));
    }

    @Override
    public String name() {
        return "s3://" + bucket.name + (key.isEmpty() ? "" : "/" + key);
    }

    @Override
    public Address resolve(String name) {
        return new S3Address(bucket, key.isEmpty() ? name : key + "/" + name);
    }

    @Override
    public URI url() throws IOException {
        if (key.isEmpty()) {
            throw new NoSuchFileException(name(), null, "a bucket is no file");
        }
        try {
            S3Presigner signer = bucket.signer();
            Signed last = signed;
            if (last == null || !last.signer().equals(signer) || System.nanoTime() - last.nanos() > REUSED_NANOS) {
                last = new Signed(bucket.sign(signer, key), signer, System.nanoTime());
                signed = last;
            }
            return last.url();
        } catch (SdkException e) {
            throw new IOException(
                    name() + " cannot be read, since the AWS SDK lacks a region or credentials; set AWS_REGION,"
                            + " AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or name a profile in AWS_PROFILE. It says: "
                            + e.getMessage(),
                    e);
        }
    }

    @Override
    public Optional<String> authorization() {
        return Optional.empty();
    }

    @Override
    public boolean adaptsTo(Response failure) {
        String region = failure.header("x-amz-bucket-region");
        boolean elsewhere = region.matches("[a-z0-9-]+") && (failure.status == 301 || failure.status == 400);
        if (elsewhere) {
            bucket.moveTo(region);
        }
        signed = null;
        return elsewhere || failure.code.equals("ExpiredToken");
    }
}
