package comp1110.ass1.gui;

import comp1110.ass1.MM;
import comp1110.ass1.MMGuesser;
import javafx.application.Application;
import javafx.scene.Scene;
import javafx.scene.control.Button;
import javafx.stage.Stage;

/** Needs JavaFX, which the marking machine lacks. Nothing that is marked uses it. */
public class Board extends Application {
    @Override
    public void start(Stage stage) {
        MM.newGame();
        Button button = new Button("Guess");
        button.setOnAction(event -> MM.addGuess(MMGuesser.guess()));
        stage.setScene(new Scene(button));
        stage.show();
    }
}
