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

      # How far the share of a day's answers up to each bound lies below that of training. Its largest
      # value is a one-sided Kolmogorov-Smirnov distance.
      - record: curvegp:answers_above_training:1d
        expr: >
          max by (model, fingerprint, target, quantity, le) (
            curvegp_training_answers_bucket
            / ignoring (le) group_left () curvegp_training_answers_count)
          - sum by (model, fingerprint, target, quantity, le) (increase(curvegp_answers_bucket[1d]))
            / ignoring (le) group_left ()
            (sum by (model, fingerprint, target, quantity) (increase(curvegp_answers_count[1d])) >= 100)

      - alert: CurvegpSlowDrift
        expr: max without (le) (curvegp:answers_above_training:1d{quantity!="prediction"}) > 0.3
        for: 1h
        annotations:
          summary: The {{ $labels.quantity }} of {{ $labels.model }} has risen above that of training. Check the instrument.

      - alert: CurvegpPredictionsMoved
        expr: max without (le) (abs(curvegp:answers_above_training:1d{quantity="prediction"})) > 0.5
        for: 1h
        annotations:
          summary: The {{ $labels.target }} that {{ $labels.model }} predicts is distributed unlike that of training.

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

      - alert: CurvegpRefusing
        expr: >
          sum(rate(curvegp_refused_connections_total[1m])) > 0
          or sum(rate(curvegp_calls_total{code="UNAVAILABLE"}[1m])) > 0
        for: 5m
        annotations:
          summary: A server has its limit of connections, or cannot write its audit log.
