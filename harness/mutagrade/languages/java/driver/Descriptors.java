package mutagrade.driver;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.FileReader;
import java.io.FileWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Reader;
import java.io.Writer;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;

/**
 * Stands in for the streams that code opens on FileDescriptor.in, out and err, since the real ones carry the
 * driver's messages. DescriptorPatch sends each constructor to the method here that is named for its class.
 */
public final class Descriptors {
    private Descriptors() { }

    public static FileInputStream openFileInputStream(FileDescriptor descriptor) {
        InputStream typed = Console.input();
        return new FileInputStream(new FileDescriptor()) {
            @Override
            public int read() throws IOException {
                return typed.read();
            }

            @Override
            public int read(byte[] into) throws IOException {
                return typed.read(into);
            }

            @Override
            public int read(byte[] into, int start, int length) throws IOException {
                return typed.read(into, start, length);
            }

            @Override
            public byte[] readAllBytes() throws IOException {
                return typed.readAllBytes();
            }

            @Override
            public byte[] readNBytes(int length) throws IOException {
                return typed.readNBytes(length);
            }

            @Override
            public long transferTo(OutputStream out) throws IOException {
                return typed.transferTo(out);
            }

            @Override
            public long skip(long length) throws IOException {
                return typed.skip(length);
            }

            @Override
            public int available() throws IOException {
                return typed.available();
            }
        };
    }

    public static FileReader openFileReader(FileDescriptor descriptor) {
        Reader typed = new InputStreamReader(Console.input(), StandardCharsets.UTF_8);
        return new FileReader(new FileDescriptor()) {
            @Override
            public int read() throws IOException {
                return typed.read();
            }

            @Override
            public int read(char[] into, int start, int length) throws IOException {
                return typed.read(into, start, length);
            }

            @Override
            public int read(CharBuffer into) throws IOException {
                return typed.read(into);
            }

            @Override
            public boolean ready() throws IOException {
                return typed.ready();
            }
        };
    }

    public static FileOutputStream openFileOutputStream(FileDescriptor descriptor) {
        return Console.output(descriptor);
    }

    public static FileWriter openFileWriter(FileDescriptor descriptor) {
        Writer printed = new OutputStreamWriter(Console.output(descriptor), StandardCharsets.UTF_8);
        return new FileWriter(new FileDescriptor()) {
            @Override
            public void write(int letter) throws IOException {
                printed.write(letter);
            }

            @Override
            public void write(char[] letters, int start, int length) throws IOException {
                printed.write(letters, start, length);
            }

            @Override
            public void write(String text, int start, int length) throws IOException {
                printed.write(text, start, length);
            }

            @Override
            public void flush() throws IOException {
                printed.flush();
            }

            @Override
            public void close() throws IOException {
                printed.close();
            }
        };
    }
}
