global:
  scrape_interval: 15s

rule_files:
  - alerts.yaml

scrape_configs:
  - job_name: curvegp
    static_configs:
      - targets: ["server:8080"]
