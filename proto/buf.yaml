version: v2
lint:
  use:
    - STANDARD
    - COMMENTS
  ignore:
    # Named by others' specifications.
    - grpc
    - inference
