import java.util.List;

class Guess {
    List<String> guess;
    Integer score;
}
