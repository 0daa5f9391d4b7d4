package mutagrade.driver;

import java.io.ByteArrayOutputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;

/** Requests come on standard input, and replies go to standard output in marked lines. */
final class Channel {
    /** The most that every system writes to a pipe in one piece, less the mark. */
    private static final int PIECE = System.getProperty("os.name").equals("Linux") ? 4000 : 480;

    private final InputStream in = new FileInputStream(FileDescriptor.in);
    private final OutputStream out = new FileOutputStream(FileDescriptor.out);
    private final byte[] buffer = new byte[1 << 16];
    private final String mark;

    /** The harness sends nothing after the mark until it has the greeting. */
    Channel() throws IOException {
        mark = new String(line(), StandardCharsets.ISO_8859_1).replace("\n", "");
        reply(Json.object());
    }

    Map<String, Object> request() throws IOException {
        return Json.parse(line());
    }

    /** The next lines that come in mid-request, each of which is one word. */
    String[] words() throws IOException {
        return new String(line(), StandardCharsets.ISO_8859_1).split("\n");
    }

    void reply(Map<String, Object> reply) throws IOException {
        StringBuilder text = new StringBuilder();
        Json.write(reply, text);
        for (int start = 0; start < text.length(); start += PIECE) {
            int end = Math.min(start + PIECE, text.length());
            String line = mark + (end < text.length() ? '+' : '.') + text.substring(start, end) + '\n';
            out.write(line.getBytes(StandardCharsets.ISO_8859_1));
        }
    }

    private byte[] line() throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        while (true) {
            int size = in.read(buffer);
            if (size < 0) {
                Runtime.getRuntime().halt(0);
            }
            line.write(buffer, 0, size);
            if (buffer[size - 1] == '\n') {
                return line.toByteArray();
            }
        }
    }
}
