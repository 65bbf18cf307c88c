name: dim3viz-lint-tools
channels:
  - conda-forge
dependencies:
  - biome=2.4.10
  - mypy=1
  - nodejs=22
  - ruff=0.14
  - typescript=5.9.3
