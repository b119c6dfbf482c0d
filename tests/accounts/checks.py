from vartalaap.accounts.keys import all_keys


def any_keys(engine):
    """Whether some key works today."""
    return any(key.revoked_at is None for key in all_keys(engine))
