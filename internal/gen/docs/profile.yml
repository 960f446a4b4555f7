---
options:
  provider_config_ref: >-
    A named profile of project, location, credentials and endpoints, from the file that C(CLOUDKUBE_PROVIDER_CONFIG) names, or else
    C(~/.config/cloudkube/providers.yml). The task's own options win over it, and it wins over the environment.
  provider_config_ref.name: The profile's name.
  provider_config_ref.kind: If the profile states a C(kind) too, the two must agree.
