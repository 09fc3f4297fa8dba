package io.millrace.internal.io;

/** Memory that shows some bytes of a {@link Storage} for the moment. It stays safe to read for as long as this is held. */
public interface Loan {
    /** Returns the address of a position of the storage. */
    long addressOf(long position);

    /** Tells whether the memory still shows those bytes. Once it has said no, it never says yes. */
    boolean isValid();
}
