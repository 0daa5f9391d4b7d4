package mutagrade.driver;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.List;

/**
 * Lets students' tests start the program under test with the java command. A real process would need class files,
 * and tests must not be able to read those of a mutant. Any other command is started as it was asked for.
 */
public final class Launch {
    private static final List<String> WITH_VALUE = List.of("-cp", "-classpath", "--class-path");
    private static volatile Workspace space;

    private Launch() { }

    /** From now on, the java command runs this workspace's classes. */
    static void serve(Workspace served) {
        space = served;
    }

    public static Process start(ProcessBuilder builder) throws IOException {
        List<String> command = builder.command();
        if (space == null || command.isEmpty() || !new File(command.get(0)).getName().matches("java(\\.exe)?")) {
            return builder.start();
        }
        int at = 1;
        while (at < command.size() && command.get(at).startsWith("-")) {
            at += WITH_VALUE.contains(command.get(at)) ? 2 : 1;
        }
        Method main = at < command.size() ? main(command.get(at)) : null;
        if (main == null) {
            return builder.start();
        }
        return new Launched(space, main, command.subList(at + 1, command.size()), builder);
    }

    public static Process exec(Runtime runtime, String command) throws IOException {
        return exec(runtime, command, null, null);
    }

    public static Process exec(Runtime runtime, String command, String[] environment) throws IOException {
        return exec(runtime, command, environment, null);
    }

    public static Process exec(Runtime runtime, String command, String[] environment, File folder) throws IOException {
        return exec(runtime, command.trim().split("\\s+"), environment, folder);
    }

    public static Process exec(Runtime runtime, String[] command) throws IOException {
        return exec(runtime, command, null, null);
    }

    public static Process exec(Runtime runtime, String[] command, String[] environment) throws IOException {
        return exec(runtime, command, environment, null);
    }

    public static Process exec(Runtime runtime, String[] command, String[] environment, File folder) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(command).directory(folder);
        if (environment != null) {
            builder.environment().clear();
            for (String setting : environment) {
                String[] halves = setting.split("=", 2);
                builder.environment().put(halves[0], halves.length > 1 ? halves[1] : "");
            }
        }
        return start(builder);
    }

    /** The main method of a class or source file, newly loaded, or null. The class may have changed its package. */
    private static Method main(String given) {
        Loader loader = space.loader().afresh();
        String name = new File(given).getName().replaceFirst("\\.java$", "");
        String exact = loader.fullName(name);
        String found = exact != null ? exact : loader.fullName(name.substring(name.lastIndexOf('.') + 1));
        try {
            return found == null ? null : Class.forName(found, false, loader).getMethod("main", String[].class);
        } catch (ReflectiveOperationException absent) {
            return null;
        }
    }
}
