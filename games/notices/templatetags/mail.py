"""The small parts that a mail repeats many times, where a template's loop would take most of the mail's time."""

from collections.abc import Iterable
from html import escape

from django import template
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from games.notices.mail_table import Chip, Row
from games.notices.story import Line

register = template.Library()

_CHIP = "display:inline-block;margin:2px 0;padding:2px 8px;border-radius:7px;font-size:14px"
_BEAN = "border:1px solid {};border-left-width:8px;background:{}"
_NO_BEAN = "border:1px dashed #93815c;color:#675842"
_ROW = "margin:0 0 4px;padding:6px 8px;border-radius:10px;font-size:15px"


@register.filter
def chips(chips: Iterable[Chip]) -> SafeString:
    """Return a coloured label for each pile of beans."""
    styles = ((_BEAN.format(*chip.colours) if chip.colours else _NO_BEAN, chip.text) for chip in chips)
    return SafeString("\n".join([f'<span style="{_CHIP};{style}">{escape(text)}</span>' for style, text in styles]))


@register.filter
def rows(rows: Iterable[Row]) -> SafeString:
    """Return a small table for each player."""
    return SafeString("\n".join([_row(row) for row in rows]))


def _row(row: Row) -> str:
    style = f"{_ROW};background:{'#e2eecb' if row.is_reader else '#f6efdd'}"
    name = f'<b>{escape(row.name)}</b> <span style="color:#675842;font-size:13px">{escape(row.note)}</span>'
    coins = f'<span style="color:#e0a412" aria-hidden="true">●</span> {escape(row.coins)}'
    cells = [f'<td>{name}</td><td align="right" style="white-space:nowrap">{coins}</td>']
    if row.fields:
        cells.append(f'<td colspan="2">{chips(row.fields)}</td>')
    if row.set_aside:
        label = _("Set aside")
        cells.append(f'<td colspan="2" style="font-size:13px">{label}: {escape(row.set_aside)}</td>')
    body = "\n".join([f"<tr>{each}</tr>" for each in cells])
    return f'<table role="presentation" width="100%" style="{style}">{body}</table>'


@register.filter
def lines(lines: Iterable[Line]) -> SafeString:
    """Return the lines of a passage, each after a line break."""
    return SafeString("\n".join([f"<br>{_line(line)}" for line in lines]))


def _line(line: Line) -> str:
    text = f"<b>{escape(line.text)}</b>" if line.highlighted else escape(line.text)
    return f'{text} <span style="color:#675842;font-size:13px">({escape(line.agent)})</span>' if line.agent else text
