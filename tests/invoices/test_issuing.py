from datetime import timedelta

import pytest
from django.db import IntegrityError, transaction
from django.utils import timezone

from branding.models import Branding
from invoices import issuing, tasks
from invoices.after_restore import skip_lost_numbers
from invoices.models import Invoice, Series
from operations.audit import find_differences
from orders import services
from orders.models import TaxRate
from orders.refunds.send import record_refund_outcome
from payments.gateways.base import Outcome, State
from payments.models import MoneyEntry, Payment, Refund, SandboxCharge, SandboxRefund
from payments.services import mark_paid_back
from shop.testing.factories import make_coupon, make_set, make_variant
from shop.testing.racing import race
from shop.testing.shopping import audit, cancel, expire, fresh, pay, place, ship
from tests.support import order_changes as changes
from tests.support import reversals
from tests.support.addresses import BERLIN, NEW_YORK
from tests.support.database import statements
from tests.support.invoices import by_rate, papers
from tests.support.racing import lock_waiters, wait_until


@pytest.fixture
def clean_books():
    yield
    assert audit() == []


pytestmark = pytest.mark.usefixtures("clean_books")


def lines(paper):
    return [(line["name"], line["total"]) for line in paper.lines]


def left_by_rate(order):
    left = {}
    for paper in papers(order):
        for rate, (total, tax) in by_rate(paper).items():
            had = left.get(rate, (0, 0))
            left[rate] = (had[0] + paper.sign * total, had[1] + paper.sign * tax)
    return {rate: sums for rate, sums in left.items() if any(sums)}


def test_each_rate_has_its_own_tax(buy):
    [invoice] = papers(buy())
    assert (invoice.number, invoice.total, invoice.tax) == ("INV-000001", 6040, 763)
    assert by_rate(invoice) == {"19": (3900, 623), "7": (2140, 140)}


def test_a_set_is_one_line_unless_it_mixes_rates(buy, goods, customer):
    shirt, book = goods
    make_coupon(code="TEN", percent_off=10, claimed_by=[customer])
    sets = make_set((shirt, 2), price=7000), make_set(shirt, book, price=5000)
    [invoice] = papers(buy(*sets, shipping=490, customer=customer, coupon="TEN"))
    assert [line["rate"] for line in invoice.lines] == ["19", "19", "7", "19", "7"]
    assert (invoice.lines[0]["unit_price"], invoice.lines[0]["discount"]) == (7000, 700)
    assert invoice.total == 6300 + 4500 + 490


def test_tax_that_is_added_stands_beside_the_net_price():
    TaxRate.objects.create(country="US", percent="8.875")
    order = pay(place(make_variant(price=10000), address=NEW_YORK))
    changes.refund(fresh(order), 1000)
    assert [by_rate(each) for each in papers()] == [{"8.875": (10888, 888)}, {"8.875": (1000, 82)}]


def test_an_order_moved_abroad_before_its_paper_keeps_the_country_of_its_tax(buy):
    order = buy()
    services.change_order_address_as_staff(
        order_id=order.pk, address=NEW_YORK, actor="staff", keep_total=True
    )
    assert [paper.country for paper in papers()] == ["DE"]


