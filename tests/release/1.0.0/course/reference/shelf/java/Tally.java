import java.nio.file.*;
import java.util.StringTokenizer;

public class Tally {
    public static void main(String[] args) throws Exception {
        String text = Files.readString(Path.of(args[0])) + " " + new String(System.in.readAllBytes());
        int words = new StringTokenizer(text).countTokens();
        System.out.println(words + " words");
        System.exit(words > 0 ? 0 : 1);
    }
}
