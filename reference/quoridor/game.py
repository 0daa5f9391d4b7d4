"""What `play`, `validate` and the reports use of Quoridor."""

from game_picture import draw
from game_play import play
from game_records import validate

__all__ = ["draw", "play", "validate"]
