package example.memory;

import java.util.List;
import lombok.Data;

@Data
public class Guess {
    private List<String> guess;
    private Integer score;
}
