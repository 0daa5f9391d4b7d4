package mutagrade.driver;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;

/**
 * A main method that passes for a process. It is run to its end when its output or status is first asked for,
 * so tests can send it input but cannot hold a dialogue with it.
 */
final class Launched extends Process {
    private final ByteArrayOutputStream input = new ByteArrayOutputStream();
    private final Output output;
    private final Output errors;
    private final boolean merged;
    private final Run run;
    private Integer status;

    Launched(Workspace space, Method main, List<String> arguments, ProcessBuilder builder) throws IOException {
        output = new Output(builder.redirectOutput());
        errors = new Output(builder.redirectError());
        merged = builder.redirectErrorStream();
        if (builder.redirectInput().file() != null) {
            input.write(Files.readAllBytes(builder.redirectInput().file().toPath()));
        }
        String[] args = arguments.toArray(new String[0]);
        for (int index = 0; index < args.length && builder.directory() != null; index++) {
            // A JVM cannot change its folder, so the files that the program is given get their full paths.
            File file = new File(builder.directory(), args[index]);
            args[index] = file.isFile() ? file.getPath() : args[index];
        }
        main.setAccessible(true);
        run = new Run(space, Map.of()) {
            @Override
            void perform() throws IllegalAccessException {
                try {
                    main.invoke(null, (Object) args);
                } catch (InvocationTargetException thrown) {
                    thrown.getCause().printStackTrace();
                    reply.put("status", 1);
                }
            }
        };
    }

    @Override
    public OutputStream getOutputStream() {
        return input;
    }

    @Override
    public InputStream getInputStream() {
        return output;
    }

    @Override
    public InputStream getErrorStream() {
        return errors;
    }

    @Override
    public int waitFor() {
        return exitValue();
    }

    @Override
    public int exitValue() {
        // The standard streams are shared, so programs take turns.
        synchronized (Launched.class) {
            if (status == null) {
                status = runToEnd();
            }
            return status;
        }
    }

    @Override
    public void destroy() { }

    private int runToEnd() {
        InputStream in = System.in;
        PrintStream out = System.out;
        PrintStream err = System.err;
        System.setIn(new ByteArrayInputStream(input.toByteArray()));
        System.setOut(output.printer);
        System.setErr(merged ? output.printer : errors.printer);
        try {
            Object ending = run.finish().get("status");
            output.deliver(out);
            errors.deliver(err);
            return ((Number) ending).intValue();
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            return 1;
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        } finally {
            System.setIn(in);
            System.setOut(out);
            System.setErr(err);
        }
    }

    /** One of the program's outputs. The first read runs the program. */
    private final class Output extends InputStream {
        private final ByteArrayOutputStream written = new ByteArrayOutputStream();
        private final PrintStream printer = new PrintStream(written, true, StandardCharsets.UTF_8);
        private final Redirect redirect;
        private ByteArrayInputStream unread = new ByteArrayInputStream(new byte[0]);

        Output(Redirect redirect) {
            this.redirect = redirect;
        }

        void deliver(PrintStream inherited) throws IOException {
            if (redirect.type() == Redirect.Type.PIPE) {
                unread = new ByteArrayInputStream(written.toByteArray());
            } else if (redirect.type() == Redirect.Type.INHERIT) {
                written.writeTo(inherited);
            } else {
                try (OutputStream file = new FileOutputStream(redirect.file(), redirect.type() == Redirect.Type.APPEND)) {
                    written.writeTo(file);
                }
            }
        }

        @Override
        public int read() {
            exitValue();
            return unread.read();
        }
    }
}
