"""Values that both databases can hold."""

from typing import Annotated

from pydantic import BaseModel, Field, StringConstraints

Id = Annotated[int, Field(ge=0, lt=2**63)]
Text = Annotated[str, StringConstraints(pattern=r"^[^\x00]*$")]


class Window(BaseModel):
    limit: int = Field(50, ge=1, le=500)
    offset: int = Field(0, ge=0, lt=2**31)

    def rows(self) -> slice:
        return slice(self.offset, self.offset + self.limit)
