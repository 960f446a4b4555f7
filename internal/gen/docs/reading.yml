---
options:
  wait: Whether to read again until something is found and all of it is ready for use.
  wait_timeout: The seconds that the whole task may take, with all its waiting and retries.
