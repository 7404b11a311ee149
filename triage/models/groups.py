"""Groups of the same failure, and the failure types that they fall into."""

from django.db import models


class FailureType(models.Model):
    id = models.CharField(max_length=80, primary_key=True)
    name = models.TextField()


class Group(models.Model):
    id = models.CharField(max_length=16, primary_key=True)
    failure_type = models.ForeignKey(FailureType, models.SET_NULL, null=True, related_name="groups")
    answer = models.TextField(blank=True)  # written by staff
    answer_author = models.TextField(blank=True)
