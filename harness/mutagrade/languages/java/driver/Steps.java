package mutagrade.driver;

import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import java.util.function.ObjIntConsumer;

/** Tells the harness of each step of a project's tests, as `languages.events` describes, and can abandon one. */
final class Steps implements IntConsumer, ObjIntConsumer<Process> {
    private static final int RESERVE = 1 << 20;

    /** The tags or categories that a test must have one of, if there are any, and those that it must not have. */
    final List<Object> tags;
    final List<Object> excludedTags;
    final boolean wantsLabels;
    /** Whether the framework is to run exactly as the project has set it up, for `import` to compare with. */
    final boolean isPlain;

    private final Channel channel;
    private final Workspace space;
    private final Set<Object> work;
    private final Set<Object> skip;
    private final boolean stopsAtFailure;
    private final Equality equality;
    /** Given up when the heap is full, so that this can still be said. */
    private byte[] reserve = new byte[RESERVE];

    private String key;
    /** The name of the current step, or null if it is a group. */
    private String name;
    private Thread runner;
    private Set<Thread> olderThreads = Set.of();
    /** The step that was running when the harness last asked where it was. */
    private String askedAbout;
    /** An exit or a stop, which fails the step even if its code catches the error. */
    private Map<String, Object> accident;
    /** Whether the runner is waiting for a thread that has timed out, and so is in none of the project's code. */
    private volatile boolean isWaiting;
    private boolean over;

    Steps(Channel channel, Workspace space, Map<String, Object> plan, Map<String, Object> request) {
        this.channel = channel;
        this.space = space;
        tags = Json.list(plan.get("tags"));
        excludedTags = Json.list(plan.get("excluded_tags"));
        isPlain = Boolean.TRUE.equals(plan.get("plain"));
        work = new HashSet<>(Json.list(plan.get("work")));
        skip = new HashSet<>(Json.list(request.getOrDefault("skip", List.of())));
        wantsLabels = Boolean.TRUE.equals(request.get("describe"));
        stopsAtFailure = Boolean.TRUE.equals(request.get("stop"));
        equality = plan.get("probing") == null ? null : new Equality(space, work, Json.map(plan.get("probing")));
        Hooks.onExit = this;
        Hooks.onSignal = this;
    }

    boolean skipsAny() {
        return !skip.isEmpty();
    }

    /** Whether a test or a group is not to run, by its own key or by that of a group around it. */
    boolean skips(String key) {
        for (int end = 0; end < key.length() && skipsAny(); end++) {
            if ((end == 0 || key.charAt(end) == '#' || key.startsWith("::", end)) && skip.contains(key.substring(0, end))) {
                return true;
            }
        }
        return skip.contains(key);
    }

    /** Says that what runs from now on is the doing of this test, or with no name, of this group. */
    synchronized void begin(String key, String name) {
        this.name = name;
        if (!key.equals(this.key) && !skips(key)) {
            this.key = key;
            accident = null;
            runner = Thread.currentThread();
            olderThreads = Threads.all();
            send(Json.object("event", "step", "key", key));
        }
    }

    /** `outcome` is "passed", "failed" or "skipped". `labels` is null unless they are wanted. */
    void end(String key, String name, String outcome, Throwable error, Map<String, Object> labels) {
        Map<String, Object> event = Json.object("event", "ended", "key", key, "name", name, "outcome", outcome, "labels", labels);
        if (equality != null) {
            event.put("doubt", equality.takeDoubt());
        }
        conclude(event, outcome.equals("failed") ? error : null);
    }

    /** A group's fixtures or its source of cases have ended. `error` is null if they threw nothing. */
    void endGroup(String key, Throwable error) {
        conclude(Json.object("event", "broken", "key", key), error);
    }

    private void conclude(Map<String, Object> event, Throwable error) {
        // An exception's own methods may be the student's, and may hang, so no lock is held while they run.
        Map<String, Object> raised = error == null ? null : Values.raised(error, space);
        if (raised != null && isTimeOut(raised) && !isPlain) {
            isWaiting = true;
            event.put("overran", Threads.overrun(Threads.busySince(olderThreads, space), (String) raised.get("message")));
        }
        synchronized (this) {
            isWaiting = false;
            boolean wasCutShort = accident != null || raised != null && isTimeOut(raised);
            if (accident != null) {
                raised = accident;
                accident = null;
                Thread.interrupted();
            }
            if (raised != null) {
                event.putAll(Json.object("outcome", "failed", "error", raised));
            }
            // A framework leaves a test that has timed out running, at the cost of the tests that follow.
            if (wasCutShort && !isPlain && !Threads.stop(Threads.busySince(olderThreads, space))) {
                event.put("spent", true);
            }
            if (event.containsKey("outcome") && !skips((String) event.get("key"))) {
                send(event);
            }
        }
        if (raised != null && stopsAtFailure) {
            finish();
        } else if (event.containsKey("spent")) {
            rest();
        }
    }

    private static boolean isTimeOut(Map<String, Object> raised) {
        String said = Json.list(raised.get("types")).get(0) + " " + raised.get("message");
        return said.contains("Timeout") || said.contains("timed out");
    }

    /** The framework itself has thrown, as JUnit 5 does when memory runs out. */
    void giveUp(Throwable error) {
        reserve = null;
        Map<String, Object> raised = Values.raised(error, space);
        synchronized (this) {
            send(Json.object("event", name == null ? "broken" : "ended", "key", key == null ? "" : key, "name", name,
                    "outcome", "failed", "error", raised, "spent", key != null));
        }
        finish();
    }

    void finish() {
        send(Json.object("event", "done"));
        rest();
    }

    /** Waits for the harness to end the process. */
    private void rest() {
        synchronized (this) {
            over = true;
        }
        while (true) {
            Thread.interrupted();
            LockSupport.park();
        }
    }

    /** The code has called exit. */
    @Override
    public void accept(int status) {
        Error error = new Error("System.exit(" + status + ")");
        Map<String, Object> raised = Values.raised(error, space);
        raised.put("limit", "exit");
        synchronized (this) {
            accident = accident == null ? raised : accident;
        }
        throw error;
    }

    /** The tests want to send a signal to a process of theirs, which only the harness can do. */
    @Override
    public void accept(Process process, int signal) {
        send(Json.object("event", "signal", "pid", process.pid(), "number", signal));
    }

    void tellPlace() throws InterruptedException {
        synchronized (this) {
            askedAbout = key;
        }
        List<StackTraceElement> frames = Hangs.steadyFrames(work::contains);
        String function = frames.isEmpty() ? "" : frames.get(0).getClassName() + "." + frames.get(0).getMethodName();
        send(Json.object("event", "place", "place", Hangs.place(frames), "function", function));
    }

    /** Ends the step whose time is up, unless it has ended meanwhile. */
    synchronized void abandon() {
        if (key != null && key.equals(askedAbout)) {
            accident = Values.raised(new Error("It was stopped, as its time was up."), space);
            Set<Thread> threads = Threads.busySince(olderThreads, space);
            if (!isWaiting) {
                threads.add(runner);
            }
            Threads.stop(threads);
        }
    }

    private synchronized void send(Map<String, Object> event) {
        try {
            if (!over) {
                channel.reply(event);
            }
            over |= Boolean.TRUE.equals(event.get("spent"));
        } catch (IOException closed) {
            Runtime.getRuntime().halt(1);
        }
    }
}
