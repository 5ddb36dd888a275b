"""An e-mail address as someone types or pastes it."""

from email_validator import EmailNotValidError, validate_email

from peer_revenue.errors import Invalid


def parse_address(text: str) -> str:
    """The bare address in ASCII, which every mail server takes. `Ada <ada@example.org>` and `mailto:` are read too."""
    try:
        parsed = validate_email(
            text.strip().removeprefix("mailto:"),
            allow_smtputf8=False,
            allow_display_name=True,
            # No look-up in DNS. The confirmation is the test.
            test_environment=True,
        )
    except EmailNotValidError as error:
        raise Invalid("invalid_email", f"That is not an e-mail address. {error}", field="email") from None
    # In a header this starts an encoded word, which could stand for any text.
    if "=?" in parsed.local_part:
        raise Invalid("invalid_email", "Mail cannot be sent to an address with “=?” in it.", field="email")
    return str(parsed.ascii_email)
