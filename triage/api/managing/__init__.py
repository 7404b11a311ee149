"""The staff's API: all that their pages can do."""

from ninja import Router

from triage.api.managing import accounts, jobs, repositories
from triage.api.staff import STAFF

router = Router(auth=STAFF)
for _part in (jobs, repositories, accounts):
    router.add_router("", _part.router)
