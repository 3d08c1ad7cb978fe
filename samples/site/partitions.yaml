apiVersion: karve.io/v1
kind: Partition
metadata:
  name: main
spec:
  default: true
  defaultTime: 1h
  maxTime: 2-00:00:00
---
apiVersion: karve.io/v1
kind: Partition
metadata:
  name: debug
spec:
  maxTime: 15
  maxNodes: 2
  priority: 10
