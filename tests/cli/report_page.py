"""Reads a report back: its elements, and its charts in the data's units."""

import re
from html.parser import HTMLParser

import numpy as np

EMPTY = {"meta", "link"}
# The page leaves out the end tags that HTML implies.
CLOSES = {
    "td": {"td", "th"},
    "th": {"td", "th"},
    "tr": {"td", "th", "tr"},
    "tbody": {"td", "th", "tr", "thead"},
    "dt": {"dd"},
    "dd": {"dt"},
}


class Element:
    def __init__(self, tag, attributes, parent):
        self.tag, self.attributes, self.parent = tag, dict(attributes), parent
        self.children = []

    @property
    def text(self):
        return "".join(one if isinstance(one, str) else one.text for one in self.children)

    def all(self, tag=None, style=""):
        found = []
        for child in self.children:
            if not isinstance(child, str):
                styles = set(child.attributes.get("class", "").split())
                if tag in (None, child.tag) and styles >= set(style.split()):
                    found.append(child)
                found += child.all(tag, style)
        return found

    def rows(self):
        """The text of each cell, in all the tables within."""
        return [[cell.text.strip() for cell in row.children] for row in self.all("tr")]

    def titled(self, tag, title):
        (found,) = [one for one in self.all(tag) if one.children[0].text == title]
        return found

    def section(self, title):
        return self.titled("section", title)

    def chart(self, title):
        return Chart(self.titled("figure", title))


class Reader(HTMLParser):
    def __init__(self):
        super().__init__()
        self.root = self.open = Element("", {}, None)

    def handle_starttag(self, tag, attributes):
        while self.open.tag in CLOSES.get(tag, ()):
            self.open = self.open.parent
        self.open.children.append(Element(tag, attributes, self.open))
        if tag not in EMPTY:
            self.open = self.open.children[-1]

    def handle_endtag(self, tag):
        while self.open.tag != tag:
            self.open = self.open.parent
        self.open = self.open.parent

    def handle_data(self, data):
        self.open.children.append(data)


def parse(text):
    reader = Reader()
    reader.feed(text)
    return reader.root


class Chart:
    """Positions are turned into values as a reader would: by the labels on the axes."""

    def __init__(self, figure):
        self.figure = figure
        self.titles = [text.text for text in figure.all("text", "title")]
        self.caption = figure.all("figcaption")[0].text

    def values(self, places, logarithmic=""):
        columns = []
        for axis, along in zip("xy", np.reshape(places, (-1, 2)).T, strict=True):
            ticks = self.figure.all("text", axis)
            labels = np.array([float(tick.text) for tick in ticks])
            at = [float(tick.attributes[axis]) for tick in ticks]
            line = np.polyfit(at, np.log(labels) if axis in logarithmic else labels, 1)
            found = np.polyval(line, along)
            columns.append(np.exp(found) if axis in logarithmic else found)
        return np.column_stack(columns)

    def line(self, style, logarithmic="", name=None):
        paths = [
            one for one in self.figure.all("path", "line " + style) if name in (None, one.text)
        ]
        numbers = re.findall(r"[\d.]+", paths[0].attributes["d"])
        return self.values(np.array(numbers, float), logarithmic)

    def dots(self, style="", logarithmic=""):
        dots = self.figure.all("circle", style)
        places = [(float(dot.attributes["cx"]), float(dot.attributes["cy"])) for dot in dots]
        return self.values(places, logarithmic)

    def figures(self, name):
        """The numbers that follow `name` in the legend."""
        return [float(found) for found in re.findall(name + r" (\d\.\d{4})", self.caption)]
