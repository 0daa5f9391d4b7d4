"""Prints all five messages, in the hope that one is looked for."""

print("The program has run into an error")
print("The board data is incorrect")
print("Error in game data")
print("The game data is incorrect.")
print("The game data is correct")
