"""Customers' files. Every person in them is invented."""

import json
from datetime import UTC, datetime
from io import BytesIO
from zipfile import ZipFile

import pytest
from django.utils import timezone

from accounts.models import User
from audience.models import Contact
from audience.selectors import subscribers
from audience.unsubscribing import unsubscribe
from core.models import Bounce
from privacy.erasing import erase_by_email
from shop.testing.factories import make_variant
from shop.testing.shopping import pay, place
from spreadsheets.customers import customer_import, import_customers
from tests.spreadsheets.samples import as_csv, as_xlsx, cells, records, refusal, run, send
from tests.support.mail import send_all_mail

SHOPIFY = (
    "Customer ID,First Name,Last Name,Email,Accepts Email Marketing,Default Address Zip,"
    "Accepts SMS Marketing,Total Spent,Total Orders,Note,Tax Exempt,Tags\n"
    "'7001,Zoë,Ash,zoe@example.com,yes,'01234,no,1250.50,3,,no,\"VIP, Early Bird\"\n"
    "'7002,Bo,Birch,bo@example.com,no,,yes,0.00,0,,no,\n"
    "'7003,Cy,Cedar,,yes,,yes,10.00,1,,no,\n"
    "'7004,Di,Elm,di@example.com,yes,,no,20.00,1,,no,a\n"
    "'7005,Di,Elm,DI@Example.com,yes,,no,35.00,2,,no,b\n"
)
MEMBER = "Email Address,First Name,Last Name,MEMBER_RATING,OPTIN_TIME,CONFIRM_TIME,TAGS"
MAILCHIMP = {
    "subscribed_email_audience_export_1a.csv": f"{MEMBER}\n"
    'in@example.com,In,Fir,2,2024-03-01 10:00:00,2024-03-01 10:05:00,"""VIP"",""Tour 24"""\n',
    "nonsubscribed_email_audience_export_1a.csv": f"{MEMBER}\n"
    "never@example.com,,,2,2024-03-01 10:00:00,2024-03-01 10:00:00,\n",
    "unsubscribed_email_audience_export_1a.csv": f"{MEMBER},UNSUB_TIME\n"
    "out@example.com,,,2,,2024-03-01 10:00:00,,2025-01-02 03:04:05\n",
    "cleaned_email_audience_export_1a.csv": f"{MEMBER},CLEAN_TIME\n"
    "dead@example.com,,,1,,2024-03-01 10:00:00,,2025-01-02 03:04:05\n",
}
KLAVIYO = [
    [
        *("Email", "Klaviyo ID", "Email Marketing Consent", "Email Marketing Consent Timestamp"),
        *("Email Suppressions", "Historic Number Of Orders", "Historic Customer Lifetime Value"),
        "Shopify Tags",
    ],
    ["in@example.com", "1", "SUBSCRIBED", "2024-03-01T10:00:00Z", "[]", "2.0", "9.5", '["A","b"]'],
    ["never@example.com", "2", "NEVER_SUBSCRIBED", "", "", "", "", "[]"],
    ["out@example.com", "3", "UNSUBSCRIBED", "", "", "", "", ""],
    ["spam@example.com", "4", "SUBSCRIBED", "", '[{"reason": "SPAM_COMPLAINT"}]', "", "", ""],
    ["dead@example.com", "5", "SUBSCRIBED", "", '[{"reason": "HARD_BOUNCE"}]', "", "", ""],
]
WOOCOMMERCE = (
    "Name,Username,Last Active,Sign Up,Email,Orders,Total Spend,AOV,Country / Region\n"
    "Wu Yew,wu,2026-01-02,2025-01-02,wu@example.com,2,59.9,29.95,DE\n"
)


def bring(content, **options):
    return send(content, import_customers, **options)


