package mutagrade.driver;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Turns `new FileInputStream(FileDescriptor.in)`, and its kin, into calls of the static methods of Descriptors. */
final class DescriptorPatch {
    private static final List<String> STREAMS = List.of("FileInputStream", "FileReader", "FileOutputStream", "FileWriter");
    private static final int FIELD = 9;
    private static final int NAME_AND_TYPE = 12;
    private static final byte NEW = (byte) 0xBB;
    private static final byte DUPLICATE = 0x59;
    private static final byte GET_STATIC = (byte) 0xB2;
    private static final byte INVOKE_SPECIAL = (byte) 0xB7;
    private static final byte INVOKE_STATIC = (byte) 0xB8;
    private static final int FOUR_NOPS = 0;
    private static final int MOST_CONSTANTS = 0xFF00;

    private DescriptorPatch() { }

    static byte[] apply(byte[] original) throws IOException {
        ByteBuffer file = ByteBuffer.wrap(original);
        int[] offsets = ClassPatch.offsets(file);
        int count = offsets.length - 1;
        Set<Integer> descriptors = new HashSet<>();
        for (int index = 1; index < count; index++) {
            int offset = offsets[index];
            if (offset > 0 && original[offset] == FIELD && ClassPatch.name(file, offsets, offset + 1).equals("java/io/FileDescriptor")) {
                descriptors.add(index);
            }
        }
        if (descriptors.isEmpty()) {
            return original;
        }
        ByteArrayOutputStream added = new ByteArrayOutputStream();
        int next = count;
        int end = offsets[count];
        // javac writes such an expression as these four instructions in a row, which take ten bytes.
        for (int at = end; at + 10 <= original.length && next < MOST_CONSTANTS; at++) {
            if (original[at] == NEW && original[at + 3] == DUPLICATE && original[at + 4] == GET_STATIC
                    && descriptors.contains((int) file.getChar(at + 5)) && original[at + 7] == INVOKE_SPECIAL) {
                String stream = ClassPatch.name(file, offsets, at + 1).replace("java/io/", "");
                if (STREAMS.contains(stream)) {
                    next = addMethod(stream, next, new DataOutputStream(added));
                    file.putInt(at, FOUR_NOPS).put(at + 7, INVOKE_STATIC).putChar(at + 8, (char) (next - 1));
                }
            }
        }
        ByteBuffer patched = ByteBuffer.allocate(original.length + added.size());
        patched.put(original, 0, end).put(added.toByteArray()).put(original, end, original.length - end);
        return patched.putChar(8, (char) next).array();
    }

    /** Writes constants from the index `first` on, of which the last is the method, and gives the next free index. */
    private static int addMethod(String stream, int first, DataOutputStream constants) throws IOException {
        for (String text : List.of("mutagrade/driver/Descriptors", "open" + stream, "(Ljava/io/FileDescriptor;)Ljava/io/" + stream + ";")) {
            constants.writeByte(ClassPatch.UTF8);
            constants.writeUTF(text);
        }
        constants.writeByte(ClassPatch.CLASS);
        constants.writeChar(first);
        constants.writeByte(NAME_AND_TYPE);
        constants.writeChar(first + 1);
        constants.writeChar(first + 2);
        constants.writeByte(ClassPatch.METHOD);
        constants.writeChar(first + 3);
        constants.writeChar(first + 4);
        return first + 6;
    }
}
