package example.memory;

import java.util.List;
import lombok.Data;

@Data
public class GameData {
    private List<String> board;
    private List<Guess> guesses;
}
