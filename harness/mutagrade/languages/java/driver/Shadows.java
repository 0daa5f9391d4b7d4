package mutagrade.driver;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;

/** Finds the project's classes that an instructor's tests would use in place of a test framework's. */
final class Shadows {
    private static final List<String> PACKAGES = List.of("org.junit.", "org.junit.jupiter.api.", "junit.framework.",
            "org.hamcrest.", "org.assertj.core.api.", "org.opentest4j.", "org.mockito.");

    private Shadows() { }

    /** What the project did, in words that follow "Your code". */
    static List<String> find(Workspace space) {
        List<String> deeds = new ArrayList<>();
        for (String name : new TreeSet<>(space.project.keySet())) {
            if (!name.contains("$") && !space.entries.contains(name) && isShadow(name, space)) {
                deeds.add("declares a class " + name + ", which takes the place of the test framework's");
            }
        }
        return deeds;
    }

    private static boolean isShadow(String name, Workspace space) {
        String simple = name.substring(name.lastIndexOf('.') + 1);
        for (String prefix : PACKAGES) {
            // A class in the tests' own package is found before one that they import with a star.
            if (name.startsWith(prefix) ? exists(name) : exists(prefix + simple) && testsName(name, space)) {
                return true;
            }
        }
        return false;
    }

    private static boolean exists(String name) {
        return Shadows.class.getClassLoader().getResource(name.replace('.', '/') + ".class") != null;
    }

    /** Whether the name is a constant of one of the tests' classes, where it follows its tag and its length. */
    private static boolean testsName(String name, Workspace space) {
        String constant = "\1\0" + (char) name.length() + name.replace('.', '/');
        for (String other : space.project.keySet()) {
            if (space.entries.contains(other.split("\\$")[0])
                    && new String(space.project.get(other), StandardCharsets.ISO_8859_1).contains(constant)) {
                return true;
            }
        }
        return false;
    }
}
