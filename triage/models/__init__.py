from triage.models.base import Base, Change
from triage.models.failures import Answer, Digest, Failure, Space, Vector
from triage.models.groups import Decision, FailureType, Group, Identity, Lead, Member
from triage.models.jobs import Chunk, Job, Worker
from triage.models.people import SavedSearch, Token, Vote
from triage.models.threads import Closer, Comment, Fragment, Repository, Thread, Tombstone

__all__ = [
    "Answer",
    "Base",
    "Change",
    "Chunk",
    "Closer",
    "Comment",
    "Decision",
    "Digest",
    "Failure",
    "FailureType",
    "Fragment",
    "Group",
    "Identity",
    "Job",
    "Lead",
    "Member",
    "Repository",
    "SavedSearch",
    "Space",
    "Thread",
    "Token",
    "Tombstone",
    "Vector",
    "Vote",
    "Worker",
]
