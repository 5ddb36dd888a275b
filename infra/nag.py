"""Exceptions to cdk-nag's rules. Each stands beside the resource that it is about."""

from aws_cdk import Acknowledgment, Validations
from constructs import IConstruct


def excuse(construct: IConstruct, rule: str, reason: str) -> None:
    Validations.of(construct).acknowledge(Acknowledgment(id=f"AwsSolutions-{rule}", reason=reason))
