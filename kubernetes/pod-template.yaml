# An example for --pod-template: whole cores, on nodes that are kept for benchmarks.
metadata:
  annotations:
    cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
spec:
  nodeSelector:
    pool: perf
  tolerations:
    - key: dedicated
      value: perf
      effect: NoSchedule
  containers:
    - resources:
        requests: {cpu: 2, memory: 3Gi}
        limits: {memory: 3Gi}
