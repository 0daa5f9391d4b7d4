package mutagrade.driver;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;

/** Gives javac its sources and classes from memory, and keeps what it writes. */
final class MemoryFiles extends ForwardingJavaFileManager<StandardJavaFileManager> {
    final Map<String, Object> code = Json.object();
    /** From each class to the path of its source. */
    final Map<String, Object> declares = Json.object();
    private final Map<String, Object> classes;

    MemoryFiles(StandardJavaFileManager disk, Map<String, Object> classes) {
        super(disk);
        this.classes = classes;
    }

    static JavaFileObject source(String path, String text) {
        return new Named(path, JavaFileObject.Kind.SOURCE, path) {
            @Override
            public CharSequence getCharContent(boolean ignoreEncodingErrors) {
                return text;
            }
        };
    }

    @Override
    public Iterable<JavaFileObject> list(Location location, String inPackage, Set<JavaFileObject.Kind> kinds, boolean recurse)
            throws IOException {
        Iterable<JavaFileObject> onDisk = super.list(location, inPackage, kinds, recurse);
        if (location != StandardLocation.CLASS_PATH || !kinds.contains(JavaFileObject.Kind.CLASS)) {
            return onDisk;
        }
        List<JavaFileObject> files = new ArrayList<>();
        for (String name : classes.keySet()) {
            if (name.substring(0, Math.max(name.lastIndexOf('.'), 0)).equals(inPackage)) {
                files.add(new Named(name.replace('.', '/') + ".class", JavaFileObject.Kind.CLASS, name) {
                    @Override
                    public InputStream openInputStream() {
                        return new ByteArrayInputStream(Base64.getDecoder().decode((String) classes.get(name)));
                    }
                });
            }
        }
        for (JavaFileObject file : onDisk) {
            files.add(file);
        }
        return files;
    }

    @Override
    public String inferBinaryName(Location location, JavaFileObject file) {
        return file instanceof Named ? file.getName() : super.inferBinaryName(location, file);
    }

    @Override
    public JavaFileObject getJavaFileForOutput(Location location, String name, JavaFileObject.Kind kind, FileObject sibling) {
        if (sibling != null) {
            declares.put(name, sibling.getName());
        }
        return new Named(name.replace('.', '/') + kind.extension, kind, name) {
            @Override
            public OutputStream openOutputStream() {
                return new ByteArrayOutputStream() {
                    @Override
                    public void close() {
                        code.put(name, Base64.getEncoder().encodeToString(toByteArray()));
                    }
                };
            }
        };
    }

    private static class Named extends SimpleJavaFileObject {
        private final String name;

        Named(String path, Kind kind, String name) {
            super(uri(path), kind);
            this.name = name;
        }

        @Override
        public String getName() {
            return name;
        }

        private static URI uri(String path) {
            try {
                return new URI("file", null, "/" + path, null);
            } catch (URISyntaxException error) {
                throw new IllegalArgumentException(error);
            }
        }
    }
}
