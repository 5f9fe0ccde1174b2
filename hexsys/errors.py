"""The one error that the rules raise."""


class IllegalMove(ValueError):
    """The rules do not allow it. The message is a sentence for the player.

    It keeps the sentence's template and values, so that a program can say it in another language.

    >>> error = IllegalMove("{trait} can hold only one token.", trait="Archery")
    >>> str(error), error.key, error.values
    ('Archery can hold only one token.', '{trait} can hold only one token.', {'trait': 'Archery'})
    """

    def __init__(self, template: str = "", /, **values: object) -> None:
        # A sentence with no values may be any text, braces and all.
        super().__init__(template.format_map(values) if values else template)
        self.key, self.plural_key, self.values = template, "", values

    @classmethod
    def plural(cls, one: str, many: str, count: int, /, **values: object) -> "IllegalMove":
        """Make the error for a sentence that depends on a number, which fills `{count}`."""
        error = cls(one if count == 1 else many, **values | {"count": count})
        error.key, error.plural_key = one, many
        return error
