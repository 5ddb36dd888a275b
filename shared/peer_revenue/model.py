"""The base of every typed value."""

from pydantic import BaseModel, ConfigDict


class Model(BaseModel):
    # An error may be logged, and its input may be somebody's notes.
    # A validator is built when it is first used, as a cold function uses few of the models that it imports.
    model_config = ConfigDict(hide_input_in_errors=True, defer_build=True)
