"""Read and write the instructor's spreadsheets."""
