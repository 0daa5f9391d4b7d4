package mutagrade.driver;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;

/** Finds and stops the threads that a test has left running. */
final class Threads {
    private static final int SPARE = 16;

    private Threads() { }

    static Set<Thread> all() {
        ThreadGroup root = Thread.currentThread().getThreadGroup();
        while (root.getParent() != null) {
            root = root.getParent();
        }
        Thread[] threads = new Thread[root.activeCount() + SPARE];
        Set<Thread> found = byIdentity();
        for (int index = root.enumerate(threads) - 1; index >= 0; index--) {
            found.add(threads[index]);
        }
        return found;
    }

    /** The threads that are not among the older ones, and that are at work in the project's code. */
    static Set<Thread> busySince(Set<Thread> older, Workspace space) {
        Set<Thread> busy = byIdentity();
        for (Thread thread : all()) {
            if (older.contains(thread) || thread == Thread.currentThread()) {
                continue;
            }
            for (StackTraceElement frame : thread.getStackTrace()) {
                if (space.holds(frame.getClassName())) {
                    busy.add(thread);
                }
            }
        }
        return busy;
    }

    /** Whether none of them will go on using the processor. From Java 20 on, a thread can only be interrupted. */
    static boolean stop(Set<Thread> threads) {
        boolean stopped = true;
        for (Thread thread : threads) {
            try {
                Thread.class.getMethod("stop").invoke(thread);
            } catch (ReflectiveOperationException unsupported) {
                stopped &= thread.getState() == Thread.State.WAITING || !thread.isAlive();
                thread.interrupt();
            }
        }
        return stopped;
    }

    private static Set<Thread> byIdentity() {
        return Collections.newSetFromMap(new IdentityHashMap<>());
    }
}
