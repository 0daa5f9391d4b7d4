import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.concurrent.ThreadLocalRandom;

/** Reads and writes text files, so that a failure loses nothing. */
final class QuoridorStorage {
    private static final int MAX_BYTES = 4_000_000;
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    private QuoridorStorage() {}

    static String readText(String path) throws QuoridorRefusal {
        byte[] data = readBytes(path);
        if (data.length > MAX_BYTES) {
            throw new QuoridorRefusal("it is too large to be a game");
        }
        // UTF-8 never holds the bytes FE and FF, which begin UTF-16.
        boolean isWide = data.length > 1 && (data[0] & 0xFF) >= 0xFE;
        String text = new String(data, isWide ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8);
        return text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text;
    }

    static void writeText(String path, String text, boolean overwrite) throws QuoridorRefusal {
        try {
            Path target = Path.of(path).toAbsolutePath();
            if (Files.exists(target) && !overwrite) {
                throw new QuoridorRefusal("the file exists");
            }
            if (Files.exists(target) && !Files.isRegularFile(target)) {
                throw new QuoridorRefusal("it is not a file");
            }
            replace(Files.isSymbolicLink(target) ? target.toRealPath() : target, text);
        } catch (IOException | InvalidPathException error) {
            throw new QuoridorRefusal("it cannot be written (" + error + ")");
        }
    }

    private static byte[] readBytes(String path) throws QuoridorRefusal {
        try {
            if (!Files.isRegularFile(Path.of(path))) {
                throw new QuoridorRefusal("there is no such file");
            }
            try (InputStream file = Files.newInputStream(Path.of(path))) {
                return file.readNBytes(MAX_BYTES + 1);
            }
        } catch (IOException | InvalidPathException error) {
            throw new QuoridorRefusal("it cannot be read (" + error + ")");
        }
    }

    private static void replace(Path target, String text) throws IOException {
        // The old file gives way only once the new one is complete.
        Path draft = target.resolveSibling("." + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".tmp");
        try {
            Files.writeString(draft, text);
            Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }
}
