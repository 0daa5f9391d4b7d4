"""Take over the tests of GitHub Classroom."""
