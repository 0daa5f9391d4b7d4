package comp1110.ass1;

/** A player. */
public class MMGuesser {
    /** Returns the next row to play. MM holds this game's guesses and their scores. */
    public static MMRow guess() {
        throw new UnsupportedOperationException("guess is not written yet");
    }
}
