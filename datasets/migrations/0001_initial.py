import django.core.validators
import django.db.models.deletion
import lscd_site.datasets.models.staging
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Project',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=200, verbose_name='name')),
                ('slug', models.SlugField(help_text='Used in links and commands: letters, digits, - and _.', max_length=100, unique=True, verbose_name='short name')),
                ('description', models.TextField(blank=True, verbose_name='description')),
                ('language', models.SlugField(blank=True, db_index=False, help_text='The code of the usages’ language, such as en, no or sl.', max_length=20, verbose_name='language')),
                ('threshold', models.FloatField(default=2.5, help_text='Pairs judged at least this related pull their usages into one cluster.', validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(4)], verbose_name='same-sense threshold')),
                ('rare', models.PositiveSmallIntegerField(blank=True, help_text='A cluster with at most k usages in a period is absent from it. Leave empty for 1 to 3, by the number of usages.', null=True, verbose_name='absent up to (k)')),
                ('frequent', models.PositiveSmallIntegerField(blank=True, help_text='A cluster with at least n usages in a period is established. Leave empty for 3 to 5, by the number of usages.', null=True, validators=[django.core.validators.MinValueValidator(1)], verbose_name='established from (n)')),
                ('min_instances', models.PositiveSmallIntegerField(default=5, help_text='A sense is present in a period when at least this many usages have it.', validators=[django.core.validators.MinValueValidator(1)], verbose_name='instances that attest a sense')),
                ('include_models', models.BooleanField(default=False, help_text='Labels given by models then enter gold and agreement, marked as such.', verbose_name='count models as annotators')),
                ('recluster', models.BooleanField(default=False)),
                ('created', models.DateTimeField(auto_now_add=True)),
            ],
            options={
                'ordering': ['name'],
            },
        ),
        migrations.CreateModel(
            name='Period',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('batch', lscd_site.datasets.models.staging.BatchField(default=0, editable=False)),
                ('name', models.CharField(max_length=200)),
                ('position', models.PositiveIntegerField(default=0)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='periods', to='datasets.project')),
            ],
            options={
                'ordering': ['position', 'id'],
            },
        ),
        migrations.CreateModel(
            name='Membership',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('role', models.PositiveSmallIntegerField(choices=[(1, 'Annotator'), (2, 'Adjudicator'), (3, 'Researcher'), (4, 'Admin')], verbose_name='role')),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='memberships', to=settings.AUTH_USER_MODEL)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='memberships', to='datasets.project')),
            ],
        ),
        migrations.CreateModel(
            name='Invitation',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('role', models.PositiveSmallIntegerField(choices=[(1, 'Annotator'), (2, 'Adjudicator'), (3, 'Researcher'), (4, 'Admin')], verbose_name='role')),
                ('key', models.CharField(max_length=64, unique=True)),
                ('expires', models.DateTimeField()),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='invitations', to='datasets.project')),
            ],
        ),
        migrations.CreateModel(
            name='Batch',
            fields=[
                ('id', models.BigIntegerField(default=lscd_site.datasets.models.staging.unused_id, primary_key=True, serialize=False)),
                ('job_id', models.BigIntegerField()),
                ('attempt', models.PositiveSmallIntegerField()),
                ('project', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, to='datasets.project')),
            ],
        ),
        migrations.CreateModel(
            name='Word',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('batch', lscd_site.datasets.models.staging.BatchField(default=0, editable=False)),
                ('lemma', models.CharField(max_length=200)),
                ('revision', models.BigIntegerField(default=1)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='words', to='datasets.project')),
            ],
            options={
                'ordering': ['lemma'],
            },
        ),
        migrations.CreateModel(
            name='Usage',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('batch', lscd_site.datasets.models.staging.BatchField(default=0, editable=False)),
                ('identifier', models.CharField(max_length=500)),
                ('context', models.TextField()),
                ('target', models.CharField(blank=True, max_length=200)),
                ('sentence', models.CharField(blank=True, max_length=200)),
                ('pos', models.TextField(blank=True)),
                ('date', models.TextField(blank=True)),
                ('description', models.TextField(blank=True)),
                ('extra', models.JSONField(default=dict)),
                ('flag', models.CharField(blank=True, choices=[('not_found', 'The word was not found in the text'), ('span', 'The marked target does not look like the word')], max_length=20)),
                ('excluded', models.BooleanField(default=False)),
                ('period', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='usages', to='datasets.period')),
                ('word', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='usages', to='datasets.word')),
            ],
        ),
        migrations.CreateModel(
            name='Sense',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('batch', lscd_site.datasets.models.staging.BatchField(default=0, editable=False)),
                ('key', models.CharField(max_length=200, verbose_name='sense')),
                ('gloss', models.TextField(blank=True, verbose_name='gloss')),
                ('examples', models.TextField(blank=True, verbose_name='examples')),
                ('register', models.CharField(blank=True, max_length=200, verbose_name='register')),
                ('category', models.CharField(blank=True, max_length=200, verbose_name='category')),
                ('sources', models.TextField(blank=True, verbose_name='sources')),
                ('position', models.PositiveIntegerField(default=0)),
                ('extra', models.JSONField(default=dict)),
                ('state', models.CharField(choices=[('in_use', 'In use'), ('proposed', 'Proposed'), ('merged', 'Merged'), ('retired', 'Retired')], default='in_use', max_length=10)),
                ('seen', models.BigIntegerField(default=0)),
                ('successor', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='datasets.sense')),
                ('word', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='senses', to='datasets.word')),
            ],
            options={
                'ordering': ['position', 'id'],
            },
        ),
        migrations.AddConstraint(
            model_name='period',
            constraint=models.UniqueConstraint(fields=('project', 'name'), name='one_period'),
        ),
        migrations.AddConstraint(
            model_name='membership',
            constraint=models.UniqueConstraint(fields=('project', 'user'), name='one_role'),
        ),
        migrations.AddConstraint(
            model_name='word',
            constraint=models.UniqueConstraint(fields=('project', 'lemma'), name='one_word'),
        ),
        migrations.AddIndex(
            model_name='usage',
            index=models.Index(condition=models.Q(('flag', ''), _negated=True), fields=['word'], name='flagged_usages'),
        ),
        migrations.AddIndex(
            model_name='usage',
            index=models.Index(condition=models.Q(('excluded', True)), fields=['word'], name='excluded_usages'),
        ),
        migrations.AddConstraint(
            model_name='usage',
            constraint=models.UniqueConstraint(fields=('word', 'identifier'), name='one_usage'),
        ),
        migrations.AddConstraint(
            model_name='sense',
            constraint=models.UniqueConstraint(fields=('word', 'key'), name='one_sense'),
        ),
    ]
