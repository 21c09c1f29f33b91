"""`{% fixed A B %}…{% endfixed %}` renders its part once for each language and each A and B.

It is Django's `{% cache %}` without the hashing and pickling. Name all that the part depends on,
and only what has few values: nothing is ever dropped.
"""

from typing import Any

from django import template
from django.template.base import FilterExpression, NodeList, Parser, Token
from django.utils.translation import get_language

register = template.Library()


class FixedNode(template.Node):
    def __init__(self, nodelist: NodeList, causes: list[FilterExpression]) -> None:
        self.nodelist, self._causes = nodelist, causes
        self._rendered: dict[tuple[Any, ...], str] = {}

    def render(self, context: template.Context) -> str:
        key = (get_language(), *(cause.resolve(context) for cause in self._causes))
        if key not in self._rendered:
            self._rendered[key] = self.nodelist.render(context)
        return self._rendered[key]


@register.tag
def fixed(parser: Parser, token: Token) -> FixedNode:
    nodelist = parser.parse(("endfixed",))
    parser.delete_first_token()
    return FixedNode(nodelist, [parser.compile_filter(each) for each in token.split_contents()[1:]])
