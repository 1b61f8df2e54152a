from django import template

from addresses import address_lines

register = template.Library()
register.filter("address_lines", address_lines)
