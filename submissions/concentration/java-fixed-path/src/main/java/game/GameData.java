package game;

import java.util.List;

class GameData {
    List<String> board;
    List<Guess> guesses;
}
