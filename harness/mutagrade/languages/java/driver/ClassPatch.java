package mutagrade.driver;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;

/**
 * Points a class's calls of System.exit and IO.readln at Run's, and adds a salt to its constant pool.
 *
 * <p>Runtime.exit and halt are left alone: they end the JVM, which the harness takes as the same ending.
 */
final class ClassPatch {
    static final int UTF8 = 1;
    static final int CLASS = 7;
    static final int METHOD = 10;
    private static final List<String> REDIRECTED = List.of("java/lang/System.exit", "java/lang/IO.readln");
    /** The size of a constant after its tag, by tag. */
    private static final int[] SIZES = {0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};

    private ClassPatch() { }

    static byte[] apply(byte[] compiled, String salt) throws IOException {
        byte[] original = DescriptorPatch.apply(LaunchPatch.apply(compiled));
        ByteBuffer file = ByteBuffer.wrap(original);
        int count = file.getChar(8);
        if (count > 0xFFFF - 3) {
            return original;
        }
        int[] offsets = offsets(file);
        int end = offsets[count];
        for (int offset : Arrays.copyOf(offsets, count)) {
            if (offset > 0 && original[offset] == METHOD
                    && REDIRECTED.contains(name(file, offsets, offset + 1) + "." + name(file, offsets, offset + 3))) {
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

    /** Where each constant begins, by its index, and last of all where the constants end. */
    static int[] offsets(ByteBuffer file) {
        int count = file.getChar(8);
        int[] offsets = new int[count + 1];
        int end = 10;
        for (int index = 1; index < count; index++) {
            int tag = file.get(end);
            offsets[index] = end;
            end += 1 + SIZES[tag] + (tag == UTF8 ? file.getChar(end + 1) : 0);
            // Longs and doubles take two places.
            index += SIZES[tag] == 8 ? 1 : 0;
        }
        offsets[count] = end;
        return offsets;
    }

    /** The name of the class, or of the name and type, whose index stands at this offset. */
    static String name(ByteBuffer file, int[] offsets, int offset) {
        return text(file, offsets, offsets[file.getChar(offset)] + 1);
    }

    /** The text whose index stands at this offset. */
    static String text(ByteBuffer file, int[] offsets, int offset) {
        int text = offsets[file.getChar(offset)];
        return new String(file.array(), text + 3, file.getChar(text + 1), StandardCharsets.ISO_8859_1);
    }
}
