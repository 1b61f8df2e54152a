"""docs/alerts.yml, under Prometheus's own tool."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

pytestmark = pytest.mark.slow

DOCS = Path(__file__).parents[2] / "docs"
RULES = {
    rule["alert"].removeprefix("Rushcart"): rule
    for group in yaml.safe_load((DOCS / "alerts.yml").read_text())["groups"]
    for rule in group["rules"]
}


def waits(name, *, over, labels=""):
    """A histogram of which every value is in the bucket above this bound."""
    return {
        f'{name}_bucket{{{labels}le="{bound}"}}': f"0+{60 * (float(bound) > over)}x200"
        for bound in ["0.5", "1.0", "3.0", "10.0", "+Inf"]
    }


# A value, or Prometheus's notation for a series with one sample a minute.
SOLD_OUT_DROP = {
    **{"up": 1, "database_up": 1, "redis_up": 1, "worker_silence_seconds": 4},
    **{"outbox_lag_seconds": 20, "overdue_holds": "3x8 0x200", "money_needing_attention": 0},
    **{"audit_differences": 0, "urgent_mail_oldest_seconds": 320},
    **{"bulk_mail_waiting": 90_000, "bulk_mail_paused": 1, "bulk_mail_at_cap": 1},
    **{"mail_given_up": 4, "webhooks_given_up": "9x5 2x200"},
    **{"backups_enabled": 1, "backup_age_seconds": 25 * 3600},
    'orders_total{outcome="placed"}': "0+10x200",
    'orders_total{outcome="out_of_stock"}': "0+9000x200",
    'orders_total{outcome="busy"}': "0+5x200",
    'requests_total{kind="ordering",status="4xx"}': "0+9000x200",
    'requests_total{kind="ordering",status="5xx"}': "0+2x200",
    'requests_total{kind="staff",status="5xx"}': "0x10 1x200",
    'requests_total{kind="browsing",status="503"}': "0+900x200",
    'requests_total{kind="paying",status="2xx"}': "0+10x200",
    'requests_total{kind="paying",status="503"}': 0,
    'shed_total{priority="browsing"}': "0+900x200",
    'shed_total{priority="ordering"}': "0x10 5x200",
    **waits("request_seconds", over=1, labels='kind="ordering",'),
    **waits("lock_wait_seconds", over=0.5),
    **waits("pool_wait_seconds", over=1),
}
# What differs from that on both hosts, or on each of a pair. Only the alert named may fire.
FAULTS = [
    (None, {}),
    (None, {"backups_enabled": 0, "backup_age_seconds": 10**7}),
    (None, {"backup_age_seconds": "Inf"}),
    (None, {"bulk_mail_at_cap": 0, "bulk_mail_paused": 0}),
    (None, {"up": ("1x9 0x2 1x200", 1)}),
    ("Down", {"up": 0}),
    ("HostDown", {"up": (0, 1)}),
    ("DatabaseDown", {"database_up": 0, **waits("pool_wait_seconds", over=3)}),
    ("DatabaseDown", {"database_up": (0, 1)}),
    ("RedisDown", {"redis_up": 0, "worker_silence_seconds": "Inf"}),
    ("Errors", {'requests_total{kind="ordering",status="5xx"}': "0+200x200"}),
    ("OrdersFailing", {'orders_total{outcome="busy"}': "0+900x200"}),
    ("PaymentsRefused", {'requests_total{kind="paying",status="503"}': "0+5x200"}),
    ("Shedding", {'shed_total{priority="ordering"}': "0+1x200"}),
    ("OrdersSlow", waits("request_seconds", over=3, labels='kind="ordering",')),
    ("LockWaits", waits("lock_wait_seconds", over=1)),
    ("PoolWaits", waits("pool_wait_seconds", over=3)),
    ("WorkerSilent", {"worker_silence_seconds": "Inf"}),
    ("OutboxLate", {"outbox_lag_seconds": 90}),
    ("HoldsOverdue", {"overdue_holds": 1}),
    ("MailStuck", {"urgent_mail_oldest_seconds": 1000}),
    ("BulkMailRefused", {"bulk_mail_at_cap": 0}),
    ("DeliveriesGivenUp", {"mail_given_up": "4x30 5x200"}),
    ("DeliveriesGivenUp", {"webhooks_given_up": "0x30 1x200"}),
    ("MoneyNeedsAttention", {"money_needing_attention": 1}),
    ("AuditDifferences", {"audit_differences": 2}),
    ("BackupOld", {"backup_age_seconds": 37 * 3600}),
]


def promtool(*arguments, given=None):
    if not shutil.which("promtool"):
        pytest.skip("promtool is not installed.")
    done = subprocess.run(["promtool", *arguments], input=given, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def planted(series, minutes):
    for name, both in series.items():
        metric, _, labels = name.rstrip("}").partition("{")
        metric = metric if metric == "up" else f"rushcart_{metric}"
        for host, values in enumerate(both if isinstance(both, tuple) else (both, both)):
            yield {
                "series": f'{metric}{{job="rushcart",instance="web{host}",{labels}}}',
                "values": values if "x" in str(values) else f"{values} " * minutes + str(values),
            }


def case(alert, series, minutes):
    """Exactly one alert is firing at the end, and no other has fired on the way."""
    ever = f'count by (alertname) (count_over_time(ALERTS{{alertstate="firing"}}[{minutes}m]))'
    now = 'count by (alertname) (ALERTS{alertstate="firing"})'
    expected = [{"labels": f'{{alertname="Rushcart{alert}"}}', "value": 1}] if alert else []
    return {
        "name": str(alert),
        "interval": "1m",
        "input_series": list(planted(series, minutes)),
        "promql_expr_test": [
            {"expr": each, "eval_time": f"{minutes}m", "exp_samples": expected}
            for each in (ever, now)
        ],
    }


def test_the_rules_and_the_manuals_example_are_well_formed(tmp_path):
    promtool("check", "rules", "--lint-fatal", DOCS / "alerts.yml")
    [example] = re.findall(r"```yaml\n(.*?)```", (DOCS / "monitoring.md").read_text(), re.DOTALL)
    (tmp_path / "prometheus.yml").write_text(example)
    (tmp_path / "metrics-token").write_text("secret")
    shutil.copy(DOCS / "alerts.yml", tmp_path)
    promtool("check", "config", tmp_path / "prometheus.yml")


def test_each_fault_raises_its_own_alert_once_and_a_sold_out_drop_raises_none(tmp_path):
    assert {alert for alert, _ in FAULTS} == RULES.keys() - {"BackupMissing"} | {None}
    never_proved = {"backups_enabled": 1, "backup_age_seconds": "Inf"}
    cases = [case(alert, SOLD_OUT_DROP | changes, 70) for alert, changes in FAULTS]
    cases.append(case("BackupMissing", never_proved, 36 * 60 + 5))
    plan = {"rule_files": [str(DOCS / "alerts.yml")], "tests": cases}
    (tmp_path / "tests.yml").write_text(yaml.safe_dump(plan, width=10**6))
    promtool("test", "rules", tmp_path / "tests.yml")
