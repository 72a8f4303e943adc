version: v2
lint:
  use:
    - STANDARD
    - COMMENTS
  ignore:
    # Named by the Open Inference Protocol, not by us.
    - inference
