package mutagrade.driver;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Tells the harness which of the student's lines is running. It asks by sending a line in mid-request. */
final class Hangs extends Thread {
    private static final int PAUSE_MILLIS = 50;
    private static final int SAMPLES = 25;

    private final InputStream in = new FileInputStream(FileDescriptor.in);
    private final Channel channel;
    private final Workspace space;
    private boolean working;

    Hangs(Channel channel, Workspace space) {
        // Outside the main group, it is not among the threads that student code counts or waits for.
        super(Thread.currentThread().getThreadGroup().getParent(), "hangs");
        this.channel = channel;
        this.space = space;
        setDaemon(true);
    }

    synchronized void setWorking(boolean working) {
        this.working = working;
    }

    @Override
    public void run() {
        try {
            while (!isAsked()) {
                Thread.sleep(PAUSE_MILLIS);
            }
            channel.reply(Json.object("place", place(steadyFrames(space::isStudents))));
        } catch (IOException | InterruptedException | OutOfMemoryError error) {
            // The time-out is then reported without a line.
        }
    }

    private synchronized boolean isAsked() throws IOException {
        return working && in.available() > 0;
    }

    /** The student's frames, outermost first, down to the first method that moves on, which is where the loop is. */
    static List<StackTraceElement> steadyFrames(Predicate<String> isTheirs) throws InterruptedException {
        Thread thread = suspect(isTheirs);
        List<StackTraceElement> steady = thread == null ? List.of() : theirs(thread.getStackTrace(), isTheirs);
        for (int sample = 0; sample < SAMPLES && !steady.isEmpty(); sample++) {
            Thread.sleep(1);
            steady = shared(steady, theirs(thread.getStackTrace(), isTheirs));
        }
        return steady;
    }

    static String place(List<StackTraceElement> steady) {
        if (steady.isEmpty()) {
            return "";
        }
        StackTraceElement frame = steady.get(steady.size() - 1);
        return frame.getFileName() + ", line " + frame.getLineNumber();
    }

    /** The frames down to the first that has moved, which is given at the earlier of its two lines. */
    private static List<StackTraceElement> shared(List<StackTraceElement> before, List<StackTraceElement> now) {
        List<StackTraceElement> frames = new ArrayList<>();
        for (int i = 0; i < Math.min(before.size(), now.size()); i++) {
            StackTraceElement first = before.get(i);
            StackTraceElement second = now.get(i);
            if (!first.getClassName().equals(second.getClassName()) || !first.getMethodName().equals(second.getMethodName())) {
                break;
            }
            frames.add(first.getLineNumber() <= second.getLineNumber() ? first : second);
            if (first.getLineNumber() != second.getLineNumber()) {
                break;
            }
        }
        return frames.isEmpty() ? before : frames;
    }

    /** A thread in the student's code, and one that runs rather than one that waits for it. */
    private static Thread suspect(Predicate<String> isTheirs) {
        Thread found = null;
        for (Map.Entry<Thread, StackTraceElement[]> entry : Thread.getAllStackTraces().entrySet()) {
            if (!theirs(entry.getValue(), isTheirs).isEmpty() && (found == null || entry.getKey().getState() == State.RUNNABLE)) {
                found = entry.getKey();
            }
        }
        return found;
    }

    /** The student's frames, outermost first. */
    private static List<StackTraceElement> theirs(StackTraceElement[] stack, Predicate<String> isTheirs) {
        List<StackTraceElement> frames = new ArrayList<>();
        for (int i = stack.length - 1; i >= 0; i--) {
            // A thread that is parked in exit is left from an earlier run, which may have been on a bug.
            if (stack[i].getClassName().equals(Run.class.getName()) && stack[i].getMethodName().equals("exit")) {
                return List.of();
            }
            if (isTheirs.test(stack[i].getClassName()) && stack[i].getLineNumber() > 0) {
                frames.add(stack[i]);
            }
        }
        return frames;
    }
}
