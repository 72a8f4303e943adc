apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: curvegp
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: curvegp
  minReplicas: 3
  maxReplicas: 20
  metrics:
    - type: Resource
      resource:
        name: cpu
        target:
          type: Utilization
          averageUtilization: 70
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: curvegp
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: curvegp
