---
# Sentences that every module shares.

# By the format of an option.
formats:
  link: Takes a name, a path, a URL or a registered result.
  link_name: Takes a name, a path, a URL or a registered result.
  link_path: Takes a name, a path, a URL or a registered result.
  membership: A bare name is not enough, because a membership can be global or regional.
  cidr_or_len: Takes a range, or only its size, such as C(/20).
  version: Quote it, because YAML reads 1.30 as 1.3.
  time_of_day: A time of day in UTC, such as C(03:00).
  offset_time: A time of day in UTC, such as C(08:00). An offset is added to it, so C(13:00-5) is the same.
  timestamp: An RFC 3339 time, such as C(2030-01-31T04:00:00Z).
  duration: Seconds, or a duration such as C(1h30m).
  oauth_scope: Takes URLs or gcloud's short names, such as C(cloud-platform).

# For the modules that only read, and for those that write.
attributes:
  reading:
    check_mode: {description: "Only reads, as in a real run.", support: full}
    diff_mode: {description: There is never a change to show., support: none}
  writing:
    check_mode: {description: "Sends no write, and predicts the same changes as a real run.", support: full}
    diff_mode: {description: Shows each changed option before and after., support: full}
