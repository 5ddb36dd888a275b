"""Where alarms go, and the budget that sends one."""

from aws_cdk import Aws, CfnCondition, CfnOutput, Fn, Stack
from aws_cdk import aws_budgets as budgets
from aws_cdk import aws_iam as iam
from aws_cdk import aws_sns as sns
from aws_cdk.aws_sns_subscriptions import EmailSubscription
from constructs import Construct

# Where CloudFormation can make a budget. Those that can are named, so that a new region can always be deployed to.
BUDGET_REGIONS = (
    *("us-east-1", "us-east-2", "us-west-1", "us-west-2", "ca-central-1", "sa-east-1"),
    *("eu-central-1", "eu-west-1", "eu-west-2", "eu-west-3", "me-south-1"),
    *("ap-northeast-1", "ap-northeast-2", "ap-south-1", "ap-southeast-1", "ap-southeast-2"),
)
NO_BUDGET = (
    "CloudFormation cannot make a budget in this region, so nothing will warn you of spending. "
    "Make one of ${} a month in the AWS console, under Billing and Cost Management."
)


def alarm_topic(scope: Construct, email: str | None) -> sns.Topic:
    topic = sns.Topic(scope, "Alarms", enforce_ssl=True)
    # Insisting on TLS replaces the default policy, which is what let alarms publish.
    for service in ("cloudwatch", "budgets"):
        topic.add_to_resource_policy(
            iam.PolicyStatement(
                principals=[iam.ServicePrincipal(f"{service}.amazonaws.com")],
                actions=["sns:Publish"],
                resources=[topic.topic_arn],
                conditions={"StringEquals": {"aws:SourceAccount": Stack.of(scope).account}},
            )
        )
    if email:
        topic.add_subscription(EmailSubscription(email))
    return topic


def add_budget(scope: Construct, topic: sns.Topic, dollars: int) -> None:
    """Of the whole account: a budget can follow a tag only once someone has switched that on by hand."""
    cfn = budgets.CfnBudget
    budget = cfn(
        scope,
        "Budget",
        budget=cfn.BudgetDataProperty(
            budget_type="COST",
            time_unit="MONTHLY",
            budget_limit=cfn.SpendProperty(amount=dollars, unit="USD"),
            # Or a new account's credits would hide a flood until they were spent.
            cost_types=cfn.CostTypesProperty(include_credit=False, include_refund=False),
        ),
        notifications_with_subscribers=[
            cfn.NotificationWithSubscribersProperty(
                notification=cfn.NotificationProperty(
                    notification_type=kind, comparison_operator="GREATER_THAN", threshold=100
                ),
                subscribers=[cfn.SubscriberProperty(subscription_type="SNS", address=topic.topic_arn)],
            )
            for kind in ("ACTUAL", "FORECASTED")
        ],
    )
    # Its policy too.
    budget.node.add_dependency(topic)

    # The region is not known until the template is deployed.
    stack = Stack.of(scope)
    can = Fn.condition_or(*(Fn.condition_equals(Aws.REGION, region) for region in BUDGET_REGIONS))
    budget.cfn_options.condition = has = CfnCondition(stack, "HasBudgets", expression=can)
    lacks = CfnCondition(stack, "LacksBudgets", expression=Fn.condition_not(has))
    CfnOutput(stack, "NoBudget", value=NO_BUDGET.format(dollars), condition=lacks)
