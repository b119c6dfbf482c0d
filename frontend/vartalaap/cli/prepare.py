"""`vartalaap prepare`."""

import click

from vartalaap.settings import Settings


@click.command()
@click.pass_obj
def prepare(settings: Settings) -> None:
    """Download and build all that a start needs, so that it needs no network.

    With VARTALAAP_ENGINE_URL that is only the voices.
    """
    from vartalaap.engine.backend import prepared_backend
    from vartalaap.voices.published import SHA256_BY_VOICE, load_published

    # All of them, as a voices.toml written later may blend any.
    load_published(SHA256_BY_VOICE, settings)
    if not settings.engine_url:
        prepared_backend(settings)
    click.echo(f"The cache is filled: {settings.cache}")
