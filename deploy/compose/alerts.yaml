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

      - record: curvegp:answers:1d
        expr: sum by (model, fingerprint, target, quantity) (increase(curvegp_answers_count[1d])) >= 50

      - record: curvegp:training_answers
        expr: max by (model, fingerprint, target, quantity) (curvegp_training_answers_count)

      # The share of training up to each bucket's bound, less that of the last day's answers.
      - record: curvegp:answers_risen:1d
        expr: >
          max by (model, fingerprint, target, quantity, le) (curvegp_training_answers_bucket)
            / ignoring (le) group_left () curvegp:training_answers
          - sum by (model, fingerprint, target, quantity, le) (increase(curvegp_answers_bucket[1d]))
            / ignoring (le) group_left () curvegp:answers:1d

      # A one-sided Kolmogorov-Smirnov test at 1%, of a distance that is also large enough to matter.
      - alert: CurvegpSlowDrift
        expr: >
          max without (le) (curvegp:answers_risen:1d{quantity!="prediction"})
          > 0.05 + 1.5 * sqrt(1 / curvegp:answers:1d + 1 / curvegp:training_answers)
        for: 1h
        annotations:
          summary: >-
            The {{ $labels.quantity }} of answers by {{ $labels.model }} has risen above that of
            training. Check the instrument with reference samples.

      # Training sets span more than one day's samples do, so only a large distance counts here.
      - alert: CurvegpPredictionsMoved
        expr: max without (le) (abs(curvegp:answers_risen:1d{quantity="prediction"})) > 0.5
        for: 1h
        annotations:
          summary: The {{ $labels.target }} that {{ $labels.model }} predicts is unlike that of training.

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