@pytest.mark.parametrize("gone", [0, 1, 2])
def test_goodwill_takes_nothing_from_a_third_rate_whose_goods_have_gone_back(buy, goods, gone):
    TaxRate.objects.create(country="DE", percent=10, included=True, tax_class="food")
    order = ship(buy(*goods, make_variant(price=3300, tax_class="food")))
    changes.send_back(fresh(order), line=gone)
    kept = left_by_rate(order)
    changes.refund(fresh(order), sum(total for total, _tax in kept.values()) // 2)
    left = left_by_rate(order)
    assert left.keys() == kept.keys()
    assert len(left) == 2
    for rate, sums in left.items():
        assert sums == pytest.approx([each / 2 for each in kept[rate]], abs=1)


def test_nothing_that_happens_later_changes_a_paper(buy, goods):
    Branding.objects.create(company_name="Mond GmbH")
    order = buy()
    papers()
    before = Invoice.objects.values().get()
    Branding.objects.update(company_name="Sonne GmbH")
    changes.redirect(order, {**BERLIN, "name": "Someone Else"})
    changes.refund(order, 100)
    invoice, note = papers()
    assert Invoice.objects.values().get(pk=invoice.pk) == before
    assert (note.buyer, note.seller["company_name"]) == (invoice.buyer, "Sonne GmbH")


def test_a_cancelled_order_is_credited_line_for_line(buy):
    cancel(order := buy(shipping=490))
    invoice, note = papers(order)
    assert (note.number, note.amends) == ("CN-000001", invoice.number)
    assert (note.lines, note.taxes) == (invoice.lines, invoice.taxes)


def test_a_withdrawal_gets_one_credit_note_with_the_shipping(buy, goods, settings):
    settings.SHOP_WITHDRAWAL_DAYS = 14
    order = ship(buy(goods[0], shipping=490))
    services.withdraw(customer=order.customer, order_id=order.pk, request_id="1")
    changes.approve(order.returns.get())
    _invoice, note = papers(order)
    assert (note.total, lines(note)) == (4390, [("Shirt", 3900), ("Shipping", 490)])


def test_half_of_a_withdrawn_order_is_credited_without_the_shipping(buy, goods, settings):
    settings.SHOP_WITHDRAWAL_DAYS = 14
    order = ship(buy((goods[0], 2), shipping=490))
    changes.approve(changes.withdraw(order, 1).returns.get())
    _invoice, note = papers(order)
    assert (changes.refunds(order), lines(note)) == ([3900], [("Shirt", 3900)])


@pytest.mark.parametrize(
    ("address", "kept"),
    [(BERLIN, {"19": (323, 52), "7": (177, 12)}), (NEW_YORK, {"0": (500, 0)})],
    ids=["at home", "exported"],
)
def test_a_withdrawn_set_leaves_only_its_deduction(buy, goods, settings, address, kept):
    settings.SHOP_WITHDRAWAL_DAYS = 14
    TaxRate.objects.filter(tax_class="").update(deducted_for_exports=True)
    order = ship(buy((make_set(*goods, price=5000), 2), shipping=490, address=address))
    changes.approve(changes.withdraw(order).returns.get(), deduction=500, deduction_reason="Torn")
    assert (left_by_rate(order), len(papers(order))) == (kept, 2)


def test_a_deduction_is_a_line_at_the_rate_of_its_goods(buy):
    return_, _created = changes.ask_return(fresh(ship(buy())), line=1)
    services.approve_return(
        return_id=return_.pk, restock=True, actor="staff", deduction=535, deduction_reason="Torn"
    )
    note = papers()[1]
    assert (lines(note), by_rate(note)) == (
        [("Book", 2140), ("Deduction", -535)],
        {"7": (1605, 105)},
    )


def test_a_replacement_has_no_invoice_and_its_refund_amends_the_paid_order(buy, goods):
    order = fresh(ship(buy()))
    replacement, _created = changes.reship(order, goods[1])
    changes.cancel_rest(replacement)
    assert [(each.order_id, each.total) for each in papers()] == [
        (order.pk, 6040),
        (order.pk, 2140),
    ]
    assert by_rate(papers()[1]) == {"7": (2140, 140)}


def test_refunds_of_every_kind_leave_nothing_at_any_rate(buy):
    order = buy(shipping=490)
    changes.refund(order, 333)
    changes.cancel_some(order, line=1)
    cancel(order)
    assert [each.total for each in papers(order)] == [6530, 333, 2140, 4057]
    assert left_by_rate(order) == {}


@pytest.mark.parametrize("at_the_gateway", [1000, 2140])
def test_a_refund_at_the_gateway_ends_up_at_the_rate_of_the_goods_it_was_for(buy, at_the_gateway):
    order = fresh(ship(buy()))
    reversals.refund_at_the_gateway(order, at_the_gateway)
    assert papers(order)[1].total == at_the_gateway
    return_, _created = changes.ask_return(order, line=1)
    services.approve_return(return_id=return_.pk, restock=True, actor="s", already_refunded=True)
    assert left_by_rate(order) == {"19": (3900, 623)}


@pytest.mark.parametrize("refund", [changes.refund, reversals.refund_at_the_gateway])
@pytest.mark.parametrize(("line", "credited"), [(1, {"19": (1000, 160)}), (0, {"7": (1000, 65)})])
def test_money_for_no_goods_is_credited_at_the_rate_of_what_is_kept(buy, refund, line, credited):
    changes.send_back(order := fresh(ship(buy())), line=line)
    refund(order, 1000)
    assert by_rate(papers(order)[-1]) == credited


def test_goodwill_and_then_a_return_credit_no_rate_beyond_its_invoice(buy):
    changes.refund(order := fresh(ship(buy())), 1000)
    changes.send_back(order)
    assert left_by_rate(order) == {"7": (1140, 75)}


def test_a_later_refund_at_the_gateway_can_still_turn_out_to_be_for_goods(buy, goods):
    changes.send_back(order := fresh(ship(buy((goods[0], 2), goods[1]))), line=1)
    reversals.refund_at_the_gateway(order, 3900)
    changes.approve(changes.ask_return(order)[0], already_refunded=True)
    assert left_by_rate(order) == {"19": (3900, pytest.approx(623, abs=1))}


def test_a_refund_that_fails_later_is_reversed_and_credited_again_once_it_is_paid(buy):
    changes.cancel_some(order := buy(), line=1)
    refund = Refund.objects.get()
    SandboxRefund.objects.update(state="failed")
    record_refund_outcome(refund, Outcome(state=State.FAILED, reference=refund.reference))
    assert left_by_rate(order) == {"19": (3900, 623), "7": (2140, 140)}
    services.retry_refund(refund_id=refund.pk, actor="staff")
    assert [(each.number, each.amends, each.total) for each in papers(order)[1:]] == [
        ("CN-000001", "INV-000001", 2140),
        ("INV-000002", "CN-000001", 2140),
        ("CN-000002", "INV-000001", 2140),
    ]


def test_a_failed_refund_that_staff_pay_by_hand_gets_its_credit_note(buy):
    changes.cancel_some(order := buy(), line=1)
    SandboxRefund.objects.update(state="failed")
    refund = record_refund_outcome(Refund.objects.get(), Outcome(state=State.FAILED))
    with transaction.atomic():
        mark_paid_back(refund)
    assert lines(papers()[-1]) == [("Book", 2140)]
    assert left_by_rate(order) == {"19": (3900, 623)}


def test_a_lost_dispute_and_a_free_order_get_no_paper(buy):
    reversals.dispute(order := buy())
    reversals.close_dispute(order, "lost")
    place(make_variant(price=0))
    assert [each.kind for each in papers()] == ["invoice"]


def test_late_money_that_is_sent_back_gets_no_paper():
    variant = make_variant(stock=1)
    payment = fresh(pay(order := place(variant), "late")).payments[0]
    expire(order)
    place(variant)
    SandboxCharge.objects.update(known_at=timezone.now())
    Payment.objects.update(ask_at=timezone.now())
    services.reconcile_payments()
    assert (Refund.objects.get().payment, papers()) == (payment, [])


def test_the_setting_at_the_time_of_payment_decides(buy, settings):
    invoiced = buy()
    settings.SHOP_INVOICES = False
    other = buy()
    for order in (invoiced, other):
        changes.refund(order, 100)
    assert [each.order_id for each in papers()] == [invoiced.pk] * 2
    settings.SHOP_INVOICES = True
    assert len(papers()) == 2


def test_ordering_takes_no_more_statements_and_issuing_none_for_each_order(buy, settings):
    def count(call):
        with statements() as sql:
            call()
        return len(sql)

    buy()
    on, one = count(buy), count(issuing.issue_papers)
    [buy() for _ in range(5)]
    assert count(issuing.issue_papers) == one
    settings.SHOP_INVOICES = False
    assert count(buy) == on


def test_the_sweep_finds_new_money_and_lets_a_rush_go_first(buy, monkeypatch):
    tasks.issue_papers()
    buy(), buy()
    MoneyEntry.objects.update(booked_at=timezone.now() + timedelta(minutes=1))
    with monkeypatch.context() as patch:
        patch.setattr(tasks, "_RUSH", 1)
        tasks.issue_papers()
        assert not Invoice.objects.exists()
        patch.setattr(tasks, "_LONGEST_WAIT", timedelta(0))
        tasks.issue_papers()
    assert Invoice.objects.count() == 2


def test_a_paper_that_cannot_be_written_holds_up_no_other(buy, monkeypatch):
    odd, other, write = buy(), buy(), issuing.invoice_for
    with monkeypatch.context() as patch:
        patch.setattr(issuing, "invoice_for", lambda order: 1 / 0 if order == odd else write(order))
        papers()
    assert [(each.position, each.order) for each in papers()] == [(1, other), (2, odd)]


@pytest.mark.parametrize("is_locked", [True, False])
def test_two_workers_give_no_number_twice(buy, monkeypatch, is_locked):
    buy(), buy()
    arrived, read = [], issuing.current_seller

    def meet():
        arrived.append(1)
        wait_until(lambda: len(arrived) == 2 or lock_waiters())
        return read()

    monkeypatch.setattr(issuing, "current_seller", meet)
    if not is_locked:
        monkeypatch.setattr(issuing, "lock_series", lambda: None)

    def work():
        try:
            return issuing.issue_papers()
        except IntegrityError:
            return -1

    assert sorted(race([work, work])) == ([0, 2] if is_locked else [-1, 2])


def test_numbers_that_a_restore_lost_are_not_used_again(buy):
    buy(), buy(), buy()
    papers()
    Invoice.objects.filter(position__gt=1).delete()
    Series.objects.filter(kind="invoice").update(last=1)
    assert skip_lost_numbers() == [("INV-000002", "INV-000003")]
    assert skip_lost_numbers() == skip_lost_numbers(unseen=10) == []
    assert [each.position for each in papers()] == [1, 4, 5]


def test_the_audit_finds_a_paper_that_was_changed_or_removed(buy):
    changes.refund(buy(), 100)
    invoice, note = papers()
    MoneyEntry.objects.update(booked_at=timezone.now() - timedelta(hours=1))
    Invoice.objects.filter(pk=invoice.pk).update(tax=1)
    Invoice.objects.filter(pk=note.pk).delete()
    found = {each.check for each in find_differences()}
    assert found == {"invoice_missing", "invoice_money", "invoice_rows", "invoice_numbers"}
    invoice.save(), note.save()
