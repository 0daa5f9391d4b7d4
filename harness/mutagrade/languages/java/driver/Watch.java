package mutagrade.driver;

/** Set by the methods of watched code, to show that a suite really called it. */
public final class Watch {
    static volatile boolean called;

    private Watch() { }

    public static void call() {
        called = true;
    }
}
