from tests.support.logs import log, module_log  # noqa: F401
