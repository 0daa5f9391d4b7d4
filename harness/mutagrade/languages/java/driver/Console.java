package mutagrade.driver;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOError;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** The standard streams as student code sees them. Closing one spares the pipe beneath it. */
final class Console {
    private static volatile InputStream input;
    private static volatile boolean inputRanOut;
    private static volatile OutputStream copy;
    private static InputStream linesSource;
    private static BufferedReader lines;

    private Console() { }

    /** Output is unbuffered, so that a line printed just before the JVM's death is not lost. */
    static void reset() {
        type("");
        System.setOut(new PrintStream(output(FileDescriptor.out), true, StandardCharsets.UTF_8));
        System.setErr(new PrintStream(output(FileDescriptor.err), true, StandardCharsets.UTF_8));
    }

    /** Puts this text on standard input. */
    static void type(String text) {
        inputRanOut = false;
        input = new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8)) {
            @Override
            public synchronized int read(byte[] into, int start, int length) {
                int size = super.read(into, start, length);
                inputRanOut |= size < 0;
                return size;
            }
        };
        System.setIn(input);
    }

    /** Gives this text a line at a time, and notes in the output each time that code asks for one. */
    static void typeAtTerminal(String text, boolean staysOpen) {
        inputRanOut = false;
        input = new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8)) {
            private int lineEnd;

            @Override
            public synchronized int read() {
                return ask() ? super.read() : -1;
            }

            @Override
            public synchronized int read(byte[] into, int start, int length) {
                if (length == 0) {
                    return 0;
                }
                return ask() ? super.read(into, start, Math.min(length, available())) : -1;
            }

            @Override
            public synchronized byte[] readAllBytes() {
                int start = pos;
                while (ask()) {
                    pos = lineEnd;
                }
                return Arrays.copyOfRange(buf, start, pos);
            }

            @Override
            public synchronized int available() {
                return Math.max(lineEnd - pos, 0);
            }

            /** Whether there is anything to read, once a new line has been taken if need be. */
            private boolean ask() {
                if (pos < lineEnd) {
                    return true;
                }
                new PrintStream(output(FileDescriptor.out), true, StandardCharsets.UTF_8).print("\0asks\0");
                if (pos == count && staysOpen) {
                    Run.exit(0);
                }
                lineEnd = pos;
                while (lineEnd < count && buf[lineEnd++] != '\n') {
                    continue;
                }
                inputRanOut |= pos == count;
                return pos < count;
            }
        };
        System.setIn(input);
    }

    /** The next line of standard input, or null. What was read ahead goes with the input that it came from. */
    static synchronized String readLine() {
        if (linesSource != System.in) {
            linesSource = System.in;
            lines = new BufferedReader(new InputStreamReader(linesSource, StandardCharsets.UTF_8));
        }
        try {
            return lines.readLine();
        } catch (IOException error) {
            throw new IOError(error);
        }
    }

    static InputStream input() {
        return input;
    }

    /** Whether code has asked standard input for more than it held. */
    static boolean inputRanOut() {
        return inputRanOut;
    }

    static FileOutputStream output(FileDescriptor descriptor) {
        return new FileOutputStream(descriptor) {
            @Override
            public void write(int letter) throws IOException {
                write(new byte[] {(byte) letter});
            }

            @Override
            public void write(byte[] bytes) throws IOException {
                write(bytes, 0, bytes.length);
            }

            @Override
            public void write(byte[] bytes, int start, int length) throws IOException {
                super.write(bytes, start, length);
                OutputStream kept = copy;
                if (kept != null && descriptor == FileDescriptor.out) {
                    kept.write(bytes, start, length);
                }
            }

            @Override
            public void close() { }
        };
    }

    /** From now on, standard output is also written here, unless this is null. */
    static void copyTo(OutputStream stream) {
        copy = stream;
    }
}
