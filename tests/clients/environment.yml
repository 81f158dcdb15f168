# The clients that `make test-clients` runs, and the PostgreSQL that `make bench-server` compares with.
channels: [conda-forge, nodefaults]
dependencies:
  - postgresql
  - psycopg
  - pyspark=4
  - openjdk=17
