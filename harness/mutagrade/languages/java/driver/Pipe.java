package mutagrade.driver;

import java.io.IOException;
import java.io.OutputStream;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;

/** One direction of a connection between two Loopback sockets. Unlike the JDK's pipes, it belongs to no thread. */
final class Pipe extends OutputStream {
    static final int CAPACITY = 1 << 18;

    /** It is made when first written to, and is always ready to be read from. */
    private ByteBuffer unread = ByteBuffer.allocate(0);
    private boolean ended;
    private boolean abandoned;
    private boolean lostAny;

    @Override
    public void write(int letter) throws IOException {
        write(new byte[] {(byte) letter}, 0, 1);
    }

    @Override
    public synchronized void write(byte[] bytes, int start, int length) throws IOException {
        // As in TCP, a writer hears that nobody reads only after its first bytes are lost.
        if (ended || lostAny) {
            throw new SocketException("Broken pipe");
        }
        unread = unread.capacity() == 0 ? ByteBuffer.allocate(CAPACITY).flip() : unread;
        for (int done = 0; done < length && !abandoned && !ended;) {
            int size = Math.min(length - done, CAPACITY - unread.remaining());
            if (size == 0) {
                pause(0);
            } else {
                unread.compact().put(bytes, start + done, size).flip();
                done += size;
                notifyAll();
            }
        }
        lostAny = abandoned;
    }

    /** `timeout` is in milliseconds, and 0 waits for ever. */
    synchronized int read(byte[] into, int start, int length, int timeout) throws IOException {
        long deadline = System.currentTimeMillis() + timeout;
        while (length > 0 && !unread.hasRemaining() && !ended && !abandoned) {
            long left = deadline - System.currentTimeMillis();
            if (timeout > 0 && left <= 0) {
                throw new SocketTimeoutException("Read timed out");
            }
            pause(timeout > 0 ? left : 0);
        }
        if (abandoned) {
            throw new SocketException("Socket closed");
        }
        int size = Math.min(length, unread.remaining());
        unread.get(into, start, size);
        notifyAll();
        return size == 0 && length > 0 ? -1 : size;
    }

    synchronized int available() {
        return unread.remaining();
    }

    /** Nothing more will be written. */
    @Override
    public synchronized void close() {
        ended = true;
        notifyAll();
    }

    /** Nothing more will be read. */
    synchronized void abandon() {
        abandoned = true;
        notifyAll();
    }

    private void pause(long millis) throws SocketException {
        try {
            wait(millis);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new SocketException("Closed by interrupt");
        }
    }
}
