"""Patterns that both the repairs and the forms need to recognise."""

import re

TRACEBACK = "Traceback (most recent call last)"
CAUSE_LINK = "The above exception was the direct cause of the following exception"
CONTEXT_LINK = "During handling of the above exception, another exception occurred"

DOTTED_NAME = r"(?<![\w.$])[A-Za-z_][\w$]*+(?:\.(?:<locals>\.)?[A-Za-z_][\w$]*+)*+"
ERROR_TYPE = (
    rf"{DOTTED_NAME}(?:(?<=Error)|(?<=Exception)|(?<=ExceptionGroup)|(?<=\.error)"
    r"|(?<=KeyboardInterrupt)|(?<=SystemExit)|(?<=StopIteration)|(?<=DoesNotExist))"
)
ERROR_LINE = re.compile(rf"\s*+{ERROR_TYPE}(?::|\s*+$)", re.ASCII)

PYTHON_FRAME = re.compile(
    r"""File ["'](?P<file>[^"\n]{0,400}?)["'],\s{0,3}line (?P<line>\d{1,9})"""
    r"(?:,? in\b ?(?P<function><[\w :]{1,40}>|(?:init )?[\w.<>]{0,200}+))?"
)
AT_FRAME = re.compile(
    r"at (?:async |new )?[\w$<./@\\-][^\s(]{0,300}+"
    r"(?:\((?:[^()\n]{0,300}+)\)| (?:\[as \w+\] )?\([^\n)]{1,300}+\)|(?<=\d)(?<!\d{5})(?=\s|$))"
)
