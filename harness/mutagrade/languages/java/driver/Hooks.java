package mutagrade.driver;

import java.util.function.IntConsumer;
import java.util.function.ObjIntConsumer;

/**
 * What a whole project's classes call in place of System.exit and Process.destroy.
 *
 * <p>A copy of this class lies among theirs, so it needs no other of ours. In a JVM that a test has started, no
 * handler is set, and each method does what the one that it replaces would.
 */
public final class Hooks {
    private static final int TERMINATE = 15;
    private static final int KILL = 9;

    static volatile IntConsumer onExit;
    static volatile ObjIntConsumer<Process> onSignal;

    private Hooks() { }

    @SuppressWarnings("removal")
    public static void exit(int status) {
        // Tests that expect an exit catch it with a security manager.
        if (System.getSecurityManager() != null) {
            System.getSecurityManager().checkExit(status);
        }
        if (onExit != null) {
            onExit.accept(status);
        }
        System.exit(status);
    }

    public static void exit(Runtime runtime, int status) {
        exit(status);
    }

    public static void destroy(Process process) {
        signal(process, TERMINATE);
        process.destroy();
    }

    public static Process destroyForcibly(Process process) {
        signal(process, KILL);
        return process.destroyForcibly();
    }

    private static void signal(Process process, int number) {
        if (onSignal != null && process.getClass().getClassLoader() == null && process.isAlive()) {
            onSignal.accept(process, number);
        }
    }
}
