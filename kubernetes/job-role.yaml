# What `bench --kubernetes` needs beyond role.yaml in order to run --job-image:
#   kubectl apply -n perf -f kubernetes/job-role.yaml
#   kubectl create rolebinding bench-job -n perf --role bench-job --user YOU
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: bench-job
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [create, delete]
  # Each pod's variables and Kafka login. bench reads no Secret, and Kubernetes removes these with their Job.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [create]
