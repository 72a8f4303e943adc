# Headless: the name resolves to every ready pod, and the client spreads its calls over them. Behind
# one virtual address, all the calls of a gRPC connection would go to the same pod.
apiVersion: v1
kind: Service
metadata:
  name: curvegp
  labels:
    app.kubernetes.io/name: curvegp
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/name: curvegp
  ports:
    - name: grpc
      port: 50051
      targetPort: grpc
    - name: https
      port: 8080
      targetPort: https
