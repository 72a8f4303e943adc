apiVersion: apps/v1
kind: Deployment
metadata:
  name: curvegp
  labels:
    app.kubernetes.io/name: curvegp
spec:
  # The autoscaler owns the number of replicas.
  strategy:
    rollingUpdate:
      maxUnavailable: 0
      maxSurge: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: curvegp
  template:
    metadata:
      labels:
        app.kubernetes.io/name: curvegp
    spec:
      automountServiceAccountToken: false
      # Links would put variables named CURVEGP_* into the environment, where the server reads flags.
      enableServiceLinks: false
      # The drain delay, the drain timeout of 25 s, and some slack.
      terminationGracePeriodSeconds: 80
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: curvegp
      containers:
        - name: server
          image: curvegp
          command: [curvegp-server]
          args:
            - --models=/models
            - --listen=0.0.0.0:50051
            - --http-listen=0.0.0.0:8080
            - --tls-cert=/secrets/tls/tls.crt
            - --tls-key=/secrets/tls/tls.key
            - --token-file=/secrets/tokens/tokens
            - --threads=2
            - --max-connection-age=15
            # Longer than a cached DNS answer and a connection live, so that every client has left.
            - --drain-delay=50
            - --log-json
          ports:
            - name: grpc
              containerPort: 50051
            - name: https
              containerPort: 8080
          resources:
            requests:
              cpu: "1"
              memory: 512Mi
            # The server shares this out among models, buffers and calls.
            limits:
              memory: 3Gi
          # The ports open after the first load.
          startupProbe:
            httpGet: {path: /v2/health/live, port: https, scheme: HTTPS}
            periodSeconds: 1
            failureThreshold: 300
          readinessProbe:
            httpGet: {path: /v2/health/ready, port: https, scheme: HTTPS}
            periodSeconds: 2
            timeoutSeconds: 2
          livenessProbe:
            httpGet: {path: /v2/health/live, port: https, scheme: HTTPS}
            periodSeconds: 10
            timeoutSeconds: 5
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: models, mountPath: /models, readOnly: true}
            - {name: tls, mountPath: /secrets/tls, readOnly: true}
            - {name: tokens, mountPath: /secrets/tokens, readOnly: true}
      volumes:
        - name: models
          persistentVolumeClaim:
            claimName: curvegp-models
            readOnly: true
        - name: tls
          secret:
            secretName: curvegp-tls
        - name: tokens
          secret:
            secretName: curvegp-tokens
