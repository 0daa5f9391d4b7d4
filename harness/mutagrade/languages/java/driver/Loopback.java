package mutagrade.driver;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.BindException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.SocketImpl;
import java.net.SocketImplFactory;
import java.net.SocketTimeoutException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/**
 * A socket that reaches only the others in its JVM, through memory.
 *
 * <p>The sandbox has no network, and tests of a server start it in a thread and connect to it on localhost. Each
 * run has all the ports to itself, so students who are marked at once never meet.
 */
final class Loopback extends SocketImpl implements SocketImplFactory {
    private static final int FIRST_FREE_PORT = 49152;
    private static final int PATIENCE_MILLIS = 20;
    private static final Map<Integer, Loopback> LISTENING = new ConcurrentHashMap<>();
    private static final AtomicInteger PORTS_GIVEN = new AtomicInteger();
    private static boolean installed;

    /** The callers that wait to be accepted. A server puts itself here as it closes, to wake whoever waits. */
    private final BlockingQueue<Loopback> callers = new LinkedBlockingQueue<>();
    private final Map<Integer, Object> options = new HashMap<>(Map.of(SO_TIMEOUT, 0, SO_LINGER, -1, IP_TOS, 0,
            SO_RCVBUF, Pipe.CAPACITY, SO_SNDBUF, Pipe.CAPACITY, SO_BINDADDR, InetAddress.getLoopbackAddress()));
    private Pipe incoming = new Pipe();
    private Pipe outgoing = new Pipe();

    /** Makes every later Socket and ServerSocket one of these, and frees the ports of an earlier run. */
    @SuppressWarnings("deprecation")
    static void install() throws IOException {
        if (!installed) {
            Socket.setSocketImplFactory(new Loopback());
            ServerSocket.setSocketFactory(new Loopback());
            installed = true;
        }
        LISTENING.clear();
    }

    @Override
    public SocketImpl createSocketImpl() {
        return new Loopback();
    }

    @Override
    protected void create(boolean stream) { }

    @Override
    protected void bind(InetAddress host, int wanted) {
        address = host;
        localport = wanted == 0 ? FIRST_FREE_PORT + PORTS_GIVEN.getAndIncrement() % (0x10000 - FIRST_FREE_PORT) : wanted;
    }

    @Override
    protected void listen(int backlog) throws IOException {
        if (LISTENING.putIfAbsent(localport, this) != null) {
            throw new BindException("Address already in use");
        }
    }

    @Override
    protected void connect(String host, int to) throws IOException {
        connect(InetAddress.getByName(host), to);
    }

    @Override
    protected void connect(SocketAddress place, int timeout) throws IOException {
        connect(((InetSocketAddress) place).getAddress(), ((InetSocketAddress) place).getPort());
    }

    @Override
    protected void connect(InetAddress host, int to) throws IOException {
        if (host == null || !host.isLoopbackAddress() && !host.isAnyLocalAddress()) {
            throw new ConnectException("Only localhost can be reached while code is marked");
        }
        Loopback server = LISTENING.get(to);
        // Tests race a server that is starting, and count on a real connection's delay to lose.
        for (int waited = 0; server == null && waited < PATIENCE_MILLIS; waited++) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
            server = LISTENING.get(to);
        }
        if (server == null) {
            throw new ConnectException("Connection refused");
        }
        bind(host, localport);
        port = to;
        server.callers.add(this);
    }

    @Override
    protected void accept(SocketImpl given) throws IOException {
        Loopback caller;
        try {
            caller = callers.poll(timeout() == 0 ? Long.MAX_VALUE : timeout(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new SocketException("Closed by interrupt");
        }
        if (caller == null) {
            throw new SocketTimeoutException("Accept timed out");
        }
        if (caller == this) {
            callers.add(this);
            throw new SocketException("Socket closed");
        }
        Loopback accepted = (Loopback) given;
        accepted.incoming = caller.outgoing;
        accepted.outgoing = caller.incoming;
        accepted.address = InetAddress.getLoopbackAddress();
        accepted.port = caller.localport;
        accepted.localport = localport;
    }

    @Override
    protected InputStream getInputStream() {
        return new InputStream() {
            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
            }

            @Override
            public int read(byte[] into, int start, int length) throws IOException {
                return incoming.read(into, start, length, timeout());
            }

            @Override
            public int available() {
                return incoming.available();
            }
        };
    }

    @Override
    protected OutputStream getOutputStream() {
        return outgoing;
    }

    @Override
    protected int available() {
        return incoming.available();
    }

    @Override
    protected void shutdownInput() {
        incoming.close();
    }

    @Override
    protected void shutdownOutput() {
        outgoing.close();
    }

    @Override
    protected void close() {
        if (LISTENING.remove(localport, this)) {
            for (Loopback caller = callers.poll(); caller != null; caller = callers.poll()) {
                caller.incoming.close();
            }
            callers.add(this);
        }
        outgoing.close();
        incoming.abandon();
    }

    @Override
    protected void sendUrgentData(int data) throws IOException {
        throw new SocketException("Urgent data not supported");
    }

    @Override
    public synchronized void setOption(int option, Object value) {
        options.put(option, value);
    }

    @Override
    public synchronized Object getOption(int option) {
        return options.getOrDefault(option, false);
    }

    private int timeout() {
        return (Integer) getOption(SO_TIMEOUT);
    }
}
