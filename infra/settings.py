"""The stack's settings, which are CDK context values."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Self

from click import ClickException
from pydantic import BaseModel, BeforeValidator, Field, ValidationError, model_validator
from pydantic.alias_generators import to_camel

from peer_revenue.errors import Invalid
from peer_revenue.features.mail.transport import parse_sender
from peer_revenue.ingest.settings import CONTACT

HOST = r"([a-z0-9]([a-z0-9-]*[a-z0-9])?\.)+[a-z][a-z0-9-]+"
# CDK keeps its own values in the context too. Apart from these, each has a colon in its name.
CDK_KEYS = {"acknowledged-issue-numbers", "cli-telemetry"}


def _host(value: Any) -> str:
    return re.sub(r"^https?://|[/.]$", "", str(value).lower())


def _sender(value: Any) -> str:
    try:
        return parse_sender(str(value))
    except Invalid as error:
        raise ValueError(str(error)) from error


class Settings(BaseModel, extra="forbid", frozen=True, alias_generator=to_camel):
    """Each description finishes the sentence "It should be …"."""

    email: str | None = Field(
        None, pattern=r"^[^@\s,]+@[^@\s,]+\.[^@\s,]+$", description="one e-mail address"
    )
    domain: Annotated[str, BeforeValidator(_host)] | None = Field(
        None, pattern=f"^{HOST}$", description="a host name, such as papers.example.org"
    )
    certificate_arn: str | None = Field(
        None,
        pattern=r"^arn:aws:acm:us-east-1:\d{12}:certificate/[\w-]+$",
        description="the ARN of an ACM certificate in us-east-1, the only region that CloudFront takes them from",
    )
    contact: str | None = Field(
        None,
        pattern=f"^({CONTACT})$",
        max_length=200,
        description="one e-mail address or web address, in ASCII",
    )
    mail_from: Annotated[str, BeforeValidator(_sender)] | None = Field(
        None, description="an address that SES has verified, such as papers@example.org"
    )
    invite_only: bool = Field(False, description="true or false")
    history: int | None = Field(None, ge=0, description="a number of listings")
    backfill_since: int | None = Field(None, ge=1991, le=2100, description="a year, from 1991")
    requests_per_second: int = Field(20, ge=1, le=2500, description="a whole number from 1 to 2,500")
    monthly_budget: int = Field(20, ge=1, description="a whole number of US dollars")
    offline: bool = Field(False, description="true or false")
    paused: bool = Field(False, description="true or false")
    generation: int = Field(1, ge=1, description="a whole number, from 1")

    @model_validator(mode="after")
    def _domain_has_its_certificate(self) -> Self:
        if bool(self.domain) != bool(self.certificate_arn):
            raise ValueError("Give domain and certificateArn together, or neither.")
        return self


def read_settings(context: Mapping[str, Any]) -> Settings:
    ours = {
        name: value.strip() if isinstance(value, str) else value
        for name, value in context.items()
        if ":" not in name and name not in CDK_KEYS
    }
    try:
        return Settings.model_validate(ours)
    except ValidationError as error:
        raise ClickException(" ".join(_explain(problem) for problem in error.errors())) from error


def _explain(problem: Mapping[str, Any]) -> str:
    if not problem["loc"]:
        return str(problem["ctx"]["error"])
    name = problem["loc"][0]
    expected = {field.alias: field.description for field in Settings.model_fields.values()}
    if name not in expected:
        return f"There is no setting called {name}. The settings are {', '.join(map(str, expected))}."
    return f"The setting {name} is {problem['input']!r}. It should be {expected[name]}."
