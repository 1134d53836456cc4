"""With this folder on PYTHONPATH, a Python process starts DAYS_LATER days from now."""

import os
import time

import time_machine

time_machine.travel(time.time() + 86_400 * int(os.environ["DAYS_LATER"])).start()
