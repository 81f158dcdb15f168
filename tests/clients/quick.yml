# The clients that `make test-clients-quick` runs, and the PostgreSQL that it compares with.
channels: [conda-forge, nodefaults]
dependencies:
  - postgresql
  - psycopg
  - sqlalchemy
