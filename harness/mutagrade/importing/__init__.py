"""Turn a project that has a solution and tests into an assignment."""