def zipped(files):
    with ZipFile(buffer := BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def statuses():
    return {each.email.partition("@")[0]: each.status for each in Contact.objects.all()}


def mailable():
    return {each.email.partition("@")[0] for each in subscribers()}


def contact(name):
    return Contact.objects.get(email=f"{name}@example.com")


def everything():
    return list(Contact.objects.order_by("email").values())


def test_yes_no_no_address_and_one_address_twice(mailoutbox):
    report = bring(SHOPIFY)
    assert statuses() == {"zoe": "subscribed", "bo": "not_subscribed", "di": "subscribed"}
    assert "Row 4: It has no email address, so it is skipped." in report.warnings
    assert (report.counts["customers"], report.counts["skipped"]) == (3, 1)
    zoe, di = contact("zoe"), contact("di")
    assert (zoe.name, zoe.tags, zoe.source) == ("Zoë Ash", ["early bird", "vip"], "Shopify")
    assert (zoe.has_bought_elsewhere, zoe.imported_orders, zoe.imported_spend) == (True, 3, 125050)
    assert (di.tags, di.imported_orders, di.imported_spend) == (["a", "b"], 2, 3500)
    assert not contact("bo").has_bought_elsewhere
    send_all_mail()
    assert not mailoutbox
    assert not User.objects.exists()


def test_whoever_left_or_was_erased_gets_no_mail_after_the_same_file():
    bring(SHOPIFY)
    unsubscribe(email="zoe@example.com")
    erase_by_email(email="di@example.com", actor="ann")
    report = bring(SHOPIFY, all_agreed=True)
    assert mailable() == set()
    assert statuses() == {"zoe": "unsubscribed", "bo": "not_subscribed"}
    assert "Row 5: This person was erased, so the row is skipped." in report.warnings


@pytest.mark.parametrize(
    "content", [SHOPIFY, zipped(MAILCHIMP), as_csv(KLAVIYO), WOOCOMMERCE], ids=range(4)
)
def test_a_preview_tells_the_truth_and_a_second_import_changes_nothing(content):
    preview = bring(content, dry_run=True)
    assert not Contact.objects.exists()
    assert not Bounce.objects.exists()
    assert bring(content) == preview
    before, again = everything(), bring(content)
    assert (everything(), again.changes) == (before, [])
    assert again.counts["unchanged"] == len(before)


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("other", "status"),
    [("no", "not_subscribed"), ("", "not_subscribed"), ("unsubscribed", "unsubscribed")],
)
def test_the_more_cautious_consent_wins_across_batches(monkeypatch, order, other, status):
    monkeypatch.setattr(customer_import, "BATCH", 1)
    rows = [["a@example.com", "yes"], ["b@example.com", "yes"], ["A@example.com", other]]
    bring(as_csv([["Email", "Accepts Marketing"], *rows[::order]]))
    assert statuses() == {"a": status, "b": "subscribed"}


def test_a_no_takes_back_only_the_yes_of_the_same_tool():
    bring(SHOPIFY)
    Contact.objects.filter(email="di@example.com").update(source="home")
    bring(SHOPIFY.replace(",yes,", ",no,"))
    assert mailable() == {"di"}
    bring(SHOPIFY)
    assert mailable() == {"di"}


def test_mailchimps_zip(settings):
    settings.TIME_ZONE = "UTC"
    extras = {"__MACOSX/._a.csv": b"\0\5", "sms_only_audience_export_1a.csv": "Phone\n1\n"}
    bring(zipped(MAILCHIMP | extras), all_agreed=True)
    assert mailable() == {"in"}
    assert (contact("in").tags, contact("in").source) == (["tour 24", "vip"], "Mailchimp")
    assert contact("in").consented_at == datetime(2024, 3, 1, 10, 5, tzinfo=UTC)
    assert contact("out").unsubscribed_at == datetime(2025, 1, 2, 3, 4, 5, tzinfo=UTC)
    assert Bounce.objects.get().email == "dead@example.com"


def test_a_mailchimp_file_subscribes_only_under_its_own_name(tmp_path):
    warnings = [bring(content, file_name="list.csv").warnings for content in MAILCHIMP.values()]
    assert "Only its name shows" in " ".join(warnings[0])
    assert (mailable(), statuses()["out"]) == (set(), "unsubscribed")
    for name, content in MAILCHIMP.items():
        (tmp_path / name).write_text(content)
        run("import_customers", tmp_path / name)
    assert mailable() == {"in"}


def test_leaving_elsewhere_counts_unless_they_have_subscribed_since():
    bring("Email,Subscribed\nout@example.com,yes\n")
    Contact.objects.update(consented_at=timezone.now())
    bring(zipped(MAILCHIMP))
    assert "out" in mailable()
    Contact.objects.update(consented_at=None)
    bring(zipped(MAILCHIMP))
    assert "out" not in mailable()


def test_a_time_that_the_clocks_repeat_is_good_enough(settings):
    settings.TIME_ZONE = "America/New_York"
    bring("Email,Subscribed,Agreed At\na@example.com,yes,2024-11-03 01:30:00\n")
    assert contact("a").consented_at == datetime(2024, 11, 3, 5, 30, tzinfo=UTC)


