"""The one renderer of self-contained HTML pages."""

from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined, Template


def render_page(package: str, template: str, **values: Any) -> str:
    return page_template(package, template).render(**values)


def page_template(package: str, template: str) -> Template:
    """A file from `package`'s `templates` folder. It may extend `base.html`. Values are escaped."""
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader("lexsmith.evaluation")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template(template)
