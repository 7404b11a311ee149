"""What users hold or leave behind."""

import hashlib
import secrets

from django.contrib.auth.models import User
from django.db import models

from triage.models.threads import Thread


class Token(models.Model):
    """An API token. Only its hash is kept."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100, blank=True, help_text="What it is for.")
    hashed = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name or f"Token {self.pk}"

    def issue(self) -> str:
        """Saves the token and returns its secret, which cannot be had again."""
        secret = f"tkb_{secrets.token_urlsafe(32)}"
        self.hashed = _hashed(secret)
        self.save()
        return secret

    @staticmethod
    def holder_of(secret: str) -> User | None:
        return User.objects.filter(tokens__hashed=_hashed(secret), is_active=True).first()


class Vote(models.Model):
    """A click on "This helped" or "Wrong match". Nothing of the paste is kept."""

    thread = models.ForeignKey(Thread, models.CASCADE, related_name="votes")
    helped = models.BooleanField()
    created_at = models.DateTimeField(auto_now_add=True)


def _unguessable() -> str:
    return secrets.token_urlsafe(16)


class SavedSearch(models.Model):
    """A paste that its author asked to share, with secrets and home folders masked."""

    key = models.CharField(max_length=32, primary_key=True, default=_unguessable)
    text = models.TextField()
    options = models.JSONField(default=dict)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name_plural = "saved searches"


def _hashed(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
