import json

import pytest
from click import ClickException
from click.testing import CliRunner

from infra.bundles import ROOT
from infra.settings import Settings, read_settings

CERTIFICATE = "arn:aws:acm:us-east-1:123456789012:certificate/0f3a-77"


def test_the_committed_context_and_cdks_own_values_leave_the_defaults():
    context = json.loads((ROOT / "cdk.json").read_text())["context"]
    assert read_settings(context | {"aws:cdk:enable-path-metadata": True, "@aws-cdk/core:x": 1}) == Settings()


def test_values_are_read_as_they_are_typed():
    typed = {"paused": "True", "offline": "false", "history": " 30", "certificateArn": CERTIFICATE}
    settings = read_settings(typed | {"domain": "https://Papers.Example.org/"})
    assert (settings.paused, settings.offline, settings.history) == (True, False, 30)
    assert settings.domain == "papers.example.org"


@pytest.mark.parametrize(
    ("context", "message"),
    [
        ({"pasued": "true"}, "There is no setting called pasued. The settings are email, domain,"),
        ({"paused": "maybe"}, "The setting paused is 'maybe'. It should be true or false."),
        ({"email": "a@example.org,b@example.org"}, "one e-mail address"),
        ({"history": "-1"}, "a number of listings"),
        ({"requestsPerSecond": "fast"}, "from 1 to 2,500"),
        ({"domain": "example.org"}, "Give domain and certificateArn together"),
        ({"domain": "example.org/papers", "certificateArn": CERTIFICATE}, "a host name"),
        (
            {"domain": "example.org", "certificateArn": CERTIFICATE.replace("us-east", "eu-west")},
            "in us-east-1",
        ),
    ],
)
def test_a_bad_setting_is_named_with_what_it_should_be(context, message):
    with pytest.raises(ClickException) as refusal:
        read_settings(context)
    assert message in refusal.value.message


def test_a_generation_that_the_next_deployment_would_forget_is_refused(tmp_path):
    from infra.__main__ import main

    result = CliRunner().invoke(main, ["-c", "generation=99"], env={"CDK_OUTDIR": str(tmp_path)})
    assert (result.exit_code, "Set generation in cdk.json" in result.output) == (1, True)


def test_every_setting_is_in_the_manual():
    manual = (ROOT / "docs" / "deploy.md").read_text()
    assert [
        field.alias for field in Settings.model_fields.values() if f"| `{field.alias}` |" not in manual
    ] == []
