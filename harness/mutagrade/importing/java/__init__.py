"""Read Java projects: their sources, and Maven's and Gradle's build files."""
