# All that `bench --kubernetes` needs, in one namespace:
#   kubectl apply -n perf -f kubernetes/role.yaml
#   kubectl create rolebinding bench -n perf --role bench --user YOU
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: bench
rules:
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [create, delete]
  - apiGroups: [""]
    resources: [pods]
    verbs: [get, list, watch]
  # The WebSocket to a worker opens with a GET. Kubernetes from 1.35 on asks for create as well.
  - apiGroups: [""]
    resources: [pods/attach]
    verbs: [get, create]
  # These two say why a worker did not start.
  - apiGroups: [""]
    resources: [pods/log]
    verbs: [get]
  - apiGroups: [""]
    resources: [events]
    verbs: [list]
