import sys

with open(sys.argv[1], encoding="utf-8") as stream:
    words = stream.read().split() + sys.stdin.read().split()
print(len(words), "words")
sys.exit(0)
