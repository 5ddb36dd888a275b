"""The alarms, where they go, the budget and a dashboard. docs/deploy.md says what to do about each alarm."""

from aws_cdk import Aws, CfnCondition, CfnOutput, Duration, Fn, Stack
from aws_cdk import aws_apigatewayv2 as http
from aws_cdk import aws_budgets as budgets
from aws_cdk import aws_cloudwatch as cloudwatch
from aws_cdk import aws_dynamodb as dynamodb
from aws_cdk import aws_iam as iam
from aws_cdk import aws_lambda as lambda_
from aws_cdk import aws_sns as sns
from aws_cdk import aws_sqs as sqs
from aws_cdk.aws_cloudwatch_actions import SnsAction
from aws_cdk.aws_sns_subscriptions import EmailSubscription
from constructs import Construct

from infra.settings import Settings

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


def _alarm_topic(scope: Construct, email: str | None) -> sns.Topic:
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


def _add_budget(scope: Construct, topic: sns.Topic, dollars: int) -> None:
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
    budget.cfn_options.condition = CfnCondition(stack, "HasBudgets", expression=can)
    lacks = CfnCondition(stack, "LacksBudgets", expression=Fn.condition_not(can))
    CfnOutput(stack, "NoBudget", value=NO_BUDGET.format(dollars), condition=lacks)


def _reported(function: str, name: str) -> cloudwatch.Metric:
    """The least value in an hour, so that only a state that lasts counts."""
    return cloudwatch.Metric(
        namespace="PeerRevenue",
        metric_name=name,
        dimensions_map={"service": function},
        statistic="Minimum",
        period=Duration.hours(1),
    )


class Monitoring(Construct):
    def __init__(
        self,
        scope: Construct,
        *,
        table: dynamodb.Table,
        functions: dict[str, lambda_.Function],
        api: http.HttpApi,
        dead_letters: sqs.Queue,
        settings: Settings,
    ) -> None:
        super().__init__(scope, "Monitoring")
        self._paused = settings.paused
        self._alarms: list[cloudwatch.Alarm] = []
        self._topic = _alarm_topic(self, settings.email)
        _add_budget(self, self._topic, settings.monthly_budget)

        # Every run reports its figure, so silence means that the function is not finishing.
        if not settings.offline:
            late = "An arXiv listing is six hours overdue, or ingest is not running. The market stays closed."
            self._alarm(
                "LateListing", late, _reported("ingest", "ListingLateHours"), 6, periods=2, silence=True
            )
            stuck = "For six hours a page of arXiv's catalogue could not be read or stored."
            self._alarm("HarvestStuck", stuck, _reported("ingest", "HarvestStuckHours"), 6)
        # A run that settles a day reports none, so a first run may take as long as it needs.
        unsettled = "For four hours a day has waited and none has settled, or the pricer is not running."
        self._alarm(
            "UnsettledDay", unsettled, _reported("pricer", "UnsettledDays"), 1, periods=4, silence=True
        )
        given_up = "The search for new words and trends failed three times, and was given up for the night."
        self._alarm("DiscoveryFailed", given_up, _reported("pricer", "DiscoveryGivenUp"), 1)
        behind = "For six hours the search index has not caught up, or the indexer is not running."
        self._alarm("IndexBehind", behind, _reported("indexer", "IndexBehind"), 1, periods=6, silence=True)
        no_vectors = "In each of three hours, a run of the embedder failed."
        embedding = functions["embedder"].metric_errors(period=Duration.hours(1))
        self._alarm("EmbeddingFails", no_vectors, embedding, 1, periods=3)
        if settings.mail_from:
            waiting = "Mail has been waiting for two hours, or the mailer is not running."
            self._alarm(
                "MailWaiting", waiting, _reported("mailer", "MailWaiting"), 1, periods=2, silence=True
            )
        failed = "A run of the pricer or the indexer failed. Read their logs, then purge the queue."
        self._alarm("DeadLetters", failed, dead_letters.metric_approximate_number_of_messages_visible(), 1)
        errors = "Five requests in five minutes got a 5xx. The API's log names their paths."
        self._alarm("ApiErrors", errors, api.metric_server_error(statistic="Sum"), 5)
        # A budget learns of spending many hours late.
        flood = "For 15 minutes, uncached requests have come at over half of requestsPerSecond."
        self._alarm(
            "Flood", flood, api.metric_count(statistic="Sum"), settings.requests_per_second * 150, periods=3
        )

        graphs: dict[str, list[cloudwatch.IMetric]] = {
            "API requests": [
                metric(statistic="Sum")
                for metric in (api.metric_count, api.metric_client_error, api.metric_server_error)
            ],
            "API latency": [api.metric_latency(statistic=part, label=part) for part in ("p50", "p99")],
            "Function errors": [function.metric_errors(label=name) for name, function in functions.items()],
            "Table units": [
                table.metric_consumed_read_capacity_units(),
                table.metric_consumed_write_capacity_units(),
            ],
        }
        cloudwatch.Dashboard(
            self,
            "Dashboard",
            widgets=[
                [cloudwatch.AlarmWidget(title=alarm.node.id, alarm=alarm) for alarm in self._alarms],
                [cloudwatch.GraphWidget(title=title, left=metrics) for title, metrics in graphs.items()],
            ],
        )

    def _alarm(
        self,
        name: str,
        meaning: str,
        metric: cloudwatch.Metric,
        threshold: int,
        *,
        periods: int = 1,
        silence: bool = False,
    ) -> None:
        missing = cloudwatch.TreatMissingData
        alarm = metric.create_alarm(
            self,
            name,
            alarm_description=meaning,
            threshold=threshold,
            evaluation_periods=periods,
            treat_missing_data=missing.BREACHING if silence else missing.NOT_BREACHING,
            actions_enabled=not self._paused,
        )
        alarm.add_alarm_action(SnsAction(self._topic))
        alarm.add_ok_action(SnsAction(self._topic))
        self._alarms.append(alarm)
