---
options:
  location: The zone or the region, on either cloud. A path or a registered result has its own.
  wait_timeout: The seconds that each read may take with its retries.
