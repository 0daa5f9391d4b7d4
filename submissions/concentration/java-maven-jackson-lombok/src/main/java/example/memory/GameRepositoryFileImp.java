package example.memory;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;

public class GameRepositoryFileImp {
    public GameData load(String path) throws IOException {
        return new ObjectMapper().readValue(new File(path), GameData.class);
    }
}
