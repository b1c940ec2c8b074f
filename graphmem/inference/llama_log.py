"""llama.cpp prints hundreds of lines per load unless it is told not to."""

import logging


def quiet_llama_log() -> None:
    logging.getLogger("llama-cpp-python").setLevel(logging.CRITICAL)
