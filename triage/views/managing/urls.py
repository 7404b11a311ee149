from django.urls import path

from triage.views.managing import feedback, jobs, repositories, start

REPOSITORY = "manage/repositories/<int:pk>"

urlpatterns = [
    path("manage", start.manage, name="manage"),
    path("manage/upload", start.upload, name="upload"),
    path("manage/sync", start.sync, name="sync"),
    path("manage/jobs", jobs.job_list, name="jobs"),
    path("manage/jobs/<int:pk>", jobs.job_page, name="job"),
    path("manage/jobs/<int:pk>/cancel", jobs.cancel_job, name="cancel_job"),
    path("manage/jobs/<int:pk>/retry", jobs.retry_job, name="retry_job"),
    path(REPOSITORY, repositories.repository_page, name="manage_repository"),
    path(f"{REPOSITORY}/stop-syncing", repositories.stop_sync, name="stop_syncing"),
    path(f"{REPOSITORY}/delete", repositories.delete, name="delete_repository"),
    path("manage/feedback", feedback.vote_counts, name="vote_counts"),
]
