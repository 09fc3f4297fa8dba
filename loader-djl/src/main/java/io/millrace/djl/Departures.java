package io.millrace.djl;

import ai.djl.ndarray.BaseNDManager;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Notices arrays that leave a manager and its descendants while they are still open. Views and results are born in the
 * manager of the array that they come from, so this covers them too.
 *
 * <p>DJL has no listener for this, and engines accept only their own managers, which cannot be extended. So a manager's
 * protected table of resources is replaced with one that reports what enters and leaves.
 */
final class Departures {
    /** Null under a version of DJL that keeps its resources otherwise. */
    private static final @Nullable VarHandle RESOURCES = findResources();

    private final Set<Object> absent = ConcurrentHashMap.newKeySet();

    @SuppressWarnings("serial")
    private final class Table extends ConcurrentHashMap<String, AutoCloseable> {
        @Override
        public AutoCloseable put(String id, AutoCloseable resource) {
            absent.remove(id);
            if (resource instanceof NDManager child && !watch(child)) {
                absent.add(id);
            }
            return super.put(id, resource);
        }

        @Override
        public AutoCloseable remove(Object id) {
            AutoCloseable resource = super.remove(id);
            if (resource instanceof NDArray array && !array.isReleased()) {
                absent.add(id);
            }
            return resource;
        }
    }

    /** Starts watching a manager that holds nothing yet, and tells whether that is possible. */
    boolean watch(NDManager manager) {
        if (RESOURCES == null
                || !(manager instanceof BaseNDManager base)
                || !(RESOURCES.get(base) instanceof ConcurrentHashMap<?, ?> held && held.isEmpty())) {
            return false;
        }
        RESOURCES.set(base, new Table());
        return true;
    }

    /** Tells whether an array has left and not come back. It counts even if closed since, for it may have left views. */
    boolean any() {
        return !absent.isEmpty();
    }

    private static @Nullable VarHandle findResources() {
        try {
            return MethodHandles.privateLookupIn(BaseNDManager.class, MethodHandles.lookup())
                    .findVarHandle(BaseNDManager.class, "resources", ConcurrentHashMap.class);
        } catch (ReflectiveOperationException e) {
            return null;
        }
    }
}
