"""Which cells of an xlsx file are shown as percentages. It stores 0.12 for 12%, and calamine gives no formats."""

import re
from io import BytesIO
from posixpath import join
from xml.etree.ElementTree import Element, fromstring
from zipfile import ZipFile

BUILT_IN = {"9": "0%", "10": "0.00%"}
LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^]]*]')
"""Parts of a format in which a percent sign is only a sign, and multiplies nothing."""
PLACE = re.compile(rb"""\sr=["']([A-Z]+)(\d+)""")


def column_number(letters: bytes) -> int:
    return int(sum((letter - 64) * 26**place for place, letter in enumerate(letters[::-1])))


def percent_cells(data: bytes) -> dict[str, list[tuple[int, int]]]:
    """For each sheet, their rows and columns, from 0."""
    if not data.startswith(b"PK"):
        return {}
    with ZipFile(BytesIO(data)) as archive:
        if "xl/styles.xml" not in archive.namelist() or not (styles := percent_styles(part(archive, "styles.xml"))):
            return {}
        cell = re.compile(rb"""<(?:\w+:)?c(?=\s)[^>]*?\ss=["'](?:%b)["'][^>]*""" % "|".join(styles).encode())
        targets = {link.get("Id"): link.get("Target", "") for link in part(archive, "_rels/workbook.xml.rels")}
        found = {}
        for sheet in part(archive, "workbook.xml").iterfind("{*}sheets/{*}sheet"):
            target = targets[{name.rpartition("}")[2]: value for name, value in sheet.items()}["id"]]
            places = filter(None, map(PLACE.search, cell.findall(archive.read(join("xl", target).lstrip("/")))))
            found[sheet.get("name", "")] = [(int(place[2]) - 1, column_number(place[1]) - 1) for place in places]
        return found


def part(archive: ZipFile, name: str) -> Element:
    return fromstring(archive.read(f"xl/{name}"))


def percent_styles(styles: Element) -> list[str]:
    codes = {each.get("numFmtId"): each.get("formatCode", "") for each in styles.iterfind("{*}numFmts/{*}numFmt")}
    percent = {number for number, code in (BUILT_IN | codes).items() if "%" in LITERAL.sub("", code)}
    return [str(at) for at, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf")) if style.get("numFmtId") in percent]
