# ruff: noqa: DJ008

from django.db import models


class Card(models.Model):
    owner = models.OneToOneField("accounts.User", models.CASCADE)
    nickname = models.CharField(max_length=50)


class Stamp(models.Model):
    card = models.ForeignKey(Card, models.PROTECT)


class Visit(models.Model):
    visitor = models.ForeignKey("accounts.User", models.CASCADE)


class Debt(models.Model):
    debtor = models.ForeignKey("accounts.User", models.PROTECT)


class Review(models.Model):
    author = models.ForeignKey("accounts.User", models.CASCADE)
    order = models.ForeignKey("orders.Order", models.CASCADE)
