# kubectl apply -k deploy/kubernetes, once the secrets and the volume of docs/deployment.md exist.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources:
  - deployment.yaml
  - scaling.yaml
  - service.yaml

images:
  # Point this at the registry to which you pushed the image.
  - name: curvegp
    newName: curvegp
    newTag: 0.2.0
