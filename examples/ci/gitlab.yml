# For a repository that has perfconform as a submodule, and a decoder called ./my-parser.
conformance:
  image: debian:12
  variables:
    GIT_SUBMODULE_STRATEGY: normal
  before_script:
    - apt-get update && apt-get install -y make
    - make -s -C perfconform -j"$(nproc)" TARGETS=host deps all
  script:
    - perfconform/build/perfconform run --format junit=results.xml --format html=results.html -- ./my-parser
  artifacts:
    when: always
    expose_as: perfconform
    paths: [results.html]
    reports:
      junit: results.xml
