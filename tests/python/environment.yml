# What `make test-python` and `make bench-python` use beside the wheel.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.12
  - pip
  - pytest
  - pyarrow
  - pandas
  - polars
  - python-duckdb
