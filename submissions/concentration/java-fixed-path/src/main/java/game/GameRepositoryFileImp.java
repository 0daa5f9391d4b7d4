package game;

import com.google.gson.Gson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

class GameRepositoryFileImp {
    GameData load(String path) throws IOException {
        return new Gson().fromJson(Files.readString(Path.of(path)), GameData.class);
    }
}
