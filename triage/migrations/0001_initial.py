import django.db.models.deletion
import django.utils.timezone
import triage.models.people
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Base',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('secret_key', models.CharField(max_length=100)),
            ],
        ),
        migrations.CreateModel(
            name='Change',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('threads', models.JSONField(default=list)),
                ('digests', models.JSONField(default=list)),
                ('mark', models.UUIDField(default=uuid.uuid4)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name='Decision',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('kind', models.CharField(choices=[('name-group', 'Name Group'), ('answer', 'Answer'), ('merge-group', 'Merge Group'), ('split', 'Split'), ('move-members', 'Move Members'), ('move-group', 'Move Group'), ('name-type', 'Name Type'), ('merge-type', 'Merge Type')], max_length=20)),
                ('subject', models.CharField(max_length=80)),
                ('target', models.CharField(blank=True, max_length=80)),
                ('text', models.TextField(blank=True)),
                ('members', models.JSONField(default=list)),
                ('author', models.TextField()),
                ('made_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('is_undone', models.BooleanField(default=False)),
            ],
            options={
                'ordering': ['made_at', 'id'],
            },
        ),
        migrations.CreateModel(
            name='Digest',
            fields=[
                ('id', models.BigIntegerField(primary_key=True, serialize=False)),
                ('text', models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name='FailureType',
            fields=[
                ('id', models.CharField(max_length=80, primary_key=True, serialize=False)),
                ('found_name', models.TextField()),
                ('round', models.IntegerField(null=True)),
                ('digests', models.JSONField(default=list)),
                ('given_name', models.TextField(blank=True)),
                ('merged_into', models.CharField(blank=True, max_length=80)),
            ],
        ),
        migrations.CreateModel(
            name='Fragment',
            fields=[
                ('key', models.CharField(max_length=300, primary_key=True, serialize=False)),
                ('record', models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name='Repository',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=255)),
                ('key', models.CharField(editable=False, max_length=255, unique=True)),
                ('is_private', models.BooleanField(default=False, help_text='Only signed-in users see it.')),
                ('is_sample', models.BooleanField(default=False, editable=False)),
                ('maintainers', models.TextField(blank=True, help_text='GitHub logins, one a line.')),
                ('sync_cursor', models.JSONField(editable=False, null=True)),
                ('synced_at', models.DateTimeField(editable=False, null=True)),
            ],
            options={
                'verbose_name_plural': 'repositories',
            },
        ),
        migrations.CreateModel(
            name='SavedSearch',
            fields=[
                ('key', models.CharField(default=triage.models.people._unguessable, max_length=32, primary_key=True, serialize=False)),
                ('text', models.TextField()),
                ('options', models.JSONField(default=dict)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
            ],
            options={
                'verbose_name_plural': 'saved searches',
            },
        ),
        migrations.CreateModel(
            name='Space',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('model', models.CharField(max_length=500, unique=True)),
                ('is_active', models.BooleanField(default=False)),
                ('error', models.TextField(blank=True)),
                ('failed_at', models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name='Tombstone',
            fields=[
                ('key', models.CharField(max_length=300, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name='Worker',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('host', models.TextField()),
                ('pid', models.IntegerField()),
                ('roles', models.JSONField()),
                ('device', models.TextField(blank=True)),
                ('seen_at', models.DateTimeField(auto_now=True)),
            ],
        ),
        migrations.CreateModel(
            name='Chunk',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('file', models.CharField(max_length=255)),
                ('start', models.BigIntegerField()),
                ('data', models.BinaryField()),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('file', 'start'), name='one_chunk')],
            },
        ),
        migrations.CreateModel(
            name='Group',
            fields=[
                ('id', models.CharField(max_length=16, primary_key=True, serialize=False)),
                ('rules', models.IntegerField(default=0)),
                ('moved_to', models.CharField(blank=True, max_length=16)),
                ('digest', models.BigIntegerField(null=True)),
                ('awaits_discovery', models.BooleanField(default=False)),
                ('merged_into', models.CharField(blank=True, max_length=16)),
                ('given_name', models.TextField(blank=True)),
                ('answer', models.TextField(blank=True)),
                ('answer_author', models.TextField(blank=True)),
                ('failure_type', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='groups', to='triage.failuretype')),
                ('found_type', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='triage.failuretype')),
            ],
        ),
        migrations.CreateModel(
            name='Identity',
            fields=[
                ('id', models.CharField(max_length=16, primary_key=True, serialize=False)),
                ('rules', models.IntegerField(default=0)),
                ('group', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='identities', to='triage.group')),
            ],
        ),
        migrations.CreateModel(
            name='Job',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('files', 'Files'), ('upload', 'Upload'), ('sync', 'Sync')], max_length=10)),
                ('title', models.TextField()),
                ('source', models.JSONField(default=dict)),
                ('has_files', models.BooleanField(default=False)),
                ('repository_key', models.CharField(db_index=True, max_length=255, null=True)),
                ('is_scheduled', models.BooleanField(default=False)),
                ('state', models.CharField(choices=[('queued', 'Queued'), ('running', 'Running'), ('done', 'Done'), ('failed', 'Failed'), ('cancelled', 'Cancelled')], db_index=True, default='queued', max_length=10)),
                ('due_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('attempt', models.IntegerField(default=0)),
                ('done', models.BigIntegerField(default=0)),
                ('done_at_start', models.BigIntegerField(default=0)),
                ('total', models.BigIntegerField(default=0)),
                ('report', models.JSONField(default=dict)),
                ('message', models.TextField(blank=True)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('started_at', models.DateTimeField(null=True)),
                ('finished_at', models.DateTimeField(null=True)),
            ],
            options={
                'constraints': [models.UniqueConstraint(condition=models.Q(('state__in', ['queued', 'running'])), fields=('repository_key',), name='one_unfinished_sync')],
            },
        ),
        migrations.CreateModel(
            name='Lead',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.BigIntegerField(db_index=True)),
                ('identity', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='leads', to='triage.identity')),
            ],
        ),
        migrations.CreateModel(
            name='Closer',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('login', models.TextField()),
                ('repository', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='closers', to='triage.repository')),
            ],
        ),
        migrations.CreateModel(
            name='Thread',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.BigIntegerField()),
                ('title', models.TextField()),
                ('body', models.TextField(null=True)),
                ('url', models.TextField()),
                ('state', models.TextField()),
                ('state_reason', models.TextField()),
                ('author', models.TextField()),
                ('association', models.TextField()),
                ('labels', models.JSONField(null=True)),
                ('created_at', models.DateTimeField(null=True)),
                ('updated_at', models.DateTimeField(null=True)),
                ('closed_at', models.DateTimeField(null=True)),
                ('comment_count', models.BigIntegerField(null=True)),
                ('has_all_comments', models.BooleanField()),
                ('events', models.JSONField(default=list)),
                ('checksum', models.BigIntegerField(default=0)),
                ('rules', models.IntegerField(db_index=True, default=0)),
                ('references', models.JSONField(default=list)),
                ('repository', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='threads', to='triage.repository')),
            ],
        ),
        migrations.AddField(
            model_name='failuretype',
            name='named_from',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='triage.thread'),
        ),
        migrations.CreateModel(
            name='Failure',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('position', models.IntegerField()),
                ('post', models.IntegerField()),
                ('rank', models.IntegerField()),
                ('fingerprint', models.CharField(max_length=16)),
                ('identity', models.CharField(db_index=True, max_length=16)),
                ('grouped', models.IntegerField(default=0)),
                ('reported_at', models.DateTimeField(null=True)),
                ('data', models.JSONField()),
                ('digest', models.ForeignKey(on_delete=django.db.models.deletion.DO_NOTHING, related_name='failures', to='triage.digest')),
                ('group', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='failures', to='triage.group')),
                ('repository', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='failures', to='triage.repository')),
                ('thread', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='failures', to='triage.thread')),
            ],
            options={
                'ordering': ['position'],
            },
        ),
        migrations.CreateModel(
            name='Comment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('post', models.IntegerField()),
                ('body', models.TextField()),
                ('github_id', models.BigIntegerField(null=True)),
                ('url', models.TextField()),
                ('author', models.TextField()),
                ('association', models.TextField()),
                ('is_bot', models.BooleanField()),
                ('created_at', models.DateTimeField(null=True)),
                ('updated_at', models.DateTimeField(null=True)),
                ('upvotes', models.BigIntegerField(null=True)),
                ('downvotes', models.BigIntegerField(null=True)),
                ('is_hidden', models.BooleanField()),
                ('is_marked_answer', models.BooleanField()),
                ('ruling', models.TextField()),
                ('thread', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='comments', to='triage.thread')),
            ],
            options={
                'ordering': ['post'],
            },
        ),
        migrations.CreateModel(
            name='Answer',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('post', models.IntegerField()),
                ('role', models.CharField(max_length=10)),
                ('grade', models.CharField(max_length=10)),
                ('version', models.TextField()),
                ('fix_url', models.TextField()),
                ('comment', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='triage.comment')),
                ('maintainer_reply', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='triage.comment')),
                ('thread', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='answers', to='triage.thread')),
            ],
        ),
        migrations.CreateModel(
            name='Token',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(blank=True, help_text='What it is for.', max_length=100)),
                ('hashed', models.CharField(editable=False, max_length=64, unique=True)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='tokens', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Vector',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('claimed_until', models.DateTimeField(null=True)),
                ('data', models.BinaryField(null=True)),
                ('digest', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='vectors', to='triage.digest')),
                ('space', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='vectors', to='triage.space')),
            ],
        ),
        migrations.CreateModel(
            name='Vote',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('helped', models.BooleanField()),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('thread', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='votes', to='triage.thread')),
            ],
        ),
        migrations.CreateModel(
            name='Member',
            fields=[
                ('failure', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='triage.failure')),
                ('package', models.CharField(max_length=100)),
                ('day', models.DateField(null=True)),
                ('month', models.IntegerField(null=True)),
                ('is_cause', models.BooleanField()),
                ('is_answered', models.BooleanField()),
                ('is_solved', models.BooleanField()),
                ('is_waiting', models.BooleanField()),
                ('fixed_on', models.DateField(null=True)),
                ('failure_type', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='members', to='triage.failuretype')),
                ('group', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='members', to='triage.group')),
                ('repository', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='members', to='triage.repository')),
                ('thread', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='triage.thread')),
            ],
        ),
        migrations.AddIndex(
            model_name='group',
            index=models.Index(condition=models.Q(('awaits_discovery', True)), fields=['id'], name='to_discover'),
        ),
        migrations.AddIndex(
            model_name='group',
            index=models.Index(condition=models.Q(('answer__gt', '')), fields=['id'], name='answered_by_staff'),
        ),
        migrations.AddConstraint(
            model_name='thread',
            constraint=models.UniqueConstraint(fields=('repository', 'number'), name='one_thread'),
        ),
        migrations.AddIndex(
            model_name='failure',
            index=models.Index(fields=['thread', 'fingerprint'], name='in_thread'),
        ),
        migrations.AddIndex(
            model_name='failure',
            index=models.Index(fields=['grouped', 'thread', 'position'], name='to_group'),
        ),
        migrations.AddIndex(
            model_name='vector',
            index=models.Index(condition=models.Q(('data', None)), fields=['space', 'id'], name='to_embed'),
        ),
        migrations.AddConstraint(
            model_name='vector',
            constraint=models.UniqueConstraint(fields=('space', 'digest'), name='one_vector'),
        ),
        migrations.AddIndex(
            model_name='member',
            index=models.Index(fields=['group', 'month', 'day', 'repository', 'is_cause', 'is_answered', 'is_solved', 'fixed_on', 'failure'], name='members_by_group'),
        ),
        migrations.AddIndex(
            model_name='member',
            index=models.Index(fields=['failure_type', 'group', 'month', 'day', 'repository', 'is_cause', 'is_answered'], name='members_by_type'),
        ),
        migrations.AddIndex(
            model_name='member',
            index=models.Index(fields=['month', 'group', 'day', 'repository', 'is_cause', 'is_answered'], name='members_by_month'),
        ),
        migrations.AddIndex(
            model_name='member',
            index=models.Index(fields=['repository', 'is_cause', 'day'], name='members_by_repository'),
        ),
        migrations.AddIndex(
            model_name='member',
            index=models.Index(fields=['package', 'repository', 'day'], name='members_by_package'),
        ),
    ]
