package mutagrade.driver;

import java.util.List;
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
        RunNotifier notifier = new RunNotifier();
        notifier.addListener(new RunListener() {
            @Override
            public void testFailure(Failure failure) {
                Description test = failure.getDescription();
                if (test.getMethodName() == null || test.getMethodName().equals("initializationError")) {
                    suite.error(failure.getException());
                } else {
                    suite.outcome(name(test), "failed", failure.getException());
                }
            }

            @Override
            public void testAssumptionFailure(Failure failure) {
                testIgnored(failure.getDescription());
            }

            @Override
            public void testIgnored(Description test) {
                suite.outcome(name(test), "skipped", null);
            }

            @Override
            public void testFinished(Description test) {
                suite.outcome(name(test), "passed", null);
                if (suite.shouldStop()) {
                    notifier.pleaseStop();
                }
            }
        });
        try {
            for (Class<?> type : classes) {
                if (holdsTests(type) && !suite.shouldStop()) {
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
                return test.isTest() ? name(test).equals(only) : test.getChildren().stream().anyMatch(this::shouldRun);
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

    private static boolean holdsTests(Class<?> type) {
        return type.isAnnotationPresent(RunWith.class)
                || junit.framework.TestCase.class.isAssignableFrom(type)
                || type.getConstructors().length < 2 && !new TestClass(type).getAnnotatedMethods(Test.class).isEmpty();
    }

    private static String name(Description test) {
        return test.getClassName() + "." + test.getMethodName();
    }
}
