public class BackgammonTest {
    public static void main(String[] args) {
        System.out.println("BUG");
    }
}
