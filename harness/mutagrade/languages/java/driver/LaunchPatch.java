package mutagrade.driver;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.Set;

/** Points a class's calls of ProcessBuilder.start and Runtime.exec at the static methods of Launch. */
final class LaunchPatch {
    private static final int NAME_AND_TYPE = 12;
    private static final int METHOD_HANDLE = 15;
    private static final int STATIC_HANDLE = 6;
    private static final int INCREMENT = 0x84;
    private static final int TABLE_SWITCH = 0xAA;
    private static final int LOOKUP_SWITCH = 0xAB;
    private static final int INVOKE_VIRTUAL = 0xB6;
    private static final int INVOKE_STATIC = 0xB8;
    private static final int WIDE = 0xC4;
    private static final int MOST_CONSTANTS = 0xFF00;
    /** The length of each instruction, by its opcode, sixteen to a string. Those of no fixed length have 0. */
    private static final String LENGTHS = "1111111111111111" + "2323322222111111" + "1111111111111111"
            + "1111112222211111" + "1111111111111111" + "1111111111111111" + "1111111111111111" + "1111111111111111"
            + "1111311111111111" + "1111111113333333" + "3333333332001111" + "1133333335532311" + "3311043355";

    private LaunchPatch() { }

    static byte[] apply(byte[] original) {
        try {
            return patch(original);
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }

    private static byte[] patch(byte[] original) throws IOException {
        ByteBuffer file = ByteBuffer.wrap(original);
        int[] offsets = ClassPatch.offsets(file);
        int count = offsets.length - 1;
        Set<Integer> redirected = new HashSet<>();
        ByteArrayOutputStream added = new ByteArrayOutputStream();
        DataOutputStream constants = new DataOutputStream(added);
        int next = count;
        for (int index = 1; index < count && count < MOST_CONSTANTS; index++) {
            int offset = offsets[index];
            if (offset == 0 || original[offset] != ClassPatch.METHOD) {
                continue;
            }
            String owner = ClassPatch.name(file, offsets, offset + 1);
            String name = ClassPatch.name(file, offsets, offset + 3);
            if (owner.equals("java/lang/ProcessBuilder") && name.equals("start")
                    || owner.equals("java/lang/Runtime") && name.equals("exec")) {
                int signature = offsets[file.getChar(offset + 3)];
                constants.writeByte(ClassPatch.UTF8);
                constants.writeUTF("mutagrade/driver/Launch");
                constants.writeByte(ClassPatch.CLASS);
                constants.writeChar(next);
                // The receiver becomes the first argument.
                constants.writeByte(ClassPatch.UTF8);
                constants.writeUTF("(L" + owner + ";" + ClassPatch.text(file, offsets, signature + 3).substring(1));
                constants.writeByte(NAME_AND_TYPE);
                constants.writeChar(file.getChar(signature + 1));
                constants.writeChar(next + 2);
                file.putChar(offset + 1, (char) (next + 1)).putChar(offset + 3, (char) (next + 3));
                next += 4;
                redirected.add(index);
            }
        }
        if (redirected.isEmpty()) {
            return original;
        }
        for (int index = 1; index < count; index++) {
            int offset = offsets[index];
            if (offset > 0 && original[offset] == METHOD_HANDLE && redirected.contains((int) file.getChar(offset + 2))) {
                original[offset + 1] = STATIC_HANDLE;
            }
        }
        patchMethods(file, offsets, redirected);
        int end = offsets[count];
        ByteBuffer patched = ByteBuffer.allocate(original.length + added.size());
        patched.put(original, 0, end).put(added.toByteArray()).put(original, end, original.length - end);
        return patched.putChar(8, (char) next).array();
    }

    private static void patchMethods(ByteBuffer file, int[] offsets, Set<Integer> redirected) {
        int at = offsets[offsets.length - 1] + 6;
        at += 2 + 2 * file.getChar(at);
        // The fields come first, and are laid out as the methods are.
        for (int table = 0; table < 2; table++) {
            int members = file.getChar(at);
            at += 2;
            for (int member = 0; member < members; member++) {
                int attributes = file.getChar(at + 6);
                at += 8;
                for (int attribute = 0; attribute < attributes; attribute++) {
                    if (ClassPatch.text(file, offsets, at).equals("Code")) {
                        patchCode(file, at + 14, file.getInt(at + 10), redirected);
                    }
                    at += 6 + file.getInt(at + 2);
                }
            }
        }
    }

    private static void patchCode(ByteBuffer file, int start, int length, Set<Integer> redirected) {
        int at = start;
        while (at < start + length) {
            int opcode = file.get(at) & 0xFF;
            if (opcode == INVOKE_VIRTUAL && redirected.contains((int) file.getChar(at + 1))) {
                file.put(at, (byte) INVOKE_STATIC);
            }
            // A switch's table begins at a multiple of four.
            int table = start + (at - start + 4) / 4 * 4;
            if (opcode == TABLE_SWITCH) {
                at = table + 12 + 4 * (file.getInt(table + 8) - file.getInt(table + 4) + 1);
            } else if (opcode == LOOKUP_SWITCH) {
                at = table + 8 + 8 * file.getInt(table + 4);
            } else if (opcode == WIDE) {
                at += (file.get(at + 1) & 0xFF) == INCREMENT ? 6 : 4;
            } else {
                at += LENGTHS.charAt(opcode) - '0';
            }
        }
    }
}
