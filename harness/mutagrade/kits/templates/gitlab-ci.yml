# Checks each push with mutagrade, and shows the parts in GitLab's test report.

variables:
  # A URL or path that pip can install mutagrade from. If it is empty, a student kit's own wheel is used.
  # A CI/CD variable of this name takes its place.
  MUTAGRADE_SOURCE: ""
  # For `mutagrade check`. A student kit needs none.
  MUTAGRADE_ARGUMENTS: ""
  MUTAGRADE_IMAGE: "python:3.12-bookworm"
  # Debian packages, and the Python libraries that the assignment allows.
  MUTAGRADE_PACKAGES: "libseccomp2 default-jdk-headless"
  MUTAGRADE_LIBRARIES: ""

mutagrade:
  image: $MUTAGRADE_IMAGE
  timeout: 10 minutes
  interruptible: true
  script:
    - |
      : "${MUTAGRADE_SOURCE:=$(compgen -G '.mutagrade/mutagrade-*.whl' | sort -V | tail -n 1)}"
      : "${MUTAGRADE_SOURCE:?is not set, and .mutagrade/ holds no wheel. Restore it from your kit.}"
      if ! dpkg --status $MUTAGRADE_PACKAGES > /dev/null 2>&1; then
        apt-get update -qq
        apt-get install -qq --no-install-recommends $MUTAGRADE_PACKAGES > /dev/null
      fi
      python -P -m pip install --quiet "$MUTAGRADE_SOURCE" $MUTAGRADE_LIBRARIES
    - mutagrade check $MUTAGRADE_ARGUMENTS --also junit=mutagrade.xml
  artifacts:
    when: always
    reports:
      junit: mutagrade.xml
