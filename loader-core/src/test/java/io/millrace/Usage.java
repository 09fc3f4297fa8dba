package io.millrace;

import com.sun.management.UnixOperatingSystemMXBean;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;

/** What this JVM holds outside its heap, garbage included. */
record Usage(long directMiB, long mappings, long descriptors, long threads) {
    static final Usage NONE = new Usage(0, 0, 0, 0);

    private static final BufferPoolMXBean DIRECT = pool("direct");
    private static final BufferPoolMXBean MAPPED = pool("mapped");

    static Usage now() {
        return new Usage(
                DIRECT.getMemoryUsed() >> 20,
                MAPPED.getCount(),
                ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getOpenFileDescriptorCount(),
                ManagementFactory.getThreadMXBean().getThreadCount());
    }

    /** Returns the heap that is still in use after a collection. */
    static double liveHeapMiB() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / 0x1p20;
    }

    Usage max(Usage other) {
        return new Usage(
                Math.max(directMiB, other.directMiB),
                Math.max(mappings, other.mappings),
                Math.max(descriptors, other.descriptors),
                Math.max(threads, other.threads));
    }

    private static BufferPoolMXBean pool(String name) {
        return ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                .filter(pool -> pool.getName().equals(name))
                .findFirst()
                .orElseThrow();
    }
}
