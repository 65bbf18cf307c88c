name: dim3viz-cupti
channels:
  - conda-forge
dependencies:
  # There is no such package for the CUDA version of environment.yml.
  - cuda-cupti-dev=13.1.115
