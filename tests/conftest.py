import os

from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# The user's own settings must not choose the course or the confinement of a test.
for name in (
    "MUTAGRADE_COURSE",
    "MUTAGRADE_CONFINEMENT",
    "MUTAGRADE_JARS",
    "GITHUB_ACTIONS",
    "GITHUB_STEP_SUMMARY",
):
    os.environ.pop(name, None)
