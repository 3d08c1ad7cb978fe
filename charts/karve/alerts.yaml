# Prometheus loads this file as it is, and the chart puts it in a PrometheusRule.
groups:
  - name: karve
    rules:
      - alert: KarveHasNoLeader
        expr: absent(karve_leader == 1)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No operator is scheduling. Running jobs carry on, but none starts.
          description: Read the operator's log.
      - alert: KarveIsPaused
        expr: karve_scheduling_paused == 1
        labels: {severity: critical}
        annotations:
          summary: etcd was restored from a backup, and no job starts.
          description: The Cluster's Paused condition says what was seen, and how to resume.
      - alert: KarveAccountingIsDown
        expr: karve_accounting_up == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Job records cannot be stored.
          description: Check the database and the room on its volume.
      - alert: KarveNodesAreOut
        expr: sum by (state) (karve_nodes{state=~"NotResponding|Unhealthy"}) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} compute nodes are {{ $labels.state }}."
          description: kubectl get knode gives each one's reason.
      - alert: KarveApiWritesFail
        expr: sum(rate(karve_api_write_failures_total[5m])) / sum(rate(karve_api_write_seconds_count[5m])) > 0.1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The API server refuses or misses over a tenth of Karve's writes.
          description: Jobs start only once their status is written. The operator's log has the replies.
      - alert: KarveSchedulingIsSlow
        expr: sum(rate(karve_scheduling_pass_seconds_sum[5m])) / sum(rate(karve_scheduling_pass_seconds_count[5m])) > 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: A scheduling pass takes over a second on average.
          description: Check the operator's CPU and memory, and the length of the queue.
      - alert: KarveJobWaitsLong
        expr: max by (partition) (karve_oldest_pending_job_seconds) > 7 * 86400
        labels: {severity: info}
        annotations:
          summary: "A job in partition {{ $labels.partition }} has waited for over a week."
          description: karve explain says why.
