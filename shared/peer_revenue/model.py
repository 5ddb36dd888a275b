"""The base of every typed value."""

from typing import Any

from pydantic import BaseModel, ConfigDict


class Model(BaseModel):
    # An error may be logged, and its input may be somebody's notes.
    # A validator is built when it is first used, as a cold function uses few of the models that it imports.
    model_config = ConfigDict(hide_input_in_errors=True, defer_build=True)

    @classmethod
    def model_rebuild(cls, **options: Any) -> bool | None:
        """Without reading the locals of its first user, which inside a comprehension crashes Python 3.13.0."""
        options["_parent_namespace_depth"] = 0
        return super().model_rebuild(**options)
