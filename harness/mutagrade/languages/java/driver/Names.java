package mutagrade.driver;

import java.util.HashMap;
import java.util.Map;

/** Checks name things in snake_case, and Java in camelCase. */
final class Names {
    private static final Map<String, String> CAMEL_CASE = new HashMap<>();

    private Names() { }

    static String snakeCase(String name) {
        StringBuilder letters = new StringBuilder(name);
        for (int at = name.length() - 1; at > 0; at--) {
            if (Character.isUpperCase(name.charAt(at)) && isLowerOrDigit(name.charAt(at - 1))) {
                letters.replace(at, at + 1, "_" + Character.toLowerCase(name.charAt(at)));
            }
        }
        return letters.toString();
    }

    static synchronized String camelCase(String name) {
        String known = CAMEL_CASE.get(name);
        if (known == null) {
            StringBuilder letters = new StringBuilder(name);
            for (int at = letters.length() - 2; at > 0; at--) {
                if (name.charAt(at) == '_' && isLowerOrDigit(name.charAt(at - 1)) && isLowerOrDigit(name.charAt(at + 1))) {
                    letters.deleteCharAt(at).setCharAt(at, Character.toUpperCase(name.charAt(at + 1)));
                }
            }
            known = letters.toString();
            CAMEL_CASE.put(name, known);
        }
        return known;
    }

    private static boolean isLowerOrDigit(char letter) {
        return letter >= 'a' && letter <= 'z' || letter >= '0' && letter <= '9';
    }
}
