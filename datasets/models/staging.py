"""Rows that a long job writes in many short transactions, and publishes in one."""

import secrets

from django.db import models

from lscd_site.datasets.models.projects import Project


def unused_id() -> int:
    """Published rows keep their batch's id, so no id may come twice, even after a restore."""
    return 1 + secrets.randbits(62)


class Batch(models.Model):
    """While it exists, the rows that carry its id are invisible. A project has at most one."""

    id = models.BigIntegerField(primary_key=True, default=unused_id)
    project = models.OneToOneField(Project, models.CASCADE)
    job_id = models.BigIntegerField()
    attempt = models.PositiveSmallIntegerField()


class PublishedManager[M: models.Model](models.Manager[M]):
    def get_queryset(self) -> models.QuerySet[M]:
        return super().get_queryset().filter(batch__published=True)


class BatchField(models.BigIntegerField):
    pass


@BatchField.register_lookup
class Published(models.Lookup):
    """`batch__published=True`, also across joins. As plain SQL it costs the ORM no subquery."""

    lookup_name = "published"

    def as_sql(self, compiler: models.sql.compiler.SQLCompiler, connection: object) -> tuple:
        column, parameters = compiler.compile(self.lhs)
        return f"{column} NOT IN (SELECT id FROM {Batch._meta.db_table})", parameters


class Staged(models.Model):
    """`objects` and reverse relations hide unpublished rows. Joins do not."""

    batch = BatchField(default=0, editable=False)

    objects = PublishedManager()
    with_staged = models.Manager()

    class Meta:
        abstract = True
