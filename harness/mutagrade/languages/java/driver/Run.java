package mutagrade.driver;

import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/** One run of a program or a suite, in a thread of its own so that System.exit can end it and spare the JVM. */
public abstract class Run implements Runnable {
    private static final long STACK = 4 << 20;
    private static final int MOST_PARKED = 100;
    private static volatile Run current;
    private static volatile int parked;

    final Workspace space;
    final Map<String, Object> request;
    final Map<String, Object> reply = Json.object("status", 0);
    private boolean ended;
    private boolean exited;

    Run(Workspace space, Map<String, Object> request) {
        this.space = space;
        this.request = request;
    }

    /** Stands in for System.exit. It never throws, as a catch of Throwable would then change the outcome. */
    public static void exit(int status) {
        Run run = current;
        if (run == null) {
            Runtime.getRuntime().halt(status);
        }
        synchronized (run) {
            parked++;
            if (!run.ended) {
                run.exited(status);
                run.exited = true;
            }
            run.end();
        }
        while (true) {
            Thread.interrupted();
            LockSupport.park();
        }
    }

    /** Stands in for Java 25's IO.readln, which would keep to the standard input of the JVM's first run. */
    public static String readln() {
        return Console.readLine();
    }

    public static String readln(String prompt) {
        System.out.print(prompt);
        System.out.flush();
        return Console.readLine();
    }

    static int parked() {
        return parked;
    }

    abstract void perform() throws Throwable;

    void exited(int status) {
        reply.put("status", status & 0xFF);
    }

    void failed(Map<String, Object> error) {
        reply.put("status", 1);
        reply.put("error", error);
    }

    @Override
    public final void run() {
        try {
            perform();
        } catch (Throwable error) {
            Map<String, Object> raised = Values.raised(error, space);
            synchronized (this) {
                if (!ended) {
                    failed(raised);
                    reply.put("spent", error instanceof VirtualMachineError || error.getCause() instanceof VirtualMachineError);
                }
            }
        } finally {
            end();
        }
    }

    private synchronized void end() {
        ended = true;
        notifyAll();
    }

    synchronized boolean hasExited() {
        return exited;
    }

    /** Runs to the end, and gives the reply. */
    final Map<String, Object> finish() throws InterruptedException {
        // A suite's test may run a program inside it.
        Run outer = current;
        current = this;
        Thread thread = new Thread(null, this, "main", STACK);
        thread.start();
        synchronized (this) {
            while (!ended) {
                wait();
            }
        }
        if (!hasExited()) {
            thread.join();
        }
        current = outer;
        if (parked > MOST_PARKED) {
            reply.put("spent", true);
        }
        return reply;
    }
}
