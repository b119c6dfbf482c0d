"""A voice, ready to speak."""

from dataclasses import dataclass

from vartalaap.settings import Settings
from vartalaap.voices.catalogue import Recipe, StyleTable, load_recipes
from vartalaap.voices.expressions import EXPRESSIONS, NEUTRAL, Expression
from vartalaap.voices.published import load_published


@dataclass(frozen=True)
class Voice:
    id: str
    recipe: Recipe
    table: StyleTable

    def expression(self, style: str) -> Expression:
        """A voice that lacks the style speaks as it is."""
        return EXPRESSIONS[style] if style in self.recipe.styles else NEUTRAL


def load_voices(settings: Settings) -> dict[str, Voice]:
    recipes = load_recipes(settings)
    published = load_published({name for recipe in recipes.values() for name in recipe.sources}, settings)
    return {name: Voice(name, recipe, recipe.style_table(published)) for name, recipe in recipes.items()}
