package mutagrade.driver;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.Test;
import org.junit.runner.Description;
import org.junit.runner.Request;
import org.junit.runner.RunWith;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;
import org.junit.runner.notification.RunNotifier;
import org.junit.runner.notification.StoppedByUserException;
import org.junit.runners.model.TestClass;

/** Runs JUnit 4 and JUnit 3 test classes. */
final class Junit4 implements Suite.Framework {
    @Override
    public void run(List<Class<?>> classes, Suite suite) {
        Set<String> done = new HashSet<>();
        try {
            for (Class<?> type : classes) {
                // The runner of an outer class may have run a nested one already.
                boolean ran = type.isMemberClass() && done.contains(type.getName());
                if (!ran && holdsTests(type) && !suite.shouldStop()) {
                    RunNotifier notifier = new RunNotifier();
                    notifier.addListener(new Listener(suite, notifier, type, done));
                    run(Request.aClass(type), suite.only(), notifier);
                }
            }
        } catch (StoppedByUserException asked) {
            return;
        }
    }

    private static void run(Request request, String only, RunNotifier notifier) {
        if (only == null) {
            request.getRunner().run(notifier);
            return;
        }
        Filter filter = new Filter() {
            @Override
            public boolean shouldRun(Description test) {
                if (!test.isTest()) {
                    return test.getChildren().stream().anyMatch(this::shouldRun);
                }
                return List.of(name(test), family(test), test.getClassName()).contains(only.replaceFirst(" #\\d+$", ""));
            }

            @Override
            public String describe() {
                return only;
            }
        };
        if (filter.shouldRun(request.getRunner().getDescription())) {
            request.filterWith(filter).getRunner().run(notifier);
        }
    }

    static boolean holdsTests(Class<?> type) {
        return type.isAnnotationPresent(RunWith.class)
                || junit.framework.TestCase.class.isAssignableFrom(type)
                || type.getConstructors().length < 2 && !new TestClass(type).getAnnotatedMethods(Test.class).isEmpty();
    }

    static String name(Description test) {
        return test.getClassName() + "." + test.getMethodName();
    }

    /** A test's name without the label of its case. */
    private static String family(Description test) {
        return name(test).split("\\[", 2)[0];
    }

    /** Hears the run of one class, and numbers the tests that share a name. */
    private static final class Listener extends RunListener {
        private final Suite suite;
        private final RunNotifier notifier;
        private final Class<?> type;
        private final Set<String> done;
        private final Map<String, Integer> finished = new HashMap<>();

        Listener(Suite suite, RunNotifier notifier, Class<?> type, Set<String> done) {
            this.suite = suite;
            this.notifier = notifier;
            this.type = type;
            this.done = done;
        }

        @Override
        public void testFailure(Failure failure) {
            Description test = failure.getDescription();
            if (test.getMethodName() == null || test.getMethodName().equals("initializationError")) {
                // A set of parameters has fixtures of its own, and a label in place of a class.
                boolean isLabel = test.getClassName().startsWith("[");
                suite.groupFailed(isLabel ? type.getName() : test.getClassName(), failure.getException());
            } else {
                suite.outcome(unique(test), "failed", failure.getException());
            }
        }

        @Override
        public void testAssumptionFailure(Failure failure) {
            suite.outcome(unique(failure.getDescription()), "skipped", null);
        }

        @Override
        public void testIgnored(Description test) {
            suite.outcome(unique(test), "skipped", null);
            describe(unique(test), test);
            finished.merge(name(test), 1, Integer::sum);
        }

        @Override
        public void testFinished(Description test) {
            done.add(test.getClassName());
            if ("initializationError".equals(test.getMethodName())) {
                return;
            }
            String name = unique(test);
            finished.merge(name(test), 1, Integer::sum);
            suite.outcome(name, "passed", null);
            describe(name, test);
            if (!family(test).equals(name(test))) {
                suite.inFamily(name, family(test));
            }
            suite.inGroup(name, test.getClassName());
            suite.inGroup(name, type.getName());
            if (suite.shouldStop()) {
                notifier.pleaseStop();
            }
        }

        private void describe(String name, Description test) {
            if (suite.wantsLabels()) {
                Class<?> owner = type;
                try {
                    owner = Class.forName(test.getClassName(), false, type.getClassLoader());
                } catch (ClassNotFoundException label) {
                    // A runner may call its tests what it likes.
                }
                String whole = String.valueOf(test.getMethodName());
                String method = whole.split("[\\[( ]", 2)[0];
                suite.describe(name, owner, Labels.method(owner, method), whole.substring(method.length()));
            }
        }

        private String unique(Description test) {
            return Suite.numbered(name(test), finished.getOrDefault(name(test), 0) + 1);
        }
    }
}
