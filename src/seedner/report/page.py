"""A model to the bytes of its report."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from seedner.formats.target import encode
from seedner.model.parts import Parts
from seedner.report import charts, name_map
from seedner.report.contents import by_round, sections_of, weaknesses


def render_report(model: Parts) -> bytes:
    """A page without scripts or links to other files. The same model always gives the same bytes."""
    sections = sections_of(model.labels, model.lexicon, model.rules)
    dots, by_meaning = name_map.map_names(model, sections)
    page = _template().render(
        model=model,
        sections=sections,
        weak=weaknesses(sections, model.doubted, learns=model.settings.method != "match"),
        colours={section.label: section.colour for section in sections},
        charts=charts.charts_of(sections, model.rounds),
        by_round=by_round,
        frame=charts,
        dots=dots,
        by_meaning=by_meaning,
        plane=name_map,
    )
    return encode(page)


@cache
def _template() -> Template:
    environment = Environment(
        loader=PackageLoader("seedner.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["thousands"] = "{:,}".format
    return environment.get_template("report.html")
