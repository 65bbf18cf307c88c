name: dim3viz-web-tools
channels:
  - conda-forge
dependencies:
  - biome=2.4.10
  - nodejs=22
  - typescript=5.9.3
