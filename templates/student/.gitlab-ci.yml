# Grades every push on the simulated GPU. The pipeline's Tests tab shows each case.
grade:
  image: debian:12
  timeout: 20 minutes
  variables:
    # Override these in the project's settings: one lab, and the score below which the job fails.
    LAB: all
    MIN: "0"
  cache:
    key: toolchain
    paths: [.toolchain]
  before_script:
    - apt-get update
    - apt-get install -y --no-install-recommends make gcc libc6-dev ca-certificates curl
    - make cudalab
  script:
    - make grade LAB="$LAB" MIN=0
    - make grade LAB="$LAB" MIN="$MIN" FORMAT=junit > build/report.xml
  artifacts:
    when: always
    reports:
      junit: build/report.xml
