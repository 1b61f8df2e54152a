# Prometheus's rules for Rushcart. See monitoring.md.
#
# `page` is for what stops a sale, and `warning` can wait until morning. A rule gives the same alerts
# however many web hosts there are. The name of the scrape job must begin with "rushcart".
groups:
  - name: rushcart-selling
    rules:
      - alert: RushcartDown
        expr: max by (job) (up{job=~"rushcart.*"}) == 0
        for: 1m
        labels: {severity: page}
        annotations:
          summary: No web host answers Prometheus, or the metrics token is wrong.

      - alert: RushcartHostDown
        expr: >
          count by (job) (up{job=~"rushcart.*"} == 0)
          and max by (job) (up{job=~"rushcart.*"}) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Some web hosts do not answer, and the others carry the load.

      - alert: RushcartDatabaseDown
        expr: min by (job) (rushcart_database_up) == 0
        for: 1m
        labels: {severity: page}
        annotations:
          summary: A web host gets no answer from PostgreSQL, so it cannot sell.

      - alert: RushcartRedisDown
        expr: min by (job) (rushcart_redis_up) == 0
        for: 1m
        labels: {severity: page}
        annotations:
          summary: Redis is failing, so waiting rooms, request limits and the worker have stopped.

      # A 503 is a refusal under load, and has a status of its own.
      - alert: RushcartErrors
        expr: >
          sum by (job, kind) (increase(rushcart_requests_total{status="5xx"}[5m])) > 3
          and sum by (job, kind) (rate(rushcart_requests_total{status="5xx"}[5m]))
          > 0.01 * sum by (job, kind) (rate(rushcart_requests_total[5m]))
        for: 2m
        labels: {severity: page}
        annotations:
          summary: Over 1% of the requests of one kind crash. Read the log or Sentry.

      # Refusals such as out_of_stock are how a drop ends, and do not count.
      - alert: RushcartOrdersFailing
        expr: >
          sum by (job) (rate(rushcart_orders_total{outcome=~"busy|unavailable"}[2m]))
          > 0.05 * sum by (job) (rate(rushcart_orders_total[2m]))
        for: 3m
        labels: {severity: page}
        annotations:
          summary: Over 5% of orders are turned away because the shop is busy or unavailable.

      - alert: RushcartPaymentsRefused
        expr: >
          sum by (job) (rate(rushcart_requests_total{kind="paying", status="503"}[2m]))
          > 0.05 * sum by (job) (rate(rushcart_requests_total{kind="paying"}[2m]))
        for: 3m
        labels: {severity: page}
        annotations:
          summary: Over 5% of the requests on the way to paying get 503. Check the gateway.

      - alert: RushcartShedding
        expr: sum by (job) (rate(rushcart_shed_total{priority!~"browsing|uploads"}[2m])) > 0
        for: 3m
        labels: {severity: page}
        annotations:
          summary: More than browsing is being shed. Lower the queue's pace or add a web host.

      - alert: RushcartOrdersSlow
        expr: >
          histogram_quantile(0.9,
            sum by (job, le) (rate(rushcart_request_seconds_bucket{kind="ordering"}[5m]))) > 3
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: One request in ten for the cart, checkout or an order takes over 3 seconds.

      - alert: RushcartLockWaits
        expr: >
          histogram_quantile(0.9,
            sum by (job, le) (rate(rushcart_lock_wait_seconds_bucket[5m]))) > 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Waits for stock are nearing SHOP_LOCK_WAIT_SECONDS. Look for a long transaction.

      - alert: RushcartPoolWaits
        expr: >
          histogram_quantile(0.9,
            sum by (job, le) (rate(rushcart_pool_wait_seconds_bucket[5m]))) > 3
          unless on (job) min by (job) (rushcart_database_up) == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Waits for a database connection are nearing SHOP_POOL_WAIT_SECONDS.

  - name: rushcart-background
    rules:
      # The heartbeat is kept in Redis, whose failure has its own alert.
      - alert: RushcartWorkerSilent
        expr: >
          min by (job) (rushcart_worker_silence_seconds) > 30
          and min by (job) (rushcart_redis_up) == 1
        for: 2m
        labels: {severity: page}
        annotations:
          summary: The worker or beat has stopped, so unpaid orders keep their stock and mail waits.

      - alert: RushcartOutboxLate
        expr: max by (job) (rushcart_outbox_lag_seconds) > 60
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Receipts or webhooks have been due for over a minute.

      # Keep `for` above SHOP_PAYMENT_GRACE_SECONDS.
      - alert: RushcartHoldsOverdue
        expr: max by (job) (rushcart_overdue_holds) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Unpaid orders keep their stock beyond the payment grace.

      - alert: RushcartMailStuck
        expr: max by (job) (rushcart_urgent_mail_oldest_seconds) > 15 * 60
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A mail to a buyer has waited for 15 minutes. The dashboard has the server's reply.

      # A lane that has used up its daily cap waits by design.
      - alert: RushcartBulkMailRefused
        expr: >
          max by (job) (rushcart_bulk_mail_waiting) > 0
          and max by (job) (rushcart_bulk_mail_paused) == 1
          and max by (job) (rushcart_bulk_mail_at_cap) == 0
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: The mail server has refused bulk mail for an hour.

      # Failures stay listed until they are resent, so only new ones count.
      - alert: RushcartDeliveriesGivenUp
        expr: >
          max by (job) (rushcart_mail_given_up - min_over_time(rushcart_mail_given_up[1h])) > 0
          or max by (job) (
            rushcart_webhooks_given_up - min_over_time(rushcart_webhooks_given_up[1h])) > 0
        labels: {severity: warning}
        annotations:
          summary: Mail or webhooks were given up. Resend them from the admin.

      - alert: RushcartMoneyNeedsAttention
        expr: max by (job) (rushcart_money_needing_attention) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A payment or refund is waiting for staff. The dashboard lists it.

      - alert: RushcartAuditDifferences
        expr: max by (job) (rushcart_audit_differences) > 0
        labels: {severity: warning}
        annotations:
          summary: The nightly audit found differences. Run `rushcart audit` to see them.

      - alert: RushcartBackupOld
        expr: >
          min by (job) (rushcart_backup_age_seconds) > 36 * 3600 < +Inf
          and max by (job) (rushcart_backups_enabled) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: No backup has been proved for 36 hours.

      # A new shop gets its first night.
      - alert: RushcartBackupMissing
        expr: >
          min by (job) (rushcart_backup_age_seconds) == +Inf
          and max by (job) (rushcart_backups_enabled) == 1
        for: 36h
        labels: {severity: warning}
        annotations:
          summary: Nightly backups are on, but none has ever been proved.
