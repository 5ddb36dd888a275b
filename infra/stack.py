"""The whole system, as one stack."""

from pathlib import Path

from aws_cdk import App, CfnOutput, Stack, Validations
from cdk_nag import AwsSolutionsChecks

from infra.api import ROUTES, Api
from infra.edge import Edge
from infra.functions import Function
from infra.mail import Mail
from infra.monitoring import Monitoring
from infra.pipeline import Pipeline
from infra.settings import Settings
from infra.storage import SearchIndexFiles, StaticFiles, Table
from peer_revenue.store.base import FORMAT


class PeerRevenue(Stack):
    def __init__(self, app: App, settings: Settings, bundles: dict[str, Path]) -> None:
        super().__init__(
            app, "PeerRevenue", description="arXiv's papers, and a play-money market in their words"
        )
        Validations.of(app).add_plugins(AwsSolutionsChecks(app))

        table = Table(self, settings.generation)
        unused = {"ingest": settings.offline, "mailer": not settings.mail_from}
        functions = {
            name: Function(self, name, bundle, table, settings).function
            for name, bundle in bundles.items()
            if not unused.get(name)
        }
        SearchIndexFiles(self, functions, settings)
        pipeline = Pipeline(self, table, functions, settings)
        api = Api(self, functions, settings.requests_per_second)
        static = StaticFiles(self)
        edge = Edge(self, api.host, static.bucket, settings)
        for name in ROUTES:
            functions[name].add_environment("PEER_REVENUE_PUBLIC_URL", edge.url)
            # No page may name a file before it is there.
            functions[name].node.add_dependency(static.upload)
        for name in ("orders", "search", "assistant"):
            functions[name].add_environment("PEER_REVENUE_EDGE_SECRET", edge.secret)
        if settings.mail_from:
            Mail(self, functions["mailer"], settings.mail_from)
            functions["mailer"].add_environment("PEER_REVENUE_PUBLIC_URL", edge.url)
        Monitoring(
            self,
            table=table,
            functions=functions,
            api=api.api,
            dead_letters=pipeline.dead_letters,
            settings=settings,
        )

        CfnOutput(self, "Address", value=edge.url)
        CfnOutput(self, "TableName", value=table.table_name)
        CfnOutput(self, "Format", value=str(FORMAT))
        if settings.domain:
            CfnOutput(self, "PointYourDomainAt", value=edge.distribution.distribution_domain_name)
