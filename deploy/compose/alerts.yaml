groups:
  - name: curvegp
    rules:
      - record: curvegp:outlier_share:1h
        expr: >
          sum by (model) (rate(curvegp_outliers_total[1h]))
          / sum by (model) (rate(curvegp_samples_total{outcome="ok"}[1h]))

      - alert: CurvegpDrift
        expr: curvegp:outlier_share:1h > 0.1
        for: 30m
        annotations:
          summary: Over a tenth of the samples for {{ $labels.model }} are unlike its training data.

      - alert: CurvegpModelNotLoaded
        expr: increase(curvegp_model_loads_total{outcome="failed"}[2m]) > 0
        for: 5m
        annotations:
          summary: A file of {{ $labels.model }} does not load. The server's log says why.

      - alert: CurvegpOverloaded
        expr: sum(rate(curvegp_calls_total{code="RESOURCE_EXHAUSTED"}[1m])) > 0
        for: 5m
        annotations:
          summary: Calls are being shed. Add replicas.
