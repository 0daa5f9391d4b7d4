"""Make, screen and choose the bugs and twins by which students' tests are marked."""
