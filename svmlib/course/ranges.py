"""Ranges of chapters, as a course's settings and ``svmlib quiz`` both take them."""

import re


def read_range(text: str) -> range:
    """The numbers of "5" or of "1-3". It is empty if the text is neither."""
    match = re.fullmatch(r"(\d{1,3})(?: ?[-–] ?(\d{1,3}))?", text.strip())
    return range(int(match[1]), int(match[2] or match[1]) + 1) if match else range(0)
