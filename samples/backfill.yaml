# On four idle nodes, "wide" has to wait for "first", and its start is reserved.
# "long" would delay that start, so it waits too. "short" ends in time, so it runs at once.
# The nice values keep the jobs in this order. Without them, those predicted to be shortest would go first.
apiVersion: karve.io/v1
kind: Job
metadata: {name: first}
spec: {nodes: 3, exclusive: true, timeLimit: 5m, script: sleep 8}
---
apiVersion: karve.io/v1
kind: Job
metadata: {name: wide}
spec: {nice: 25000, nodes: 4, exclusive: true, timeLimit: 1m, script: sleep 1}
---
apiVersion: karve.io/v1
kind: Job
metadata: {name: long}
spec: {nice: 50000, timeLimit: 1h, script: sleep 1}
---
apiVersion: karve.io/v1
kind: Job
metadata: {name: short}
spec: {nice: 75000, timeLimit: 1m, script: sleep 5}