@pytest.mark.parametrize("content", [as_csv(KLAVIYO), as_xlsx(people=KLAVIYO)], ids=["csv", "xlsx"])
def test_klaviyo(content):
    bring(content)
    assert mailable() == {"in"}
    assert statuses()["out"] == statuses()["spam"] == "unsubscribed"
    found = contact("in")
    assert (found.tags, found.imported_orders, found.imported_spend) == (["a", "b"], 2, 950)
    assert found.consented_at == datetime(2024, 3, 1, 10, tzinfo=UTC)


def test_a_file_without_consent_subscribes_only_on_the_merchants_word(tmp_path):
    (path := tmp_path / "customers.csv").write_text(WOOCOMMERCE)
    assert "--all-agreed" in json.loads(run("import_customers", path, "--json"))["warnings"][0]
    assert (mailable(), contact("wu").imported_spend) == (set(), 5990)
    run("import_customers", path, "--all-agreed")
    assert mailable() == {"wu"}
    assert contact("wu").source == "WooCommerce: consent stated by staff"
    bring("Email,Unsubscribed\na@example.com,true\nb@example.com,\n", all_agreed=True)
    assert mailable() == {"wu", "b"}


def test_wordpress_users():
    bring("user_login,user_email,first_name,last_name,paying_customer\nwu,wu@example.com,Wu,Yew,1")
    assert (contact("wu").name, contact("wu").has_bought_elsewhere) == ("Wu Yew", True)


def test_the_export_reads_back_here_and_into_another_shop():
    bring(SHOPIFY.replace("Bo,", "=1+1,").replace(",no,a", ",no,-a"))
    bring(zipped(MAILCHIMP))
    order = pay(place(make_variant(price=1000)))
    Contact.objects.get_or_create(email=order.email)
    before, exported = everything(), run("export_customers")
    own = {row["Email"]: row for row in records(exported)}
    assert (own[order.email]["Orders Here"], own[order.email]["Spend Here"]) == ("1", "10.00")
    assert own["bo@example.com"]["Name"] == "'=1+1 Birch"
    assert bring(exported).warnings == []
    assert everything() == before
    Contact.objects.all().delete()
    Bounce.objects.all().delete()
    bring(exported)
    assert sorted(cells(run("export_customers"))) == sorted(cells(exported))


def test_what_staff_wrote_is_kept():
    Contact.objects.create(email="zoe@example.com", name="Zoe A.", tags=["press"])
    bring(SHOPIFY)
    assert (contact("zoe").name, contact("zoe").tags) == ("Zoe A.", ["early bird", "press", "vip"])


def test_any_row_may_show_the_decimal_mark():
    rows = "Email;Total Spent\na@example.com;1.234\n"
    assert "is ambiguous" in refusal(rows, import_customers)
    bring(rows + "b@example.com;9,50\nc@example.com;-2,00\n")
    assert [contact(name).imported_spend for name in "abc"] == [123400, 950, 0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (SHOPIFY + "1,,,e@example.com,maybe,,,,,,,\n", 'Row 7, Accepts Email Marketing: "maybe"'),
        ("Name,Email,Accepts Marketing,Lineitem name\n#1,a@example.com,yes,Cap", "list of orders"),
        (zipped({"a.csv": SHOPIFY, "b.csv": "Phone\n1\n"}), "b.csv: The header was not recognised"),
        (zipped({f"{n}.csv": SHOPIFY for n in range(21)}), "from 1 to 20 files"),
        (zipped({"a.csv": SHOPIFY}).replace(b"Cedar", b"Cider"), "The zip is damaged"),
        ("Email,Orders\n" + "a@example.com,x\n" * 500, "after 101 were not checked"),
        (f"Email,Tags\na@example.com,{'x' * 256}", "Row 2, Tags: A tag may have 255"),
    ],
    ids=range(7),
)
def test_a_bad_file_writes_nothing(content, cause):
    assert cause in refusal(content, import_customers)
    assert not Contact.objects.exists()


def test_warnings_are_bounded_and_name_nobody():
    warnings = bring(SHOPIFY + "1,Zq,,zq at example.com,yes,,,,,,,\n" * 1000).warnings
    assert len(warnings) < 210
    assert warnings[-1] == "And 801 more."
    assert "example" not in " ".join(warnings)
