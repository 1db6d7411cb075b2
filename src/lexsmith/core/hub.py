"""How models are fetched from the Hugging Face Hub, or from its cache."""

from functools import cache
from pathlib import Path
from typing import Any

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


def loading_options(name: str, revision: str | None = None) -> dict[str, Any]:
    """For every `from_pretrained`: no code from the repository runs, and transformers keeps quiet."""
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    return {"revision": revision, "trust_remote_code": False, "local_files_only": must_use_cache(name)}
