package mutagrade.driver;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * Points a class's calls of System.exit at Run.exit, and adds a salt to its constant pool.
 *
 * <p>Runtime.exit and halt are left alone: they end the JVM, which the harness takes as the same ending.
 */
final class ClassPatch {
    private static final int UTF8 = 1;
    private static final int CLASS = 7;
    private static final int METHOD = 10;
    /** The size of a constant after its tag, by tag. */
    private static final int[] SIZES = {0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};

    private ClassPatch() { }

    static byte[] apply(byte[] original, String salt) {
        ByteBuffer file = ByteBuffer.wrap(original);
        int count = file.getChar(8);
        if (count > 0xFFFF - 3) {
            return original;
        }
        int[] offsets = new int[count];
        int end = 10;
        for (int index = 1; index < count; index++) {
            int tag = original[end];
            offsets[index] = end;
            end += 1 + SIZES[tag] + (tag == UTF8 ? file.getChar(end + 1) : 0);
            // Longs and doubles take two places.
            index += SIZES[tag] == 8 ? 1 : 0;
        }
        for (int offset : offsets) {
            if (offset > 0 && original[offset] == METHOD
                    && name(file, offsets, offset + 3).equals("exit")
                    && name(file, offsets, offset + 1).equals("java/lang/System")) {
                file.putChar(offset + 1, (char) (count + 1));
            }
        }
        byte[] owner = "mutagrade/driver/Run".getBytes(StandardCharsets.UTF_8);
        byte[] grains = salt.getBytes(StandardCharsets.UTF_8);
        ByteBuffer patched = ByteBuffer.wrap(Arrays.copyOf(original, original.length + owner.length + grains.length + 9));
        patched.putChar(8, (char) (count + 3)).position(end);
        patched.put((byte) UTF8).putChar((char) owner.length).put(owner);
        patched.put((byte) CLASS).putChar((char) count);
        patched.put((byte) UTF8).putChar((char) grains.length).put(grains);
        return patched.put(original, end, original.length - end).array();
    }

    /** The name of the class, or of the name and type, whose index stands at this offset. */
    private static String name(ByteBuffer file, int[] offsets, int offset) {
        int text = offsets[file.getChar(offsets[file.getChar(offset)] + 1)];
        return new String(file.array(), text + 3, file.getChar(text + 1), StandardCharsets.ISO_8859_1);
    }
}
