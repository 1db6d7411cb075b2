"""Whether to ask the model hub, or use only what is cached."""

from functools import cache
from pathlib import Path

_SECONDS_TO_WAIT = 15


@cache
def must_use_cache(name: str) -> bool:
    """For `local_files_only`. Without a connection, the hub's client retries every file for half a minute."""
    if Path(name).is_dir():
        return True
    from huggingface_hub import get_hf_file_metadata, hf_hub_url
    from huggingface_hub.errors import HfHubHTTPError

    try:
        get_hf_file_metadata(hf_hub_url(name, "config.json"), timeout=_SECONDS_TO_WAIT)
    except HfHubHTTPError:
        # A refusal is an answer, which loading will report.
        return False
    except Exception:  # The HTTP library's errors, whose classes differ between the client's versions.
        return True
    return False
