package example.memory;

import static org.junit.Assert.assertEquals;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import org.junit.Test;

public class AppTest {
    @Test
    public void checksAResourceStream() throws IOException {
        try (InputStream stream = getClass().getResourceAsStream("/games/good.json")) {
            assertEquals("The game data is correct", App.check(new ObjectMapper().readValue(stream, GameData.class)));
        }
    }

    @Test
    public void loadsAResourceAsAFile() throws IOException {
        String path = getClass().getClassLoader().getResource("games/good.json").getFile();
        assertEquals(3, new GameRepositoryFileImp().load(path).getGuesses().size());
    }
}
