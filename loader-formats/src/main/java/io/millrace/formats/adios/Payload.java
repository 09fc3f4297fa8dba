package io.millrace.formats.adios;

import io.millrace.schema.DataException;
import io.millrace.schema.Remedy;
import io.millrace.source.DataFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The values of one block, wherever they are: in a file as they are, compressed, or in the index. It gives them in the
 * writer's byte order, with long doubles narrowed. For many threads.
 */
final class Payload {
    private static final long MAX_DECODED_BYTES =
            Math.min(Integer.MAX_VALUE - Long.BYTES, Runtime.getRuntime().maxMemory() / 2);

    private final Owner owner;
    private final BpType type;
    private final int subfile;
    private final long position;
    private final long rawBytes;
    private final long storedBytes;
    private final @Nullable Compression transform;
    private final byte @Nullable [] inline;
    private final boolean plain;
    private volatile @Nullable DataFile file;
    private volatile byte @Nullable [] decoded;
    private volatile boolean decodes;

    /** What the blocks of a variable share. */
    record Owner(Subfiles storage, BpFooter footer, String variable) {}

    Payload(Owner owner, Characteristics set, int subfile, long position) {
        this.owner = owner;
        this.subfile = subfile;
        this.position = position;
        type = set.type;
        transform = set.transform;
        inline = set.strings.isEmpty() ? set.value : set.strings.get(0);
        rawBytes = inline == null ? set.rawBytes() : inline.length;
        storedBytes = set.storedBytes();
        plain = inline == null && type != BpType.FLOAT128 && (transform == null || transform.isRaw());
    }

    Optional<String> transform() {
        return Optional.ofNullable(transform).map(Compression::name);
    }

    /** Says why the values cannot be decoded, if that is so. */
    Optional<String> refusal() {
        if (transform == null || (!owner.footer().adios2() && Compression.SUPPORTED.contains(transform.name()))) {
            return Optional.empty();
        }
        return Optional.of("is stored with " + (owner.footer().adios2() ? "ADIOS2's operator " : "the transform ")
                + transform.name() + ", which is not supported; write it again with none, or with one of ADIOS 1.x's "
                + String.join(", ", Compression.SUPPORTED));
    }

    boolean belongsTo(Subfiles storage, String variable) {
        return owner.storage().equals(storage) && owner.variable().equals(variable);
    }

    int subfile() {
        return subfile;
    }

    long position() {
        return position;
    }

    long rawBytes() {
        return rawBytes;
    }

    boolean needsSwap() {
        return type.partBytes() > 1 && owner.footer().encoding().isBigEndian();
    }

    /** Tells whether the bytes at the {@link #position} are already those of a column. */
    boolean isInPlace() {
        return plain && !needsSwap();
    }

    /** Checks that the stored bytes exist. */
    void checkStored() throws IOException {
        if (inline == null) {
            file();
        }
    }

    /** Checks that the block gives as many bytes as it claims, before memory is set aside for them. */
    void checkDecodes() throws IOException {
        if (!plain && !decodes) {
            decoded();
        }
    }

    /** Returns the file that holds the stored bytes, having checked that it does. */
    DataFile file() throws IOException {
        DataFile known = file;
        if (known == null) {
            known = owner.storage().file(subfile);
            if (position < 0 || storedBytes > known.size() - position || (plain && rawBytes > storedBytes)) {
                throw new DataException(known.path() + ": " + this + " needs " + (plain ? rawBytes : storedBytes)
                        + " bytes, which are not there; copy the file again, or save the rest with `millrace recover`");
            }
            file = known;
        }
        return known;
    }

    /** Fills what remains of {@code target} with the values from a byte offset on. */
    void copy(long offset, ByteBuffer target) throws IOException {
        if (plain) {
            file().read(position + offset, target);
        } else {
            target.put(decoded(), (int) offset, target.remaining());
        }
    }

    /** Brings in the stored bytes behind some of the values. */
    void readAhead(long offset, long length) throws IOException {
        if (plain) {
            file().readAhead(position + offset, length);
        } else if (inline == null && decoded == null) {
            file().readAhead(position, storedBytes);
        }
    }

    boolean isClosed() {
        return owner.storage().isClosed();
    }

    /** Lets go of the decoded bytes. */
    void forget() {
        decoded = null;
    }

    @Override
    public String toString() {
        return "the block of \"" + owner.variable() + "\" at byte " + position;
    }

    private byte[] decoded() throws IOException {
        byte[] bytes = inline != null && type != BpType.FLOAT128 ? inline : decoded;
        return bytes != null ? bytes : decodeOnce();
    }

    private synchronized byte[] decodeOnce() throws IOException {
        byte[] bytes = decoded;
        if (bytes == null) {
            bytes = inline != null ? inline : load();
            bytes = type == BpType.FLOAT128 ? narrow(bytes) : bytes;
            decoded = bytes;
            decodes = true;
            BlockCache.SHARED.add(this, bytes.length);
        }
        return bytes;
    }

    private byte[] load() throws IOException {
        DataFile source = file();
        if (Math.max(rawBytes, storedBytes) > MAX_DECODED_BYTES) {
            throw new DataException(source.path() + ": " + this + " claims " + rawBytes + " bytes, but only "
                    + MAX_DECODED_BYTES + " can be decoded at once (half the heap, and under 2 GiB); raise -Xmx, or"
                    + " write smaller blocks");
        }
        boolean raw = transform == null || transform.isRaw();
        byte[] stored = new byte[(int) (raw ? Math.min(rawBytes, storedBytes) : storedBytes)];
        source.read(position, ByteBuffer.wrap(stored));
        try {
            if (raw && stored.length < rawBytes) {
                throw new IOException("it is shorter than its shape");
            }
            return transform == null || raw ? stored : transform.decode(stored, (int) rawBytes);
        } catch (IOException e) {
            throw new DataException(
                    source.path() + ": " + this + " cannot be decoded (" + e.getMessage()
                            + "); the file looks damaged, so restore it from a copy",
                    e);
        }
    }

    private byte[] narrow(byte[] longDoubles) throws DataException {
        ByteOrder order = owner.footer().encoding().order();
        ByteBuffer wide = ByteBuffer.wrap(longDoubles).order(order);
        LongDouble layout = owner.storage()
                .layoutOf(wide)
                .orElseThrow(() -> new DataException(owner.storage().path() + ": " + this + " holds long doubles whose"
                                + " layout cannot be told from their bytes; give the setting " + BpFormat.LONG_DOUBLE
                                + " as x86, binary128 (ARM, s390x) or double-double (POWER)")
                        .proposing(Remedy.GIVE_SETTING));
        byte[] doubles = new byte[longDoubles.length / 2];
        ByteBuffer narrow = ByteBuffer.wrap(doubles).order(order);
        for (int at = 0; at < longDoubles.length; at += LongDouble.BYTES) {
            if (layout.overflows(wide, at)) {
                throw new DataException(owner.storage().path() + ": element " + at / LongDouble.BYTES + " of " + this
                        + " is a long double that does not fit float64; write the variable as doubles");
            }
            narrow.putDouble(layout.toDouble(wide, at));
        }
        return doubles;
    }
}
