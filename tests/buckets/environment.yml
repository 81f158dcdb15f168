# The S3 server that the tests and benchmarks of buckets start.
channels: [conda-forge, nodefaults]
dependencies:
  - seaweedfs
  - curl
