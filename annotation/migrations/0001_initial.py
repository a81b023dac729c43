import django.core.validators
import django.db.models.deletion
import lscd_site.annotation.models.studies
import lscd_site.datasets.models.staging
import secrets
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('datasets', '0001_initial'),
        ('jobs', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Decision',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('batch', lscd_site.datasets.models.staging.BatchField(default=0, editable=False)),
                ('task', models.CharField(choices=[('pairs', 'Judge pairs of usages'), ('senses', 'Label senses'), ('ratings', 'Rate how well senses fit')], max_length=10)),
                ('value', models.SmallIntegerField()),
                ('several', models.TextField(blank=True)),
                ('comment', models.TextField(blank=True)),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('seen', models.BigIntegerField()),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='ProjectGold',
            fields=[
                ('project', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='gold', serialize=False, to='datasets.project')),
                ('revision', models.BigIntegerField()),
                ('agreement', models.JSONField()),
                ('details', models.JSONField(default=dict)),
                ('ceilings', models.JSONField(null=True)),
                ('computed', models.DateTimeField(auto_now=True)),
            ],
        ),
        migrations.CreateModel(
            name='Rules',
            fields=[
                ('project', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='datasets.project')),
                ('pairs', models.CharField(choices=[('any', 'Any difference'), ('threshold', 'Only answers on both sides of the same-sense threshold'), ('two', 'Only answers two or more points apart')], default='any', max_length=10, verbose_name='on the relatedness scale')),
                ('undecided', models.BooleanField(default=True, verbose_name='“Cannot decide” beside another answer is a disagreement')),
                ('outvoted', models.BooleanField(default=True, verbose_name='It is still a disagreement when more than half gave one answer')),
                ('blind', models.BooleanField(default=False, verbose_name='Hide the annotators’ names from adjudicators')),
            ],
        ),
        migrations.CreateModel(
            name='WordGold',
            fields=[
                ('word', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='gold', serialize=False, to='datasets.word')),
                ('revision', models.BigIntegerField()),
                ('depth', models.PositiveSmallIntegerField(choices=[(0, 'Draft'), (1, 'Full'), (2, 'Checked')], default=1)),
                ('usage_count', models.PositiveIntegerField()),
                ('pairs', models.JSONField(null=True)),
                ('senses', models.JSONField(null=True)),
                ('agreement', models.JSONField()),
                ('tallies', models.JSONField()),
                ('clusters', models.JSONField()),
                ('labels', models.JSONField()),
                ('halves', models.JSONField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name='Annotator',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('batch', lscd_site.datasets.models.staging.BatchField(default=0, editable=False)),
                ('name', models.CharField(max_length=200)),
                ('is_model', models.BooleanField(default=False)),
                ('paused', models.BooleanField(default=False)),
                ('left_out', models.BooleanField(default=False)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='annotators', to='datasets.project')),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Check',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('label', models.BigIntegerField()),
                ('other', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='datasets.usage')),
                ('sense', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='datasets.sense')),
                ('usage', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='datasets.usage')),
                ('word', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='datasets.word')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='ClusterName',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=200)),
                ('usages', models.JSONField()),
                ('word', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='datasets.word')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Withdrawal',
            fields=[
                ('decision', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='withdrawal', serialize=False, to='annotation.decision')),
            ],
        ),
        migrations.AddField(
            model_name='decision',
            name='annotator',
            field=models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='annotation.annotator'),
        ),
        migrations.AddField(
            model_name='decision',
            name='other',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='datasets.usage'),
        ),
        migrations.AddField(
            model_name='decision',
            name='sense',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='datasets.sense'),
        ),
        migrations.AddField(
            model_name='decision',
            name='usage',
            field=models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='datasets.usage'),
        ),
        migrations.AddField(
            model_name='decision',
            name='word',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='datasets.word'),
        ),
        migrations.CreateModel(
            name='Act',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('decide', 'Decided'), ('accept', 'Accepted majorities'), ('undo', 'Undid'), ('span', 'Corrected the target'), ('dismiss', 'Kept a flagged usage'), ('exclude', 'Left a usage out'), ('rules', 'Changed the rules')], max_length=10)),
                ('before', models.JSONField(default=dict)),
                ('after', models.JSONField(default=dict)),
                ('reason', models.TextField(blank=True)),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='datasets.project')),
                ('undoes', models.OneToOneField(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='undone_by', to='annotation.act')),
                ('usage', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='datasets.usage')),
                ('by', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='annotation.annotator')),
                ('decisions', models.ManyToManyField(related_name='acts', to='annotation.decision')),
            ],
            options={
                'ordering': ['-id'],
            },
        ),
        migrations.CreateModel(
            name='Enrolment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('terms', models.PositiveIntegerField(default=0)),
                ('passed', models.BooleanField(default=False)),
                ('seat', models.PositiveSmallIntegerField(null=True)),
                ('share', models.PositiveIntegerField(default=0)),
                ('answered', models.PositiveIntegerField(default=0)),
                ('probed', models.PositiveIntegerField(default=0)),
                ('timed', models.PositiveIntegerField(default=0)),
                ('seconds', models.FloatField(default=0)),
                ('cursor', models.BigIntegerField(default=0)),
                ('lap', models.PositiveIntegerField(default=0)),
                ('dealt', models.PositiveIntegerField(default=0)),
                ('recent', models.JSONField(default=list)),
                ('idle', models.BooleanField(default=False)),
                ('participant', models.CharField(blank=True, max_length=100)),
                ('submission', models.CharField(blank=True, max_length=100)),
                ('completed', models.DateTimeField(null=True)),
                ('annotator', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='enrolments', to='annotation.annotator')),
            ],
        ),
        migrations.CreateModel(
            name='Consent',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('warning', models.TextField()),
                ('text', models.TextField()),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('enrolment', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='consents', to='annotation.enrolment')),
            ],
        ),
        migrations.CreateModel(
            name='Example',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('task', models.CharField(choices=[('pairs', 'Judge pairs of usages'), ('senses', 'Label senses'), ('ratings', 'Rate how well senses fit')], max_length=10)),
                ('lemma', models.CharField(max_length=200)),
                ('usages', models.JSONField()),
                ('gloss', models.TextField(blank=True)),
                ('options', models.JSONField(default=list)),
                ('label', models.IntegerField()),
                ('explanation', models.TextField(blank=True)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='examples', to='datasets.project')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='ImportedClusters',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('batch', lscd_site.datasets.models.staging.BatchField(default=0, editable=False)),
                ('labels', models.JSONField()),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('word', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='datasets.word')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Item',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('reason', models.CharField(choices=[('random', 'Random'), ('listed', 'Listed'), ('check', 'Check'), ('repeat', 'Repeat')], default='random', max_length=10)),
                ('position', models.BigIntegerField()),
                ('needed', models.SmallIntegerField(default=0)),
                ('free', models.SmallIntegerField(default=0)),
                ('seats', models.BigIntegerField(default=0)),
                ('withdrawn', models.BooleanField(default=False)),
                ('original', models.BigIntegerField(null=True)),
                ('known', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='annotation.check')),
                ('other', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='datasets.usage')),
                ('owner', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='probes', to='annotation.enrolment')),
                ('sense', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='datasets.sense')),
                ('usage', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='datasets.usage')),
                ('word', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='datasets.word')),
            ],
        ),
        migrations.CreateModel(
            name='Judgment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('batch', lscd_site.datasets.models.staging.BatchField(default=0, editable=False)),
                ('task', models.CharField(choices=[('pairs', 'Judge pairs of usages'), ('senses', 'Label senses'), ('ratings', 'Rate how well senses fit')], max_length=10)),
                ('value', models.SmallIntegerField()),
                ('several', models.TextField(blank=True)),
                ('comment', models.TextField(blank=True)),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('key', models.CharField(blank=True, max_length=64)),
                ('seconds', models.FloatField(null=True)),
                ('round', models.CharField(blank=True, max_length=200)),
                ('extra', models.JSONField(default=dict)),
                ('counts', models.BooleanField(default=True)),
                ('annotator', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='annotation.annotator')),
                ('item', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='judgments', to='annotation.item')),
                ('other', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='datasets.usage')),
                ('sense', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='datasets.sense')),
                ('usage', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='datasets.usage')),
                ('word', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='datasets.word')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Lease',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('expires', models.DateTimeField(db_index=True, null=True)),
                ('offline', models.BooleanField(default=False)),
                ('enrolment', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='leases', to='annotation.enrolment')),
                ('item', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='leases', to='annotation.item')),
            ],
        ),
        migrations.CreateModel(
            name='ListedPair',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('batch', lscd_site.datasets.models.staging.BatchField(default=0, editable=False)),
                ('name', models.TextField(blank=True)),
                ('extra', models.JSONField(default=dict)),
                ('other', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='datasets.usage')),
                ('usage', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='datasets.usage')),
                ('word', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='datasets.word')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Mark',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('batch', lscd_site.datasets.models.staging.BatchField(default=0, editable=False)),
                ('present', models.BooleanField(null=True)),
                ('proof', models.JSONField(default=list)),
                ('comment', models.TextField(blank=True)),
                ('decision', models.BooleanField(default=False)),
                ('seen', models.BigIntegerField(default=0)),
                ('quorum', models.PositiveSmallIntegerField(default=1)),
                ('covers', models.JSONField(default=list)),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('annotator', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='annotation.annotator')),
                ('period', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='datasets.period')),
                ('sense', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='datasets.sense')),
                ('word', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='datasets.word')),
            ],
        ),
        migrations.CreateModel(
            name='OpenCase',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('task', models.CharField(choices=[('pairs', 'Judge pairs of usages'), ('senses', 'Label senses'), ('ratings', 'Rate how well senses fit')], max_length=10)),
                ('effect', models.SmallIntegerField(choices=[(0, 'Moves a score slightly'), (1, 'Can change a usage’s sense'), (2, 'Can change the word’s result')], default=0)),
                ('priority', models.FloatField()),
                ('decided', models.BooleanField()),
                ('majority', models.BooleanField(default=False)),
                ('other', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='datasets.usage')),
                ('project', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='datasets.project')),
                ('usage', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='datasets.usage')),
                ('word', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='datasets.word')),
            ],
            options={
                'ordering': ['-priority', 'usage_id', 'other_id'],
            },
        ),
        migrations.CreateModel(
            name='Pin',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('together', models.BooleanField()),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('annotator', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='annotation.annotator')),
                ('other', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='datasets.usage')),
                ('usage', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='datasets.usage')),
                ('word', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='datasets.word')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='PresenceTask',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('per_sheet', models.PositiveSmallIntegerField(default=2, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(10)], verbose_name='annotators for each word and period')),
                ('show_periods', models.BooleanField(default=False, verbose_name='tell annotators the period')),
                ('open', models.BooleanField(default=True, verbose_name='open for annotation')),
                ('people', models.ManyToManyField(related_name='+', to=settings.AUTH_USER_MODEL)),
                ('project', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='datasets.project')),
                ('words', models.ManyToManyField(related_name='+', to='datasets.word')),
            ],
        ),
        migrations.CreateModel(
            name='Release',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=50)),
                ('created', models.DateTimeField()),
                ('sha256', models.CharField(max_length=64)),
                ('size', models.BigIntegerField()),
                ('manifest', models.JSONField()),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='releases', to='datasets.project')),
            ],
            options={
                'ordering': ['-id'],
            },
        ),
        migrations.CreateModel(
            name='Report',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.CharField(max_length=64)),
                ('reason', models.CharField(choices=[('word', 'It is another word'), ('span', 'The wrong text is highlighted'), ('junk', 'The text is unreadable')], max_length=10)),
                ('comment', models.TextField(blank=True)),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('annotator', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='annotation.annotator')),
                ('settled_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='reports', to='annotation.act')),
                ('usage', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='reports', to='datasets.usage')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Sheet',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('active', models.DateTimeField(auto_now=True)),
                ('annotator', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='annotation.annotator')),
                ('period', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='datasets.period')),
                ('word', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='datasets.word')),
            ],
        ),
        migrations.CreateModel(
            name='Study',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=200, verbose_name='name')),
                ('task', models.CharField(choices=[('pairs', 'Judge pairs of usages'), ('senses', 'Label senses'), ('ratings', 'Rate how well senses fit')], max_length=10)),
                ('round', models.PositiveSmallIntegerField(default=1)),
                ('design', models.CharField(max_length=20)),
                ('size', models.PositiveIntegerField(blank=True, help_text='For each word.', null=True, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(5000000)], verbose_name='n')),
                ('seed', models.PositiveIntegerField(default=lscd_site.annotation.models.studies.random_seed, help_text='The same seed draws the same items in the same order.', validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(2147483647)], verbose_name='seed')),
                ('mixed', models.BooleanField(default=False, help_text='Otherwise annotators finish one word before the next, which is quicker.', verbose_name='mix the words')),
                ('per_item', models.PositiveIntegerField(default=2, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(100)], verbose_name='annotators per item')),
                ('overlap', models.PositiveIntegerField(default=100, help_text='This share of the items gets that many annotators, and the rest get one.', validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(100)], verbose_name='overlap in percent')),
                ('fixed', models.BooleanField(default=False, help_text='Otherwise an item goes to whoever is ready for one.', verbose_name='give each annotator a fixed share')),
                ('pilot', models.PositiveIntegerField(blank=True, help_text='These are asked first. The rest wait until you have reviewed the answers.', null=True, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(1000)], verbose_name='items in a pilot round')),
                ('everyone', models.BooleanField(default=False)),
                ('guidelines', models.TextField(blank=True, help_text='In Markdown. Leave empty for the standard guidelines of the task.', max_length=100000, verbose_name='guidelines')),
                ('warning', models.TextField(blank=True, help_text='Annotators must accept this before they see any text.', max_length=5000, verbose_name='content warning')),
                ('consent', models.TextField(blank=True, help_text='In Markdown. Annotators must agree to it, and again if you change it.', max_length=100000, verbose_name='consent text')),
                ('terms', models.PositiveIntegerField(default=0)),
                ('pass_mark', models.PositiveIntegerField(blank=True, help_text='Leave empty for no tutorial. With 0 it is practice that everyone passes.', null=True, validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(100)], verbose_name='pass mark of the tutorial, in percent')),
                ('tries', models.PositiveIntegerField(default=2, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(100)], verbose_name='tries at the tutorial')),
                ('check_every', models.PositiveIntegerField(blank=True, help_text='Nobody gets the same check twice.', null=True, validators=[django.core.validators.MinValueValidator(3), django.core.validators.MaxValueValidator(10000)], verbose_name='one attention check in this many items')),
                ('repeat_every', models.PositiveIntegerField(blank=True, help_text='An item is asked again to see whether the annotator gives the same answer.', null=True, validators=[django.core.validators.MinValueValidator(3), django.core.validators.MaxValueValidator(10000)], verbose_name='one repeat in this many items')),
                ('quota', models.PositiveIntegerField(blank=True, help_text='Checks and repeats are included.', null=True, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(1000000)], verbose_name='most items for one person')),
                ('crowd_key', models.CharField(default=secrets.token_urlsafe, max_length=64, unique=True)),
                ('completion_code', models.SlugField(blank=True, db_index=False, help_text='Copy it from Prolific. The study then gets a link for crowd workers.', verbose_name='completion code')),
                ('screening_code', models.SlugField(blank=True, db_index=False, verbose_name='code for those who fail the tutorial')),
                ('places', models.PositiveIntegerField(default=500, help_text='The link lets nobody new in after this many, counting those who left.', validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(100000)], verbose_name='most crowd workers')),
                ('state', models.CharField(choices=[('preparing', 'Being prepared'), ('open', 'Open'), ('closed', 'Closed')], default='preparing', max_length=10)),
                ('item_count', models.PositiveIntegerField(default=0)),
                ('wanted', models.PositiveIntegerField(default=0)),
                ('answered', models.PositiveIntegerField(default=0)),
                ('last_position', models.BigIntegerField(default=0)),
                ('lap', models.PositiveIntegerField(default=0)),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('job', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='jobs.job')),
                ('previous', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='later', to='annotation.study')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='studies', to='datasets.project')),
                ('words', models.ManyToManyField(related_name='+', to='datasets.word')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='SenseEdit',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('action', models.CharField(choices=[('add', 'Added'), ('edit', 'Edited'), ('merge', 'Merged'), ('split', 'Split'), ('retire', 'Retired'), ('restore', 'Restored'), ('accept', 'Proposal accepted'), ('map', 'Proposal mapped'), ('reject', 'Proposal rejected')], max_length=10)),
                ('before', models.JSONField(default=list)),
                ('after', models.JSONField(default=list)),
                ('reason', models.TextField(blank=True)),
                ('labels', models.PositiveIntegerField(default=0)),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('word', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='datasets.word')),
                ('study', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='annotation.study')),
            ],
            options={
                'ordering': ['-id'],
            },
        ),
        migrations.CreateModel(
            name='Review',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('report', models.JSONField(null=True)),
                ('stamp', models.BigIntegerField(default=0)),
                ('computed', models.DateTimeField(null=True)),
                ('job', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='jobs.job')),
                ('study', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='annotation.study')),
            ],
        ),
        migrations.CreateModel(
            name='Listing',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('rows', models.JSONField()),
                ('study', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='listing', to='annotation.study')),
            ],
        ),
        migrations.AddField(
            model_name='item',
            name='study',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='items', to='annotation.study'),
        ),
        migrations.AddField(
            model_name='enrolment',
            name='study',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='enrolments', to='annotation.study'),
        ),
        migrations.AddField(
            model_name='check',
            name='study',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='checks', to='annotation.study'),
        ),
        migrations.CreateModel(
            name='Trial',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('task', models.CharField(choices=[('pairs', 'Judge pairs of usages'), ('senses', 'Label senses'), ('ratings', 'Rate how well senses fit')], max_length=10)),
                ('answers', models.JSONField(default=dict)),
                ('score', models.FloatField(null=True)),
                ('forgiven', models.BooleanField(default=False)),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('annotator', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='trials', to='annotation.annotator')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.AddConstraint(
            model_name='annotator',
            constraint=models.UniqueConstraint(fields=('project', 'name'), name='one_annotator_name'),
        ),
        migrations.AddConstraint(
            model_name='annotator',
            constraint=models.UniqueConstraint(fields=('project', 'user'), name='one_annotator_account'),
        ),
        migrations.AddField(
            model_name='withdrawal',
            name='act',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='annotation.act'),
        ),
        migrations.AddIndex(
            model_name='lease',
            index=models.Index(condition=models.Q(('expires__isnull', False), ('offline', False)), fields=['enrolment'], name='hands'),
        ),
        migrations.AddConstraint(
            model_name='lease',
            constraint=models.UniqueConstraint(fields=('enrolment', 'item'), name='one_lease'),
        ),
        migrations.AddIndex(
            model_name='mark',
            index=models.Index(fields=['sense', 'period'], name='marks_of_cell'),
        ),
        migrations.AddIndex(
            model_name='opencase',
            index=models.Index(fields=['project', '-priority', 'usage', 'other'], name='cases'),
        ),
        migrations.AddConstraint(
            model_name='pin',
            constraint=models.UniqueConstraint(fields=('usage', 'other'), name='one_pin'),
        ),
        migrations.AddConstraint(
            model_name='release',
            constraint=models.UniqueConstraint(fields=('project', 'name'), name='one_release'),
        ),
        migrations.AddConstraint(
            model_name='report',
            constraint=models.UniqueConstraint(fields=('annotator', 'key'), name='one_report'),
        ),
        migrations.AddConstraint(
            model_name='sheet',
            constraint=models.UniqueConstraint(fields=('word', 'period', 'annotator'), name='one_sheet'),
        ),
        migrations.AddIndex(
            model_name='item',
            index=models.Index(condition=models.Q(('free__gt', 0), ('withdrawn', False)), fields=['study', 'position'], name='free_items'),
        ),
        migrations.AddIndex(
            model_name='item',
            index=models.Index(condition=models.Q(('known__isnull', False)), fields=['known'], name='asked_checks'),
        ),
        migrations.AddConstraint(
            model_name='enrolment',
            constraint=models.UniqueConstraint(fields=('study', 'annotator'), name='one_enrolment'),
        ),
        migrations.AddConstraint(
            model_name='enrolment',
            constraint=models.UniqueConstraint(condition=models.Q(('participant', ''), _negated=True), fields=('study', 'participant'), name='one_participant'),
        ),
    ]
